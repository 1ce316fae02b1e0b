#include "graph/python_use.h"

typedef enum {
    DORMANT,
    REACHABLE,
    UNWATCHED
} file_use;

typedef struct {
    tb_arena *scratch;
    tb_graph *graph;
    tb_adjacency imports;
    uint8_t *uses; /* a file_use for each file */
    tb_index_list pending;
} use_walk;

static void mark(use_walk *walk, uint32_t file, file_use use) {
    if (file == TB_NONE) {
        return;
    }
    tb_node *module = &walk->graph->nodes.items[walk->graph->files.items[file].first_node];
    use = module->flags & TB_NODE_WATCHED ? REACHABLE : use;
    if (use > walk->uses[file]) {
        walk->uses[file] = (uint8_t)use;
        module->flags |= use == UNWATCHED ? TB_NODE_UNWATCHED : 0;
        (void)TB_PUSH(walk->scratch, &walk->pending, file);
    }
}

static bool is_dormant(const use_walk *walk, uint32_t node) {
    uint32_t file = walk->graph->nodes.items[node].file;
    return file != TB_NONE && walk->uses[file] == DORMANT;
}

static void cut_off_dormant(const use_walk *walk) {
    tb_edge_list *edges = &walk->graph->edges;
    size_t kept = 0;
    for (size_t i = 0; i < edges->count; i++) {
        tb_edge edge = edges->items[i];
        bool answers = (edge.flags & TB_EDGE_ANSWER) && is_dormant(walk, edge.used);
        bool writes = (edge.flags & TB_EDGE_WRITE) && is_dormant(walk, edge.user);
        edges->items[kept] = edge;
        kept += !answers && !writes;
    }
    edges->count = kept;
}

void tb_python_note_use(tb_arena *scratch, tb_graph *graph, const tb_index_list *traced_nodes,
                        const tb_index_list *added_files) {
    use_walk walk = {.scratch = scratch,
                     .graph = graph,
                     .imports =
                         tb_graph_gather(scratch, &graph->file_edges, graph->files.count, true),
                     .uses = TB_NEW(scratch, uint8_t, graph->files.count)};
    if (scratch->failed) {
        return;
    }
    for (size_t i = 0; i < traced_nodes->count; i++) {
        mark(&walk, graph->nodes.items[traced_nodes->items[i]].file, UNWATCHED);
    }
    for (uint32_t i = 0; i < graph->files.count; i++) {
        const tb_graph_file *file = &graph->files.items[i];
        if ((graph->nodes.items[file->first_node].flags & TB_NODE_WATCHED) ||
            tb_outline_has_tests(file->outline)) {
            mark(&walk, i, REACHABLE);
        }
    }
    for (size_t i = 0; i < added_files->count; i++) {
        mark(&walk, added_files->items[i], REACHABLE);
    }
    while (walk.pending.count) {
        uint32_t file = walk.pending.items[--walk.pending.count];
        TB_EACH_EDGE (edge, walk.imports, file) {
            mark(&walk, edge->other, (file_use)walk.uses[file]);
        }
    }
    cut_off_dormant(&walk);
}
