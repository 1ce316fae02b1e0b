#include "impact/impact.h"

#include "impact/distance.h"
#include "impact/exposure.h"
#include "impact/objects.h"
#include "impact/reach.h"
#include "impact/seeds.h"

/* The node through which loading this one calls changed code, or TB_NONE. */
static uint32_t find_changed_callee(const tb_impact *impact, uint32_t node) {
    const uint32_t wanted = TB_EDGE_EAGER | TB_EDGE_CALL;
    const tb_unit *unit = impact->graph->nodes.items[node].unit;
    /* A decorator is called without parentheses. */
    uint32_t needed = unit->kind == TB_UNIT_FUNCTION ? TB_EDGE_EAGER : wanted;
    TB_EACH_EDGE (edge, impact->graph->uses, node) {
        if ((edge->flags & needed) == needed && impact->nodes[edge->other].distance < TB_FAR &&
            (!(edge->flags & TB_EDGE_WEAK) || impact->nodes[edge->other].distance == 0)) {
            return edge->other;
        }
    }
    return TB_NONE;
}

/* No tracer saw what ran while these modules loaded, so whatever they call may have mattered. */
static void raise_unwatched(tb_spread *spread) {
    const tb_impact *impact = spread->impact;
    const tb_graph *graph = impact->graph;
    for (size_t index = 0; index < graph->files.count; index++) {
        const tb_graph_file *file = &graph->files.items[index];
        if (!(graph->nodes.items[file->first_node].flags & TB_NODE_UNWATCHED) ||
            impact->edit_distance[index] == TB_NONE) {
            continue;
        }
        for (uint32_t i = 0; i < file->outline->unit_count; i++) {
            spread->cause = find_changed_callee(impact, file->first_node + i);
            if (spread->cause != TB_NONE) {
                tb_spread_raise(spread, file->first_node + i, TB_LEVEL_VALUE,
                                impact->nodes[spread->cause].origin);
            }
        }
    }
}

/* The files of changed units, and of the units that use a changed input or docstring. */
static tb_index_list find_changed_files(tb_impact *impact) {
    const tb_graph *graph = impact->graph;
    tb_index_list files = {0};
    for (uint32_t index = 0; index < graph->nodes.count; index++) {
        const tb_node *node = &graph->nodes.items[index];
        if (impact->nodes[index].level == TB_LEVEL_SAME) {
            continue;
        }
        if (node->unit) {
            impact->holds_changes[node->file] = true;
        }
        if (node->unit && node->unit->kind != TB_UNIT_DOC) {
            (void)TB_PUSH(impact->arena, &files, node->file);
            continue;
        }
        TB_EACH_EDGE (edge, graph->users, index) {
            uint32_t file = graph->nodes.items[edge->other].file;
            if (file != TB_NONE && !(edge->flags & (TB_EDGE_WEAK | TB_EDGE_WRITE))) {
                (void)TB_PUSH(impact->arena, &files, file);
            }
        }
    }
    return files;
}

/* Running a node can be affected if its file reaches a change, or if it keeps the result of a node
 * that can. */
static void mark_reached(tb_impact *impact) {
    const tb_graph *graph = impact->graph;
    tb_index_list pending = {0};
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        uint32_t file = graph->nodes.items[node].file;
        if (impact->nodes[node].level != TB_LEVEL_SAME ||
            (file != TB_NONE && impact->any_distance[file] != TB_NONE)) {
            impact->nodes[node].marks |= TB_MARK_REACHED;
            (void)TB_PUSH(impact->arena, &pending, node);
        }
    }
    while (pending.count) {
        uint32_t node = pending.items[--pending.count];
        TB_EACH_EDGE (edge, graph->users, node) {
            if ((edge->flags & TB_EDGE_RAN) &&
                !(impact->nodes[edge->other].marks & TB_MARK_REACHED)) {
                impact->nodes[edge->other].marks |= TB_MARK_REACHED;
                (void)TB_PUSH(impact->arena, &pending, edge->other);
            }
        }
    }
}

static bool find_orphan(const tb_impact *impact) {
    const tb_graph *graph = impact->graph;
    const tb_index_list *edited = &impact->edited_files;
    uint64_t *masks = TB_NEW(impact->arena, uint64_t, graph->files.count);
    for (size_t first = 0; masks && first < edited->count; first += TB_REACH_BATCH) {
        size_t count = tb_reach_batch_size(edited, first);
        tb_reach_masks(impact->arena, graph, edited->items + first, count, masks);
        uint64_t reached = 0;
        for (size_t file = 0; file < graph->files.count; file++) {
            if ((masks[file] & ~reached) &&
                tb_outline_has_tests(graph->files.items[file].outline)) {
                reached |= masks[file];
            }
        }
        if ((size_t)__builtin_popcountll(reached) < count) {
            return true;
        }
    }
    return false;
}

tb_status tb_impact_find(tb_arena *arena, const tb_graph *graph, const tb_change *change,
                         tb_language language, tb_impact *impact, tb_error *error) {
    *impact = (tb_impact){.arena = arena, .graph = graph};
    impact->nodes = TB_NEW(arena, tb_node_impact, graph->nodes.count);
    impact->holds_changes = TB_NEW(arena, bool, graph->files.count);
    if (!impact->nodes || !impact->holds_changes) {
        return tb_fail_memory(error);
    }
    tb_spread spread = {.impact = impact, .cause = TB_NONE};
    tb_spread_seed(&spread, change, language);
    impact->edit_distance = tb_reach_distances(arena, graph, &impact->edited_files);
    if (!impact->edit_distance) {
        return tb_fail_memory(error);
    }
    do {
        tb_spread_settle(&spread);
        tb_impact_measure(impact);
        if (language == TB_LANGUAGE_PYTHON) {
            raise_unwatched(&spread);
        }
    } while (spread.pending.count);

    tb_objects_mark(impact);
    tb_index_list changed_files = find_changed_files(impact);
    impact->any_distance = tb_reach_distances(arena, graph, &changed_files);
    impact->force_distance = tb_reach_distances(arena, graph, &impact->forcing_files);
    impact->relist_distance = tb_reach_distances(arena, graph, &impact->relisted_files);
    impact->connected_files = tb_reach_counts(arena, graph, &impact->edited_files);
    impact->has_orphan = find_orphan(impact);
    impact->is_quiet = TB_NEW(arena, bool, graph->nodes.count);
    if (impact->any_distance && impact->force_distance && impact->is_quiet) {
        mark_reached(impact);
        tb_impact_find_quiet(impact);
    }
    return tb_arena_status(arena, error);
}
