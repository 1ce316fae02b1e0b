#include "base/hash.h"
#include "base/list.h"
#include "rank/cutoff.h"
#include "rank/scorer_rows.h"
#include "rank/worth.h"
#include "support/check.h"

#include <math.h>

enum {
    DISTANCE,
    HINT,
    CHANGE_MARK,
    WIDTH
};

/* A made-up project. The rule selects distances 0 and 1, out of 0 to 4. */
typedef struct {
    size_t changes;
    size_t tests;
    bool (*fails)(const float *features, size_t test, uint64_t *random);
    uint64_t seed;
    size_t mutant_sets; /* the oldest so many changes */
} project;

static bool fails_when_hinted(const float *features, size_t test, uint64_t *random) {
    (void)test;
    return features[DISTANCE] <= 1 && features[HINT] < 3 && tb_random_below(random, 4) > 0;
}

static bool fails_anywhere(const float *features, size_t test, uint64_t *random) {
    (void)features;
    return test == 0 || tb_random_below(random, 10) == 0;
}

static bool fails_by_change(const float *features, size_t test, uint64_t *random) {
    (void)random;
    return test == 0 || tb_scramble((uint64_t)features[CHANGE_MARK]) % 2;
}

static bool fails_elsewhere(const float *features, size_t test, uint64_t *random) {
    (void)test;
    return features[DISTANCE] <= 1 && features[HINT] > 6 && tb_random_below(random, 4) > 0;
}

typedef struct {
    tb_samples samples;
    tb_sampled_change *changes;
    tb_sample *rows;
} history;

static history simulate(tb_arena *arena, project shape) {
    static const uint8_t VERDICTS[5] = {TB_VERDICT_DIRECT, TB_VERDICT_RUN};
    size_t count = shape.changes * shape.tests;
    tb_sampled_change *changes = TB_NEW(arena, tb_sampled_change, shape.changes);
    tb_sample *rows = TB_NEW(arena, tb_sample, count);
    float *features = tb_arena_array(arena, count, WIDTH * sizeof(float));
    for (size_t row = 0; row < count; row++) {
        uint32_t change = (uint32_t)(row / shape.tests);
        uint32_t distance = tb_random_below(&shape.seed, 5);
        float *values = features + row * WIDTH;
        values[DISTANCE] = (float)distance;
        values[HINT] = (float)tb_random_below(&shape.seed, 10);
        values[CHANGE_MARK] = (float)(tb_scramble(change) % 100000);
        changes[change].source = change < shape.mutant_sets ? TB_FROM_MUTANTS : TB_FROM_RUN;
        rows[row] = (tb_sample){
            .test = row % shape.tests,
            .change = change,
            .chance = 1,
            .duration_us = 1000,
            .failed = shape.fails(values, row % shape.tests, &shape.seed),
            .verdict = VERDICTS[distance],
        };
    }
    return (history){{changes, shape.changes, rows, features, count, WIDTH}, changes, rows};
}

static tb_scorer fit_with(tb_arena *arena, const history *past, tb_fit_options options) {
    tb_scorer scorer = {0};
    CHECK_OK(tb_scorer_fit(arena, &past->samples, &options, &scorer, &test_error));
    return scorer;
}

static tb_scorer fit(tb_arena *arena, project shape, unsigned threads) {
    history past = simulate(arena, shape);
    return fit_with(arena, &past, (tb_fit_options){.threads = threads});
}

static tb_bytes encoded(tb_arena *arena, const tb_scorer *scorer) {
    tb_writer writer = {.arena = arena};
    tb_scorer_encode(scorer, &writer);
    return tb_writer_bytes(&writer);
}

static uint64_t digest(tb_arena *arena, const tb_scorer *scorer) {
    tb_bytes bytes = encoded(arena, scorer);
    return tb_hash_bytes(0, bytes.data, bytes.size);
}

