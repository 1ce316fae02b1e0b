/* The steps of an assessment, and the first of them: from the ledger to candidates. */
#include "engine/assess.h"

#include "base/threads.h"
#include "engine/base_ref.h"
#include "store/ledger.h"

bool tb_assess_is_pinned(const tb_session *session, const tb_candidate *test) {
    const tb_text_list *patterns = &session->settings.of[TB_SET_ALWAYS_RUN].items;
    for (size_t i = 0; !test->is_listing && i < patterns->count; i++) {
        if (tb_test_matches(patterns->items[i], test, session->settings.language)) {
            return true;
        }
    }
    return false;
}

static void read_candidates(tb_session *session) {
    tb_assessment *assessment = &session->assessment;
    tb_ledger *ledger = &assessment->ledger;
    tb_map *files = &assessment->test_files;
    tb_store_get_ledger(session->store, &session->arena, session->suite, session->context, ledger);
    assessment->candidates = TB_NEW(&session->arena, tb_candidate, ledger->tests.count);
    for (size_t i = 0; assessment->candidates && i < ledger->tests.count; i++) {
        const tb_ledger_test *known = &ledger->tests.items[i];
        tb_candidate *test = &assessment->candidates[i];
        *test = tb_candidate_make(known->key, known->id, known->file);
        if (!tb_map_has(files, test->file_key)) {
            tb_map_put(&session->arena, files, test->file_key, (uint32_t)files->count);
        }
        test->is_listing = known->is_listing;
        test->summary = known->summary;
        test->pinned = known->summary.pinned || tb_assess_is_pinned(session, test);
    }
}

static void loading_job(void *session, size_t job, unsigned worker) {
    (void)worker;
    (job == 0 ? read_candidates : tb_caches_read)(session);
}

/* If some file has been touched, the graph is likely to be wanted. */
static tb_status load_candidates(tb_session *session, tb_error *error) {
    bool reads_ahead = session->threads > 1 && session->stamps.changed;
    tb_parallel_for(reads_ahead ? 2 : 1, session->threads, loading_job, session);
    return tb_arena_status(&session->arena, error);
}

tb_status tb_assess(tb_session *session, tb_error *error) {
    static tb_status (*const STEPS[])(tb_session *, tb_error *) = {
        load_candidates, tb_base_find, tb_assess_baselines, tb_base_compare, tb_assess_exposures};
    if (session->assessment.done) {
        return TB_OK;
    }
    session->assessment.done = true;
    tb_status status = TB_OK;
    tb_store_begin(session->store, false);
    for (size_t i = 0; status == TB_OK && i < TB_COUNT_OF(STEPS); i++) {
        status = STEPS[i](session, error);
    }
    status = tb_store_end(session->store, status, error);
    return status == TB_OK ? tb_assess_scores(session, error) : status;
}
