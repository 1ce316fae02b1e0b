#include "rank/evaluation.h"

#include "learn/search.h"
#include "rank/cutoff.h"

#include <math.h>

typedef struct {
    tb_arena *arena; /* the result's */
    tb_arena scratch;
    const tb_scorer_rows *rows;
    const tb_evaluation_options *options;
    tb_evaluation *result;
    tb_binned_rows table;
    tb_holdouts holdouts;
    tb_index_list judged; /* all the held-out rows, in order */
    float affected_share; /* of the suite's tests, and of its time */
    float affected_time_share;
    /* For each row: the scores in hand, and two more that are made from them. */
    float *scores;
    float *raised;
    float *derived;
} judging;

/* The judged rows of the change whose first one is at `start`. */
static tb_index_list change_at(const judging *work, size_t start) {
    const uint32_t *rows = work->judged.items;
    size_t end = start + 1;
    while (end < work->judged.count &&
           work->rows->change_of[rows[end]] == work->rows->change_of[rows[start]]) {
        end++;
    }
    return (tb_index_list){work->judged.items + start, end - start, 0};
}

static void take_stock(judging *work) {
    const tb_scorer_rows *rows = work->rows;
    tb_evaluation *result = work->result;
    double affected_us = 0;
    double suite_tests = 0;
    double suite_us = 0;
    for (size_t start = 0; start < work->judged.count;) {
        tb_index_list own = change_at(work, start);
        const tb_sampled_change *change = &rows->changes[rows->change_of[own.items[0]]];
        double tests = 0;
        double duration_us = 0;
        for (size_t i = 0; i < own.count; i++) {
            uint32_t row = own.items[i];
            tests += rows->counts[row];
            duration_us += (double)rows->counts[row] * rows->durations_us[row];
            result->failures += rows->rows.labels[row] ? rows->counts[row] : 0;
        }
        result->tests += tests;
        affected_us += duration_us;
        suite_tests += change->tests ? change->tests : tests;
        suite_us += change->duration_us ? (double)change->duration_us : duration_us;
        start += own.count;
    }
    result->changes = tb_count_changes(rows, &work->judged, false);
    result->faulty_changes = tb_count_changes(rows, &work->judged, true);
    work->affected_share = (float)fmin(1, result->tests / fmax(1, suite_tests));
    work->affected_time_share = (float)fmin(1, affected_us / fmax(1, suite_us));
}

static tb_predictions by_change(const judging *work, const float *scores) {
    tb_predictions predictions = tb_rows_predictions(work->rows, &work->judged, scores);
    predictions.groups = work->rows->change_of;
    predictions.group_count = work->rows->change_count;
    return predictions;
}

static tb_point of_the_suite(const judging *work, tb_point point) {
    point.rows *= work->affected_share;
    point.cost *= work->affected_time_share;
    return point;
}

static tb_curve curve_of(const judging *work, tb_arena *arena, const float *scores) {
    tb_predictions predictions = by_change(work, scores);
    tb_curve curve = tb_curve_make(arena, &predictions);
    for (size_t i = 0; i < curve.count; i++) {
        curve.items[i] = of_the_suite(work, curve.items[i]);
    }
    return curve;
}

static tb_curve selection_of(const judging *work, tb_arena *arena) {
    tb_rows_worths(work->rows, work->options->certain, work->options->weighs_time, work->scores,
                   work->raised);
    return curve_of(work, arena, work->raised);
}

static double auc_of(judging *work) {
    tb_predictions predictions = by_change(work, work->scores);
    return tb_auc(&work->scratch, &predictions);
}

static void judge_orders(judging *work, tb_findings *findings) {
    const tb_scorer_rows *rows = work->rows;
    for (size_t row = 0; row < rows->all.count; row++) {
        work->derived[row] = work->scores[row] / fmaxf(1, rows->durations_us[row]);
    }
    for (size_t start = 0; start < work->judged.count;) {
        tb_index_list own = change_at(work, start);
        tb_predictions by_count = tb_rows_predictions(rows, &own, work->scores);
        tb_predictions by_time = tb_rows_predictions(rows, &own, work->derived);
        by_count.costs = NULL;
        findings->apfd += tb_apfd(&work->scratch, &by_count) / work->result->faulty_changes;
        findings->apfdc += tb_apfd(&work->scratch, &by_time) / work->result->faulty_changes;
        start += own.count;
    }
}

