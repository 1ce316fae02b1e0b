/* A class file taken apart, as chapter 4 of the Java Virtual Machine Specification lays it out.
 *
 * Damage sticks: a read past the end, or a constant of the wrong kind, sets `damaged` and gives a
 * harmless value, so callers check once, at the end. */
#ifndef TB_SCAN_CLASS_FILE_H
#define TB_SCAN_CLASS_FILE_H

#include "base/bytes.h"
#include "base/list.h"

#include <string.h>

typedef enum {
    TB_CONSTANT_UTF8 = 1,
    TB_CONSTANT_INTEGER = 3,
    TB_CONSTANT_FLOAT = 4,
    TB_CONSTANT_LONG = 5,
    TB_CONSTANT_DOUBLE = 6,
    TB_CONSTANT_CLASS = 7,
    TB_CONSTANT_STRING = 8,
    TB_CONSTANT_FIELD = 9,
    TB_CONSTANT_METHOD = 10,
    TB_CONSTANT_INTERFACE_METHOD = 11,
    TB_CONSTANT_NAME_AND_TYPE = 12,
    TB_CONSTANT_METHOD_HANDLE = 15,
    TB_CONSTANT_METHOD_TYPE = 16,
    TB_CONSTANT_DYNAMIC = 17,
    TB_CONSTANT_INVOKE_DYNAMIC = 18,
    TB_CONSTANT_MODULE = 19,
    TB_CONSTANT_PACKAGE = 20,
} tb_constant_tag;

enum {
    TB_ACCESS_PRIVATE = 0x0002,
    TB_ACCESS_STATIC = 0x0008,
    TB_ACCESS_SYNTHETIC = 0x1000,
    TB_ACCESS_ANNOTATION = 0x2000,
    TB_ACCESS_ENUM = 0x4000,
};

typedef struct {
    tb_bytes bytes; /* of a text or a number */
    uint16_t first; /* the two fields of any other constant, in the file's order */
    uint16_t second;
    uint8_t tag;
    /* The rest is filled as the scan needs it. */
    bool types_noted;
    uint64_t hash;      /* 0 until known */
    const char *lambda; /* the stable name of the lambda that this method reference means */
    const char *text;   /* as a mention */
    uint32_t user;      /* the latest unit to mention it, and that mention's place */
    uint32_t mention;
    uint32_t watcher; /* the latest method in which class_holders.c met it, and what it saw */
    uint32_t seen;
} tb_constant;

typedef struct {
    uint32_t handle;
    tb_bytes arguments; /* two-byte indexes of constants */
    uint64_t hash;      /* 0 until known */
} tb_bootstrap;

typedef struct {
    uint32_t access;
    uint32_t name;
    uint32_t descriptor;
    tb_bytes attributes; /* a count, then the attributes */
    bool is_method;
    const char *symbol;
    const char *unit_name;
} tb_class_member;

typedef struct {
    tb_arena *arena;   /* the outline's */
    tb_arena *scratch; /* freed after the scan */
    bool damaged;
    /* Constants can be shared so that a small file describes a vast outline. Whatever may grow
     * faster than the file is paid for from this. */
    size_t budget;
    tb_constant *constants;
    uint32_t constant_count;
    tb_bytes pool;
    uint32_t version;
    uint32_t access;
    uint32_t this_class;
    uint32_t super_class; /* 0 for none */
    tb_bytes interfaces;  /* two-byte indexes of constants */
    TB_LIST(tb_class_member) members;
    tb_bytes attributes;
    TB_LIST(tb_bootstrap) bootstraps;
} tb_class_file;

/* Fills a file of which only the arenas are set. Gives false if it is damaged. */
bool tb_class_parse(tb_class_file *file, tb_bytes bytes);

static inline bool tb_class_spend(tb_class_file *file, size_t cost) {
    file->damaged |= cost > file->budget;
    file->budget -= file->damaged ? 0 : cost;
    return !file->damaged;
}