static double recall_on(tb_arena *arena, const tb_scorer *scorer, tb_cutoff cutoff, project shape) {
    tb_samples unseen = simulate(arena, shape).samples;
    float *scores = TB_NEW(arena, float, unseen.row_count);
    tb_trees_score(&scorer->models[cutoff.learner].trees, unseen.features, unseen.row_count, 1,
                   scores);
    double failing = 0;
    double caught = 0;
    for (size_t row = 0; row < unseen.row_count; row++) {
        failing += unseen.rows[row].failed;
        caught += unseen.rows[row].failed &&
                  tb_worth(scores[row], tb_quickness(1000, 0, 0)) >= cutoff.cutoff;
    }
    return caught / failing;
}

TEST(too_few_faults_give_no_scorer) {
    CHECK(!fit(arena, (project){0, 0, fails_anywhere, 1, 0}, 1).usable);
    tb_scorer scorer = fit(arena, (project){4, 20, fails_anywhere, 1, 2}, 1);
    CHECK(!scorer.usable);
    CHECK_EQUAL(scorer.faults, 4);
    CHECK_EQUAL(scorer.real_faults, 2);
    CHECK(fit(arena, (project){TB_SCORER_FAULTS_TO_FIT, 1, fails_anywhere, 1, 0}, 1).usable);
}

TEST(both_learners_earn_a_place_on_enough_faults_and_keep_their_word) {
    tb_scorer scorer = fit(arena, (project){60, 60, fails_when_hinted, 1, 0}, 2);
    CHECK_EQUAL(scorer.faults, 60);
    CHECK(scorer.rule.mean == 1 && fabs(scorer.rule.cost - 0.4) < 0.03);
    for (tb_learner learner = 0; learner < TB_LEARNER_COUNT; learner++) {
        tb_cutoff cutoff = tb_cutoff_for(&scorer, learner, 0.95);
        CHECK(cutoff.earned && !cutoff.widened && fabs(cutoff.held_out.cost - 0.12) < 0.03);
        CHECK(cutoff.recall >= 0.95 && cutoff.recall < cutoff.held_out.mean);
        CHECK(recall_on(arena, &scorer, cutoff, (project){200, 60, fails_when_hinted, 2, 0}) >
              cutoff.recall - 0.03);
        CHECK(tb_cutoff_for(&scorer, learner, 0.5).held_out.cost < 0.08);
        CHECK(tb_cutoff_best(&scorer, 0.95).held_out.cost <= cutoff.held_out.cost);
    }
    CHECK(tb_cutoff_best(&scorer, 1).recall < 0.99); /* 60 faults cannot show more */
    scorer.faults--;
    CHECK(!tb_cutoff_best(&scorer, 0.95).earned);
}

TEST(a_slow_test_is_spared_where_a_quick_one_with_its_score_runs) {
    history past = simulate(arena, (project){100, 100, fails_when_hinted, 1, 0});
    for (size_t row = 0; row < past.samples.row_count; row++) {
        past.rows[row].duration_us = past.rows[row].test < 5 ? 200000 : 1000;
        past.changes[past.rows[row].change].tests = 100;
        past.changes[past.rows[row].change].duration_us = 5 * 200000 + 95 * 1000;
    }
    tb_scorer scorer = fit_with(arena, &past, (tb_fit_options){.threads = 2});
    tb_cutoff cutoff = tb_cutoff_best(&scorer, 0.85);
    CHECK(cutoff.earned && cutoff.recall >= 0.85);
    CHECK(cutoff.held_out.cost < cutoff.held_out.rows / 4);
}

TEST(a_model_that_saves_time_by_running_more_tests_earns_nothing) {
    tb_scorer scorer = fit(arena, (project){60, 60, fails_when_hinted, 1, 0}, 2);
    scorer.rule.rows = 0.05F;
    tb_cutoff cutoff = tb_cutoff_best(&scorer, 0.95);
    CHECK(cutoff.held_out.cost < scorer.rule.cost && !cutoff.earned);
}

static bool fails_everywhere(const float *features, size_t test, uint64_t *random) {
    (void)features;
    (void)random;
    return test > 0;
}

