/* From exposures to features, scores and reasons. */
#include "engine/assess.h"
#include "engine/churn.h"
#include "engine/model.h"
#include "engine/proneness.h"
#include "engine/traces.h"
#include "features/features.h"
#include "features/involvement.h"
#include "features/nearness.h"
#include "features/words.h"

#include <math.h>

static bool is_scored(const tb_candidate *test) {
    return test->exposure.affected && !test->is_listing;
}

static const char *tracked_path(tb_session *session, const tb_file_change *file) {
    return tb_places_source(&session->places, &session->arena, file->name,
                            (file->after ? file->after : file->before)->source);
}

static void add_tracked_paths(tb_session *session, const tb_view *view, tb_text_list *paths) {
    for (size_t i = 0; view->facts.affected_tests && i < view->change.files.count; i++) {
        (void)TB_PUSH(&session->arena, paths, tracked_path(session, &view->change.files.items[i]));
    }
    tb_text_list_settle(paths);
}

static void add_history(tb_session *session, tb_view *view) {
    tb_text_list paths = {0};
    add_tracked_paths(session, view, &paths);
    view->facts.files = (uint32_t)(paths.count + view->change.inputs.count);
    for (size_t i = 0; i < paths.count; i++) {
        tb_churn churn = tb_history_churn(&session->assessment.history, paths.items[i]);
        view->facts.past_commits += churn.commits;
        view->facts.past_churn += churn.lines_added + churn.lines_deleted;
    }
}

/* Several class files may come from one source, which counts once. */
static void add_proneness(tb_session *session, tb_view *view) {
    tb_change_facts *facts = &view->facts;
    tb_map counted = {0};
    facts->complexity = facts->fault_proneness = NAN;
    for (size_t i = 0; facts->affected_tests && i < view->change.files.count; i++) {
        const tb_file_change *file = &view->change.files.items[i];
        const tb_outline *outline = file->after ? file->after : file->before;
        uint64_t key = tb_hash_text(0, outline->source[0] ? outline->source : file->name);
        float complexity = tb_proneness_complexity(session, file->name, outline);
        if (!tb_map_has(&counted, key) && !isnan(complexity)) {
            facts->complexity = fmaxf(facts->complexity, 0) + complexity;
        }
        tb_map_put(&session->arena, &counted, key, 0);
        facts->fault_proneness =
            fmaxf(facts->fault_proneness, tb_proneness_of(session, file->name, outline));
    }
}

static tb_status read_history(tb_session *session, tb_error *error) {
    tb_assessment *assessment = &session->assessment;
    tb_text_list paths = {0};
    for (size_t i = 0; i < assessment->views.count; i++) {
        add_tracked_paths(session, &assessment->views.items[i], &paths);
    }
    tb_status status = tb_arena_status(&session->arena, error);
    if (paths.count && status == TB_OK) {
        status = tb_churn_read(session, &paths, error);
        status = status == TB_OK ? tb_proneness_load(session, error) : status;
    }
    for (size_t i = 0; status == TB_OK && i < assessment->views.count; i++) {
        add_history(session, &assessment->views.items[i]);
        add_proneness(session, &assessment->views.items[i]);
    }
    return status;
}

static void read_traces(tb_session *session, tb_arena *scratch, const tb_change *change,
                        tb_candidate *const *tests, size_t count) {
    const tb_surroundings *around =
        tb_surroundings_find(scratch, &session->assessment.graph, change);
    for (size_t i = 0; around && i < count; i++) {
        uint64_t hash = tests[i]->entry->trace;
        const tb_index_list *trace = tb_traces_get(session, hash);
        if (trace) {
            tests[i]->nearness.trace_size = (uint32_t)trace->count;
            tests[i]->involvement = tb_involvement_of(around, tests[i], trace);
        }
    }
}

static void add_nearness(tb_session *session, tb_view *view) {
    tb_arena scratch = {0};
    TB_LIST(tb_candidate *) tests = {0};
    for (size_t i = 0; i < view->candidates.count; i++) {
        tb_candidate *test = &session->assessment.candidates[view->candidates.items[i]];
        if (is_scored(test)) {
            (void)TB_PUSH(&scratch, &tests, test);
        }
    }
    if (tests.count) {
        read_traces(session, &scratch, &view->change, tests.items, tests.count);
        tb_change_describe(&session->arena, &view->change, &view->facts);
        tb_nearness_measure(&scratch, &view->change, tests.items, tests.count);
    }
    session->arena.failed |= scratch.failed;
    tb_arena_free(&scratch);
}

