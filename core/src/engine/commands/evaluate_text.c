/* An evaluation of the scorers as tables, at most 80 columns wide. */
#include "engine/commands/evaluate.h"
#include "engine/report.h"
#include "features/sets.h"

#include <math.h>

enum {
    LABEL_WIDTH = 30,
    CELL_WIDTH = 8,
    FEATURES_SHOWN = 12
};

static const double RECALLS[] = {0.5, 0.8, 0.9, 0.95, 0.99, 1};
static const double FALSE_ALARMS[] = {0.01, 0.02, 0.05, 0.1, 0.2, 0.5};

static void write_cell(tb_writer *text, double number, int decimals, const char *unit) {
    tb_writer cell = {.arena = text->arena};
    tb_write_decimal(&cell, number, decimals);
    tb_write_format(&cell, "%s", unit);
    tb_write_format(text, "%*s", CELL_WIDTH, tb_writer_text(&cell));
}

static void write_share(tb_writer *text, double share) {
    write_cell(text, share * 100, 1, "%");
}

static void start_table(tb_writer *text, const char *title, const char *const *heads) {
    tb_write_format(text, "\n\n%-*s", LABEL_WIDTH, title);
    for (; heads && *heads; heads++) {
        tb_write_format(text, "%*s", CELL_WIDTH, *heads);
    }
}

static void start_row(tb_writer *text, const char *label) {
    tb_write_format(text, "\n  %-*s", LABEL_WIDTH - 2, label ? label : "");
}

static void write_point(tb_writer *text, const char *label, tb_point point) {
    const float shares[] = {point.rows, point.cost,   point.negatives,
                            point.mean, point.pooled, point.found};
    start_row(text, label);
    for (size_t i = 0; i < TB_COUNT_OF(shares); i++) {
        write_share(text, shares[i]);
    }
}

static void write_selections(tb_call *call, const tb_evaluate_report *report) {
    static const char *const HEADS[] = {"tests",  "time",   "passing", "mean",
                                        "pooled", "change", NULL};
    tb_session *session = call->session;
    tb_writer *text = &call->text;
    const tb_evaluation *result = &report->result;
    tb_write_format(text, "\n\n%*s  ------ selected ------  ------- recall -------\n%-*s",
                    LABEL_WIDTH, "", LABEL_WIDTH, "As a run would decide");
    for (size_t i = 0; HEADS[i]; i++) {
        tb_write_format(text, "%*s", CELL_WIDTH, HEADS[i]);
    }
    write_point(text, "rule", result->rule);
    for (size_t i = TB_JUDGED_MODELS; i < TB_JUDGED_COUNT; i++) {
        const tb_findings *model = &result->of[i];
        const char *stated = tb_phrase_share(session, floor(model->stated * 100 + 1e-3) / 100);
        write_point(text, tb_arena_format(text->arena, "%s, stating %s", model->name, stated),
                    model->delivered);
    }
    tb_writer title = {.arena = text->arena};
    tb_write_format(&title, "Best cutoff for recall ");
    tb_write_decimal(&title, report->recall, 3);
    start_table(text, tb_writer_text(&title), HEADS);
    for (size_t i = 0; i < TB_JUDGED_COUNT; i++) {
        write_point(text, result->of[i].name,
                    tb_evaluation_at(result, &result->of[i].selection, report->recall));
    }
}

static void write_recalls(tb_writer *text, const tb_evaluation *result, bool by_time) {
    start_table(text, by_time ? "Time selected, by recall" : "Tests selected, by recall", NULL);
    for (size_t i = 0; i < TB_COUNT_OF(RECALLS); i++) {
        write_cell(text, RECALLS[i], 2, "");
    }
    for (const tb_findings *each = result->of; each < result->of + TB_JUDGED_COUNT; each++) {
        start_row(text, each->name);
        for (size_t i = 0; i < TB_COUNT_OF(RECALLS); i++) {
            tb_point point = tb_evaluation_at(result, &each->selection, RECALLS[i]);
            write_share(text, by_time ? point.cost : point.rows);
        }
    }
}

/* A straight line joins two points: it is what breaking a tie at random gives. */
static double height_of(const tb_curve *roc, double false_alarms) {
    for (size_t i = 1; i < roc->count; i++) {
        const tb_point *low = &roc->items[i - 1];
        const tb_point *high = &roc->items[i];
        if (high->negatives > false_alarms) {
            double part = (false_alarms - low->negatives) / (high->negatives - low->negatives);
            return low->pooled + part * (high->pooled - low->pooled);
        }
    }
    return 1;
}

static void write_rankings(tb_writer *text, const tb_evaluation *result) {
    start_table(text, "ROC: recall, by passing kept", NULL);
    for (size_t i = 0; i < TB_COUNT_OF(FALSE_ALARMS); i++) {
        write_cell(text, FALSE_ALARMS[i] * 100, 0, "%");
    }
    for (const tb_findings *each = result->of; each < result->of + TB_JUDGED_COUNT; each++) {
        start_row(text, each->name);
        for (size_t i = 0; i < TB_COUNT_OF(FALSE_ALARMS); i++) {
            write_share(text, height_of(&each->roc, FALSE_ALARMS[i]));
        }
    }
    start_table(text, "Ranking", (const char *const[]){"AUC", "APFD", "APFDc", NULL});
    for (const tb_findings *each = result->of; each < result->of + TB_JUDGED_COUNT; each++) {
        start_row(text, each->name);
        write_cell(text, each->auc, 3, "");
        write_cell(text, each->apfd, 3, "");
        write_cell(text, each->apfdc, 3, "");
    }
}