TEST(a_fault_that_breaks_everything_weighs_no_more_than_a_wide_one) {
    const size_t widths[] = {2, TB_FAILURES_OF_A_WIDE_FAULT, 500};
    for (size_t i = 0; i < TB_COUNT_OF(widths); i++) {
        history past = simulate(arena, (project){1, widths[i] + 1, fails_everywhere, 1, 0});
        tb_scorer_rows rows;
        CHECK_OK(tb_scorer_rows_choose(arena, &past.samples, &rows, &test_error));
        float passing = rows.rows.weights[0];
        tb_rows_damp_wide_faults(arena, &rows);
        CHECK(rows.rows.weights[0] == passing && rows.counts[1] == 1);
        double failures = (double)widths[i] * rows.rows.weights[1] / passing;
        CHECK(fabs(failures - fmin((double)widths[i], TB_FAILURES_OF_A_WIDE_FAULT)) < 1e-3);
    }
}

TEST(a_saved_scorer_whose_cutoffs_are_scores_stays_so) {
    tb_scorer scorer = fit(arena, (project){5, 4, fails_anywhere, 1, 0}, 1);
    CHECK(scorer.weighs_time);
    scorer.weighs_time = false;
    tb_reader reader = {.rest = encoded(arena, &scorer)};
    CHECK_EQUAL(reader.rest.data[0], 1); /* as in stores that have no other kind */
    tb_scorer_decode(arena, &reader, &scorer);
    CHECK(scorer.usable && !scorer.weighs_time);
}

TEST(the_bound_is_near_the_exact_one_and_below_what_a_cutoff_can_expect) {
    for (uint32_t faults = TB_SCORER_FAULTS_TO_FIT; faults < 200; faults++) {
        double shown = tb_shown_recall(&(tb_point){.mean = 1, .pooled = 1}, faults);
        CHECK(shown < faults / (faults + 1.0) && fabs(shown - pow(0.2, 1.0 / faults)) < 0.012);
        CHECK_EQUAL(shown >= 0.95, faults >= 31);
    }
}

TEST(knowing_a_change_by_heart_earns_nothing_when_it_is_held_out) {
    tb_scorer scorer = fit(arena, (project){60, 20, fails_by_change, 1, 0}, 2);
    tb_cutoff cutoff = tb_cutoff_best(&scorer, 0.95);
    CHECK(!cutoff.earned && cutoff.held_out.cost > 0.85);
}

TEST(with_few_real_faults_direct_tests_count_as_run) {
    tb_scorer few = fit(arena, (project){30, 60, fails_when_hinted, 1, 11}, 2);
    tb_scorer enough = fit(arena, (project){30, 60, fails_when_hinted, 1, 10}, 2);
    CHECK_EQUAL(tb_scorer_basis(&few), 30);
    CHECK_EQUAL(tb_scorer_basis(&enough), 20);
    CHECK(tb_cutoff_best(&few, 0.95).held_out.cost > 0.23);
    CHECK(tb_cutoff_best(&enough, 0.95).held_out.cost < 0.17);
}

TEST(real_faults_set_the_cutoff_where_mutants_would_mislead) {
    history past = simulate(arena, (project){100, 30, fails_when_hinted, 1, 75});
    uint64_t random = 3;
    for (size_t row = (size_t)75 * 30; row < past.samples.row_count; row++) {
        past.rows[row].failed = fails_anywhere(NULL, row % 30, &random);
    }
    tb_scorer scorer = fit_with(arena, &past, (tb_fit_options){.threads = 2});
    tb_cutoff cutoff = tb_cutoff_best(&scorer, 0.95);
    CHECK(!cutoff.earned);
    CHECK(recall_on(arena, &scorer, cutoff, (project){100, 30, fails_anywhere, 4, 0}) > 0.92);
}