static void judge(judging *work, tb_findings *findings) {
    findings->roc = curve_of(work, work->arena, work->scores);
    findings->auc = auc_of(work);
    findings->selection = selection_of(work, work->arena);
    judge_orders(work, findings);
}

/* Stretches of changes, with equally many faulty ones in each. */
static tb_holdouts make_fifths(judging *work) {
    uint8_t *folds = TB_NEW(&work->scratch, uint8_t, work->judged.count);
    size_t faulty = 0;
    for (size_t start = 0; folds && start < work->judged.count;) {
        tb_index_list own = change_at(work, start);
        size_t fold = faulty * TB_FOLD_COUNT / work->result->faulty_changes;
        for (size_t i = 0; i < own.count; i++) {
            folds[start++] = (uint8_t)(fold < TB_FOLD_COUNT ? fold : TB_FOLD_COUNT - 1);
        }
        faulty += tb_count_changes(work->rows, &own, true);
    }
    return folds ? tb_holdouts_by_fold(&work->scratch, &work->judged, folds, TB_FOLD_COUNT)
                 : (tb_holdouts){0};
}

static void try_cutoffs(judging *work, tb_findings *findings) {
    const tb_scorer_rows *rows = work->rows;
    tb_holdouts fifths = make_fifths(work);
    for (size_t fold = 0; fold < fifths.count; fold++) {
        const tb_holdout *fifth = &fifths.items[fold];
        uint32_t faults = tb_count_changes(rows, &fifth->training, true);
        tb_predictions evidence = tb_rows_predictions(rows, &fifth->training, work->raised);
        tb_curve curve = tb_curve_make(&work->scratch, &evidence);
        tb_point point = tb_first_to_show(&curve, faults, work->options->recall);
        findings->stated += tb_shown_recall(&point, faults) *
                            tb_count_changes(rows, &fifth->held_out, true) /
                            work->result->faulty_changes;
        for (size_t i = 0; i < fifth->held_out.count; i++) {
            uint32_t row = fifth->held_out.items[i];
            work->derived[row] = work->raised[row] >= point.cutoff ? 1 : 0;
        }
    }
    tb_predictions selected = by_change(work, work->derived);
    findings->delivered = of_the_suite(work, tb_point_make(&work->scratch, &selected, 1));
}

/* The same holdouts, with only every `stride`th of their training changes, from the newest back. */
static tb_holdouts thin_training(judging *work, uint32_t stride, tb_lesson *lesson) {
    const uint32_t *change_of = work->rows->change_of;
    tb_holdouts thinned = {0};
    size_t change_count = 0;
    for (size_t fit = 0; fit < work->holdouts.count; fit++) {
        const tb_index_list *whole = &work->holdouts.items[fit].training;
        tb_holdout holdout = {.held_out = work->holdouts.items[fit].held_out};
        uint32_t newer = tb_count_changes(work->rows, whole, false);
        for (size_t i = 0; i < whole->count; i++) {
            newer -= i == 0 || change_of[whole->items[i]] != change_of[whole->items[i - 1]];
            if (newer % stride == 0) {
                (void)TB_PUSH(&work->scratch, &holdout.training, whole->items[i]);
            }
        }
        change_count += tb_count_changes(work->rows, &holdout.training, false);
        (void)TB_PUSH(&work->scratch, &thinned, holdout);
    }
    lesson->changes = (uint32_t)lround((double)change_count / work->result->fits);
    return thinned;
}

/* Fills in the scores. `recipes` has one for each holdout. */
static tb_status learn_lesson(judging *work, const tb_recipe *recipes, uint32_t stride,
                              float *importance, tb_findings *findings, tb_error *error) {
    tb_lesson lesson = {0};
    tb_holdouts holdouts = thin_training(work, stride, &lesson);
    for (size_t i = 0; i < holdouts.count; i++) {
        holdouts.items[i].recipe = &recipes[i];
    }
    tb_status status = tb_recipe_validate(NULL, &work->table, &holdouts, work->options->threads,
                                          work->scores, importance, error);
    tb_curve selection = selection_of(work, &work->scratch);
    lesson.auc = auc_of(work);
    lesson.point = tb_evaluation_at(work->result, &selection, work->options->recall);
    size_t count = findings->lessons.count;
    findings->lessons.count -=
        count && findings->lessons.items[count - 1].changes == lesson.changes;
    (void)TB_PUSH(work->arena, &findings->lessons, lesson);
    return status;
}

