#include "rank/scorer.h"

#include "base/clock.h"
#include "base/hash.h"
#include "learn/search.h"
#include "rank/scorer_rows.h"

_Static_assert((int)TB_SCORER_FAULTS_TO_FIT >= (int)TB_FOLD_COUNT, "each fold needs a fault");

typedef struct {
    tb_scorer_rows chosen;
    tb_index_list real;     /* rows */
    tb_index_list observed; /* all but the imported ones, which do not say what changed */
    tb_binned_rows table;
    tb_holdouts holdouts;
    float *scores;
    uint64_t unfair; /* features */
} training;

static tb_status prepare(tb_arena *scratch, const tb_samples *samples, training *work,
                         tb_error *error) {
    tb_status status = tb_scorer_rows_choose(scratch, samples, &work->chosen, error);
    for (uint32_t row = 0; status == TB_OK && row < work->chosen.rows.row_count; row++) {
        tb_sample_source source = tb_row_source(&work->chosen, row);
        if (tb_source_is_real(source)) {
            (void)TB_PUSH(scratch, &work->real, row);
        }
        if (source != TB_FROM_IMPORT) {
            (void)TB_PUSH(scratch, &work->observed, row);
        }
    }
    work->scores = TB_NEW(scratch, float, work->chosen.rows.row_count);
    return work->scores ? tb_arena_status(scratch, error) : tb_fail_memory(error);
}

static void turn_scores_to_worths(const training *work, const tb_scorer *scorer) {
    tb_rows_worths(&work->chosen, tb_certain_verdict(tb_scorer_trusts_real(scorer)),
                   scorer->weighs_time, work->scores, work->scores);
}

static tb_check check_newest(tb_arena *arena, const training *work) {
    tb_check check = {0};
    size_t start = work->real.count;
    for (uint32_t last = TB_NONE; start > 0; start--) {
        uint32_t row = work->real.items[start - 1];
        if (work->chosen.rows.labels[row] && work->chosen.change_of[row] != last) {
            if (check.faults == TB_SCORER_FAULTS_IN_A_CHECK) {
                break;
            }
            last = work->chosen.change_of[row];
            check.faults++;
        }
    }
    if (check.faults) {
        tb_index_list newest = {work->real.items + start, work->real.count - start, 0};
        tb_predictions predictions = tb_rows_predictions(&work->chosen, &newest, work->scores);
        check.curve = tb_curve_make(arena, &predictions);
    }
    return check;
}

static tb_predictions basis_of(const training *work, const tb_scorer *scorer) {
    return tb_rows_predictions(
        &work->chosen, tb_scorer_trusts_real(scorer) ? &work->real : &work->observed, work->scores);
}

static tb_recipe recipe_of(const training *work, const tb_model *model) {
    tb_recipe recipe = model->recipe;
    recipe.dropped |= work->unfair;
    return recipe;
}

static tb_status search_recipes(const training *work, const tb_fit_options *options,
                                tb_scorer *scorer, tb_error *error) {
    uint64_t start_us = tb_clock_steady_us();
    tb_status status = TB_OK;
    for (size_t i = 0; status == TB_OK && i < TB_LEARNER_COUNT; i++) {
        tb_recipe *recipe = &scorer->models[i].recipe;
        recipe->dropped = work->unfair;
        uint64_t deadline_us = start_us + options->search_us * (i + 1) / TB_LEARNER_COUNT;
        status = tb_recipe_search(recipe, &work->table, &work->observed, work->chosen.change_of,
                                  options->threads, options->search_us ? deadline_us : 0, error);
        recipe->dropped &= ~work->unfair;
    }
    return status;
}

static uint64_t digest_of(const training *work, const tb_scorer *scorer) {
    const tb_rows *rows = &work->chosen.rows;
    size_t count = rows->row_count;
    uint64_t hash = tb_hash_bytes(0, rows->features, count * rows->feature_count * sizeof(float));
    hash = tb_hash_bytes(hash, rows->labels, count * sizeof(bool));
    hash = tb_hash_bytes(hash, rows->weights, count * sizeof(float));
    hash = tb_hash_bytes(hash, work->chosen.folds, count);
    for (size_t i = 0; i < TB_LEARNER_COUNT; i++) {
        tb_recipe recipe = recipe_of(work, &scorer->models[i]);
        hash = tb_hash_number(tb_hash_number(hash, recipe.variant), recipe.dropped);
    }
    return hash;
}

/* Takes the steps before the last, up to number `end`. */
static tb_status validate(const training *work, const tb_scorer *scorer, unsigned threads,
                          uint32_t end, tb_draft *draft, tb_error *error) {
    tb_status status = TB_OK;
    while (status == TB_OK && draft->steps_done < end && draft->steps_done < TB_FIT_STEPS - 1) {
        size_t learner = draft->steps_done / TB_FOLD_COUNT;
        uint32_t fold = draft->steps_done % TB_FOLD_COUNT;
        uint32_t left = end - draft->steps_done;
        uint32_t count = left < TB_FOLD_COUNT - fold ? left : TB_FOLD_COUNT - fold;
        tb_recipe recipe = recipe_of(work, &scorer->models[learner]);
        status = tb_recipe_validate(&recipe, &work->table,
                                    &(tb_holdouts){work->holdouts.items + fold, count, 0}, threads,
                                    draft->scores + learner * work->chosen.all.count, NULL, error);
        draft->steps_done += count;
    }
    return status;
}

