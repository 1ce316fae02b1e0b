/* From the store's samples and the options to an evaluation of the scorers. */
#include "engine/commands/evaluate.h"
#include "features/features.h"
#include "features/sets.h"

#include <math.h>

static tb_status read_samples(tb_session *session, tb_arena *arena,
                              const tb_evaluate_report *report, tb_samples *samples,
                              tb_error *error) {
    const tb_evaluate_request *request = report->request;
    tb_store_begin(session->store, false);
    tb_stored_changes changes = tb_learned_changes(session, arena, report->language);
    size_t kept = 0;
    for (size_t i = 0; i < changes.count; i++) {
        changes.items[kept] = changes.items[i];
        kept += request->sources >> changes.items[i].change.source & 1;
    }
    changes.count = kept;
    *samples = tb_store_get_samples(session->store, arena, &changes, tb_feature_count());
    tb_status status = tb_store_end(session->store, tb_arena_status(arena, error), error);
    if (status == TB_OK && request->by_file) {
        *samples = tb_samples_by_file(arena, samples);
    }
    return status;
}

static uint32_t count_faults(const tb_scorer_rows *rows, unsigned sources) {
    uint32_t count = 0;
    for (uint32_t row = 0, last = TB_NONE; row < rows->all.count; row++) {
        if (rows->rows.labels[row] && rows->change_of[row] != last) {
            last = rows->change_of[row];
            count += sources >> tb_row_source(rows, row) & 1;
        }
    }
    return count;
}

/* Those that were asked for, or that would set a run's cutoff, less any that have no samples. */
static unsigned choose_judged(const tb_scorer_rows *rows, unsigned asked) {
    const unsigned observed = TB_REAL_SOURCES | 1 << TB_FROM_MUTANTS;
    unsigned present = 0;
    for (size_t i = 0; i < rows->change_count; i++) {
        present |= 1U << rows->changes[i].source;
    }
    if (asked) {
        return present & asked;
    }
    if (count_faults(rows, TB_REAL_SOURCES) >= TB_SCORER_REAL_FAULTS_TO_TRUST) {
        return present & TB_REAL_SOURCES;
    }
    bool has_enough = count_faults(rows, observed) >= TB_SCORER_FAULTS_TO_FIT;
    return has_enough ? present & observed : present;
}

/* The rate on sampled changes knows of mutants and past fixes, which ordinary runs do not count. */
static float *failure_rates_of(tb_arena *arena, const tb_rows *rows) {
    float *rates = TB_NEW(arena, float, rows->row_count);
    for (size_t row = 0; rates && row < rows->row_count; row++) {
        const float *features = rows->features + row * rows->feature_count;
        rates[row] =
            fmaxf(0, fmaxf(features[TB_FEATURE_SAMPLED_RATE], features[TB_FEATURE_FAILURE_RATE]));
    }
    return rates;
}

static void sum_importance(tb_arena *arena, const tb_columns *columns, tb_evaluate_report *report) {
    for (size_t learner = 0; learner < TB_LEARNER_COUNT; learner++) {
        const float *by_column = report->result.of[TB_JUDGED_MODELS + learner].importance;
        float *by_feature = TB_NEW(arena, float, tb_set_feature_count());
        for (size_t i = 0; by_feature && i < columns->features.count; i++) {
            by_feature[columns->features.items[i]] += by_column[i];
        }
        report->importance[learner] = by_feature;
    }
}

