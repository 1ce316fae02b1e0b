/* An evaluation of the scorers as JSON. docs/evaluation.md describes the fields. */
#include "base/json_writer.h"
#include "engine/commands/evaluate.h"
#include "features/sets.h"

static void write_point(tb_writer *json, const char *key, tb_point point) {
    tb_json_open(json, key, '{');
    tb_json_real(json, "mean_recall", point.mean);
    tb_json_real(json, "pooled_recall", point.pooled);
    tb_json_real(json, "change_recall", point.found);
    tb_json_real(json, "tests", point.rows);
    tb_json_real(json, "time", point.cost);
    tb_json_real(json, "passing", point.negatives);
    tb_json_close(json, '}');
}

static void write_curves(tb_writer *json, const tb_findings *findings) {
    tb_json_open(json, "curve", '[');
    for (size_t i = 0; i < findings->selection.count; i++) {
        write_point(json, NULL, findings->selection.items[i]);
    }
    tb_json_close(json, ']');
    tb_json_open(json, "roc", '[');
    for (size_t i = 0; i < findings->roc.count; i++) {
        tb_json_open(json, NULL, '[');
        tb_json_real(json, NULL, findings->roc.items[i].negatives);
        tb_json_real(json, NULL, findings->roc.items[i].pooled);
        tb_json_close(json, ']');
    }
    tb_json_close(json, ']');
}

static void write_model(tb_writer *json, const tb_evaluate_report *report, size_t learner) {
    const tb_findings *findings = &report->result.of[TB_JUDGED_MODELS + learner];
    tb_json_real(json, "stated_recall", findings->stated);
    write_point(json, "delivered", findings->delivered);
    tb_json_open(json, "importance", '{');
    for (size_t i = 0; i < tb_set_feature_count(); i++) {
        if (report->features >> i & 1) {
            tb_json_real(json, tb_set_feature_name(i), report->importance[learner][i]);
        }
    }
    tb_json_close(json, '}');
    tb_json_open(json, "learning_curve", '[');
    for (size_t i = 0; i < findings->lessons.count; i++) {
        const tb_lesson *lesson = &findings->lessons.items[i];
        tb_json_open(json, NULL, '{');
        tb_json_whole(json, "changes", lesson->changes);
        tb_json_real(json, "auc", lesson->auc);
        write_point(json, "at_recall", lesson->point);
        tb_json_close(json, '}');
    }
    tb_json_close(json, ']');
}

static void write_scorer(tb_writer *json, const tb_evaluate_report *report, size_t scorer) {
    const tb_findings *findings = &report->result.of[scorer];
    tb_json_open(json, findings->name, '{');
    tb_json_real(json, "auc", findings->auc);
    tb_json_real(json, "apfd", findings->apfd);
    tb_json_real(json, "apfdc", findings->apfdc);
    write_point(json, "at_recall",
                tb_evaluation_at(&report->result, &findings->selection, report->recall));
    if (scorer == TB_JUDGED_RULE) {
        write_point(json, "delivered", report->result.rule);
    } else if (scorer >= TB_JUDGED_MODELS) {
        write_model(json, report, scorer - TB_JUDGED_MODELS);
    }
    write_curves(json, findings);
    tb_json_close(json, '}');
}

static void write_figures(tb_writer *json, const tb_evaluate_report *report) {
    const tb_evaluation *result = &report->result;
    tb_json_open(json, "on", '[');
    for (unsigned source = 0; source < TB_FROM_COUNT; source++) {
        if (report->judged >> source & 1) {
            tb_json_text(json, NULL, tb_evaluate_source_name((tb_sample_source)source));
        }
    }
    tb_json_close(json, ']');
    tb_json_flag(json, "must_run_counted", report->as_a_run);
    tb_json_whole(json, "fits", result->fits);
    tb_json_whole(json, "changes", result->changes);
    tb_json_whole(json, "faulty_changes", result->faulty_changes);
    tb_json_whole(json, "affected", (uint64_t)(result->tests + 0.5));
    tb_json_whole(json, "failures", (uint64_t)(result->failures + 0.5));
    tb_json_open(json, "scorers", '{');
    for (size_t i = 0; i < TB_JUDGED_COUNT; i++) {
        write_scorer(json, report, i);
    }
    tb_json_close(json, '}');
}

void tb_evaluate_write_json(tb_writer *json, const tb_evaluate_report *report) {
    tb_json_open(json, NULL, '{');
    tb_json_text(json, "language", report->language == TB_LANGUAGE_JVM ? "jvm" : "python");
    tb_json_text(json, "split", report->request->split_name);
    tb_json_text(json, "targets", report->request->by_file ? "files" : "tests");
    tb_json_real(json, "recall", report->recall);
    tb_json_text(json, "problem", report->problem);
    if (!report->problem) {
        write_figures(json, report);
    }
    tb_json_close(json, '}');
}
