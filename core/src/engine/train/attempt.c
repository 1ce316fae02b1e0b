/* What is tried next, and what is kept of it afterwards. */
#include "base/clock.h"
#include "engine/train/training.h"

enum {
    MOST_FRUITLESS_SETS = 40,
    /* The first check of a suite may take this part of the budget. */
    CHECK_PARTS = 10,
};

/* Each suite gets time in proportion to its files. */
static tb_trained_suite *neediest_suite(const tb_training *training) {
    tb_trained_suite *best = NULL;
    for (size_t i = 0; i < training->suites.count; i++) {
        tb_trained_suite *suite = &training->suites.items[i];
        if (!suite->spent && (!best || suite->busy_us / (suite->files.count + 1) <
                                           best->busy_us / (best->files.count + 1))) {
            best = suite;
        }
    }
    return best;
}

/* The host's workers may differ from the runner, and a second run shows some of the flakes. */
static bool check_suite(tb_training *training, tb_trained_suite *suite) {
    tb_attempt *attempt = &training->attempt;
    uint64_t duration_us = 0;
    suite->checked = true;
    for (size_t i = 0; i < suite->tests.count; i++) {
        duration_us += suite->tests.items[i].duration_us;
    }
    if (duration_us > training->budget_us / CHECK_PARTS / training->suites.count) {
        return false;
    }
    for (uint32_t i = 0; i < suite->tests.count; i++) {
        (void)TB_PUSH(&attempt->arena, &attempt->rows, (tb_attempt_row){.test = i});
    }
    return true;
}

/* Only real faults can check a cutoff, so they get three fifths of the time while there are any. */
static bool wants_fix(const tb_training *training, const tb_trained_suite *suite) {
    const uint64_t *busy_us = training->tally.busy_us;
    return !suite->out_of_fixes && (suite->fruitless >= MOST_FRUITLESS_SETS ||
                                    busy_us[TB_FROM_PAST_FIX] * 2 <= busy_us[TB_FROM_MUTANTS] * 3);
}

static tb_training_step begin_in(tb_training *training, tb_trained_suite *suite) {
    training->attempt.suite = (size_t)(suite - training->suites.items);
    if (!suite->checked && check_suite(training, suite)) {
        return TB_STEP_RESTORE;
    }
    if (wants_fix(training, suite) && tb_training_undo_fix(training)) {
        return TB_STEP_ALTER;
    }
    if (suite->fruitless < MOST_FRUITLESS_SETS && tb_training_draw_mutants(training)) {
        return TB_STEP_ALTER;
    }
    suite->spent = ++suite->fruitless >= MOST_FRUITLESS_SETS && suite->out_of_fixes;
    return TB_STEP_NONE;
}

tb_status tb_attempt_begin(tb_training *training, tb_error *error) {
    tb_attempt *attempt = &training->attempt;
    attempt->started_us = tb_clock_steady_us();
    attempt->change = (tb_sampled_change){.time_us = tb_clock_wall_ns() / 1000, .commit = ""};
    if (training->is_backfill) {
        attempt->step = tb_training_take_commit(training) ? TB_STEP_CHECK_OUT : TB_STEP_NONE;
    }
    while (!training->is_backfill && attempt->step == TB_STEP_NONE && neediest_suite(training)) {
        attempt->step = begin_in(training, neediest_suite(training));
    }
    return tb_arena_status(&attempt->arena, error);
}

static void add_key(tb_arena *arena, tb_key_list *keys, uint64_t key) {
    (void)TB_PUSH(arena, keys, key);
    tb_key_list_settle(keys);
}

static void count(tb_training *training, tb_attempt_end end) {
    static const char *const WORDS[TB_END_COUNT] = {
        [TB_END_FAULTY] = "tests failed",
        [TB_END_PASSED] = "no test failed",
        [TB_END_UNBUILT] = "it did not build",
        [TB_END_ENDLESS] = "its tests did not end",
        [TB_END_UNREACHED] = "it reaches no test, or was tried before",
    };
    const tb_attempt *attempt = &training->attempt;
    tb_training_tally *tally = &training->tally;
    uint64_t busy_us = tb_clock_steady_us() - attempt->started_us;
    bool is_labelled = end == TB_END_FAULTY || end == TB_END_PASSED;
    tb_say(training->home, TB_MESSAGE_DETAIL, "  %s", WORDS[end]);
    tally->ends[attempt->change.source][end]++;
    tally->busy_us[attempt->change.source] += busy_us;
    if (training->is_backfill) {
        /* With another set-up command, it may build. */
        if (end != TB_END_UNBUILT) {
            add_key(&training->home->arena, &training->tried_commits, attempt->change.id);
        }
        return;
    }
    tb_trained_suite *suite = tb_training_suite_in_hand(training);
    suite->busy_us += busy_us;
    if (attempt->change.source == TB_FROM_PAST_FIX) {
        add_key(&suite->arena, &suite->tried_fixes, attempt->change.id);
        return;
    }
    /* Finding the guilty one would take more runs, and there are mutants to spare. */
    for (size_t i = 0; end == TB_END_UNBUILT && i < attempt->suspects.count; i++) {
        tb_map_put(&suite->arena, &suite->shunned, attempt->suspects.items[i], 0);
    }
    suite->fruitless = is_labelled ? 0 : suite->fruitless + 1;
    tally->mutants += is_labelled ? attempt->mutant_count : 0;
    tally->sets_tried[attempt->mutant_count] += end != TB_END_UNREACHED;
    tally->sets_built[attempt->mutant_count] += end != TB_END_UNREACHED && end != TB_END_UNBUILT;
}

tb_status tb_attempt_conclude(tb_training *training, tb_attempt_end end, tb_error *error) {
    tb_attempt *attempt = &training->attempt;
    tb_store *store = training->home->store;
    bool is_check = !training->is_backfill && !attempt->edits.count && !attempt->sites.count;
    tb_store_begin(store, true);
    if ((end == TB_END_PASSED || is_check) && tb_attempt_label(training)) {
        end = TB_END_FAULTY;
    }
    if (!is_check) {
        count(training, end);
    }
    tb_training_remember(training,
                         training->is_backfill ? NULL : tb_training_suite_in_hand(training));
    tb_status status = tb_store_end(store, tb_arena_status(&attempt->arena, error), error);
    tb_attempt_free(attempt);
    return status;
}

void tb_attempt_free(tb_attempt *attempt) {
    tb_session_close(attempt->session);
    tb_arena_free(&attempt->arena);
    *attempt = (tb_attempt){0};
}
