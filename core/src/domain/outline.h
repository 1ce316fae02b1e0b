/* What a scanner finds in one file: its units, and the names that each one mentions.
 *
 * An outline depends on the file's bytes alone, never on its path or on other files, so the store
 * keeps it by the hash of those bytes. The linkers in graph/ resolve the names. */
#ifndef TB_DOMAIN_OUTLINE_H
#define TB_DOMAIN_OUTLINE_H

#include "base/bytes.h"
#include "base/list.h"

typedef enum {
    TB_UNIT_FILE = 0,     /* unit 0 of every outline: the module, or the class file */
    TB_UNIT_CLASS = 1,    /* a class header; it owns the members */
    TB_UNIT_FUNCTION = 2, /* code that a tracer sees whenever it runs */
    TB_UNIT_VALUE = 3,    /* a module- or class-level statement, a field, a class initialiser */
    TB_UNIT_IMPORT = 4,   /* one name that an import binds, or a star import */
    TB_UNIT_DOC = 5,      /* the docstring of its owner */
    TB_UNIT_KIND_COUNT = 6,
} tb_unit_kind;

enum {
    /* Used without being named: __eq__, __all__, an annotated field, a class initialiser. A change
     * to more than its body changes its owner for all the owner's users. */
    TB_UNIT_IMPLICIT = 1 << 0,
    /* Acts on whatever loads the file: a statement run for its effect, an autouse fixture, a hook.
     * A change to more than its body runs every test that reaches the file. */
    TB_UNIT_GLOBAL = 1 << 1,
    /* Keeps a result for later callers: a cached function, a lazy value, a writer of globals. */
    TB_UNIT_HOLDER = 1 << 2,
    TB_UNIT_TEST = 1 << 3,    /* a test function; adding one changes nothing for the others */
    TB_UNIT_PRIVATE = 1 << 4, /* no library calls it through a base class */
    TB_UNIT_MAIN = 1 << 5,    /* the function that stands for `if __name__ == "__main__":` */
    /* Its import-time code uses chance or the clock, so test ids made from it may differ each time.
     */
    TB_UNIT_VOLATILE = 1 << 6,
    TB_UNIT_PER_OBJECT = 1 << 7, /* a holder that keeps its results only in its own object */
    /* Flags from this one up mean something only to a language's scanner and linker. */
    TB_UNIT_LANGUAGE_FLAG = 1 << 16,
};

enum {
    /* Evaluated when the file loads, so the unit's own value is computed from it: anything in a
     * statement, a decorator, a default argument, a base class, an annotation in a class file. */
    TB_MENTION_EAGER = 1 << 0,
    TB_MENTION_CALL = 1 << 1,
    /* The unit assigns to it or alters it. If it also reads it, that is a second mention. */
    TB_MENTION_WRITE = 1 << 2,
    /* Only an earlier version of the unit had it. Scanners never set this. */
    TB_MENTION_PAST = 1 << 3,
    /* Flags from this one up mean something only to a language's scanner and linker. */
    TB_MENTION_LANGUAGE_FLAG = 1 << 4,
};

typedef struct {
    const char *text;
    uint32_t flags;
} tb_mention;

/* Texts are never NULL; "" means none. */
typedef struct {
    /* Unique in the file, and stable under edits to other units: "Table.add_row". "" for unit 0. */
    const char *name;
    /* What others call it: "add_row", or in a class file the `member` of its tb_probe. */
    const char *symbol;
    tb_unit_kind kind;
    uint32_t flags;
    uint32_t owner;      /* an earlier unit; TB_NONE for unit 0 */
    uint32_t first_line; /* decorators included; 0 if unknown */
    uint32_t last_line;
    uint32_t mention_count;
    const tb_mention *mentions;
    /* All that the unit says, less comments, layout, line numbers, docstring and owned units. */
    uint64_t fingerprint;
    /* For a function, the part that is not its body: decorators, signature, annotations. For any
     * other unit, equal to the fingerprint. */
    uint64_t shape;
} tb_unit;

static inline bool tb_unit_is_function(const tb_unit *unit) {
    return unit && unit->kind == TB_UNIT_FUNCTION;
}

typedef struct {
    /* In the order in which they take effect. Where units that two versions share stand in another
     * order, their owner has changed; a scanner sorts units whose order means nothing. */
    const tb_unit *units;
    uint32_t unit_count;
    /* A class file's source, as its package's folders and a file name. Otherwise "". */
    const char *source;
    /* The file could not be understood, and unit 0 stands for all its bytes. */
    bool opaque;
} tb_outline;

/* The outline of a file that cannot be scanned. */
tb_status tb_outline_opaque(tb_arena *arena, uint64_t fingerprint, tb_outline *outline,
                            tb_error *error);

/* A hash that ignores comments, layout and docstrings. */
uint64_t tb_outline_meaning(const tb_outline *outline);

bool tb_outline_has_tests(const tb_outline *outline);

/* The source file of the class file `name`, whose outline has `source`. Without debugging
 * information a class names none, and is taken to be Java. NULL if memory runs out. */
const char *tb_outline_class_source(tb_arena *arena, const char *name, const char *source);

/* Appends the indexes of the innermost units, docstrings aside, that cover a line. */
void tb_outline_units_at(tb_arena *arena, const tb_outline *outline, uint32_t line,
                         tb_index_list *units);

void tb_outline_encode(const tb_outline *outline, tb_writer *writer);
/* The outline points into `bytes`. */
tb_status tb_outline_decode(tb_arena *arena, tb_bytes bytes, tb_outline *outline, tb_error *error);

#endif
