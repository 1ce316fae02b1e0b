/* Choosing the test files to load. Collecting is most of the wait on many suites, so a file is
 * loaded only if one of its tests is selected, or if it may now hold other tests. */
#include "base/clock.h"
#include "engine/assess.h"
#include "engine/replay.h"
#include "engine/traces.h"
#include "impact/companions.h"

/* The tests that will check new module-level code must be in files that load. This marks them on
 * copies, since the plan chooses again among the tests that the runner lists. */
static void find_checking_files(tb_session *session) {
    tb_assessment *assessment = &session->assessment;
    tb_arena scratch = {0};
    size_t count = 0;
    size_t bound = assessment->import_checks.count ? assessment->ledger.tests.count : 0;
    tb_candidate *copies = TB_NEW(&scratch, tb_candidate, bound);
    tb_candidate **tests = TB_NEW(&scratch, tb_candidate *, bound);
    for (size_t i = 0; copies && tests && i < bound; i++) {
        if (!assessment->candidates[i].is_listing &&
            tb_plan_owns_file(session, assessment->candidates[i].file)) {
            copies[count] = assessment->candidates[i];
            tests[count] = &copies[count];
            count++;
        }
    }
    tb_select_import_checks(&scratch, &assessment->graph, &assessment->import_checks, tests, count);
    for (size_t i = 0; i < count; i++) {
        if (copies[i].reason == TB_REASON_IMPORT_CHECK) {
            tb_map_put(&session->arena, &session->planning.chosen_files, copies[i].file_key, true);
        }
    }
    session->arena.failed |= scratch.failed;
    tb_arena_free(&scratch);
}

static bool would_run(const tb_session *session, const tb_candidate *test) {
    return !test || tb_reason_selects(test->reason) ||
           (test->exposure.affected && tb_session_mode(session) == TB_MODE_AFFECTED);
}

/* Whether the file is some other job's business, or nobody's. It still loads if its import may do
 * something for the other files. */
static bool is_spared(const tb_session *session, const tb_candidate *listing) {
    if (session->replay) {
        return tb_replay_spares(session, listing->file) && !tb_listing_is_stale(listing);
    }
    return !tb_plan_owns_file(session, listing->file) && listing->entry &&
           listing->entry->outcome != TB_OUTCOME_FLAKY;
}

static bool may_be_left_out(const tb_session *session, const tb_candidate *listing) {
    return !session->replay && !tb_session_runs_all(session) && !tb_listing_is_stale(listing) &&
           !(listing->exposure.affected && tb_session_mode(session) == TB_MODE_AFFECTED);
}

static bool needs_loading(tb_session *session, const char *file) {
    const tb_candidate *listing =
        tb_assess_find(session, tb_key_listing(session->suite, file, session->filter));
    tb_key_list tests = {0};
    bool spared = listing && is_spared(session, listing);
    if (!listing || !(spared || may_be_left_out(session, listing)) ||
        !tb_traces_members(session, listing->entry->members, &tests)) {
        return true;
    }
    for (size_t i = 0; !spared && i < tests.count; i++) {
        if (would_run(session, tb_assess_find(session, tests.items[i]))) {
            return true;
        }
    }
    for (size_t i = 0; i < tests.count; i++) {
        uint32_t known = tb_map_get(&session->assessment.ledger.tests_by_key, tests.items[i]);
        if (known != TB_NONE) {
            (void)TB_PUSH(&session->arena, &session->planning.unloaded, known);
        }
    }
    return false;
}

tb_status tb_session_choose(tb_session *session, tb_names files, bool *load, tb_error *error) {
    uint64_t started_us = tb_clock_steady_us();
    tb_map *chosen = &session->planning.chosen_files;
    tb_status status = tb_session_check_prepared(session, "tb_session_choose", error);
    if (status != TB_OK) {
        return status;
    }
    status = tb_assess(session, error);
    if (status == TB_OK && chosen->count == 0 && !session->replay) {
        find_checking_files(session);
    }
    if (status == TB_OK) {
        tb_store_begin(session->store, false);
        for (size_t i = 0; i < files.count; i++) {
            uint64_t key = tb_hash_text(0, files.items[i]);
            uint32_t earlier = tb_map_get(chosen, key);
            load[i] = earlier == TB_NONE ? needs_loading(session, files.items[i]) : earlier;
            tb_map_put(&session->arena, chosen, key, load[i]);
        }
        status = tb_store_end(session->store, TB_OK, error);
    }
    session->busy_us += tb_clock_steady_us() - started_us;
    return tb_session_end_step(session, status, error);
}
