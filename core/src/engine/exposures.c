/* From changes to exposures: the graph is walked once for each view, never for each test. */
#include "base/text.h"
#include "base/threads.h"
#include "engine/assess.h"
#include "engine/traces.h"
#include "features/words.h"
#include "impact/trails.h"

#include <stdatomic.h>

enum {
    TESTS_PER_JOB = 1024
};

/* The items of the `inputs` setting whose files are in a change. */
typedef TB_LIST(tb_declared_input) declared_inputs;

static declared_inputs changed_declarations(tb_session *session, const tb_change *change) {
    const tb_text_list *items = &session->settings.of[TB_SET_INPUTS].items;
    declared_inputs changed = {0};
    for (size_t index = 0; index < change->inputs.count; index++) {
        const tb_input *input = change->inputs.items[index];
        for (size_t i = 0; input->kind == TB_INPUT_DECLARED && i < items->count; i++) {
            tb_declared_input declared = tb_declared_input_split(&session->arena, items->items[i]);
            if (tb_text_equals(declared.files, input->name)) {
                (void)TB_PUSH(&session->arena, &changed, declared);
            }
        }
    }
    return changed;
}

typedef struct {
    const tb_session *session;
    const tb_view *view;
    tb_impact impact;
    declared_inputs declared;
    atomic_bool lacks_memory;
} exposing;

static void expose_test(const exposing *state, tb_arena *arena, tb_index_list *trace,
                        tb_candidate *test) {
    const tb_session *session = state->session;
    const tb_assessment *assessment = &session->assessment;
    const tb_entry *entry = test->entry;
    bool exists = tb_traces_peek(session, arena, entry->trace, trace);
    test->graph_file =
        assessment->graph_files.items[tb_map_get(&assessment->test_files, test->file_key)];
    test->exposure =
        tb_impact_on_test(&state->impact, test->graph_file, trace, exists && entry->traced);
    for (size_t i = 0; i < state->declared.count; i++) {
        const char *tests = state->declared.items[i].tests;
        if (!tests[0] || tb_test_matches(tests, test, session->settings.language)) {
            test->exposure.affected = test->exposure.unexplained = true;
        }
    }
    const tb_baseline *baseline = &assessment->ledger.baselines.items[entry->baseline];
    test->age = baseline->age + (baseline->last_change != state->impact.signature);
}

static void expose_job(void *context, size_t job, unsigned worker) {
    (void)worker;
    exposing *state = context;
    const tb_index_list *places = &state->view->candidates;
    tb_index_list trace = {0};
    tb_arena scratch = {0};
    for (size_t i = job * TESTS_PER_JOB; i < places->count && i / TESTS_PER_JOB == job; i++) {
        tb_traces_prefetch(state->session, state->view, i);
        expose_test(state, &scratch, &trace,
                    &state->session->assessment.candidates[places->items[i]]);
    }
    if (scratch.failed) {
        state->lacks_memory = true;
    }
    tb_arena_free(&scratch);
}

static void find_trails(tb_session *session, tb_view *view, const tb_impact *impact) {
    tb_assessment *assessment = &session->assessment;
    tb_trail_finder finder =
        tb_trail_finder_make(&session->arena, &assessment->trails, impact, &view->change);
    tb_index_list trace = {0};
    for (size_t i = 0; i < view->candidates.count; i++) {
        tb_candidate *test = &assessment->candidates[view->candidates.items[i]];
        if (test->exposure.affected && !test->is_listing) {
            (void)tb_traces_peek(session, impact->arena, test->entry->trace, &trace);
            test->trail = tb_trail_find(&finder, test, &trace);
            view->facts.affected_tests++;
        }
    }
}

static tb_status expose_view(tb_session *session, tb_view *view, tb_error *error) {
    tb_assessment *assessment = &session->assessment;
    tb_arena scratch = {0};
    exposing state = {
        .session = session, .view = view, .declared = changed_declarations(session, &view->change)};
    const tb_impact *impact = &state.impact;
    tb_status status = tb_impact_find(&scratch, &assessment->graph, &view->change,
                                      session->settings.language, &state.impact, error);
    if (status == TB_OK) {
        tb_parallel_for((view->candidates.count + TESTS_PER_JOB - 1) / TESTS_PER_JOB,
                        session->threads, expose_job, &state);
        find_trails(session, view, impact);
    }
    for (size_t i = 0; view == assessment->nearest && i < impact->import_checks.count; i++) {
        (void)TB_PUSH(&session->arena, &assessment->import_checks, impact->import_checks.items[i]);
    }
    view->facts.signature = impact->signature;
    view->facts.units = (uint32_t)tb_change_size(&view->change);
    view->facts.words = tb_words_of_change(&session->arena, &view->change);
    session->arena.failed |= scratch.failed || state.lacks_memory;
    tb_arena_free(&scratch);
    return status;
}

/* The nearest view has a change only if all views do, and then every trace has been read. */
static void find_untested(tb_session *session) {
    tb_assessment *assessment = &session->assessment;
    const tb_change *change = &assessment->nearest->change;
    bool *runs = TB_NEW(&session->arena, bool, assessment->graph.nodes.count);
    /* Another module's tests may run it, and the store has an id for all that any trace names. */
    for (size_t id = 0; runs && id < assessment->node_of_unit_id.count; id++) {
        runs[assessment->node_of_unit_id.items[id]] |=
            session->suite[0] || assessment->unit_id_is_traced[id];
    }
    for (size_t i = 0; runs && i < change->units.count; i++) {
        const tb_unit_change *edit = &change->units.items[i];
        if (edit->unit->kind == TB_UNIT_FUNCTION && edit->edit != TB_EDIT_REMOVED &&
            !(edit->unit->flags & (TB_UNIT_TEST | TB_UNIT_MAIN)) &&
            !runs[tb_graph_find(&assessment->graph, edit->key)]) {
            (void)TB_PUSH(&session->arena, &assessment->untested, *edit);
        }
    }
}

tb_status tb_assess_exposures(tb_session *session, tb_error *error) {
    tb_assessment *assessment = &session->assessment;
    tb_status status = TB_OK;
    for (size_t i = 0; status == TB_OK && i < assessment->views.count; i++) {
        tb_view *view = &assessment->views.items[i];
        if (view->candidates.count && tb_change_size(&view->change)) {
            status = tb_assess_graph(session, error);
            status = status == TB_OK ? expose_view(session, view, error) : status;
        }
    }
    if (status == TB_OK && assessment->nearest && tb_change_size(&assessment->nearest->change)) {
        find_untested(session);
    }
    if (status == TB_OK && assessment->has_graph) {
        tb_traces_save(session);
    }
    return status;
}
