/* Writing and reading byte strings. Numbers are little-endian, or base-128 varints. */
#ifndef TB_BASE_BYTES_H
#define TB_BASE_BYTES_H

#include "base/arena.h"

#include <string.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} tb_bytes;

static inline bool tb_bytes_starts(tb_bytes bytes, const char *prefix) {
    size_t size = strlen(prefix);
    return bytes.size >= size && memcmp(bytes.data, prefix, size) == 0;
}

/* Start one as {.arena = arena}. Its data, once there is any, always ends in a NUL. */
typedef struct {
    tb_arena *arena;
    uint8_t *data;
    size_t size;
    size_t capacity;
} tb_writer;

void tb_write(tb_writer *writer, const void *bytes, size_t size);
void tb_write_varint(tb_writer *writer, uint64_t number);
void tb_write_u64(tb_writer *writer, uint64_t number);
void tb_write_float(tb_writer *writer, float number);
void tb_write_double(tb_writer *writer, double number);
/* The text with its NUL, for tb_read_text. */
void tb_write_text(tb_writer *writer, const char *text);
/* Appends characters. Never format a real number here: the host owns the locale. */
void tb_write_format(tb_writer *writer, const char *format, ...) TB_PRINTF(2);
/* Appends a real number with a point and that many decimals (at most 9), in any locale. */
void tb_write_decimal(tb_writer *writer, double number, int decimals);

static inline tb_bytes tb_writer_bytes(const tb_writer *writer) {
    return (tb_bytes){writer->data, writer->size};
}

static inline const char *tb_writer_text(const tb_writer *writer) {
    return writer->data ? (const char *)writer->data : "";
}

/* Failure sticks: a read past the end gives zero or "", and sets `failed`. */
typedef struct {
    tb_bytes rest;
    bool failed;
} tb_reader;

/* NULL if there are too few bytes. */
static inline const uint8_t *tb_read(tb_reader *reader, size_t size) {
    if (reader->failed || !reader->rest.data || size > reader->rest.size) {
        reader->failed = true;
        return NULL;
    }
    const uint8_t *bytes = reader->rest.data;
    reader->rest = (tb_bytes){bytes + size, reader->rest.size - size};
    return bytes;
}

uint64_t tb_read_long_varint(tb_reader *reader);

static inline uint64_t tb_read_varint(tb_reader *reader) {
    const uint8_t *first = reader->rest.data;
    if (reader->failed || !first || !reader->rest.size || *first >= 0x80) {
        return tb_read_long_varint(reader);
    }
    reader->rest = (tb_bytes){first + 1, reader->rest.size - 1};
    return *first;
}

/* A varint that must be less than `bound`. */
static inline uint32_t tb_read_below(tb_reader *reader, uint64_t bound) {
    uint64_t number = tb_read_varint(reader);
    if (number >= bound || number > UINT32_MAX) {
        reader->failed = true;
        return 0;
    }
    return (uint32_t)number;
}

/* A count of items that take a byte or more each, so that damaged data cannot ask for much. */
uint32_t tb_read_count(tb_reader *reader);
uint64_t tb_read_u64(tb_reader *reader);
float tb_read_float(tb_reader *reader);
double tb_read_double(tb_reader *reader);
/* Points into the reader's bytes. */
const char *tb_read_text(tb_reader *reader);

#endif
