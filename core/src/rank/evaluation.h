/* How each scorer does on changes that it has not seen. */
#ifndef TB_RANK_EVALUATION_H
#define TB_RANK_EVALUATION_H

#include "rank/protocol.h"

/* The learners follow the first two. */
enum {
    TB_JUDGED_RULE,
    TB_JUDGED_FAILURE_RATE,
    TB_JUDGED_MODELS,
    TB_JUDGED_COUNT = TB_JUDGED_MODELS + TB_LEARNER_COUNT
};

enum {
    TB_LESSON_COUNT = 5 /* each learns from twice as many changes as the one before */
};

/* A point of a learning curve. */
typedef struct {
    uint32_t changes; /* that each fit learned from, on average */
    double auc;
    tb_point point; /* at the recall that was asked for */
} tb_lesson;

/* In every point, `mean` and `found` are over changes, and `rows` and `cost` are shares of the
 * whole suite. `negatives` is the share of the affected tests that pass. */
typedef struct {
    const char *name;

    /* By score alone. The last two are means over faulty changes, of orders of the affected tests:
     * by score, and by score per second. */
    tb_curve roc;
    double auc;
    double apfd;
    double apfdc;

    tb_curve selection; /* with the tests that run whatever their score */

    /* The rest is for models. Each fifth of the held-out changes gets the cutoff that a run would
     * take from the other four. `stated` is the mean recall that those runs would claim. */
    double stated;
    tb_point delivered;
    const float *importance; /* for each column */
    TB_LIST(tb_lesson) lessons;
} tb_findings;

typedef struct {
    uint32_t fits;    /* for each learner, the learning curve aside */
    uint32_t changes; /* held out */
    uint32_t faulty_changes;
    double tests; /* affected by those changes, as the rows' weights estimate it */
    double failures;
    bool pooled_only; /* a split by row has no whole changes to take a mean over */

    /* The rest is set only if a held-out change is faulty. */
    tb_point rule; /* what the rule itself selects */
    tb_findings of[TB_JUDGED_COUNT];
} tb_evaluation;

typedef struct {
    tb_protocol protocol;
    const float *failure_rates; /* for each row */
    unsigned certain;           /* rows with at least this verdict run whatever their score */
    bool weighs_time;           /* selections are by worth, and not by score */
    double recall;
    bool search; /* for each fit's settings and features, among its own training rows */
    unsigned threads;
} tb_evaluation_options;

/* The thread count never changes the result. */
tb_status tb_evaluate(tb_arena *arena, const tb_scorer_rows *rows,
                      const tb_evaluation_options *options, tb_evaluation *result, tb_error *error);

/* The first point of a scorer's selection that has this recall, both pooled and as a mean. */
tb_point tb_evaluation_at(const tb_evaluation *result, const tb_curve *selection, double recall);

#endif
