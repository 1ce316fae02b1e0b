/* Building the session's graph. One graph serves all views: it has today's code and every unit that
 * any of them has lost, and a spare edge costs only time. */
#include "base/threads.h"
#include "domain/keys.h"
#include "engine/assess.h"
#include "engine/traces.h"
#include "graph/link.h"
#include "graph/python_use.h"
#include "impact/diff.h"

#include <string.h>

typedef struct {
    const char *name;
    const tb_outline *outline;
    uint32_t live_units; /* those after them are gone */
    uint64_t version;
} graph_file;

typedef struct {
    tb_session *session;
    TB_LIST(graph_file) files;
    tb_map by_key;
    tb_map merged; /* past outlines, by file and address */
} gathering;

static void add_file(gathering *state, graph_file file) {
    tb_arena *arena = &state->session->arena;
    if (file.outline && TB_PUSH(arena, &state->files, file)) {
        tb_map_put(arena, &state->by_key, tb_key_file(file.name), (uint32_t)state->files.count - 1);
    }
}

static void add_past(gathering *state, const tb_file_change *change) {
    tb_arena *arena = &state->session->arena;
    uint64_t file_key = tb_key_file(change->name);
    uint64_t past_key = tb_hash_number(file_key, (uintptr_t)change->before);
    if (!change->before || tb_map_has(&state->merged, past_key)) {
        return;
    }
    tb_map_put(arena, &state->merged, past_key, 0);
    uint32_t index = tb_map_get(&state->by_key, file_key);
    const tb_outline nothing = {.source = change->before->source};
    const tb_outline *merged = tb_outline_with_past(
        arena, index == TB_NONE ? &nothing : state->files.items[index].outline, change->before);
    if (index == TB_NONE) {
        add_file(state, (graph_file){change->name, merged, 0, 0});
    } else if (merged) {
        state->files.items[index].outline = merged;
        state->files.items[index].version = 0;
    }
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const graph_file *)left)->name, ((const graph_file *)right)->name);
}

/* The sizes are guesses. One that is too small costs only a move. */
static void reserve_graph(const gathering *state, tb_arena *scratch, tb_graph *graph) {
    size_t units = 0;
    size_t mentions = 0;
    for (size_t i = 0; i < state->files.count; i++) {
        const tb_outline *outline = state->files.items[i].outline;
        units += outline->unit_count;
        for (uint32_t unit = 0; unit < outline->unit_count; unit++) {
            mentions += outline->units[unit].mention_count;
        }
    }
    (void)TB_RESERVE(graph->arena, &graph->nodes, units * 3 / 2);
    (void)TB_RESERVE(scratch, &graph->edges, mentions * 4);
    tb_map_reserve(graph->arena, &graph->nodes_by_key, units * 3 / 2);
}

static void add_files(tb_session *session, tb_arena *scratch) {
    tb_assessment *assessment = &session->assessment;
    gathering state = {.session = session};
    tb_caches_give_outlines(session);
    for (size_t i = 0; i < session->sources.all.count; i++) {
        tb_source *source = &session->sources.all.items[i];
        if (source->input.kind == TB_INPUT_SOURCE && tb_session_outline(session, source)) {
            add_file(&state,
                     (graph_file){source->input.name, source->outline, source->outline->unit_count,
                                  source->is_overtaken ? 0 : source->input.version});
        }
    }
    for (size_t index = 0; index < assessment->views.count; index++) {
        const tb_view *view = &assessment->views.items[index];
        bool is_used = view->candidates.count || view->is_base;
        for (size_t i = 0; is_used && i < view->change.files.count; i++) {
            add_past(&state, &view->change.files.items[i]);
        }
    }
    /* The order in which a disk lists its files must not reach the plan. */
    tb_sort(state.files.items, state.files.count, sizeof *state.files.items, compare_names);
    reserve_graph(&state, scratch, &assessment->graph);
    for (size_t i = 0; i < state.files.count && !session->arena.failed; i++) {
        const graph_file *file = &state.files.items[i];
        size_t first_gone = assessment->graph.nodes.count + file->live_units;
        uint32_t index = tb_graph_add_file(&assessment->graph, file->name, file->outline);
        if (index != TB_NONE) {
            assessment->graph.files.items[index].version = file->version;
        }
        for (size_t node = first_gone; node < assessment->graph.nodes.count; node++) {
            assessment->graph.nodes.items[node].flags |= TB_NODE_GONE;
        }
    }
}

/* A statement that loads a module depends on the names that it takes from there, which the linker
 * knows, and not on all of it. */
