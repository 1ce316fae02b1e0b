/* What an impact means for one test. */
#include "impact/exposure.h"

#include "domain/keys.h"
#include "impact/objects.h"

typedef struct {
    const tb_impact *impact;
    uint32_t own_file;
    tb_exposure exposure;
    uint8_t marks; /* of all its nodes together */
    tb_object_bits objects;
} trace_pass;

static void pass_file(trace_pass *pass, uint32_t file) {
    if (file != TB_NONE) {
        pass->exposure.affected |= pass->impact->any_distance[file] != TB_NONE;
        pass->exposure.loads |= pass->impact->force_distance[file] != TB_NONE;
    }
}

static void pass_node(trace_pass *pass, uint32_t index) {
    const tb_node *node = &pass->impact->graph->nodes.items[index];
    tb_node_impact state = pass->impact->nodes[index];
    tb_exposure *exposure = &pass->exposure;
    pass_file(pass, node->file);
    pass->marks |= state.marks;
    if (pass->impact->objects) {
        pass->objects.asks |= pass->impact->objects[index].asks;
        pass->objects.makes |= pass->impact->objects[index].makes;
        pass->objects.shares |= pass->impact->objects[index].shares;
    }
    exposure->unseen |= node->key == TB_KEY_UNSEEN;
    exposure->changed_units += state.distance == 0;
    exposure->edited |= (state.marks & TB_MARK_EDITED) && node->unit &&
                        (node->file == pass->own_file || (node->unit->flags & TB_UNIT_TEST));
    if (state.distance < exposure->unit_distance) {
        exposure->unit_distance = state.distance;
        exposure->origins = 0;
        exposure->nearest = index;
    }
    if (state.marks & TB_MARK_EDITED) {
        exposure->nearest = index;
    }
    if (state.distance == exposure->unit_distance && state.distance < TB_FAR) {
        exposure->origins |= UINT64_C(1) << state.origin;
    }
}

/* Those for which pass_node does nothing. One in a file that reaches a change has a mark. */
void tb_impact_find_quiet(tb_impact *impact) {
    const tb_graph *graph = impact->graph;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const tb_node *node = &graph->nodes.items[i];
        const tb_object_bits *objects = impact->objects ? &impact->objects[i] : NULL;
        impact->is_quiet[i] =
            !impact->nodes[i].marks && impact->nodes[i].distance == TB_FAR &&
            (node->file == TB_NONE || impact->force_distance[node->file] == TB_NONE) &&
            !(objects && (objects->asks | objects->makes | objects->shares)) &&
            node->key != TB_KEY_UNSEEN;
    }
}

static void pass_own_file(trace_pass *pass, bool traced) {
    const tb_impact *impact = pass->impact;
    uint32_t file = pass->own_file;
    pass_file(pass, file);
    if (file == TB_NONE) {
        /* Nothing tells what a test without a file or a trace can reach. */
        pass->exposure.affected |= !traced && impact->signature;
        return;
    }
    if (impact->edit_distance[file] < TB_FAR) {
        pass->exposure.file_distance = (uint8_t)impact->edit_distance[file];
    }
    pass->exposure.connected_files = impact->connected_files[file];
    pass->exposure.edited |= !traced && impact->edit_distance[file] == 0;
    pass->exposure.relist = impact->holds_changes[file] || impact->relist_distance[file] != TB_NONE;
}

tb_exposure tb_impact_on_test(const tb_impact *impact, uint32_t file, const tb_index_list *trace,
                              bool traced) {
    trace_pass pass = {.impact = impact, .own_file = file};
    tb_exposure *exposure = &pass.exposure;
    *exposure = (tb_exposure){
        .unit_distance = TB_FAR, .file_distance = TB_FAR, .unseen = !traced, .nearest = TB_NONE};
    pass_own_file(&pass, traced);
    for (size_t i = 0; i < trace->count; i++) {
        if (!impact->is_quiet[trace->items[i]]) {
            pass_node(&pass, trace->items[i]);
        }
    }
    bool reads_changed_doc = (pass.marks & TB_MARK_READS_DOCS) && (pass.marks & TB_MARK_NEAR_DOC);
    if (reads_changed_doc && exposure->unit_distance > 1) {
        exposure->unit_distance = 1;
    }
    uint32_t runner = tb_graph_find(impact->graph, TB_KEY_RUNNER);
    if (runner != TB_NONE) {
        pass_node(&pass, runner);
    }
    if (tb_objects_may_be_stale(pass.objects) && exposure->unit_distance > 1) {
        exposure->unit_distance = 1;
    }
    exposure->unexplained = impact->hits_everything || (pass.marks & TB_MARK_UNEXPLAINED) ||
                            (!traced && impact->has_unseen_readers);
    exposure->affected |= (pass.marks & TB_MARK_REACHED) || reads_changed_doc || exposure->loads ||
                          exposure->unexplained || (!traced && impact->has_orphan);
    return *exposure;
}
