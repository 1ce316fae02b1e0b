/* The dependency graph as plain data. graph/ builds it, and impact/ walks it. */
#ifndef TB_DOMAIN_GRAPH_H
#define TB_DOMAIN_GRAPH_H

#include "base/map.h"
#include "domain/outline.h"

enum {
    /* These four are the flags of the mention that the edge comes from. */
    TB_EDGE_EAGER = TB_MENTION_EAGER,
    TB_EDGE_CALL = TB_MENTION_CALL,
    TB_EDGE_WRITE = TB_MENTION_WRITE, /* a change flows along it, from the writer */
    TB_EDGE_PAST = TB_MENTION_PAST,
    TB_EDGE_MENTION_FLAGS = TB_MENTION_LANGUAGE_FLAG - 1,
    /* A guess from a name alone, or one of the targets of a virtual call. It counts as one step
     * from a changed value or signature, and as two from a changed body, which traces would show.
     * Between files: a name that may well be no file, so that its removal breaks nothing. */
    TB_EDGE_WEAK = 1 << 4,
    /* From a hub to a node that answers to it. It counts as no step. */
    TB_EDGE_ANSWER = 1 << 5,
    /* Reflection: the user may read the used node, but only a changed value or signature counts. */
    TB_EDGE_REFLECT = 1 << 6,
    /* A tracer saw the used node run inside this holder. */
    TB_EDGE_RAN = 1 << 7,
    /* The user looks up one entry of the used table, and does not go through all of them. */
    TB_EDGE_KEYED = 1 << 8,
};

enum {
    /* A class whose members a library may use unseen: it has a decorator or a metaclass, or an
     * ancestor from outside the project (other than the root of all classes). */
    TB_NODE_OPEN = 1 << 0,
    /* A member that an ancestor in the project also declares. */
    TB_NODE_OVERRIDES = 1 << 1,
    /* It no longer exists, but some test was last settled when it did. */
    TB_NODE_GONE = 1 << 2,
    /* A file's unit 0: a tracer has watched its module-level code run. */
    TB_NODE_WATCHED = 1 << 3,
    /* A file's unit 0: tests have used it, or what imports it, but it loaded where no tracer kept
     * its statements apart, such as before the tracer began or in a child process. */
    TB_NODE_UNWATCHED = 1 << 4,
};

typedef struct {
    uint64_t key;
    const tb_unit *unit; /* NULL for a hub */
    uint32_t file;       /* TB_NONE for a hub */
    uint32_t flags;
} tb_node;

typedef struct {
    const char *path;
    const tb_outline *outline;
    uint32_t first_node; /* unit i is node first_node + i */
    uint64_t version;    /* of the bytes that gave just this outline, or 0 */
} tb_graph_file;

typedef struct {
    uint32_t user;
    uint32_t used;
    uint32_t flags;
} tb_edge;

typedef struct {
    uint32_t other;
    uint32_t flags;
} tb_neighbour;

/* The neighbours of n are items[starts[n]] up to items[starts[n + 1]]. */
typedef struct {
    uint32_t *starts;
    tb_neighbour *items;
} tb_adjacency;

/* Runs a statement for each `const tb_neighbour *edge` of a node or file. */
#define TB_EACH_EDGE(edge, adjacency, index)                                                       \
    for (const tb_neighbour *edge = (adjacency).items + (adjacency).starts[index],                 \
                            *edge##_end = (adjacency).items + (adjacency).starts[(index) + 1];     \
         edge != edge##_end; edge++)

typedef TB_LIST(tb_edge) tb_edge_list;

/* Start one as {.arena = arena}. */
typedef struct {
    tb_arena *arena;
    TB_LIST(tb_graph_file) files;
    TB_LIST(tb_node) nodes;
    tb_map nodes_by_key;
    tb_edge_list edges; /* only for building */
    tb_edge_list file_edges;
    /* These exist once the graph is finished. */
    tb_adjacency uses;
    tb_adjacency users;
    tb_adjacency file_users;
} tb_graph;

/* The node with this key, or TB_NONE. */
static inline uint32_t tb_graph_find(const tb_graph *graph, uint64_t key) {
    return tb_map_get(&graph->nodes_by_key, key);
}

/* The index of the file with this key, or TB_NONE. */
static inline uint32_t tb_graph_find_file(const tb_graph *graph, uint64_t key) {
    uint32_t node = tb_graph_find(graph, key);
    return node == TB_NONE ? TB_NONE : graph->nodes.items[node].file;
}

/* The node of a unit's owner, or TB_NONE. */
static inline uint32_t tb_graph_owner(const tb_graph *graph, uint32_t node) {
    const tb_node *member = &graph->nodes.items[node];
    if (!member->unit || member->unit->owner == TB_NONE) {
        return TB_NONE;
    }
    return graph->files.items[member->file].first_node + member->unit->owner;
}

#endif
