#include "domain/keys.h"
#include "engine/plan.h"
#include "engine/report.h"

static bool has_failed(const tb_session *session, const tb_candidate *test) {
    return tb_map_get(&session->recording.outcomes, test->key) == TB_OUTCOME_FAILED;
}

size_t tb_report_failures(const tb_session *session) {
    size_t failures = 0;
    for (size_t i = 0; i < session->planning.count; i++) {
        failures += has_failed(session, session->planning.tests[i]);
    }
    return failures;
}

static bool is_miss(const tb_session *session, size_t place) {
    tb_reason reason = session->planning.in_select_mode[place];
    return has_failed(session, session->planning.tests[place]) &&
           (!tb_reason_selects(reason) || reason == TB_REASON_AUDIT || reason == TB_REASON_OVERDUE);
}

size_t tb_report_misses(const tb_session *session) {
    size_t misses = 0;
    for (size_t i = 0; i < session->planning.count; i++) {
        misses += is_miss(session, i);
    }
    return misses;
}

static void report_audit(tb_session *session) {
    tb_text_list missed = {0};
    for (size_t i = 0; i < session->planning.count; i++) {
        if (is_miss(session, i) && tb_reason_selects(session->planning.in_select_mode[i])) {
            (void)TB_PUSH(&session->arena, &missed, session->planning.tests[i]->id);
        }
    }
    if (missed.count && tb_session_mode(session) == TB_MODE_SELECT) {
        tb_say(session, TB_MESSAGE_WARNING,
               "an audit found a failure that the scorer would have left out (%s); look for more "
               "with %s",
               tb_phrase_list(session, &missed),
               tb_phrase_setting(session, TB_SET_MODE, "affected"));
    }
}

bool tb_report_knows_every_trace(const tb_session *session) {
    const tb_planning *planning = &session->planning;
    for (size_t i = 0; i < planning->count; i++) {
        const tb_candidate *test = planning->tests[i];
        bool is_retraced = session->writes && tb_map_has(&session->recording.outcomes, test->key);
        if (!is_retraced &&
            (test->exposure.unseen || (tb_reason_selects(test->reason) && session->writes))) {
            return false;
        }
    }
    return !session->recording.has_gaps;
}

static void report_untested(tb_session *session) {
    const tb_assessment *assessment = &session->assessment;
    tb_text_list names = {0};
    for (size_t i = 0; i < assessment->untested.count; i++) {
        const tb_unit_change *edit = &assessment->untested.items[i];
        /* Without new traces, nothing tells whether an edited caller runs a new function. */
        bool is_known = session->writes ? !tb_map_has(&session->recording.traced_keys, edit->key)
                                        : edit->edit != TB_EDIT_ADDED;
        if (is_known) {
            (void)TB_PUSH(&session->arena, &names,
                          tb_phrase_unit(session,
                                         assessment->nearest->change.files.items[edit->file].name,
                                         edit->unit));
        }
    }
    tb_text_list_settle(&names);
    if (names.count && tb_report_knows_every_trace(session)) {
        tb_say(session, TB_MESSAGE_INFO, "no test runs the changed %s%s %s",
               session->settings.language == TB_LANGUAGE_JVM ? "method" : "function",
               names.count > 1 ? "s" : "", tb_phrase_list(session, &names));
    }
}

static void report_order(tb_session *session, tb_names observed) {
    const tb_planning *planning = &session->planning;
    uint32_t *turns = TB_NEW(&session->arena, uint32_t, planning->count);
    for (uint32_t turn = 0; turns && turn < planning->count; turn++) {
        turns[planning->order[turn]] = turn;
    }
    uint32_t previous = TB_NONE;
    for (size_t i = 0; turns && i < observed.count; i++) {
        uint32_t place =
            tb_map_get(&planning->by_key, tb_key_test(session->suite, observed.items[i]));
        if (place == TB_NONE || turns[place] >= planning->selected_count) {
            continue;
        }
        if (previous != TB_NONE && turns[place] < turns[previous]) {
            tb_say(session, TB_MESSAGE_INFO,
                   "the runner did not keep the planned order: %s started before %s",
                   planning->tests[previous]->id, planning->tests[place]->id);
            return;
        }
        previous = place;
    }
}

/* A test may pass and then be failed, as when a fixture that it used cannot be torn down. */
static void report_flakes(tb_session *session) {
    tb_text_list flaky = {0};
    for (size_t i = 0; i < session->recording.flaky.count; i++) {
        const char *id = session->recording.flaky.items[i];
        if (tb_map_get(&session->recording.outcomes, tb_key_test(session->suite, id)) !=
            TB_OUTCOME_FAILED) {
            (void)TB_PUSH(&session->arena, &flaky, id);
        }
    }
    if (flaky.count) {
        tb_say(session, TB_MESSAGE_INFO, "flaky, having failed and passed on the same code: %s",
               tb_phrase_list(session, &flaky));
    }
}

void tb_report_outcome(tb_session *session, tb_names observed_order) {
    const tb_planning *planning = &session->planning;
    if (!planning->done) {
        return;
    }
    report_audit(session);
    report_untested(session);
    report_flakes(session);
    if (!session->keep_order && (session->assessment.nearest || planning->reordered)) {
        report_order(session, observed_order);
    }
    if (planning->reordered && tb_report_failures(session)) {
        tb_say(session, TB_MESSAGE_INFO,
               "tests were reordered; to rerun all in the original order, add %s %s",
               tb_phrase_setting(session, TB_SET_MODE, "order"),
               tb_phrase_setting(session, TB_SET_ORDER, "keep"));
    }
}