/* Takes bytes off the front of `rest`. */
static inline tb_bytes tb_class_take(tb_class_file *file, tb_bytes *rest, size_t size) {
    if (size > rest->size) {
        file->damaged = true;
        size = rest->size;
    }
    tb_bytes taken = {rest->data, size};
    *rest = (tb_bytes){rest->data + size, rest->size - size};
    return taken;
}

/* Takes a big-endian number of up to four bytes. */
static inline uint32_t tb_class_number(tb_class_file *file, tb_bytes *rest, size_t size) {
    if (size > rest->size) {
        file->damaged = true;
        rest->size = 0;
        return 0;
    }
    uint32_t number = 0;
    for (size_t i = 0; i < size; i++) {
        number = number << 8 | rest->data[i];
    }
    *rest = (tb_bytes){rest->data + size, rest->size - size};
    return number;
}

/* Takes a two-byte count, and that many items. */
static inline tb_bytes tb_class_table(tb_class_file *file, tb_bytes *rest, size_t item_size) {
    size_t count = tb_class_number(file, rest, 2);
    return tb_class_take(file, rest, count * item_size);
}

/* Takes an attribute table, with its count. */
tb_bytes tb_class_take_attributes(tb_class_file *file, tb_bytes *rest);

typedef struct {
    uint32_t name;
    tb_bytes body;
} tb_attribute;

/* Steps through an attribute table from which the count has been taken. */
bool tb_class_next_attribute(tb_class_file *file, tb_bytes *rest, tb_attribute *attribute);
bool tb_class_find_attribute(tb_class_file *file, tb_bytes attributes, const char *name,
                             tb_bytes *body);

static inline tb_constant *tb_class_constant(tb_class_file *file, uint32_t index) {
    bool valid = index < file->constant_count && file->constants[index].tag;
    file->damaged |= !valid;
    return &file->constants[valid ? index : 0];
}

static inline tb_constant *tb_class_expect(tb_class_file *file, uint32_t index, uint8_t tag) {
    tb_constant *constant = tb_class_constant(file, index);
    file->damaged |= constant->tag != tag;
    return constant->tag == tag ? constant : file->constants;
}

static inline tb_bytes tb_class_utf8(tb_class_file *file, uint32_t index) {
    return tb_class_expect(file, index, TB_CONSTANT_UTF8)->bytes;
}

static inline tb_bytes tb_class_name(tb_class_file *file, uint32_t index) {
    return tb_class_utf8(file, tb_class_expect(file, index, TB_CONSTANT_CLASS)->first);
}

static inline bool tb_constant_is_member(const tb_constant *constant) {
    return constant->tag >= TB_CONSTANT_FIELD && constant->tag <= TB_CONSTANT_INTERFACE_METHOD;
}

static inline bool tb_constant_is_dynamic(const tb_constant *constant) {
    return constant->tag == TB_CONSTANT_DYNAMIC || constant->tag == TB_CONSTANT_INVOKE_DYNAMIC;
}

typedef struct {
    tb_bytes owner; /* empty for a dynamic constant or call site */
    tb_bytes name;
    tb_bytes descriptor;
} tb_reference;

/* Resolves a field, a method, a dynamic constant or a call site. */
tb_reference tb_class_reference(tb_class_file *file, uint32_t index);
tb_bootstrap tb_class_bootstrap(tb_class_file *file, const tb_constant *dynamic);

/* Joins pieces of modified UTF-8 into standard UTF-8, in the outline's arena. Never NULL. */
const char *tb_class_join(tb_class_file *file, const tb_bytes *pieces, size_t count);

static inline tb_bytes tb_class_piece(const char *text) {
    return (tb_bytes){(const uint8_t *)text, strlen(text)};
}

static inline bool tb_class_ends(tb_bytes bytes, const char *suffix) {
    size_t size = strlen(suffix);
    return bytes.size >= size && memcmp(bytes.data + bytes.size - size, suffix, size) == 0;
}

static inline bool tb_class_is(tb_bytes bytes, const char *text) {
    return bytes.size == strlen(text) && tb_bytes_starts(bytes, text);
}

/* `texts` ends with NULL. */
bool tb_class_is_any(tb_bytes bytes, const char *const *texts);

#endif
