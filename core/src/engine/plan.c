/* Planning: from the assessment and the runner's list to the tests that run, in order. */
#include "engine/plan.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "engine/assess.h"
#include "engine/base_ref.h"
#include "engine/replay.h"
#include "engine/report.h"
#include "impact/companions.h"
#include "rank/shard.h"

#include <string.h>

static void add_test(tb_session *session, tb_candidate *test) {
    tb_planning *planning = &session->planning;
    if (!tb_map_has(&planning->by_key, test->key)) {
        tb_map_put(&session->arena, &planning->by_key, test->key, (uint32_t)planning->count);
    }
    planning->tests[planning->count++] = test;
}

/* The plan works on copies, so that a later plan starts from the assessment again. */
static void add_copy(tb_session *session, tb_candidate *test) {
    tb_candidate *copy = TB_NEW(&session->arena, tb_candidate, 1);
    if (copy) {
        *copy = *test;
        add_test(session, copy);
    }
}

static void add_listed(tb_session *session, const tb_test *listed) {
    uint64_t key = tb_key_test(session->suite, listed->id);
    const tb_candidate *known = tb_assess_find(session, key);
    tb_candidate test =
        known ? *known
              : tb_candidate_make(key, tb_session_keep(session, listed->id),
                                  tb_session_test_file(session, listed->id, listed->file));
    bool was_pinned = test.pinned;
    test.summary.pinned = listed->pinned;
    test.pinned = listed->pinned || tb_assess_is_pinned(session, &test);
    test.asked = listed->asked;
    if (!known) {
        test.score = tb_rule_score(&test);
    }
    if (!known || test.asked || test.pinned != was_pinned) {
        tb_selection selection = tb_assess_selection(session);
        test.reason = tb_select(&test, &selection);
    }
    add_copy(session, &test);
}

static int compare_ids(const void *left, const void *right) {
    return strcmp(((const tb_candidate *)left)->id, ((const tb_candidate *)right)->id);
}

static void add_known(tb_session *session) {
    const tb_assessment *assessment = &session->assessment;
    TB_LIST(tb_candidate) known = {0};
    for (size_t i = 0; i < assessment->ledger.tests.count; i++) {
        const tb_candidate *test = &assessment->candidates[i];
        bool is_unloaded = tb_map_get(&session->planning.chosen_files, test->file_key) == false;
        /* Imported history names tests that may be long gone. */
        bool exists =
            test->entry ? !test->deleted : tb_session_test_source(session, test->file) != NULL;
        if (!test->is_listing && exists && !is_unloaded) {
            (void)TB_PUSH(&session->arena, &known, *test);
        }
    }
    tb_sort(known.items, known.count, sizeof *known.items, compare_ids);
    for (size_t i = 0; i < known.count; i++) {
        add_test(session, &known.items[i]);
    }
}

/* Only sharding and replaying give these another reason, so otherwise they need no copies. */
static void add_unloaded(tb_session *session) {
    const tb_planning *planning = &session->planning;
    tb_candidate *candidates = session->assessment.candidates;
    const uint32_t *places = planning->unloaded.items;
    bool may_change = session->replay || session->settings.of[TB_SET_SHARD].parts > 1;
    for (size_t i = 0; i < planning->unloaded.count; i++) {
        if (i + TB_MAP_AHEAD < planning->unloaded.count) {
            __builtin_prefetch(&candidates[places[i + TB_MAP_AHEAD]]);
            tb_map_prefetch(&planning->by_key, candidates[places[i + TB_MAP_AHEAD / 2]].key);
        }
        tb_candidate *test = &candidates[places[i]];
        if (!tb_map_has(&planning->by_key, test->key)) {
            (may_change ? add_copy : add_test)(session, test);
        }
    }
}