TEST(imported_runs_teach_but_are_no_evidence) {
    history past = simulate(arena, (project){36, 60, fails_when_hinted, 1, 0});
    for (size_t change = 0; change < 30; change++) {
        past.changes[change].source = TB_FROM_IMPORT;
    }
    for (size_t row = (size_t)30 * 60; row < past.samples.row_count; row++) {
        past.samples.features[row * WIDTH + HINT] = 5;
    }
    tb_scorer scorer = fit_with(arena, &past, (tb_fit_options){.threads = 2});
    CHECK_EQUAL(scorer.faults, 6);
    CHECK(scorer.models[TB_LEARNER_FOREST].trees.importance[HINT] > 0.2);
}

TEST(an_audited_failure_stands_for_many) {
    history past = simulate(arena, (project){30, 60, fails_when_hinted, 1, 0});
    double failing = 0;
    for (size_t row = 0; row < past.samples.row_count; row++) {
        failing += past.rows[row].failed;
    }
    tb_sample *audited = past.rows;
    while (audited->verdict != TB_VERDICT_DROP) {
        audited++;
    }
    audited->failed = true;
    audited->chance = 0.02F;
    tb_scorer scorer = fit_with(arena, &past, (tb_fit_options){.threads = 2});
    CHECK(fabs(scorer.rule.pooled - failing / (failing + 50)) < 1e-6);
    CHECK(tb_cutoff_best(&scorer, 0.95).held_out.cost > scorer.rule.cost);
}

TEST(misses_after_the_fit_widen_the_cutoff_and_catches_do_not) {
    tb_scorer scorer = fit(arena, (project){40, 60, fails_when_hinted, 1, 0}, 2);
    tb_cutoff before = tb_cutoff_best(&scorer, 0.95);
    history alike = simulate(arena, (project){10, 60, fails_when_hinted, 2, 0});
    CHECK_OK(tb_scorer_check(arena, &alike.samples, 1, &scorer, &test_error));
    CHECK(tb_cutoff_best(&scorer, 0.95).cutoff == before.cutoff);

    history drifted = simulate(arena, (project){10, 60, fails_elsewhere, 3, 0});
    CHECK_OK(tb_scorer_check(arena, &drifted.samples, 1, &scorer, &test_error));
    tb_cutoff after = tb_cutoff_best(&scorer, 0.95);
    project future = {100, 60, fails_elsewhere, 4, 0};
    CHECK(after.widened && after.held_out.cost > before.held_out.cost);
    CHECK(recall_on(arena, &scorer, before, future) < 0.2);
    CHECK(recall_on(arena, &scorer, after, future) > 0.85);
}

TEST(telltale_features_are_unused_while_most_changes_were_planted) {
    for (size_t mutant_sets = 5; mutant_sets <= 6; mutant_sets++) {
        history past = simulate(arena, (project){10, 60, fails_when_hinted, 1, mutant_sets});
        tb_scorer scorer = fit_with(arena, &past, (tb_fit_options){1 << HINT, .threads = 2});
        for (size_t i = 0; i < TB_LEARNER_COUNT; i++) {
            CHECK_EQUAL(scorer.models[i].trees.importance[HINT] > 0, mutant_sets == 5);
        }
    }
}

TEST(the_search_drops_a_feature_whose_meaning_does_not_last) {
    history past = simulate(arena, (project){30, 20, fails_when_hinted, 1, 0});
    for (size_t row = 0; row < past.samples.row_count; row++) {
        bool in_the_middle = row / 200 == 1;
        past.samples.features[row * WIDTH + CHANGE_MARK] = past.rows[row].failed != in_the_middle;
    }
    tb_scorer scorer = fit_with(arena, &past, (tb_fit_options){.search = true, .threads = 2});
    for (size_t i = 0; i < TB_LEARNER_COUNT; i++) {
        CHECK_EQUAL(scorer.models[i].recipe.dropped, 1 << CHANGE_MARK);
        CHECK(scorer.models[i].trees.importance[CHANGE_MARK] == 0);
    }
    tb_scorer hurried =
        fit_with(arena, &past, (tb_fit_options){.search = true, .threads = 2, .search_us = 1});
    CHECK(hurried.usable);
    CHECK_EQUAL(hurried.models[TB_LEARNER_FOREST].recipe.dropped, 0);
}

