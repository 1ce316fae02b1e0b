/* The state of the Python linker, and what its parts offer each other.
 *
 * Names are handled as hashes. Whatever a name may stand for is a list of meanings, since several
 * files can answer to one import and several units to one name.
 *
 * Whatever is read of one file while another is linked must be hashed in python_kept.c. */
#ifndef TB_GRAPH_PYTHON_LINKER_H
#define TB_GRAPH_PYTHON_LINKER_H

#include "base/cache.h"
#include "base/hash.h"
#include "domain/python.h"
#include "graph/graph.h"

#include <string.h>

/* A place in the tree of paths, extensions and `__init__` aside: a folder, a module or both. */
typedef struct {
    uint64_t name;
    uint32_t parent; /* TB_NONE for module 0, the root */
    bool is_package;
    bool is_source_root;
    tb_index_list files;
    tb_index_list star_users;    /* nodes of the star imports of this module */
    tb_index_list star_sources;  /* modules that this one imports by a star */
    tb_index_list foreign_stars; /* nodes of its star imports whose names cannot be known */
} py_module;

typedef struct {
    uint32_t module;
    uint32_t folder; /* the module in which relative imports start */
    bool is_test;
    uint64_t interface;
} py_file;

typedef struct {
    tb_index_list parents; /* all of these are nodes */
    tb_index_list children;
    tb_index_list members;
    tb_index_list ancestors; /* itself first, then the nearer before the farther */
    tb_index_list relatives; /* descendants and their other ancestors, once asked for */
    uint32_t visit;
    bool is_open;
    bool is_dynamic; /* it may inherit from classes of the project that are not among its parents */
} py_class;

typedef enum {
    PY_MEANS_UNIT,
    PY_MEANS_MODULE,
    PY_MEANS_ALIAS,   /* an import on the way, or the module in which the name is missing */
    PY_MEANS_PACKAGE, /* the hub of something installed */
    PY_MEANS_GUESS,   /* the hub of all units of that name, or TB_NONE */
} py_meaning_kind;

typedef struct {
    py_meaning_kind kind;
    uint32_t index; /* of a module, or else of a node */
    bool weak;
} py_meaning;

typedef TB_LIST(py_meaning) py_meanings;

/* Kinds of keys, each for a scope and a name. */
typedef enum {
    PY_KEY_CHILD,    /* module: the module below it */
    PY_KEY_TOP,      /* the modules that `import name` may load */
    PY_KEY_GLOBAL,   /* module: the units that bind the name, star imports included */
    PY_KEY_HIDDEN,   /* module: the star imports that would bind it but for an `__all__` */
    PY_KEY_LISTED,   /* module: its `__all__` has the name */
    PY_KEY_EXPORT,   /* module: the units of that entry, if the list is literal */
    PY_KEY_MEMBER,   /* node: the units that it owns */
    PY_KEY_ANSWER,   /* all units of the name */
    PY_KEY_FIXTURE,  /* all fixtures of the name */
    PY_KEY_RELATIVE, /* node: only for remembering lookups among subclasses */
} py_key_kind;

typedef struct {
    uint32_t value;
    uint32_t next; /* another entry with the same key, or TB_NONE */
} py_entry;

enum {
    PY_RECENT_EDGES = 1024
};

typedef struct {
    tb_graph *graph;
    tb_arena *arena; /* scratch */
    uint32_t unit_count;
    py_file *files;
    TB_LIST(py_module) modules;
    tb_index_list stars; /* the nodes of star imports */
    py_class **classes;  /* by node; NULL for other units */
    uint32_t class_visit;
    bool *used_at_home; /* by node: its own file mentions it */
    /* One table from keys to lists of indexes. */
    tb_map first_entries;
    TB_LIST(py_entry) entries;
    /* Lookups that were made before. */
    tb_map remembered_by_key;
    TB_LIST(py_meanings) remembered;
    py_meanings steps[2]; /* reused by every walk along a chain */
    /* Hubs are numbered after the units, and join the graph with the first edge to them. */
    tb_key_list hub_keys;
    tb_map hubs_by_key;
    tb_writer edges; /* those that have yet to be added to the graph */
    tb_cache *kept;
    tb_arena *kept_arena;
    /* Most repeated edges follow each other closely, and are dropped by these. */
    tb_edge recent_edges[PY_RECENT_EDGES];
    tb_edge recent_file_edges[PY_RECENT_EDGES];
} py_linker;

static inline uint64_t py_hash_name(const char *text, size_t size) {
    return tb_hash_bytes(0, text, size);
}

static inline uint64_t py_name(const char *text) {
    return py_hash_name(text, strlen(text));
}

/* Hashes the first name of a chain, and steps past it and its separator. */
static inline uint64_t py_take_name(const char **chain) {
    const char *start = *chain;
    const char *end = start;
    while (*end && *end != '.' && *end != ':') {
        end++;
    }
    *chain = *end ? end + 1 : end;
    return py_hash_name(start, (size_t)(end - start));
}

static inline uint64_t py_key(py_key_kind kind, uint32_t scope, uint64_t name) {
    return name ^ tb_scramble((uint64_t)scope << 8 | kind);
}

static inline uint32_t py_first_entry(const py_linker *linker, uint64_t key) {
    return tb_map_get(&linker->first_entries, key);
}

