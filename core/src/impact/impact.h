/* What a change means for each node and file of the graph, and so for each test. It is worked out
 * once for a baseline; a test then costs one pass over its trace. */
#ifndef TB_IMPACT_IMPACT_H
#define TB_IMPACT_IMPACT_H

#include "domain/candidate.h"
#include "domain/change.h"
#include "domain/graph.h"

typedef enum {
    TB_LEVEL_SAME,
    TB_LEVEL_BODY,  /* it behaves differently when it runs, which traces show */
    TB_LEVEL_SHAPE, /* a function is declared or decorated differently */
    TB_LEVEL_VALUE, /* it is something else, even for code that only reads it or its kept result */
} tb_level;

enum {
    TB_MARK_EDITED = 1 << 0,      /* changed itself, not through another node */
    TB_MARK_NEW_OR_GONE = 1 << 1, /* added or removed */
    TB_MARK_EXPOSED = 1 << 2,     /* it reads a changed value */
    TB_MARK_REACHED = 1 << 3,     /* a test that runs it is affected */
    TB_MARK_UNEXPLAINED = 1 << 4, /* it uses a changed package */
    TB_MARK_READS_DOCS = 1 << 5,
    TB_MARK_REDECLARED = 1 << 6, /* edited in more than its body */
    TB_MARK_NEAR_DOC = 1 << 7,   /* it has, or mentions what has, a changed docstring */
};

typedef struct {
    uint8_t level;
    uint8_t distance; /* to the nearest changed node */
    uint8_t origin;   /* which edit that comes from, as a number below 64 */
    uint8_t marks;
    uint32_t via; /* below TB_FAR: the node from which the change came to it, or TB_NONE */
} tb_node_impact;

enum {
    TB_MAX_STALE_HOLDERS = 64
};

/* A bit for each stale holder (objects.h). */
typedef struct {
    uint64_t asks;   /* the node is that holder */
    uint64_t makes;  /* it is a constructor of the holder's class */
    uint64_t shares; /* it is, or mentions, a lasting value that may hold such an object */
} tb_object_bits;

typedef struct {
    tb_arena *arena;
    const tb_graph *graph;
    tb_node_impact *nodes;
    tb_index_list stale_holders; /* they keep, in their objects, results that would now differ */
    tb_object_bits *objects;     /* for each node; NULL if no holder is stale */
    bool *is_quiet;              /* for each node: running it means nothing for a test */

    tb_index_list edited_files;    /* docstrings aside */
    tb_index_list forcing_files;   /* whatever loads one of these must run */
    tb_index_list import_checks;   /* they have new module-level code, which may fail */
    tb_index_list relisted_files;  /* they gained or lost a test, which others may inherit */
    const uint32_t *edit_distance; /* for each file: to an edited file */
    const uint32_t *any_distance;  /* to a file with any changed node */
    const uint32_t *force_distance;
    const uint32_t *relist_distance;
    const uint32_t *connected_files;
    bool *holds_changes; /* for each file: some node of it changed, if only a docstring */

    bool hits_everything;    /* the runner changed, or something whose users are unknown */
    bool has_unseen_readers; /* data changed, whose readers only traces can tell */
    bool has_orphan;         /* no test reaches some edited file, so reflection may */
    uint64_t signature;
} tb_impact;

/* The graph must be finished, and have the change's removed units. */
tb_status tb_impact_find(tb_arena *arena, const tb_graph *graph, const tb_change *change,
                         tb_language language, tb_impact *impact, tb_error *error);

/* `file` is the test's own, or TB_NONE. `trace` holds nodes, and `traced` says that it is whole. */
tb_exposure tb_impact_on_test(const tb_impact *impact, uint32_t file, const tb_index_list *trace,
                              bool traced);

#endif
