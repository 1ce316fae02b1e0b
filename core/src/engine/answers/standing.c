#include "engine/answers/standing.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "engine/answers/words.h"
#include "engine/assess.h"
#include "engine/model.h"

#include <math.h>

static void add_to_group(const tb_records *records, tb_test_group *group, uint64_t key) {
    const tb_known_test *known = tb_known_test_find(&records->tests, key);
    if (known) {
        group->duration_us += known->test.summary.duration_us;
        (void)TB_PUSH(&records->session->arena, &group->tests,
                      (tb_named_test){key, known->test.id, known->suite});
    }
}

/* A test that the run selected and never got to has no entry to show the debt. */
static void add_unreached(tb_standing *standing, const tb_suite *suite, const tb_session *revived) {
    for (size_t i = 0; i < suite->last.tests.count; i++) {
        const tb_decision *test = &suite->last.tests.items[i];
        const tb_candidate *known = tb_assess_find(revived, test->key);
        if (test->in_select_mode == TB_REASON_NEW && test->outcome == TB_NOT_RUN &&
            !(known && known->entry)) {
            (void)TB_PUSH(&standing->records->session->arena, &standing->owed.tests,
                          (tb_named_test){test->key, test->id, suite->name});
        }
    }
}

static tb_status find_owed(tb_standing *standing, const tb_suite *suite, tb_session *revived,
                           tb_error *error) {
    standing->owed_is_unknown |= !revived->content.count;
    tb_status status = revived->content.count ? tb_assess(revived, error) : TB_OK;
    for (size_t i = 0; status == TB_OK && i < revived->assessment.ledger.tests.count; i++) {
        const tb_candidate *test = &revived->assessment.candidates[i];
        if (test->deleted || !test->entry) {
            continue;
        }
        if (test->failing) {
            add_to_group(standing->records, &standing->failing, test->key);
        } else if (test->forgotten || test->exposure.affected) {
            add_to_group(standing->records, &standing->owed, test->key);
        }
    }
    if (status == TB_OK && revived->content.count) {
        add_unreached(standing, suite, revived);
    }
    return status;
}

static const char *describe_rule(tb_session *session, const tb_standing *standing) {
    const tb_scorer *scorer = &session->assessment.learned.scorer;
    const tb_cutoff *cutoff = &standing->cutoff;
    if (session->settings.of[TB_SET_SCORER].whole == TB_SCORER_RULE) {
        return "the rule, as the setting scorer asks";
    }
    if (!standing->has_model || scorer->faults < TB_SCORER_FAULTS_TO_EARN) {
        return standing->faults.observed < TB_SCORER_FAULTS_TO_EARN
                   ? tb_words(session,
                              "the rule: a model needs %d changes that broke a test, and has %u",
                              TB_SCORER_FAULTS_TO_EARN, (unsigned)standing->faults.observed)
                   : "the rule: no model has been fitted on the recorded faults yet";
    }
    return tb_words(
        session,
        "the rule: on %s it has recall %s in %ld%% of the affected tests' time, and the "
        "best model needs %ld%% for %s%s",
        tb_phrase_count(session, standing->held_out_faults, "held-out fault"),
        tb_phrase_share(session, fminf(scorer->rule.mean, scorer->rule.pooled)),
        lroundf(scorer->rule.cost * 100), lroundf(cutoff->held_out.cost * 100),
        tb_phrase_share(session, cutoff->recall),
        cutoff->held_out.rows > scorer->rule.rows ? ", with more tests" : "");
}

static const char *describe_model(tb_session *session, const tb_cutoff *cutoff) {
    const char *scorer = tb_phrase_scorer(session);
    long percent = lroundf(cutoff->held_out.cost * 100);
    if (cutoff->cutoff > 1) {
        return tb_words(session,
                        "%s, with a cutoff that no score reaches: the tests that always run were "
                        "enough, and take %ld%% of the affected tests' time",
                        scorer, percent);
    }
    return tb_words(session, "%s, with a cutoff of %s that takes %ld%% of the affected tests' time",
                    scorer, tb_words_score(session, cutoff->cutoff), percent);
}

static tb_status find_scorer(tb_standing *standing, tb_session *session, tb_error *error) {
    tb_session *asking = standing->records->session;
    tb_status status = tb_model_load(session, error);
    if (status != TB_OK) {
        return status;
    }
    tb_store_begin(session->store, false);
    tb_stored_changes changes =
        tb_learned_changes(session, &session->arena, session->settings.language);
    standing->faults = tb_count_faults(&changes);
    standing->scorer = tb_model_scorer_name(session);
    standing->by_model = session->assessment.by_model;
    standing->has_model = tb_model_in_hand(session) != NULL;
    standing->cutoff = session->assessment.cutoff;
    standing->held_out_faults = tb_scorer_basis(&session->assessment.learned.scorer);
    const char *evidence = standing->by_model ? describe_model(session, &standing->cutoff)
                                              : describe_rule(session, standing);
    standing->evidence = tb_session_keep(asking, evidence);
    return tb_store_end(session->store, tb_arena_status(&session->arena, error), error);
}

