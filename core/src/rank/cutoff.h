/* From a scorer's evidence to a cutoff for the recall that was asked for, and to the model that
 * needs least time for it. */
#ifndef TB_RANK_CUTOFF_H
#define TB_RANK_CUTOFF_H

#include "rank/scorer.h"

typedef struct {
    tb_learner learner;
    /* A test is selected if its worth is at least this: the highest value at which `recall` reaches
     * what was asked for or, if the faults are too few to show that, at which none was missed. */
    float cutoff;
    /* What the evidence shows at the cutoff: a lower bound, with 80% confidence, on the mean over
     * faults; or the pooled recall, if that is lower. */
    double recall;
    tb_point held_out;
    /* A check fell short by more than chance, so the cutoff was lowered until it no longer did. */
    bool widened;
    /* It needs less test time than the rule and no more tests, on at least
     * TB_SCORER_FAULTS_TO_EARN faults. Large sets of mutants reach most slow tests, so by time
     * alone a model could win there that runs far more than the rule on a developer's edit. */
    bool earned;
} tb_cutoff;

/* A cutoff's point, before any widening, and its `recall`; from a curve over so many faults. */
tb_point tb_first_to_show(const tb_curve *curve, uint32_t faults, double recall);
double tb_shown_recall(const tb_point *point, uint32_t faults);

/* For a scorer that is usable. */
tb_cutoff tb_cutoff_for(const tb_scorer *scorer, tb_learner learner, double recall);
tb_cutoff tb_cutoff_best(const tb_scorer *scorer, double recall);

#endif
