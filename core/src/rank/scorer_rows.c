#include "rank/scorer_rows.h"

#include "base/hash.h"
#include "base/map.h"
#include "rank/thinning.h"
#include "rank/worth.h"

#include <math.h>
#include <string.h>

enum {
    REAL,
    MUTANTS,
    IMPORTED,
    FAMILY_COUNT
};

static const struct {
    float weight;
    float half_life; /* a change counts half once this many of its kind are newer */
} FAMILIES[FAMILY_COUNT] = {[REAL] = {2, 200}, [MUTANTS] = {1, 1000}, [IMPORTED] = {0.5F, 200}};

typedef struct {
    unsigned family;
    bool faulty;
    uint8_t fold;
    float emphasis; /* 0 if it is not kept */
} change;

static unsigned family_of(tb_sample_source source) {
    if (tb_source_is_real(source)) {
        return REAL;
    }
    return source == TB_FROM_MUTANTS ? MUTANTS : IMPORTED;
}

/* A fold is a stretch of time. One edit resembles the next, so dealing them out in turn would let
 * each be judged by a model that had seen its twin. */
static void keep_newest(change *changes, size_t count, unsigned family) {
    uint32_t kept[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        uint32_t *kind = &kept[changes[i].faulty];
        *kind += changes[i].family == family && *kind < TB_MAX_CHANGES_OF_A_KIND;
    }
    uint32_t placed[2] = {0, 0};
    for (size_t i = count; i-- > 0;) {
        change *each = &changes[i];
        if (each->family == family && placed[each->faulty] < kept[each->faulty]) {
            float newer = (float)(placed[0] + placed[1]);
            each->emphasis = FAMILIES[family].weight / (1 + newer / FAMILIES[family].half_life);
            each->fold = (uint8_t)(placed[each->faulty]++ * TB_FOLD_COUNT / kept[each->faulty]);
        }
    }
}

static void thin_family(tb_arena *scratch, const tb_samples *samples, const change *changes,
                        unsigned family, float *factors) {
    tb_index_list rows = {0};
    for (uint32_t row = 0; row < samples->row_count; row++) {
        const change *owner = &changes[samples->rows[row].change];
        if (owner->family == family && owner->emphasis > 0) {
            (void)TB_PUSH(scratch, &rows, row);
        }
    }
    tb_thin(scratch, samples->rows, &rows,
            (tb_row_limits){TB_MAX_FAILING_ROWS, TB_MAX_PASSING_ROWS}, family, factors);
}

static uint32_t number_fault(tb_arena *arena, tb_map *faults, const tb_sample *sample,
                             unsigned family) {
    const uint64_t within[FAMILY_COUNT] = {[MUTANTS] = sample->edit, [IMPORTED] = sample->test};
    uint64_t key = tb_hash_number(sample->change, within[family]);
    if (!tb_map_has(faults, key)) {
        tb_map_put(arena, faults, key, (uint32_t)faults->count);
    }
    return tb_map_get(faults, key);
}

static void copy_rows(tb_arena *arena, const tb_samples *samples, const change *changes,
                      const float *factors, tb_scorer_rows *chosen) {
    size_t width = samples->feature_count;
    size_t count = 0;
    for (size_t row = 0; row < samples->row_count; row++) {
        count += factors[row] > 0;
    }
    float *features = tb_arena_array(arena, count, width * sizeof *features);
    bool *labels = TB_NEW(arena, bool, count);
    float *weights = TB_NEW(arena, float, count);
    tb_sample *copies = TB_NEW(arena, tb_sample, count);
    float *counts = TB_NEW(arena, float, count);
    float *durations_us = TB_NEW(arena, float, count);
    uint32_t *change_of = TB_NEW(arena, uint32_t, count);
    uint32_t *fault_of = TB_NEW(arena, uint32_t, count);
    uint8_t *folds = TB_NEW(arena, uint8_t, count);
    tb_index_list all = {0};
    tb_map faults = {0};
    for (size_t row = 0; row < samples->row_count && !arena->failed; row++) {
        const tb_sample *sample = &samples->rows[row];
        const change *owner = &changes[sample->change];
        uint32_t next = (uint32_t)all.count;
        if (factors[row] > 0 && TB_PUSH(arena, &all, next)) {
            memcpy(features + next * width, samples->features + row * width, width * sizeof(float));
            labels[next] = sample->failed;
            copies[next] = *sample;
            counts[next] = factors[row] / sample->chance;
            weights[next] = counts[next] * owner->emphasis;
            durations_us[next] = sample->duration_us;
            change_of[next] = sample->change;
            fault_of[next] =
                sample->failed ? number_fault(arena, &faults, sample, owner->family) : 0;
            folds[next] = owner->fold;
        }
    }
    *chosen = (tb_scorer_rows){
        .rows = {features, labels, weights, all.count, width},
        .samples = copies,
        .features = features,
        .counts = counts,
        .durations_us = durations_us,
        .change_of = change_of,
        .fault_of = fault_of,
        .folds = folds,
        .all = all,
        .changes = samples->changes,
        .change_count = samples->change_count,
        .fault_count = faults.count,
    };
}