/* Of those in `left`, which is not empty. */
static size_t most_important(const tb_evaluate_report *report, uint64_t left) {
    size_t best = 0;
    float most = -1;
    for (; left; left &= left - 1) {
        size_t feature = (size_t)__builtin_ctzll(left);
        float sum = 0;
        for (size_t i = 0; i < TB_LEARNER_COUNT; i++) {
            sum += report->importance[i][feature];
        }
        best = sum > most ? feature : best;
        most = fmaxf(most, sum);
    }
    return best;
}

/* A learner's name may fill its cell, so these have a space before them. */
static void write_importance(tb_writer *text, const tb_evaluate_report *report) {
    start_table(text, "Feature importance", NULL);
    for (size_t i = 0; i < TB_LEARNER_COUNT; i++) {
        tb_write_format(text, "%s%*s", i ? "  " : "", CELL_WIDTH, tb_learner_name((tb_learner)i));
    }
    uint64_t left = 0;
    for (size_t i = 0; i < tb_set_feature_count() * TB_LEARNER_COUNT; i++) {
        size_t feature = i / TB_LEARNER_COUNT;
        left |= (uint64_t)(report->importance[i % TB_LEARNER_COUNT][feature] > 0) << feature;
    }
    for (size_t shown = 0; left && shown < FEATURES_SHOWN; shown++) {
        size_t feature = most_important(report, left);
        left &= ~(UINT64_C(1) << feature);
        start_row(text, tb_set_feature_name(feature));
        for (size_t i = 0; i < TB_LEARNER_COUNT; i++) {
            tb_write_format(text, "%s", i ? "  " : "");
            write_share(text, report->importance[i][feature]);
        }
    }
    if (left) {
        tb_write_format(text, "\n  and %d more", __builtin_popcountll(left));
    }
}

static void write_lessons(tb_writer *text, const tb_evaluation *result) {
    const tb_findings *models = &result->of[TB_JUDGED_MODELS];
    start_table(text, "Learning curve, by changes", NULL);
    for (size_t i = 0; i < models->lessons.count; i++) {
        write_cell(text, models->lessons.items[i].changes, 0, "");
    }
    for (const tb_findings *each = models; each < models + TB_LEARNER_COUNT; each++) {
        start_row(text, tb_arena_format(text->arena, "%s: AUC", each->name));
        for (size_t i = 0; i < each->lessons.count; i++) {
            write_cell(text, each->lessons.items[i].auc, 3, "");
        }
        start_row(text, tb_arena_format(text->arena, "%s: time selected", each->name));
        for (size_t i = 0; i < each->lessons.count; i++) {
            write_share(text, each->lessons.items[i].point.cost);
        }
    }
}

static void write_setup(tb_call *call, const tb_evaluate_report *report) {
    tb_session *session = call->session;
    tb_writer *text = &call->text;
    const tb_evaluation *result = &report->result;
    tb_write_format(text, "\n  Held out: %s, %u faulty; from",
                    tb_phrase_count(session, result->changes, "change"),
                    (unsigned)result->faulty_changes);
    for (unsigned left = report->judged; left; left &= left - 1) {
        tb_write_format(text, " %s%s",
                        tb_evaluate_source_name((tb_sample_source)__builtin_ctz(left)),
                        left & (left - 1) ? "," : "");
    }
    tb_write_format(text, "\n  Affected: %s, of which %lld failed",
                    tb_phrase_count(session, (size_t)llround(result->tests),
                                    report->request->by_file ? "test file" : "test"),
                    llround(result->failures));
    tb_write_format(text, "\n  Split:    %s; %s of each model%s", report->request->split_name,
                    tb_phrase_count(session, result->fits, "fit"),
                    report->request->search ? ", each tuned" : "");
    tb_write_format(text, "\n  Features: %d; %s", __builtin_popcountll(report->features),
                    report->as_a_run ? "tests that must run count as selected"
                                     : "scores alone decide");
    if (result->pooled_only) {
        tb_write_format(text, "\n  A split by row flatters: a model sees the rest of each change.");
    }
    if (report->judged >> TB_FROM_MUTANTS & 1) {
        tb_write_format(text, "\n  Recall on mutants can be far above that on real faults.");
    }
    if (result->faulty_changes < TB_SCORER_REAL_FAULTS_TO_TRUST) {
        tb_write_format(text, "\n  With so few faulty changes, these figures are rough.");
    }
}

void tb_evaluate_write_text(tb_call *call, const tb_evaluate_report *report) {
    tb_writer *text = &call->text;
    tb_write_format(text, "%sTest selection for %s", text->size ? "\n" : "",
                    report->language == TB_LANGUAGE_JVM ? "Java" : "Python");
    if (report->problem) {
        tb_write_format(text, " cannot be evaluated: %s.\n", report->problem);
        return;
    }
    write_setup(call, report);
    write_selections(call, report);
    write_recalls(text, &report->result, false);
    write_recalls(text, &report->result, true);
    write_rankings(text, &report->result);
    write_importance(text, report);
    write_lessons(text, &report->result);
    tb_write_format(text, "\n");
}
