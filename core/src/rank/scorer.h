/* The learned scorer: a model of each learner, and the evidence for their cutoffs.
 *
 * The evidence comes from cross-validation. Every change is held out once, whole, and its rows are
 * scored by a model that never saw it. It is kept as curves, so that one fit serves any recall. */
#ifndef TB_RANK_SCORER_H
#define TB_RANK_SCORER_H

#include "domain/samples.h"
#include "learn/learners.h"
#include "learn/metrics.h"

enum {
    TB_SCORER_FAULTS_TO_FIT = 5,
    TB_SCORER_FAULTS_TO_EARN = 60,
    /* With fewer real faults, mutants set the cutoff too, and unit distance 0 always runs. */
    TB_SCORER_REAL_FAULTS_TO_TRUST = 20,
    TB_SCORER_FAULTS_IN_A_CHECK = 20,
};

/* How a model did on a few real faults that it had not seen. */
typedef struct {
    tb_curve curve;
    uint32_t faults;
} tb_check;

enum {
    TB_CHECK_NEWEST,    /* the newest of those that it was fitted on, held out */
    TB_CHECK_SINCE_FIT, /* the newest of those that came after */
    TB_CHECK_COUNT
};

typedef struct {
    tb_recipe recipe;
    tb_trees trees;
    tb_curve curve; /* on held-out real changes if there are enough, or else on mutants too */
    tb_check checks[TB_CHECK_COUNT];
} tb_model;

typedef struct {
    /* False with fewer than TB_SCORER_FAULTS_TO_FIT faulty changes. Then only the recipes and the
     * two counts are set, and the scorer must not score. */
    bool usable;
    /* Its cutoffs are worths, as in worth.h. A store may hold a scorer whose cutoffs are scores. */
    bool weighs_time;
    uint32_t faults;      /* changes with a failing test, imported runs aside */
    uint32_t real_faults; /* those of them that were no mutants */
    tb_point rule;        /* on the same rows as the models' curves */
    tb_model models[TB_LEARNER_COUNT];
} tb_scorer;

static inline bool tb_scorer_trusts_real(const tb_scorer *scorer) {
    return scorer->real_faults >= TB_SCORER_REAL_FAULTS_TO_TRUST;
}

/* The least verdict with which a test runs whatever its score. */
static inline tb_verdict tb_certain_verdict(bool trusts_real) {
    return trusts_real ? TB_VERDICT_MUST : TB_VERDICT_DIRECT;
}

/* The faulty changes behind the models' curves. */
static inline uint32_t tb_scorer_basis(const tb_scorer *scorer) {
    return tb_scorer_trusts_real(scorer) ? scorer->real_faults : scorer->faults;
}

/* A step fits one learner on one fold. The last fits each on all the rows. */
enum {
    TB_FOLD_COUNT = 5,
    TB_FIT_STEPS = TB_LEARNER_COUNT * TB_FOLD_COUNT + 1
};

/* A fit that has not had all its steps. A zeroed one has had none. */
typedef struct {
    uint64_t digest; /* of the rows and recipes that it is for */
    uint32_t steps_done;
    float *scores; /* held out: learner by learner, and row by row */
    size_t score_count;
} tb_draft;

typedef struct {
    /* Features to leave out while most changes were planted, a bit for each. */
    uint64_t telltale;
    bool search; /* for new recipes, instead of keeping those that the scorer has */
    unsigned threads;
    /* To go on with, for at most so many steps; NULL to take them all. If it is for other rows, it
     * starts again. Unless it comes back zeroed, the scorer is as it was. */
    tb_draft *draft;
    uint32_t steps;
    uint64_t search_us; /* the most time for the search; 0 for no limit */
} tb_fit_options;

/* Replaces a scorer, which may be zeroed. Equal samples give an equal scorer at any thread count.
 * The cost is bounded, as scorer_rows.h says. */
tb_status tb_scorer_fit(tb_arena *arena, const tb_samples *samples, const tb_fit_options *options,
                        tb_scorer *scorer, tb_error *error);

/* Sets each model's TB_CHECK_SINCE_FIT from real changes that it was not fitted on. */
tb_status tb_scorer_check(tb_arena *arena, const tb_samples *samples, unsigned threads,
                          tb_scorer *scorer, tb_error *error);

/* scorer_format.c. Both work for a scorer that is not usable, too. Damaged bytes set
 * reader->failed; whatever does not fail is safe to use. */
void tb_scorer_encode(const tb_scorer *scorer, tb_writer *writer);
void tb_scorer_decode(tb_arena *arena, tb_reader *reader, tb_scorer *scorer);
void tb_draft_encode(const tb_draft *draft, tb_writer *writer);
tb_draft tb_draft_decode(tb_arena *arena, tb_reader *reader);

#endif