tb_status tb_scorer_rows_choose(tb_arena *arena, const tb_samples *samples, tb_scorer_rows *chosen,
                                tb_error *error) {
    *chosen = (tb_scorer_rows){0};
    tb_arena scratch = {0};
    change *changes = TB_NEW(&scratch, change, samples->change_count);
    float *factors = TB_NEW(&scratch, float, samples->row_count);
    if (changes && factors) {
        for (size_t i = 0; i < samples->change_count; i++) {
            changes[i].family = family_of(samples->changes[i].source);
        }
        for (size_t row = 0; row < samples->row_count; row++) {
            changes[samples->rows[row].change].faulty |= samples->rows[row].failed;
        }
        for (unsigned family = 0; family < FAMILY_COUNT; family++) {
            keep_newest(changes, samples->change_count, family);
            thin_family(&scratch, samples, changes, family, factors);
        }
        copy_rows(arena, samples, changes, factors, chosen);
    }
    arena->failed |= scratch.failed;
    tb_arena_free(&scratch);
    return tb_arena_status(arena, error);
}

uint32_t tb_count_changes(const tb_scorer_rows *rows, const tb_index_list *some, bool only_faulty) {
    uint32_t count = 0;
    uint32_t last = TB_NONE;
    for (size_t i = 0; i < some->count; i++) {
        uint32_t row = some->items[i];
        if (rows->change_of[row] != last && (rows->rows.labels[row] || !only_faulty)) {
            last = rows->change_of[row];
            count++;
        }
    }
    return count;
}

tb_predictions tb_rows_predictions(const tb_scorer_rows *rows, const tb_index_list *some,
                                   const float *scores) {
    return (tb_predictions){
        .scores = scores,
        .labels = rows->rows.labels,
        .weights = rows->counts,
        .groups = rows->fault_of,
        .row_count = some->count,
        .group_count = rows->fault_count,
        .costs = rows->durations_us,
        .chosen = some->items,
    };
}

void tb_rows_damp_wide_faults(tb_arena *arena, tb_scorer_rows *rows) {
    float *failures = TB_NEW(arena, float, rows->fault_count);
    float *weights = TB_NEW(arena, float, rows->all.count);
    if (!failures || !weights) {
        return;
    }
    for (size_t row = 0; row < rows->all.count; row++) {
        if (rows->rows.labels[row]) {
            failures[rows->fault_of[row]] += rows->counts[row];
        }
    }
    for (size_t row = 0; row < rows->all.count; row++) {
        float width = rows->rows.labels[row] ? failures[rows->fault_of[row]] : 0;
        weights[row] = rows->rows.weights[row] / fmaxf(1, width / TB_FAILURES_OF_A_WIDE_FAULT);
    }
    rows->rows.weights = weights;
}

void tb_rows_worths(const tb_scorer_rows *rows, unsigned certain, bool weighs_time,
                    const float *scores, float *worths) {
    const float above_any_score = 2;
    for (size_t row = 0; row < rows->all.count; row++) {
        const tb_sampled_change *owner = &rows->changes[rows->change_of[row]];
        float quickness =
            weighs_time ? tb_quickness(rows->durations_us[row], owner->tests, owner->duration_us)
                        : 1;
        worths[row] = rows->samples[row].verdict >= certain ? above_any_score
                                                            : tb_worth(scores[row], quickness);
    }
}

tb_point tb_verdict_point(tb_arena *scratch, const tb_scorer_rows *rows, tb_predictions predictions,
                          tb_verdict least) {
    float *runs = TB_NEW(scratch, float, rows->rows.row_count);
    if (!runs) {
        return (tb_point){0};
    }
    for (size_t row = 0; row < rows->rows.row_count; row++) {
        runs[row] = rows->samples[row].verdict >= least ? 1 : 0;
    }
    predictions.scores = runs;
    return tb_point_make(scratch, &predictions, 1);
}
