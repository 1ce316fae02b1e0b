/* The parts of planning that have files of their own. */
#ifndef TB_ENGINE_PLAN_H
#define TB_ENGINE_PLAN_H

#include "engine/session.h"
#include "rank/budget.h"

/* One call's way to a plan. */
typedef struct {
    tb_session *session;
    const tb_test *listed; /* NULL when planning from the store */
    size_t runnable_count; /* the plan's first tests, which the host can run */
    tb_precedences precedences;
    const tb_cost *costs; /* for each of the plan's tests */
} tb_planner;

/* Whether a hash of the file's name gives it to this shard. */
bool tb_plan_owns_file(const tb_session *session, const char *file);

/* costs.c: the first gives NULL if memory runs out. The second, once the selection is final, fills
 * `planning.costs_us` and `planning.bundles`. */
tb_cost *tb_plan_costs(const tb_planner *planner);
void tb_plan_bundle(const tb_planner *planner);

/* budget.c: leaves out what does not fit the budget, if there is one. */
tb_status tb_plan_budget(const tb_planner *planner, tb_error *error);

/* deadline.c: the first comes once the selection is final. The second takes the tests that were not
 * admitted out of the plan. */
void tb_deadline_start(const tb_planner *planner);
void tb_deadline_end(tb_session *session);

/* precedences.c: which of the listed tests need others to run first, because the runner says so or
 * because they share state. Places are those of the plan's tests. */
tb_status tb_plan_precedences(tb_session *session, const tb_test *listed, size_t count,
                              tb_precedences *precedences, tb_error *error);

/* precedences.c: adds the classes without which TestNG cannot run the selected ones. Every run
 * needs them anew, so this overrules budgets and shards. */
tb_status tb_plan_testng(const tb_planner *planner, tb_error *error);

/* ordering.c: rearranges the selected tests, which lead `planning.order` in their listed order.
 * `listed` is NULL when planning from the store. */
tb_status tb_plan_order(tb_session *session, const tb_test *listed,
                        const tb_precedences *precedences, tb_error *error);

/* Some of a plan's tests, counted. */
typedef struct {
    size_t count;
    uint64_t duration_us;
} tb_tally;

typedef struct {
    tb_tally all;
    tb_tally selected;
    tb_tally dropped;
    tb_tally elsewhere; /* in other shards */
    size_t by_reason[TB_REASON_COUNT];
} tb_plan_totals;

tb_plan_totals tb_plan_count(const tb_planning *planning);

#endif