static void add_runs(tb_standing *standing) {
    const tb_past_runs *runs = &standing->records->runs;
    for (const tb_past_run *past = runs->items; past != runs->items + runs->count; past++) {
        if (tb_text_equals(past->run.mode, TB_MODE_IMPORT)) {
            standing->imported_runs++;
        } else if (past->totals.scorer[0]) {
            tb_misses *misses = tb_text_equals(past->run.mode, "select") ? &standing->audited
                                                                         : &standing->found_later;
            standing->since_us = standing->runs++ ? standing->since_us : past->run.started_us;
            standing->saved_us += past->totals.saved_us;
            misses->count += past->totals.misses;
            misses->latest_us = past->totals.misses ? past->run.started_us : misses->latest_us;
        }
    }
}

static tb_status add_rehearsals(tb_standing *standing, tb_error *error) {
    const tb_records *records = standing->records;
    tb_rehearsals *all = &standing->rehearsals;
    tb_store_begin(records->session->store, false);
    for (size_t i = 0; i < records->suites.count; i++) {
        tb_rehearsals one =
            tb_store_sum_rehearsals(records->session->store, records->suites.items[i].name);
        all->runs += one.runs;
        all->sum.duration_us += one.sum.duration_us;
        all->sum.saved_us += one.sum.saved_us;
        all->sum.failures += one.sum.failures;
        all->sum.misses += one.sum.misses;
    }
    return tb_store_end(records->session->store, TB_OK, error);
}

static int compare_flakes(const void *left, const void *right) {
    const tb_ledger_test *one = left;
    const tb_ledger_test *other = right;
    int order = TB_COMPARE(other->summary.flakes, one->summary.flakes);
    return order ? order : strcmp(one->id, other->id);
}

static void add_flaky(tb_standing *standing) {
    const tb_records *records = standing->records;
    TB_LIST(tb_ledger_test) flaky = {0};
    for (size_t i = 0; i < records->tests.all.count; i++) {
        const tb_ledger_test *test = &records->tests.all.items[i].test;
        if (test->summary.recent_flakes) {
            (void)TB_PUSH(&records->session->arena, &flaky, *test);
        }
    }
    tb_sort(flaky.items, flaky.count, sizeof *flaky.items, compare_flakes);
    for (size_t i = 0; i < flaky.count; i++) {
        add_to_group(records, &standing->flaky, flaky.items[i].key);
    }
}

static void advise(tb_standing *standing) {
    tb_session *session = standing->records->session;
    const struct {
        bool holds;
        const char *command;
        const char *purpose;
    } advice[] = {
        {!standing->records->suites.count || standing->owed_is_unknown, tb_words_run(session, NULL),
         "runs the tests and records what each one uses"},
        {standing->failing.tests.count > 0, tb_words_run(session, NULL),
         "runs the failing tests again, with those that your next edit may break"},
        {standing->owed.tests.count > 0, tb_words_run(session, "affected"), "runs the owed tests"},
        {!standing->by_model &&
             (!standing->has_model || standing->faults.observed < TB_SCORER_FAULTS_TO_EARN),
         tb_words_train(session), "learns from mutants and past fixes, so that a model can decide"},
        {true, tb_words_report(session), "draws all this on one page"},
    };
    size_t first = 0;
    while (!advice[first].holds) {
        first++;
    }
    standing->next_command = advice[first].command;
    standing->next_purpose = advice[first].purpose;
}

tb_status tb_standing_find(const tb_records *records, tb_standing *standing, tb_error *error) {
    const char *path =
        tb_path_join(&records->session->arena, records->session->places.store, "store.db");
    *standing = (tb_standing){.records = records, .store_bytes = tb_file_stat(path).size};
    tb_status status =
        records->suites.count ? TB_OK : find_scorer(standing, records->session, error);
    for (size_t i = 0; status == TB_OK && i < records->suites.count; i++) {
        tb_session *revived = NULL;
        status = tb_revive(records, &records->suites.items[i], &revived, error);
        status = status == TB_OK ? find_owed(standing, &records->suites.items[i], revived, error)
                                 : status;
        status = status == TB_OK && i == 0 ? find_scorer(standing, revived, error) : status;
        tb_revived_close(revived);
    }
    tb_names_sort(&standing->owed.tests);
    tb_names_sort(&standing->failing.tests);
    add_runs(standing);
    add_flaky(standing);
    advise(standing);
    return status == TB_OK ? add_rehearsals(standing, error) : status;
}