static tb_status finish(tb_arena *arena, training *work, const tb_draft *draft, unsigned threads,
                        tb_scorer *scorer, tb_error *error) {
    const tb_scorer_rows *chosen = &work->chosen;
    scorer->rule = tb_verdict_point(arena, chosen, basis_of(work, scorer), TB_VERDICT_RUN);
    tb_status status = TB_OK;
    for (size_t i = 0; status == TB_OK && i < TB_LEARNER_COUNT; i++) {
        tb_model *model = &scorer->models[i];
        tb_recipe recipe = recipe_of(work, model);
        work->scores = draft->scores + i * chosen->all.count;
        turn_scores_to_worths(work, scorer);
        tb_predictions basis = basis_of(work, scorer);
        model->curve = tb_curve_make(arena, &basis);
        model->checks[TB_CHECK_NEWEST] = check_newest(arena, work);
        status = tb_recipe_fit(arena, &recipe, &work->table, &chosen->all, threads, &model->trees,
                               error);
    }
    return status;
}

/* It leaves the draft zeroed if it takes the last step. */
static tb_status train(tb_arena *arena, tb_arena *scratch, training *work,
                       const tb_fit_options *options, tb_scorer *scorer, tb_error *error) {
    const tb_scorer_rows *chosen = &work->chosen;
    tb_draft *draft = options->draft;
    tb_rows_damp_wide_faults(scratch, &work->chosen);
    work->holdouts = tb_holdouts_by_fold(scratch, &chosen->all, chosen->folds, TB_FOLD_COUNT);
    tb_status status = tb_rows_bin(scratch, &chosen->rows, options->threads, &work->table, error);
    if (status == TB_OK && options->search) {
        status = search_recipes(work, options, scorer, error);
    }
    tb_draft fresh = {.digest = digest_of(work, scorer),
                      .score_count = TB_LEARNER_COUNT * chosen->all.count};
    if (draft->digest != fresh.digest || draft->score_count != fresh.score_count) {
        *draft = fresh;
        draft->scores = TB_NEW(arena, float, fresh.score_count);
    }
    if (status == TB_OK && (scratch->failed || !draft->scores)) {
        return tb_fail_memory(error);
    }
    uint32_t end = draft->steps_done + options->steps;
    if (status == TB_OK) {
        status = validate(work, scorer, options->threads, end, draft, error);
    }
    if (status == TB_OK && end >= TB_FIT_STEPS) {
        status = finish(arena, work, draft, options->threads, scorer, error);
        *draft = (tb_draft){0};
    }
    return status;
}

tb_status tb_scorer_fit(tb_arena *arena, const tb_samples *samples, const tb_fit_options *options,
                        tb_scorer *scorer, tb_error *error) {
    tb_arena scratch = {0};
    tb_draft own = {0};
    tb_fit_options whole = *options;
    whole.draft = &own;
    whole.steps = TB_FIT_STEPS;
    options = options->draft ? options : &whole;
    training work = {.unfair = tb_samples_are_mostly_planted(samples) ? options->telltale : 0};
    tb_scorer fitted = {.weighs_time = true};
    for (size_t i = 0; i < TB_LEARNER_COUNT; i++) {
        fitted.models[i].recipe = scorer->models[i].recipe;
        fitted.models[i].recipe.learner = (tb_learner)i;
    }
    tb_status status = prepare(&scratch, samples, &work, error);
    if (status == TB_OK) {
        fitted.faults = tb_count_changes(&work.chosen, &work.observed, true);
        fitted.real_faults = tb_count_changes(&work.chosen, &work.real, true);
        fitted.usable = fitted.faults >= TB_SCORER_FAULTS_TO_FIT;
    }
    if (fitted.usable) {
        status = train(arena, &scratch, &work, options, &fitted, error);
    } else {
        *options->draft = (tb_draft){0};
    }
    if (status != TB_OK || !options->draft->steps_done) {
        *scorer = status == TB_OK ? fitted : (tb_scorer){0};
    }
    tb_arena_free(&scratch);
    return status;
}

tb_status tb_scorer_check(tb_arena *arena, const tb_samples *samples, unsigned threads,
                          tb_scorer *scorer, tb_error *error) {
    tb_arena scratch = {0};
    training work = {0};
    tb_status status = prepare(&scratch, samples, &work, error);
    for (size_t i = 0; status == TB_OK && scorer->usable && i < TB_LEARNER_COUNT; i++) {
        tb_model *model = &scorer->models[i];
        tb_trees_score(&model->trees, work.chosen.rows.features, work.chosen.rows.row_count,
                       threads, work.scores);
        turn_scores_to_worths(&work, scorer);
        model->checks[TB_CHECK_SINCE_FIT] = check_newest(arena, &work);
    }
    tb_arena_free(&scratch);
    return status == TB_OK ? tb_arena_status(arena, error) : status;
}
