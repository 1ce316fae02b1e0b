#include "graph/graph.h"

#include "domain/keys.h"

uint32_t tb_graph_add_file(tb_graph *graph, const char *path, const tb_outline *outline) {
    uint32_t index = (uint32_t)graph->files.count;
    tb_graph_file file = {path, outline, (uint32_t)graph->nodes.count, 0};
    uint64_t file_key = tb_key_file(path);
    for (uint32_t i = 0; i < outline->unit_count; i++) {
        const tb_unit *unit = &outline->units[i];
        tb_node node = {.key = tb_key_unit(file_key, unit->name), .unit = unit, .file = index};
        tb_map_prefetch(&graph->nodes_by_key, node.key);
        if (!TB_PUSH(graph->arena, &graph->nodes, node)) {
            return TB_NONE;
        }
    }
    bool added = tb_map_index(graph->arena, &graph->nodes_by_key, graph->nodes.items,
                              sizeof(tb_node), file.first_node, graph->nodes.count) &&
                 TB_PUSH(graph->arena, &graph->files, file);
    return added ? index : TB_NONE;
}

uint32_t tb_graph_hub(tb_graph *graph, uint64_t key) {
    uint32_t node = tb_graph_find(graph, key);
    if (node != TB_NONE) {
        return node;
    }
    node = (uint32_t)graph->nodes.count;
    bool added = TB_PUSH(graph->arena, &graph->nodes, (tb_node){.key = key, .file = TB_NONE}) &&
                 tb_map_put(graph->arena, &graph->nodes_by_key, key, node);
    return added ? node : TB_NONE;
}

static void add_edge(tb_arena *arena, tb_edge_list *edges, tb_edge edge) {
    if (edge.user != edge.used && edge.user != TB_NONE && edge.used != TB_NONE) {
        (void)TB_PUSH(arena, edges, edge);
    }
}

void tb_graph_link(tb_graph *graph, uint32_t user, uint32_t used, uint32_t flags) {
    add_edge(graph->arena, &graph->edges, (tb_edge){user, used, flags});
}

void tb_graph_link_files(tb_graph *graph, uint32_t user, uint32_t used, uint32_t flags) {
    add_edge(graph->arena, &graph->file_edges, (tb_edge){user, used, flags});
}

tb_adjacency tb_graph_gather(tb_arena *arena, const tb_edge_list *edges, size_t count,
                             bool by_user) {
    tb_adjacency adjacency = {TB_NEW(arena, uint32_t, count + 2),
                              TB_NEW(arena, tb_neighbour, edges->count)};
    if (!adjacency.starts || !adjacency.items) {
        return adjacency;
    }
    for (size_t i = 0; i < edges->count; i++) {
        adjacency.starts[(by_user ? edges->items[i].user : edges->items[i].used) + 2]++;
    }
    for (size_t i = 2; i < count + 2; i++) {
        adjacency.starts[i] += adjacency.starts[i - 1];
    }
    for (size_t i = 0; i < edges->count; i++) {
        tb_edge edge = edges->items[i];
        uint32_t place = adjacency.starts[(by_user ? edge.user : edge.used) + 1]++;
        adjacency.items[place] = (tb_neighbour){by_user ? edge.used : edge.user, edge.flags};
    }
    return adjacency;
}

tb_status tb_graph_finish(tb_graph *graph, tb_error *error) {
    graph->uses = tb_graph_gather(graph->arena, &graph->edges, graph->nodes.count, true);
    graph->users = tb_graph_gather(graph->arena, &graph->edges, graph->nodes.count, false);
    graph->file_users =
        tb_graph_gather(graph->arena, &graph->file_edges, graph->files.count, false);
    return tb_arena_status(graph->arena, error);
}