TEST(a_large_store_is_thinned_without_changing_its_totals) {
    tb_samples samples = simulate(arena, (project){1200, 100, fails_anywhere, 1, 0}).samples;
    tb_scorer_rows chosen;
    CHECK_OK(tb_scorer_rows_choose(arena, &samples, &chosen, &test_error));
    CHECK_EQUAL(tb_count_changes(&chosen, &chosen.all, true), TB_MAX_CHANGES_OF_A_KIND);
    size_t last = chosen.rows.row_count - 1;
    CHECK(last < TB_MAX_FAILING_ROWS + TB_MAX_PASSING_ROWS);
    double difference[2] = {0, 0};
    for (size_t row = (size_t)200 * 100; row < samples.row_count; row++) {
        difference[samples.rows[row].failed] += 1;
    }
    for (size_t row = 0; row <= last; row++) {
        difference[chosen.rows.labels[row]] -= chosen.counts[row];
    }
    CHECK(fabs(difference[0]) < 0.1 && fabs(difference[1]) < 0.1);
    CHECK(chosen.rows.weights[last] / chosen.counts[last] >
          5 * chosen.rows.weights[0] / chosen.counts[0]);
}

TEST(threads_and_saving_change_nothing) {
    const size_t change_counts[] = {2, 10};
    for (size_t i = 0; i < TB_COUNT_OF(change_counts); i++) {
        project shape = {change_counts[i], 60, fails_when_hinted, 1, 0};
        tb_scorer serial = fit(arena, shape, 1);
        tb_scorer parallel = fit(arena, shape, 11);
        tb_scorer decoded;
        tb_reader reader = {.rest = encoded(arena, &parallel)};
        tb_scorer_decode(arena, &reader, &decoded);
        CHECK(!reader.failed && reader.rest.size == 0);
        CHECK(digest(arena, &decoded) == digest(arena, &serial));
    }
}

TEST(a_fit_in_steps_equals_a_whole_one_and_starts_again_on_other_rows) {
    history past = simulate(arena, (project){10, 30, fails_when_hinted, 1, 0});
    tb_draft draft = {0};
    tb_scorer scorer = {0};
    tb_fit_options options = {.threads = 1, .draft = &draft, .steps = 7};
    CHECK_OK(tb_scorer_fit(arena, &past.samples, &options, &scorer, &test_error));
    past.rows[0].failed = !past.rows[0].failed;
    options.steps = 3;
    for (uint32_t steps = 3; steps < TB_FIT_STEPS; steps += 3) {
        CHECK_OK(tb_scorer_fit(arena, &past.samples, &options, &scorer, &test_error));
        CHECK(draft.steps_done == steps && !scorer.usable);
        tb_writer writer = {.arena = arena};
        tb_draft_encode(&draft, &writer);
        draft = tb_draft_decode(arena, &(tb_reader){.rest = tb_writer_bytes(&writer)});
    }
    CHECK_OK(tb_scorer_fit(arena, &past.samples, &options, &scorer, &test_error));
    tb_scorer whole = fit_with(arena, &past, (tb_fit_options){.threads = 2});
    CHECK(!draft.steps_done && scorer.usable && digest(arena, &scorer) == digest(arena, &whole));
}

TEST(bytes_that_are_cut_short_give_no_scorer) {
    tb_scorer scorer = fit(arena, (project){5, 4, fails_anywhere, 1, 0}, 1);
    tb_bytes bytes = encoded(arena, &scorer);
    for (size_t size = 0; size < bytes.size; size += 13) {
        tb_reader reader = {.rest = {bytes.data, size}};
        tb_scorer_decode(arena, &reader, &scorer);
        CHECK(reader.failed && !scorer.usable);
    }
}