static tb_status evaluate_rows(tb_session *session, tb_arena *arena, tb_scorer_rows rows,
                               tb_evaluate_report *report, tb_error *error) {
    bool trusts_real = count_faults(&rows, TB_REAL_SOURCES) >= TB_SCORER_REAL_FAULTS_TO_TRUST;
    tb_evaluation_options options = {
        .protocol = report->request->protocol,
        .failure_rates = failure_rates_of(arena, &rows.rows),
        .certain = report->as_a_run ? tb_certain_verdict(trusts_real) : TB_VERDICT_MUST + 1,
        .weighs_time = report->as_a_run,
        .recall = report->recall,
        .search = report->request->search,
        .threads = session->threads,
    };
    options.protocol.judged = report->judged = choose_judged(&rows, options.protocol.judged);
    if (report->as_a_run) {
        tb_rows_damp_wide_faults(arena, &rows);
    }
    /* The columns are made after thinning, as there may be hundreds. */
    tb_samples thinned = {rows.changes,  rows.change_count, rows.samples,
                          rows.features, rows.all.count,    rows.rows.feature_count};
    tb_columns columns = tb_set_columns(arena, report->features, &thinned);
    rows.rows.features = columns.values;
    rows.rows.feature_count = columns.features.count;
    tb_status status = tb_arena_status(arena, error);
    if (status == TB_OK && !columns.features.count) {
        report->problem = "none of those features is known for these changes";
    } else if (status == TB_OK) {
        status = tb_evaluate(arena, &rows, &options, &report->result, error);
    }
    if (status == TB_OK && report->result.faulty_changes) {
        sum_importance(arena, &columns, report);
    } else if (!report->problem) {
        report->problem = "no change that broke a test is both held out and preceded by others to "
                          "learn from; try another split, or judge on other changes";
    }
    return status == TB_OK ? tb_arena_status(arena, error) : status;
}

static const char *phrase_training(tb_language language) {
    return language == TB_LANGUAGE_JVM ? "mvn tiebreak:train" : "pytest --predictive-train";
}

static tb_status evaluate_samples(tb_session *session, tb_arena *arena, const tb_samples *samples,
                                  tb_evaluate_report *report, tb_error *error) {
    const tb_evaluate_request *request = report->request;
    for (size_t i = 0; i < request->features.count; i++) {
        report->features |= tb_set_find(request->features.items[i], samples);
    }
    report->as_a_run = report->features == tb_set_find("default", samples);
    /* Where time matters, a mutant must not inform the changes that came before it. */
    tb_split_kind split = request->protocol.split;
    (void)tb_rates_learn(arena, samples, split != TB_SPLIT_BY_TIME && split != TB_SPLIT_ROLLING);
    tb_scorer_rows rows;
    tb_status status = tb_scorer_rows_choose(arena, samples, &rows, error);
    uint32_t faults = count_faults(&rows, request->sources);
    if (status == TB_OK && faults < TB_SCORER_FAULTS_TO_FIT) {
        report->problem = tb_arena_format(
            arena, "it takes %d changes that broke a test, and there are %u; %s makes more",
            TB_SCORER_FAULTS_TO_FIT, (unsigned)faults, phrase_training(report->language));
        return tb_arena_status(arena, error);
    }
    return status == TB_OK ? evaluate_rows(session, arena, rows, report, error) : status;
}

static tb_status add_language(tb_call *call, const tb_evaluate_request *request,
                              tb_language language, tb_error *error) {
    tb_session *session = call->session;
    tb_evaluate_report report = {.request = request,
                                 .language = language,
                                 .recall = session->settings.of[TB_SET_RECALL].share};
    tb_arena scratch = {0};
    tb_samples samples;
    tb_status status = read_samples(session, &scratch, &report, &samples, error);
    if (status == TB_OK && samples.row_count) {
        status = evaluate_samples(session, &scratch, &samples, &report, error);
    }
    if (status == TB_OK && samples.row_count && request->as_json) {
        tb_evaluate_write_json(&call->text, &report);
    } else if (status == TB_OK && samples.row_count) {
        tb_evaluate_write_text(call, &report);
    }
    tb_arena_free(&scratch);
    return status;
}

tb_status tb_evaluate_selection(tb_call *call, const tb_evaluate_request *request,
                                tb_error *error) {
    size_t size_before = call->text.size;
    tb_write_format(&call->text, "%s", request->as_json ? "[" : "");
    tb_status status = add_language(call, request, TB_LANGUAGE_PYTHON, error);
    if (status == TB_OK) {
        status = add_language(call, request, TB_LANGUAGE_JVM, error);
    }
    tb_write_format(&call->text, "%s", request->as_json ? "]" : "");
    if (call->text.size == size_before) {
        tb_write_format(&call->text,
                        "Test selection cannot be evaluated: the store has no such changes to "
                        "learn from; %s makes some.\n",
                        phrase_training(call->session->settings.language));
    }
    return status;
}