static tb_status gather_tests(tb_planner *state, size_t listed_count, tb_error *error) {
    tb_session *session = state->session;
    tb_planning *planning = &session->planning;
    size_t bound = listed_count + session->assessment.ledger.tests.count;
    planning->count = planning->selected_count = 0;
    planning->by_key = (tb_map){0};
    planning->tests = TB_NEW(&session->arena, tb_candidate *, bound);
    planning->in_select_mode = TB_NEW(&session->arena, tb_reason, bound);
    planning->order = TB_NEW(&session->arena, uint32_t, bound);
    if (!planning->tests || !planning->in_select_mode || !planning->order ||
        !tb_map_reserve(&session->arena, &planning->by_key,
                        listed_count + planning->unloaded.count)) {
        return tb_fail_memory(error);
    }
    for (size_t i = 0; i < listed_count; i++) {
        add_listed(session, &state->listed[i]);
    }
    if (!state->listed) {
        add_known(session);
    }
    state->runnable_count = planning->count;
    add_unloaded(session);
    return tb_arena_status(&session->arena, error);
}

bool tb_plan_owns_file(const tb_session *session, const char *file) {
    const tb_setting_value *shard = &session->settings.of[TB_SET_SHARD];
    return tb_shard_of_file(file, shard->parts) == shard->whole - 1;
}

/* This comes first, so that no shard counts on another's tests, which another store decides. */
static void leave_to_other_shards(const tb_session *session) {
    bool has_others = session->settings.of[TB_SET_SHARD].parts > 1;
    for (size_t i = 0; has_others && i < session->planning.count; i++) {
        tb_candidate *test = session->planning.tests[i];
        /* Surefire runs a class that -Dtest names, whatever the plan. */
        bool is_forced = test->asked && session->settings.language == TB_LANGUAGE_JVM;
        if (!is_forced && !tb_plan_owns_file(session, test->file)) {
            test->reason = TB_REASON_OTHER_SHARD;
        }
    }
}

static void select_tests(const tb_planner *state) {
    tb_session *session = state->session;
    tb_planning *planning = &session->planning;
    size_t count = state->runnable_count;
    leave_to_other_shards(session);
    tb_select_import_checks(&session->arena, &session->assessment.graph,
                            &session->assessment.import_checks, planning->tests, count);
    tb_select_prerequisites(&session->arena, &state->precedences, planning->tests, count);
    for (size_t i = 0; i < planning->count; i++) {
        tb_candidate *test = planning->tests[i];
        planning->in_select_mode[i] = test->reason;
        if (i >= count || tb_reason_selects(test->reason) ||
            test->reason == TB_REASON_OTHER_SHARD) {
            continue;
        }
        if (tb_session_runs_all(session)) {
            test->reason = TB_REASON_ALL;
        } else if (tb_session_mode(session) == TB_MODE_AFFECTED && test->exposure.affected) {
            test->reason = TB_REASON_AFFECTED;
        }
    }
    tb_select_prerequisites(&session->arena, &state->precedences, planning->tests, count);
}

static tb_status decide(tb_planner *state, tb_error *error) {
    tb_session *session = state->session;
    tb_status status = TB_OK;
    state->costs = tb_plan_costs(state);
    if (!state->costs) {
        return tb_fail_memory(error);
    }
    if (session->replay) {
        tb_replay_select(state);
    } else {
        select_tests(state);
        status = tb_plan_budget(state, error);
    }
    if (status == TB_OK && session->settings.language == TB_LANGUAGE_JVM) {
        status = tb_plan_testng(state, error);
    }
    tb_plan_bundle(state);
    if (!session->arena.failed) {
        tb_deadline_start(state);
    }
    return status == TB_OK ? tb_arena_status(&session->arena, error) : status;
}

static tb_status order_tests(const tb_planner *state, tb_error *error) {
    tb_planning *planning = &state->session->planning;
    size_t placed = 0;
    for (int wanted = 1; wanted >= 0; wanted--) {
        for (uint32_t i = 0; i < planning->count; i++) {
            if (tb_reason_selects(planning->tests[i]->reason) == wanted) {
                planning->order[placed++] = i;
                planning->selected_count += (size_t)wanted;
            }
        }
    }
    if (state->session->replay) {
        tb_replay_order(state);
        return TB_OK;
    }
    return tb_plan_order(state->session, state->listed, &state->precedences, error);
}

