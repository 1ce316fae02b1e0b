/* Finishing a run: unaffected tests move to today's content, debts age, and the scorer gets its
 * samples. Each is only a saving or a lesson, so a run that is killed first loses nothing. */
#include "engine/assess.h"
#include "engine/churn.h"
#include "engine/labels.h"
#include "engine/last_plan.h"
#include "engine/model.h"
#include "engine/plan.h"
#include "engine/proneness.h"
#include "engine/report.h"
#include "store/ledger.h"

enum {
    RUNS_BETWEEN_TIDYING = 20
};

static bool can_move(const tb_session *session, const tb_candidate *test) {
    return test->entry && !test->failing && !test->forgotten && !test->exposure.affected &&
           !(test->is_listing && test->exposure.relist) &&
           tb_assess_view(session, test->entry)->content != session->chunked.hash &&
           !tb_map_has(&session->recording.outcomes, test->key);
}

static void move_unaffected(tb_session *session) {
    const tb_assessment *assessment = &session->assessment;
    const tb_recording *recording = &session->recording;
    /* They were judged on the content as it was opened, whatever happened to it since. */
    bool run_kept_content =
        !recording->content_hash || recording->content_hash == session->chunked.hash;
    int64_t today = run_kept_content ? recording->run.baseline : 0;
    for (size_t i = 0; i < assessment->ledger.tests.count; i++) {
        const tb_candidate *test = &assessment->candidates[i];
        if (!can_move(session, test)) {
            continue;
        }
        if (today == 0) {
            today = tb_store_add_baseline(session->store, session->suite, session->context,
                                          session->chunked.hash);
        }
        tb_store_move_entry(session->store, session->context, test->key, test->entry->sequence,
                            assessment->ledger.baselines.items[test->entry->baseline].id, today);
    }
}

static void age_baselines(tb_session *session) {
    const tb_assessment *assessment = &session->assessment;
    for (size_t i = 0; i < assessment->ledger.baselines.count; i++) {
        const tb_view *view = &assessment->views.items[assessment->view_of_baseline[i]];
        if (view->facts.signature) {
            tb_store_age_baseline(session->store, assessment->ledger.baselines.items[i].id,
                                  view->facts.signature);
        }
    }
}

static void close_run(tb_session *session, const tb_plan_totals *totals) {
    const tb_history *history = &session->assessment.history;
    if (history->changed) {
        tb_churn_save(session, session->store);
    }
    tb_run_totals run = {
        .scorer = tb_model_scorer_name(session),
        .head = history->head ? history->head : "",
        .tests = totals->all.count - totals->elsewhere.count,
        .selected = totals->selected.count,
        .dropped = totals->dropped.count,
        .saved_us =
            totals->all.duration_us - totals->selected.duration_us - totals->elsewhere.duration_us,
        .misses = tb_report_misses(session),
    };
    /* Every shard of a saved plan sees what the plan leaves out, and only the first counts it. */
    if (session->replay && session->settings.of[TB_SET_SHARD].whole > 1) {
        run.tests = run.selected;
        run.dropped = run.saved_us = 0;
    }
    run.saved_us = session->for_training ? 0 : run.saved_us;
    tb_store_finish_run(session->store, session->recording.run.id, &run);
}

static tb_status save(tb_session *session, tb_error *error) {
    tb_plan_totals totals = tb_plan_count(&session->planning);
    tb_store_begin(session->store, true);
    move_unaffected(session);
    age_baselines(session);
    /* A budget runs what the scorer likes best, and no audit makes up for that. */
    if (!totals.by_reason[TB_REASON_OVER_BUDGET]) {
        tb_labels_add(session, &totals);
    }
    tb_model_save(session);
    close_run(session, &totals);
    tb_last_plan_save(session);
    if (session->recording.run_number % RUNS_BETWEEN_TIDYING == 0) {
        tb_store_tidy(session->store);
    }
    return tb_store_end(session->store, tb_arena_status(&session->arena, error), error);
}

tb_status tb_session_finish(tb_session *session, tb_names observed_order, tb_error *error) {
    tb_status status = tb_session_check_prepared(session, "tb_session_finish", error);
    if (status != TB_OK) {
        return status;
    }
    tb_deadline_end(session);
    status = tb_report_tally(session, error);
    tb_report_outcome(session, observed_order);
    tb_report_summary(session);
    if (status == TB_OK && session->writes) {
        status = save(session, error);
        status = status == TB_OK ? tb_labels_learn(session, error) : status;
        status = status == TB_OK ? tb_proneness_advance(session, error) : status;
    }
    session->stage = TB_STAGE_ENDED;
    return tb_session_end_step(session, status, error);
}
