#include "engine/refit.h"

#include "engine/report.h"
#include "rank/scorer_rows.h"

enum {
    READ_US_PER_SAMPLE = 3,
    STEP_US_PER_ROW = 12,
    MOST_SAMPLES = 200000,
    MOST_ROWS = 2 * (TB_MAX_FAILING_ROWS + TB_MAX_PASSING_ROWS),
    UNNOTICED_US = 250000,
    TEST_TIME_PER_FIT_TIME = 20,
};

/* A fit that has been begun. It is of the changes up to a moment, so that new ones do not upset it.
 */
typedef struct {
    tb_draft draft;
    int64_t until_us;
    int64_t last_step_us;
} refit;

static const char *note_name(const tb_session *session) {
    return session->settings.language == TB_LANGUAGE_JVM ? "refit.jvm" : "refit.python";
}

static refit load(tb_session *session) {
    tb_bytes bytes = tb_store_note(session->store, &session->arena, "", note_name(session));
    tb_reader reader = tb_checksum_verify(bytes);
    refit begun = {.until_us = (int64_t)tb_read_u64(&reader)};
    begun.last_step_us = (int64_t)tb_read_u64(&reader);
    begun.draft = tb_draft_decode(&session->arena, &reader);
    return reader.failed ? (refit){0} : begun;
}

static tb_status save(tb_session *session, const refit *begun, tb_error *error) {
    tb_writer writer = {.arena = &session->arena};
    if (begun->draft.steps_done) {
        tb_write_u64(&writer, (uint64_t)begun->until_us);
        tb_write_u64(&writer, (uint64_t)begun->last_step_us);
        tb_draft_encode(&begun->draft, &writer);
        tb_checksum_append(&writer);
    }
    tb_store_begin(session->store, true);
    tb_store_set_note(session->store, "", note_name(session), tb_writer_bytes(&writer));
    return tb_store_end(session->store, tb_arena_status(&session->arena, error), error);
}

static bool has_grown(uint32_t then, uint32_t now) {
    return now > then && (uint64_t)now * 10 >= (uint64_t)then * 11;
}

/* Within a transaction. It sets `until_us` to the time of the newest change. */
static bool is_due(tb_session *session, int64_t *until_us) {
    const tb_learned *learned = &session->assessment.learned;
    bool is_forced = session->settings.of[TB_SET_SCORER].whole != TB_SCORER_AUTO;
    tb_learned_load(session, &session->assessment.learned);
    tb_stored_changes changes =
        tb_learned_changes(session, &session->arena, session->settings.language);
    tb_fault_counts now = tb_count_faults(&changes);
    if (now.observed < (is_forced ? TB_SCORER_FAULTS_TO_FIT : TB_SCORER_FAULTS_TO_EARN)) {
        return false;
    }
    *until_us = changes.items[changes.count - 1].change.time_us;
    return (!is_forced && learned->faults.observed < TB_SCORER_FAULTS_TO_EARN) ||
           has_grown(learned->faults.by_real[false], now.by_real[false]) ||
           has_grown(learned->faults.by_real[true], now.by_real[true]);
}

tb_status tb_refit_if_due(tb_session *session, tb_error *error) {
    tb_fit_request request = {0};
    tb_store_begin(session->store, false);
    bool due = is_due(session, &request.until_us);
    tb_status status = tb_store_end(session->store, tb_arena_status(&session->arena, error), error);
    return status == TB_OK && due
               ? tb_learned_fit(session, &session->assessment.learned, &request, error)
               : status;
}

static uint64_t earned_since_us(tb_session *session, int64_t time_us) {
    return tb_store_sampled_time_us(session->store, time_us) / TEST_TIME_PER_FIT_TIME;
}

static uint32_t affordable_steps(tb_session *session, const refit *begun) {
    uint64_t samples = tb_store_count_samples(session->store, MOST_SAMPLES);
    uint64_t read_us = READ_US_PER_SAMPLE * samples;
    uint64_t step_us = STEP_US_PER_ROW * (samples < MOST_ROWS ? samples : MOST_ROWS) + 1;
    if (read_us + TB_FIT_STEPS * step_us <= UNNOTICED_US) {
        return TB_FIT_STEPS;
    }
    uint64_t this_run_us = earned_since_us(session, session->recording.run.started_us - 1);
    if (this_run_us >= read_us + step_us) {
        uint64_t steps = (this_run_us - read_us) / step_us;
        return steps < TB_FIT_STEPS ? (uint32_t)steps : TB_FIT_STEPS;
    }
    int64_t fitted_us = session->assessment.learned.newest_run_us;
    int64_t since_us = begun->last_step_us > fitted_us ? begun->last_step_us : fitted_us;
    return earned_since_us(session, since_us) >= read_us + step_us;
}

tb_status tb_refit_after_run(tb_session *session, tb_error *error) {
    tb_learned *learned = &session->assessment.learned;
    if (!session->planning.selected_count) {
        return TB_OK;
    }
    tb_store_begin(session->store, false);
    refit begun = load(session);
    bool was_begun = begun.draft.steps_done;
    int64_t newest_us = 0;
    bool due = (was_begun || learned->outdated || tb_report_failures(session)) &&
               is_due(session, &newest_us);
    tb_fit_request request = {.until_us = was_begun ? begun.until_us : newest_us,
                              .draft = &begun.draft,
                              .steps = due ? affordable_steps(session, &begun) : 0};
    tb_status status = tb_store_end(session->store, tb_arena_status(&session->arena, error), error);
    if (status == TB_OK && request.steps) {
        status = tb_learned_fit(session, learned, &request, error);
        begun.until_us = request.until_us;
        begun.last_step_us = session->recording.run.started_us;
    } else if (due) {
        return status;
    } else {
        begun.draft.steps_done = 0; /* training, or a merge, has overtaken it */
    }
    return status == TB_OK && (was_begun || begun.draft.steps_done) ? save(session, &begun, error)
                                                                    : status;
}