static tb_status judge_model(judging *work, tb_learner learner, tb_error *error) {
    tb_findings *findings = &work->result->of[TB_JUDGED_MODELS + learner];
    tb_recipe *recipes = TB_NEW(&work->scratch, tb_recipe, work->holdouts.count);
    float *importance = TB_NEW(work->arena, float, work->table.rows.feature_count);
    if (!recipes || !importance) {
        return tb_fail_memory(error);
    }
    tb_status status = TB_OK;
    for (size_t i = 0; status == TB_OK && i < work->holdouts.count; i++) {
        recipes[i].learner = learner;
        if (work->options->search) {
            status = tb_recipe_search(&recipes[i], &work->table, &work->holdouts.items[i].training,
                                      work->rows->change_of, work->options->threads, 0, error);
        }
    }
    /* The last lesson learns from every change, and leaves the scores that are judged. */
    for (uint32_t stride = 1 << (TB_LESSON_COUNT - 1); status == TB_OK && stride; stride /= 2) {
        status = learn_lesson(work, recipes, stride, importance, findings, error);
    }
    findings->name = tb_learner_name(learner);
    findings->importance = importance;
    judge(work, findings);
    try_cutoffs(work, findings);
    return status;
}

static void judge_baselines(judging *work) {
    const tb_scorer_rows *rows = work->rows;
    tb_evaluation *result = work->result;
    result->rule = of_the_suite(
        work, tb_verdict_point(&work->scratch, rows, by_change(work, NULL), TB_VERDICT_RUN));
    for (size_t row = 0; row < rows->all.count; row++) {
        work->scores[row] = rows->samples[row].rule_score;
    }
    result->of[TB_JUDGED_RULE].name = "rule";
    judge(work, &result->of[TB_JUDGED_RULE]);
    for (size_t row = 0; row < rows->all.count; row++) {
        work->scores[row] = work->options->failure_rates[row];
    }
    result->of[TB_JUDGED_FAILURE_RATE].name = "failure_rate";
    judge(work, &result->of[TB_JUDGED_FAILURE_RATE]);
}

static tb_status judge_all(judging *work, tb_error *error) {
    size_t count = work->rows->all.count;
    work->scores = TB_NEW(&work->scratch, float, count);
    work->raised = TB_NEW(&work->scratch, float, count);
    work->derived = TB_NEW(&work->scratch, float, count);
    if (!work->scores || !work->raised || !work->derived) {
        return tb_fail_memory(error);
    }
    judge_baselines(work);
    tb_status status =
        tb_rows_bin(&work->scratch, &work->rows->rows, work->options->threads, &work->table, error);
    for (size_t i = 0; status == TB_OK && i < TB_LEARNER_COUNT; i++) {
        status = judge_model(work, (tb_learner)i, error);
    }
    return status;
}

tb_status tb_evaluate(tb_arena *arena, const tb_scorer_rows *rows,
                      const tb_evaluation_options *options, tb_evaluation *result,
                      tb_error *error) {
    judging work = {.arena = arena, .rows = rows, .options = options, .result = result};
    work.holdouts = tb_protocol_holdouts(&work.scratch, rows, &options->protocol);
    *result = (tb_evaluation){.fits = (uint32_t)work.holdouts.count,
                              .pooled_only = options->protocol.split == TB_SPLIT_BY_ROW};
    for (size_t fit = 0; fit < work.holdouts.count; fit++) {
        const tb_index_list *held_out = &work.holdouts.items[fit].held_out;
        for (size_t i = 0; i < held_out->count; i++) {
            (void)TB_PUSH(&work.scratch, &work.judged, held_out->items[i]);
        }
    }
    tb_index_list_settle(&work.judged);
    take_stock(&work);
    tb_status status = result->faulty_changes ? judge_all(&work, error) : TB_OK;
    arena->failed |= work.scratch.failed;
    tb_arena_free(&work.scratch);
    return status == TB_OK ? tb_arena_status(arena, error) : status;
}

tb_point tb_evaluation_at(const tb_evaluation *result, const tb_curve *selection, double recall) {
    for (size_t i = 0; i < selection->count; i++) {
        const tb_point *point = &selection->items[i];
        if (tb_reaches(point->pooled, recall) &&
            (result->pooled_only || tb_reaches(point->mean, recall))) {
            return *point;
        }
    }
    return tb_curve_at(selection, 0);
}