tb_plan_totals tb_plan_count(const tb_planning *planning) {
    tb_plan_totals totals = {0};
    for (size_t i = 0; i < planning->count; i++) {
        const tb_candidate *test = planning->tests[i];
        tb_tally *tallies[] = {&totals.all,
                               tb_reason_selects(test->reason) ? &totals.selected : NULL,
                               test->reason == TB_REASON_DROPPED ? &totals.dropped : NULL,
                               test->reason == TB_REASON_OTHER_SHARD ? &totals.elsewhere : NULL};
        for (size_t tally = 0; tally < TB_COUNT_OF(tallies); tally++) {
            if (tallies[tally]) {
                tallies[tally]->count++;
                tallies[tally]->duration_us += test->summary.duration_us;
            }
        }
        totals.by_reason[test->reason]++;
    }
    return totals;
}

static tb_status hand_over(const tb_planner *state, tb_plan *plan, tb_error *error) {
    tb_session *session = state->session;
    const tb_planning *planning = &session->planning;
    tb_planned_test *tests = TB_NEW(&session->arena, tb_planned_test, planning->count);
    for (size_t i = 0; tests && i < planning->count; i++) {
        uint32_t place = planning->order[i];
        const tb_candidate *test = planning->tests[place];
        tests[i] = (tb_planned_test){
            .id = test->id,
            .index = state->listed && place < state->runnable_count ? place : SIZE_MAX,
            .selected = tb_reason_selects(test->reason),
            .affected = test->exposure.affected,
            .reason = tb_reason_name(test->reason),
            .score = test->score,
            .duration_us = test->summary.duration_us,
        };
    }
    *plan = (tb_plan){tests, planning->count, planning->selected_count, planning->reordered,
                      session->settings.of[TB_SET_DRY_RUN].whole};
    return tb_arena_status(&session->arena, error);
}

static tb_status write_plan_file(tb_session *session, tb_error *error) {
    const tb_setting_value *setting = &session->settings.of[TB_SET_PLAN];
    const char *json = NULL;
    tb_status status = setting->given ? tb_session_plan_json(session, &json, error) : TB_OK;
    if (!json) {
        return status;
    }
    const char *path = tb_path_join(&session->arena, session->places.root, setting->text);
    status = tb_folder_make(tb_path_join(&session->arena, path, ".."), error);
    if (status == TB_OK) {
        status = tb_file_write(path, (tb_bytes){(const uint8_t *)json, strlen(json)}, error);
    }
    return status == TB_ERROR_IO ? TB_ERROR_USAGE : status;
}

static tb_status make_plan(tb_planner *state, size_t listed_count, tb_error *error) {
    tb_status status = tb_assess(state->session, error);
    if (status == TB_OK) {
        status = gather_tests(state, listed_count, error);
    }
    if (status == TB_OK) {
        status = tb_base_assume(state->session, state->runnable_count, error);
    }
    if (status == TB_OK) {
        status = tb_plan_precedences(state->session, state->listed, listed_count,
                                     &state->precedences, error);
    }
    if (status == TB_OK) {
        status = decide(state, error);
    }
    return status == TB_OK ? order_tests(state, error) : status;
}

tb_status tb_session_plan(tb_session *session, const tb_test *tests, size_t test_count,
                          tb_plan *plan, tb_error *error) {
    uint64_t started_us = tb_clock_steady_us();
    tb_planner state = {.session = session, .listed = tests};
    tb_status status = tb_session_check_prepared(session, "tb_session_plan", error);
    if (status != TB_OK) {
        return status;
    }
    status = make_plan(&state, tests ? test_count : 0, error);
    session->planning.done = status == TB_OK;
    session->busy_us += tb_clock_steady_us() - started_us;
    if (status == TB_OK) {
        status = write_plan_file(session, error);
    }
    if (status == TB_OK) {
        tb_report_plan(session);
        status = hand_over(&state, plan, error);
    }
    return tb_session_end_step(session, status, error);
}
