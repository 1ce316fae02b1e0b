#include "rank/cutoff.h"

#include <math.h>

/* One-sided, for 80%. It takes 31 faults without a miss to show a recall of 0.95. */
static const double DEVIATIONS = 0.8416;

static double seen_recall(const tb_point *point) {
    return fminf(point->mean, point->pooled);
}

/* Half a fault is taken off, as a correction for continuity. Without it, a cutoff at the lowest of
 * n failures would claim more than the n / (n + 1) that it can expect. */
double tb_shown_recall(const tb_point *point, uint32_t faults) {
    double mean = faults ? fmax(0, point->mean - 0.5 / faults) : 0;
    return fmin(tb_wilson_bound(mean, faults, -DEVIATIONS), point->pooled);
}

tb_point tb_first_to_show(const tb_curve *curve, uint32_t faults, double recall) {
    for (size_t i = 0; i < curve->count; i++) {
        const tb_point *point = &curve->items[i];
        if (tb_reaches(tb_shown_recall(point, faults), recall) ||
            tb_reaches(seen_recall(point), 1)) {
            return *point;
        }
    }
    return tb_curve_at(curve, 0);
}

/* Between two points, the earlier one is what a cutoff is sure to select. */
static double recall_at(const tb_curve *curve, float cutoff) {
    double recall = 0;
    for (size_t i = 0; i < curve->count && curve->items[i].cutoff >= cutoff; i++) {
        recall = seen_recall(&curve->items[i]);
    }
    return recall;
}

static void widen(const tb_check *check, double recall, tb_cutoff *found) {
    double seen = recall_at(&check->curve, found->cutoff);
    if (tb_reaches(tb_wilson_bound(seen, check->faults, DEVIATIONS), recall)) {
        return;
    }
    for (size_t i = 0; i < check->curve.count; i++) {
        const tb_point *point = &check->curve.items[i];
        if (tb_reaches(seen_recall(point), recall)) {
            found->cutoff = point->cutoff;
            found->widened = true;
            return;
        }
    }
}

tb_cutoff tb_cutoff_for(const tb_scorer *scorer, tb_learner learner, double recall) {
    const tb_model *model = &scorer->models[learner];
    uint32_t faults = tb_scorer_basis(scorer);
    tb_point point = tb_first_to_show(&model->curve, faults, recall);
    /* Widening only makes up for what was lost, so it adds nothing to what is claimed. */
    tb_cutoff found = {
        .learner = learner, .cutoff = point.cutoff, .recall = tb_shown_recall(&point, faults)};
    for (size_t i = 0; i < TB_CHECK_COUNT; i++) {
        widen(&model->checks[i], recall, &found);
    }
    found.held_out = tb_curve_at(&model->curve, found.cutoff);
    found.earned = scorer->faults >= TB_SCORER_FAULTS_TO_EARN &&
                   found.held_out.cost < scorer->rule.cost &&
                   found.held_out.rows <= scorer->rule.rows;
    return found;
}

tb_cutoff tb_cutoff_best(const tb_scorer *scorer, double recall) {
    tb_cutoff best = {0};
    for (size_t i = 0; i < TB_LEARNER_COUNT; i++) {
        tb_cutoff each = tb_cutoff_for(scorer, (tb_learner)i, recall);
        bool is_better =
            each.earned == best.earned ? each.held_out.cost < best.held_out.cost : each.earned;
        best = i == 0 || is_better ? each : best;
    }
    return best;
}