static void add_suite_size(tb_assessment *assessment) {
    uint32_t tests = 0;
    uint64_t duration_us = 0;
    for (size_t i = 0; i < assessment->ledger.tests.count; i++) {
        const tb_candidate *test = &assessment->candidates[i];
        if (!test->is_listing && test->entry && !test->deleted) {
            tests++;
            duration_us += test->summary.duration_us;
        }
    }
    for (size_t i = 0; i < assessment->views.count; i++) {
        assessment->views.items[i].facts.suite_tests = tests;
        assessment->views.items[i].facts.suite_us = duration_us;
    }
}

static tb_status measure_nearness(tb_session *session, tb_error *error) {
    tb_store_begin(session->store, false);
    for (size_t i = 0; i < session->assessment.views.count; i++) {
        add_nearness(session, &session->assessment.views.items[i]);
    }
    return tb_store_end(session->store, tb_arena_status(&session->arena, error), error);
}

static void add_features(const tb_session *session, tb_candidate *test, float *row) {
    tb_sample sample = {
        .test = test->key, .edit = test->nearness.edit, .edit_file = test->nearness.edit_file};
    test->shared_words = tb_words_shared(&test->change->words, test->id);
    test->features = row;
    tb_features_compute(test, row);
    tb_rates_apply(&session->assessment.learned.rates, &sample, row);
}

static tb_status score_affected(tb_session *session, size_t affected_count, tb_error *error) {
    tb_assessment *assessment = &session->assessment;
    size_t width = tb_feature_count();
    float *features = TB_NEW(&session->arena, float, affected_count *width);
    float *scores = TB_NEW(&session->arena, float, affected_count);
    if (!features || !scores) {
        return tb_fail_memory(error);
    }
    size_t row = 0;
    for (size_t i = 0; i < assessment->ledger.tests.count; i++) {
        tb_candidate *test = &assessment->candidates[i];
        if (is_scored(test)) {
            add_features(session, test, features + row++ * width);
        }
    }
    if (assessment->by_model) {
        tb_trees_score(&assessment->learned.scorer.models[assessment->cutoff.learner].trees,
                       features, affected_count, session->threads, scores);
    }
    for (size_t i = 0; i < assessment->ledger.tests.count; i++) {
        tb_candidate *test = &assessment->candidates[i];
        /* A model has never seen a failure that merely continues. */
        bool by_model = assessment->by_model && test->features && !test->failing;
        test->score =
            by_model ? scores[(size_t)(test->features - features) / width] : tb_rule_score(test);
    }
    return TB_OK;
}

tb_selection tb_assess_selection(const tb_session *session) {
    const tb_scorer *scorer = &session->assessment.learned.scorer;
    bool by_model = session->assessment.by_model;
    return (tb_selection){
        .audit = session->settings.of[TB_SET_AUDIT].share,
        .test_files = session->assessment.test_files.count,
        .by_score = by_model,
        .cutoff = session->assessment.cutoff.cutoff,
        .weighs_time = scorer->weighs_time,
        .keeps_direct = by_model && !tb_scorer_trusts_real(scorer),
    };
}

static tb_status give_reasons(tb_session *session, tb_error *error) {
    tb_assessment *assessment = &session->assessment;
    tb_selection selection = tb_assess_selection(session);
    tb_key_list drops = {0};
    tb_status status = TB_OK;
    if (selection.by_score) {
        tb_store_begin(session->store, false);
        drops = tb_model_earlier_drops(session);
        status = tb_store_end(session->store, TB_OK, error);
    }
    for (size_t i = 0; i < assessment->ledger.tests.count; i++) {
        tb_candidate *test = &assessment->candidates[i];
        test->reason = tb_select(test, &selection);
        if (test->reason == TB_REASON_SCORE &&
            tb_key_list_has(&drops, tb_model_drop_key(session, test))) {
            test->reason = tb_select_unwanted(test, &selection);
        }
    }
    return status;
}

tb_status tb_assess_scores(tb_session *session, tb_error *error) {
    size_t affected_count = 0;
    for (size_t i = 0; i < session->assessment.ledger.tests.count; i++) {
        affected_count += is_scored(&session->assessment.candidates[i]);
    }
    tb_status status = read_history(session, error);
    if (status == TB_OK && affected_count) {
        add_suite_size(&session->assessment);
        status = measure_nearness(session, error);
    }
    if (status == TB_OK && affected_count) {
        status = tb_model_choose(session, error);
    }
    if (status == TB_OK) {
        status = score_affected(session, affected_count, error);
    }
    return status == TB_OK ? give_reasons(session, error) : status;
}