/* Runs the following statement with `entry` at each of a key's entries. */
#define PY_EACH_ENTRY(entry, linker, key)                                                          \
    for (uint32_t entry = py_first_entry((linker), (key)); (entry) != TB_NONE;                     \
         (entry) = (linker)->entries.items[entry].next)

static inline uint32_t py_value(const py_linker *linker, uint32_t entry) {
    return linker->entries.items[entry].value;
}

static inline const tb_unit *py_unit(const py_linker *linker, uint32_t node) {
    return linker->graph->nodes.items[node].unit;
}

static inline uint32_t py_file_of(const py_linker *linker, uint32_t node) {
    return linker->graph->nodes.items[node].file;
}

static inline uint32_t py_file_node(const py_linker *linker, uint32_t file) {
    return linker->graph->files.items[file].first_node;
}

static inline bool py_is_conftest(const py_linker *linker, const py_file *file) {
    return linker->modules.items[file->module].name == py_name("conftest");
}

static inline void py_add_meaning(py_linker *linker, py_meanings *meanings, py_meaning_kind kind,
                                  uint32_t index) {
    (void)TB_PUSH(linker->arena, meanings, (py_meaning){kind, index, kind == PY_MEANS_GUESS});
}

/* python_tables.c */
void tb_py_enter(py_linker *linker, uint64_t key, uint32_t value);
const py_meanings *tb_py_recall(const py_linker *linker, uint64_t key);
void tb_py_remember(py_linker *linker, uint64_t key, py_meanings meanings);

/* python_edges.c */
void tb_py_link(py_linker *linker, uint32_t user, uint32_t used, uint32_t flags);
/* Links a file to the files of a module. */
void tb_py_link_module(py_linker *linker, uint32_t file, uint32_t module, uint32_t flags);
uint32_t tb_py_hub(py_linker *linker, uint64_t key);
/* The hub that all units of this name answer to, or TB_NONE if there are none. */
uint32_t tb_py_name_hub(py_linker *linker, uint64_t name);
/* Adds to the graph what `edges` has held, in this session or an earlier one. */
void tb_py_add_edges(py_linker *linker, tb_bytes edges);

/* python_kept.c */
/* Empties the cache, unless its edges hold for these files. */
void tb_py_check_kept(py_linker *linker);
/* Adds a file's kept edges to the graph. False if there are none. */
bool tb_py_add_kept(py_linker *linker, uint32_t index);
void tb_py_keep(py_linker *linker, uint32_t index, tb_bytes edges);

/* python_modules.c */
void tb_py_index_modules(py_linker *linker);
uint32_t tb_py_child(const py_linker *linker, uint32_t module, uint64_t name);
/* Appends what the dots or the first name of a path stand for, and gives the rest of the path. */
const char *tb_py_find_top(py_linker *linker, uint32_t file, const char *path,
                           bool may_be_installed, py_meanings *found);
/* The same for all that comes before the path's colon. */
const char *tb_py_find_modules(py_linker *linker, uint32_t file, const char *path,
                               py_meanings *found);
bool tb_py_is_within(const py_linker *linker, uint32_t folder, uint32_t outer);
/* The next conftest in or above `*folder`, which it moves up; TB_NONE if there is none. */
uint32_t tb_py_next_conftest(const py_linker *linker, uint32_t *folder);

/* python_globals.c */
void tb_py_index_units(py_linker *linker);
bool tb_py_may_bind(const py_linker *linker, uint32_t module, uint64_t name);
py_meanings tb_py_find_global(py_linker *linker, uint32_t module, uint64_t name);

/* python_stars.c */
void tb_py_spread_stars(py_linker *linker);
/* Whether the unit makes or alters `__all__`. */
bool tb_py_writes_list(const tb_unit *unit);

/* python_classes.c */
void tb_py_relate_classes(py_linker *linker);
/* `on_subclass`: the receiver may be any subclass too. */
py_meanings tb_py_find_member(py_linker *linker, uint32_t class_node, uint64_t name,
                              bool on_subclass);
bool tb_py_inherits(const py_linker *linker, uint32_t class_node, uint32_t ancestor);
/* The class's descendants; with `mixins`, their other ancestors too. */
tb_index_list tb_py_find_relatives(py_linker *linker, uint32_t class_node, bool mixins);

/* python_walk.c. Links a user to all along a mention's chain, and gives what its end stands for,
 * which holds until the next walk. With `resolve_only` it links nothing. */
py_meanings tb_py_walk(py_linker *linker, uint32_t user, const tb_mention *mention,
                       bool resolve_only);

/* python_reflection.c */
void tb_py_reflect_module(py_linker *linker, uint32_t user, uint32_t module, uint32_t flags);
void tb_py_reflect_class(py_linker *linker, uint32_t user, uint32_t class_node, bool on_subclass,
                         uint32_t flags);
void tb_py_reflect_subclasses(py_linker *linker, uint32_t user, uint32_t class_node,
                              uint32_t flags);

/* python_fixtures.c */
void tb_py_link_fixture(py_linker *linker, uint32_t user, const tb_mention *mention);

/* python_loads.c: what loading a file brings with it. */
void tb_py_link_surroundings(py_linker *linker, uint32_t file);
void tb_py_link_import(py_linker *linker, uint32_t user, const tb_mention *mention);
void tb_py_link_unused_imports(py_linker *linker, uint32_t file);

#endif
