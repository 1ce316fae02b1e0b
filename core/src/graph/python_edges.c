/* The linker's way into the graph. It writes the edges of a file as bytes, which do not depend on
 * what was linked before, so that they can be kept. */
#include "graph/python_linker.h"

/* Beyond the graph's own flags. A hub has no lasting number, so its key follows the edge. */
enum {
    BETWEEN_FILES = 1 << 16,
    TO_HUB = 1 << 17,
    LINKERS_FLAGS = TB_EDGE_MENTION_FLAGS | TB_EDGE_WEAK | TB_EDGE_REFLECT | TB_EDGE_KEYED,
};

uint32_t tb_py_hub(py_linker *linker, uint64_t key) {
    uint32_t hub = tb_map_get(&linker->hubs_by_key, key);
    if (hub != TB_NONE) {
        return hub;
    }
    hub = linker->unit_count + (uint32_t)linker->hub_keys.count;
    bool added = TB_PUSH(linker->arena, &linker->hub_keys, key) &&
                 tb_map_put(linker->arena, &linker->hubs_by_key, key, hub);
    return added ? hub : TB_NONE;
}

uint32_t tb_py_name_hub(py_linker *linker, uint64_t name) {
    uint64_t key = py_key(PY_KEY_ANSWER, 0, name);
    return py_first_entry(linker, key) == TB_NONE ? TB_NONE : tb_py_hub(linker, key);
}

static bool is_repeat(tb_edge *recent, uint64_t place, tb_edge edge) {
    tb_edge *slot = &recent[place % PY_RECENT_EDGES];
    bool repeat = slot->user == edge.user && slot->used == edge.used && slot->flags == edge.flags;
    *slot = edge;
    return repeat;
}

void tb_py_link(py_linker *linker, uint32_t user, uint32_t used, uint32_t flags) {
    if (user == TB_NONE || used == TB_NONE || user == used) {
        return;
    }
    bool is_hub = used >= linker->unit_count;
    uint64_t key = is_hub ? linker->hub_keys.items[used - linker->unit_count] : used;
    if (is_repeat(linker->recent_edges, key, (tb_edge){user, used, flags})) {
        return;
    }
    tb_edge edge = is_hub ? (tb_edge){user, 0, flags | TO_HUB} : (tb_edge){user, used, flags};
    tb_write(&linker->edges, &edge, sizeof edge);
    if (is_hub) {
        tb_write(&linker->edges, &key, sizeof key);
    } else if (py_file_of(linker, user) == py_file_of(linker, used)) {
        linker->used_at_home[used] = true;
    }
}

void tb_py_link_module(py_linker *linker, uint32_t file, uint32_t module, uint32_t flags) {
    const tb_index_list *files = &linker->modules.items[module].files;
    for (size_t i = 0; i < files->count; i++) {
        tb_edge edge = {file, files->items[i], flags | BETWEEN_FILES};
        if (!is_repeat(linker->recent_file_edges, edge.used, edge)) {
            tb_write(&linker->edges, &edge, sizeof edge);
        }
    }
}

static uint32_t hub_in_graph(py_linker *linker, uint64_t key) {
    size_t known_count = linker->graph->nodes.count;
    uint32_t hub = tb_graph_hub(linker->graph, key);
    if (hub >= known_count) {
        PY_EACH_ENTRY(entry, linker, key) {
            tb_graph_link(linker->graph, hub, py_value(linker, entry), TB_EDGE_ANSWER);
        }
    }
    return hub;
}

static bool read_edge(tb_reader *reader, tb_edge *edge, uint64_t *key) {
    const uint8_t *bytes = tb_read(reader, sizeof *edge);
    if (bytes) {
        memcpy(edge, bytes, sizeof *edge);
    }
    bytes = bytes && (edge->flags & TO_HUB) ? tb_read(reader, sizeof *key) : NULL;
    if (bytes) {
        memcpy(key, bytes, sizeof *key);
    }
    return !reader->failed;
}

static void prefetch_hubs(const py_linker *linker, tb_bytes edges) {
    tb_edge edge = {0};
    uint64_t key = 0;
    for (tb_reader reader = {.rest = edges}; read_edge(&reader, &edge, &key);) {
        if (edge.flags & TO_HUB) {
            tb_map_prefetch(&linker->graph->nodes_by_key, key);
            tb_map_prefetch(&linker->first_entries, key);
        }
    }
}

/* They may come from a restored cache, which is only data. */
void tb_py_add_edges(py_linker *linker, tb_bytes edges) {
    tb_graph *graph = linker->graph;
    tb_edge edge = {0};
    uint64_t key = 0;
    prefetch_hubs(linker, edges);
    for (tb_reader reader = {.rest = edges}; read_edge(&reader, &edge, &key);) {
        size_t bound = edge.flags & BETWEEN_FILES ? graph->files.count : linker->unit_count;
        if (edge.user >= bound || edge.used >= bound) {
            return;
        }
        if (edge.flags & BETWEEN_FILES) {
            tb_graph_link_files(graph, edge.user, edge.used, edge.flags & LINKERS_FLAGS);
        } else {
            uint32_t used = edge.flags & TO_HUB ? hub_in_graph(linker, key) : edge.used;
            tb_graph_link(graph, edge.user, used, edge.flags & LINKERS_FLAGS);
        }
    }
}
