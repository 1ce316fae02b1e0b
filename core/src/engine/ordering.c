/* Putting the selected tests in running order. */
#include "base/paths.h"
#include "base/text.h"
#include "engine/assess.h"
#include "engine/plan.h"
#include "engine/proneness.h"
#include "engine/traces.h"
#include "rank/strategy.h"

static const tb_candidate *selected_test(const tb_session *session, size_t index) {
    return session->planning.tests[session->planning.order[index]];
}

static uint64_t trace_of(const tb_candidate *test) {
    return test->entry ? test->entry->trace : 0;
}

static bool has_traces(const tb_session *session) {
    for (size_t i = 0; i < session->planning.selected_count; i++) {
        if (trace_of(selected_test(session, i))) {
            return true;
        }
    }
    return false;
}

/* In Python only the runner knows: Flask.test_client is named like a test. */
static void mark_test_code(tb_session *session, tb_coverage_file *files) {
    const tb_assessment *assessment = &session->assessment;
    for (size_t i = 0; i < assessment->graph_files.count; i++) {
        if (assessment->graph_files.items[i] != TB_NONE) {
            files[assessment->graph_files.items[i]].is_test_code = true;
        }
    }
    bool is_python = session->settings.language == TB_LANGUAGE_PYTHON;
    for (size_t i = 0; i < assessment->graph.files.count; i++) {
        const tb_graph_file *file = &assessment->graph.files.items[i];
        files[i].is_test_code |= is_python ? tb_text_equals(tb_path_base(file->path), "conftest.py")
                                           : tb_outline_has_tests(file->outline);
    }
}

/* False if no file has any. */
static bool mark_risks(tb_session *session, tb_coverage_file *files) {
    const tb_graph *graph = &session->assessment.graph;
    bool found = false;
    for (size_t i = 0; i < graph->files.count; i++) {
        const tb_graph_file *file = &graph->files.items[i];
        if (!files[i].is_test_code) {
            files[i].risk = tb_proneness_of(session, file->path, file->outline);
            found |= files[i].risk > 0;
        }
    }
    return found;
}

static tb_status read_traces(tb_session *session, tb_arena *arena, tb_coverage *coverage,
                             tb_error *error) {
    tb_store_begin(session->store, false);
    for (size_t i = 0; i < coverage->count; i++) {
        uint64_t hash = trace_of(selected_test(session, i));
        const tb_index_list *trace = tb_traces_get(session, hash);
        if (trace) {
            tb_coverage_add(arena, coverage, i, trace);
        }
    }
    return tb_store_end(session->store, tb_arena_status(&session->arena, error), error);
}

static tb_status read_coverage(tb_session *session, tb_arena *arena, tb_strategy_input uses,
                               tb_coverage *coverage, tb_error *error) {
    tb_store_begin(session->store, false);
    tb_status status = tb_store_end(session->store, tb_assess_graph(session, error), error);
    if (status == TB_OK && uses != TB_USES_COVERAGE) {
        status = tb_proneness_load(session, error);
    }
    if (status != TB_OK) {
        return status;
    }
    const tb_graph *graph = &session->assessment.graph;
    tb_coverage_file *files = TB_NEW(arena, tb_coverage_file, graph->files.count);
    if (!files) {
        return tb_fail_memory(error);
    }
    mark_test_code(session, files);
    bool has_risks = uses != TB_USES_COVERAGE && mark_risks(session, files);
    if (!has_risks && uses == TB_USES_RISKS) {
        tb_say(session, TB_MESSAGE_INFO,
               "no file has a history in git, so the order %s is the same as additional",
               session->settings.of[TB_SET_ORDER].text);
    }
    if (!tb_coverage_start(arena, coverage, graph, files, session->planning.selected_count)) {
        return tb_fail_memory(error);
    }
    return read_traces(session, arena, coverage, error);
}

/* Ties alone are not worth building the graph for a run that may be very short. */
static bool wants_coverage(const tb_session *session, tb_strategy_input uses) {
    if (uses == TB_USES_RISKS_IN_TIES) {
        return session->assessment.has_graph || tb_session_runs_all(session);
    }
    return uses != TB_USES_SUMMARIES;
}

/* NULL if memory runs out. */
static const uint32_t *arrange(tb_arena *arena, const tb_planning *planning,
                               const tb_strategy *strategy, tb_ranking ranking,
                               const tb_test *all_listed, const tb_precedences *precedences) {
    const uint32_t *selected = planning->order;
    size_t count = planning->selected_count;
    tb_order_item *items = TB_NEW(arena, tb_order_item, count);
    uint32_t *item_of_test = TB_NEW(arena, uint32_t, planning->count);
    if (!items || !item_of_test) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        const tb_test *listed = all_listed ? &all_listed[selected[i]] : &(tb_test){0};
        items[i] = (tb_order_item){planning->tests[selected[i]], listed->groups,
                                   listed->ordered_groups, listed->stage};
        item_of_test[selected[i]] = i;
    }
    for (size_t i = 0; i < precedences->count; i++) {
        tb_precedence pair = precedences->items[i];
        if (tb_reason_selects(planning->tests[pair.later]->reason)) {
            (void)TB_PUSH(arena, &ranking.precedences,
                          (tb_precedence){item_of_test[pair.earlier], item_of_test[pair.later]});
        }
    }
    ranking.items = items;
    ranking.count = count;
    const uint32_t *ranks = strategy->rank(arena, &ranking);
    uint32_t *order =
        ranks ? tb_order_arrange(arena, items, ranks, count, &ranking.precedences) : NULL;
    for (size_t i = 0; order && i < count; i++) {
        order[i] = selected[order[i]];
    }
    return order;
}

static tb_status reorder(tb_session *session, tb_arena *arena, const tb_test *listed,
                         const tb_precedences *precedences, tb_error *error) {
    tb_planning *planning = &session->planning;
    const tb_setting_value *setting = &session->settings.of[TB_SET_ORDER];
    const tb_strategy *strategy = tb_strategy_of((tb_order_choice)setting->whole);
    tb_ranking ranking = {.seed = session->meaning};
    tb_coverage coverage = {0};
    if (wants_coverage(session, strategy->uses) && has_traces(session)) {
        tb_status status = read_coverage(session, arena, strategy->uses, &coverage, error);
        if (status != TB_OK) {
            return status;
        }
        ranking.coverage = &coverage;
    } else if (strategy->uses == TB_USES_COVERAGE || strategy->uses == TB_USES_RISKS) {
        tb_say(session, TB_MESSAGE_INFO,
               "the order %s needs traces, and these tests have none yet; keeping their order",
               setting->text);
        return TB_OK;
    }
    const uint32_t *order = arrange(arena, planning, strategy, ranking, listed, precedences);
    for (size_t i = 0; order && i < planning->selected_count; i++) {
        planning->reordered |= planning->order[i] != order[i];
        planning->order[i] = order[i];
    }
    return tb_arena_status(arena, error);
}

tb_status tb_plan_order(tb_session *session, const tb_test *listed,
                        const tb_precedences *precedences, tb_error *error) {
    session->planning.reordered = false;
    if (session->keep_order || session->planning.selected_count < 2) {
        return TB_OK;
    }
    tb_arena scratch = {0};
    tb_status status = reorder(session, &scratch, listed, precedences, error);
    tb_arena_free(&scratch);
    return status;
}
