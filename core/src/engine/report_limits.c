/* What a run says of its shard and its budget. */
#include "engine/plan.h"
#include "engine/report.h"

static void report_shard(tb_session *session, const tb_plan_totals *totals) {
    const tb_setting_value *shard = &session->settings.of[TB_SET_SHARD];
    if (shard->parts > 1) {
        tb_say(session, TB_MESSAGE_INFO,
               "this is shard %u/%u, by a hash of each test's file; other shards decide on %s",
               shard->whole, shard->parts,
               tb_phrase_tests(session, totals->by_reason[TB_REASON_OTHER_SHARD]));
    }
}

typedef struct {
    uint64_t spent_us;
    tb_tally cut;
    size_t owed;
    size_t untimed;
    double covered_risk; /* sums of the chances of failing */
    double whole_risk;
} budget_account;

static budget_account account_for(const tb_planning *planning) {
    budget_account account = {0};
    for (size_t i = 0; i < planning->count; i++) {
        const tb_candidate *test = planning->tests[i];
        bool runs = tb_reason_selects(test->reason);
        bool is_owed = !runs && test->exposure.affected && test->reason != TB_REASON_OTHER_SHARD;
        account.spent_us += runs ? planning->costs_us[i] : 0;
        account.covered_risk += runs ? test->score : 0;
        account.whole_risk += runs || is_owed ? test->score : 0;
        account.owed += is_owed;
        account.untimed += runs && !test->summary.cases;
        if (test->reason == TB_REASON_OVER_BUDGET) {
            account.cut.count++;
            account.cut.duration_us += planning->costs_us[i];
        }
    }
    return account;
}

static void report_confidence(tb_session *session, const budget_account *account) {
    if (!account->cut.count || !account->owed) {
        return;
    }
    /* Rounded down, so that it never claims all while something is owed. */
    int percent =
        account->whole_risk > 0 ? (int)(100 * account->covered_risk / account->whole_risk) : 0;
    tb_say(session, TB_MESSAGE_INFO,
           "by the scores of %s, this run finds %d%% of the failures to expect; %s still owed: "
           "run them with %s and no budget",
           tb_phrase_scorer(session), percent < 99 ? percent : 99,
           tb_phrase_count(session, account->owed, "affected test"),
           tb_phrase_setting(session, TB_SET_MODE, "affected"));
}

static void report_budget(tb_session *session) {
    const tb_planning *planning = &session->planning;
    budget_account account = account_for(planning);
    const char *budget = session->settings.of[TB_SET_BUDGET].text;
    const char *limit = tb_phrase_duration(session, planning->budget_us);
    if (account.spent_us > planning->budget_us) {
        tb_say(session, TB_MESSAGE_INFO,
               "the tests that must run take about %s, more than the %s that the budget allows",
               tb_phrase_duration(session, account.spent_us), limit);
    } else if (!account.cut.count && !account.untimed) {
        tb_say(session, TB_MESSAGE_DETAIL, "all fits the budget of %s", budget);
    }
    if (account.untimed) {
        tb_say(session, TB_MESSAGE_INFO, "the budget may not hold: the store has no time for %s",
               tb_phrase_tests(session, account.untimed));
    }
    if (account.cut.count) {
        tb_say(session, TB_MESSAGE_INFO,
               "the budget of %s (%s of test time) leaves out %s (about %s)", budget, limit,
               tb_phrase_tests(session, account.cut.count),
               tb_phrase_duration(session, account.cut.duration_us));
    }
    report_confidence(session, &account);
}

void tb_report_deadline(tb_session *session) {
    budget_account account = account_for(&session->planning);
    tb_say(session, TB_MESSAGE_INFO,
           "the tests were slower than recorded, so the budget of %s left out %zu more",
           session->settings.of[TB_SET_BUDGET].text, session->planning.deadline.cut_count);
    report_confidence(session, &account);
}

void tb_report_limits(tb_session *session) {
    tb_plan_totals totals = tb_plan_count(&session->planning);
    report_shard(session, &totals);
    if (session->planning.budget_us) {
        report_budget(session);
    }
}