static void link_shared_work(tb_graph *graph, uint32_t holder, const tb_index_list *trace) {
    tb_node *node = &graph->nodes.items[holder];
    bool is_statement = node->unit && node->unit->kind != TB_UNIT_FUNCTION;
    if (node->unit && node->unit->kind == TB_UNIT_FILE) {
        node->flags |= TB_NODE_WATCHED;
    }
    for (size_t i = 0; i < trace->count; i++) {
        const tb_node *used = &graph->nodes.items[trace->items[i]];
        if (is_statement && used->unit && used->unit->kind == TB_UNIT_FILE) {
            tb_graph_link_files(graph, node->file, used->file, TB_EDGE_WEAK);
        } else {
            tb_graph_link(graph, holder, trace->items[i], TB_EDGE_RAN);
        }
    }
}

static void add_recorded(tb_session *session) {
    tb_assessment *assessment = &session->assessment;
    tb_graph *graph = &assessment->graph;
    tb_key_list keys = assessment->unit_keys;
    tb_shared_entries shared = assessment->shared;
    (void)TB_RESERVE(&session->arena, &assessment->node_of_unit_id, keys.count);
    for (size_t id = 0; id < keys.count; id++) {
        tb_map_prefetch(&graph->nodes_by_key, keys.items[(id + TB_MAP_AHEAD) % keys.count]);
        (void)TB_PUSH(&session->arena, &assessment->node_of_unit_id,
                      tb_graph_hub(graph, keys.items[id]));
    }
    for (size_t i = 0; i < shared.count && !session->arena.failed; i++) {
        uint32_t holder = tb_graph_hub(graph, shared.items[i].holder);
        const tb_index_list *trace = tb_traces_get(session, shared.items[i].trace);
        if (trace && holder != TB_NONE) {
            link_shared_work(graph, holder, trace);
        } else {
            tb_graph_link(graph, holder, tb_graph_hub(graph, TB_KEY_UNSEEN), TB_EDGE_RAN);
        }
    }
}

static void note_use(tb_session *session, tb_arena *scratch) {
    tb_assessment *assessment = &session->assessment;
    tb_index_list added = {0};
    for (size_t index = 0; index < assessment->views.count; index++) {
        const tb_change *change = &assessment->views.items[index].change;
        for (size_t i = 0; i < change->files.count; i++) {
            uint64_t key = tb_key_file(change->files.items[i].name);
            if (!change->files.items[i].before) {
                (void)TB_PUSH(scratch, &added, tb_graph_find_file(&assessment->graph, key));
            }
        }
    }
    tb_python_note_use(scratch, &assessment->graph, &assessment->node_of_unit_id, &added);
    session->arena.failed |= scratch->failed;
}

static void find_test_files(tb_session *session) {
    tb_assessment *assessment = &session->assessment;
    for (size_t i = 0; i < assessment->ledger.tests.count && !session->arena.failed; i++) {
        const tb_candidate *test = &assessment->candidates[i];
        if (tb_map_get(&assessment->test_files, test->file_key) == assessment->graph_files.count) {
            const tb_source *source = tb_session_test_source(session, test->file);
            (void)TB_PUSH(&session->arena, &assessment->graph_files,
                          source ? tb_graph_find_file(&assessment->graph, source->input.key)
                                 : TB_NONE);
        }
    }
}

/* Only memory can fail a linker, and the arena tells that. */
static void link_files(tb_session *session) {
    tb_graph *graph = &session->assessment.graph;
    if (session->settings.language == TB_LANGUAGE_JVM) {
        (void)tb_link_jvm(graph, NULL);
    } else {
        (void)tb_relink_python(graph, &session->caches.arenas[TB_CACHE_LINKS],
                               &session->caches.of[TB_CACHE_LINKS], NULL);
    }
}

static void building_job(void *session, size_t job, unsigned worker) {
    (void)worker;
    (job == 0 ? link_files : tb_traces_load)(session);
}

tb_status tb_assess_graph(tb_session *session, tb_error *error) {
    tb_graph *graph = &session->assessment.graph;
    if (session->assessment.has_graph) {
        return TB_OK;
    }
    session->assessment.has_graph = true;
    graph->arena = &session->arena;
    tb_arena scratch = {0};
    add_files(session, &scratch);
    if (!session->arena.failed) {
        tb_parallel_for(2, session->threads, building_job, session);
        session->arena.failed |= session->caches.arenas[TB_CACHE_TRACES].failed;
        tb_caches_save(session, TB_CACHE_LINKS);
        tb_caches_free(session, TB_CACHE_LINKS);
    }
    tb_status status = tb_arena_status(&session->arena, error);
    if (status == TB_OK) {
        add_recorded(session);
        find_test_files(session);
        if (session->settings.language == TB_LANGUAGE_PYTHON && !session->arena.failed) {
            note_use(session, &scratch);
        }
        status = tb_graph_finish(graph, error);
    }
    graph->edges = (tb_edge_list){0};
    tb_arena_free(&scratch);
    return status;
}
