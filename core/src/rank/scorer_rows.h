/* The rows that a scorer is fitted and judged on: a bounded, weighted sample of the store's.
 *
 * Real changes, mutants and imported runs each have their own share, so that none crowds out
 * another. Of each, the newest faulty changes and the newest harmless ones are kept and thinned. */
#ifndef TB_RANK_SCORER_ROWS_H
#define TB_RANK_SCORER_ROWS_H

#include "rank/scorer.h"

enum {
    TB_MAX_CHANGES_OF_A_KIND = 1000,
    TB_MAX_FAILING_ROWS = 5000,  /* of each of the three */
    TB_MAX_PASSING_ROWS = 10000, /* likewise */
    TB_FAILURES_OF_A_WIDE_FAULT = 4,
};

/* Each array has an item for each row. Rows stay in the order of their changes. */
typedef struct {
    tb_rows rows; /* for fitting: recent changes, and real ones, weigh more */
    const tb_sample *samples;
    float *features;     /* those of `rows` */
    const float *counts; /* for judging: how many tests the row stands for */
    const float *durations_us;
    const uint32_t *change_of;
    /* Which fault a failure shows, below `fault_count`. A real change is one fault, a set of
     * mutants has one for each edit, and an imported run one for each failing test. */
    const uint32_t *fault_of;
    const uint8_t *folds; /* the same for all rows of a change */
    tb_index_list all;    /* 0, 1, 2... */
    const tb_sampled_change *changes;
    size_t change_count;
    size_t fault_count;
} tb_scorer_rows;

tb_status tb_scorer_rows_choose(tb_arena *arena, const tb_samples *samples, tb_scorer_rows *chosen,
                                tb_error *error);

static inline tb_sample_source tb_row_source(const tb_scorer_rows *rows, size_t row) {
    return rows->changes[rows->change_of[row]].source;
}

/* How many changes some rows belong to, in all or among those that failed. The rows are in order.
 */
uint32_t tb_count_changes(const tb_scorer_rows *rows, const tb_index_list *some, bool only_faulty);

/* Scores for some of the rows, grouped by fault, with durations as costs. */
tb_predictions tb_rows_predictions(const tb_scorer_rows *rows, const tb_index_list *some,
                                   const float *scores);

/* A fault that breaks hundreds of tests says little of each, and would drown the many that break
 * a few. This lowers the weight of its failures in fitting. */
void tb_rows_damp_wide_faults(tb_arena *arena, tb_scorer_rows *rows);

/* From scores to what a cutoff is compared with; they may be the same array. A row with at least
 * the verdict `certain` passes every cutoff. */
void tb_rows_worths(const tb_scorer_rows *rows, unsigned certain, bool weighs_time,
                    const float *scores, float *worths);

/* What a scorer selects that runs the rows with at least this verdict, and no others. */
tb_point tb_verdict_point(tb_arena *scratch, const tb_scorer_rows *rows, tb_predictions predictions,
                          tb_verdict least);

#endif
