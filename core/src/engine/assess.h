/* Assessing the tests in the store against today's content. It happens once in a session, and
 * needs no list from the runner. The steps run in the order given here, all but the last in one
 * transaction. */
#ifndef TB_ENGINE_ASSESS_H
#define TB_ENGINE_ASSESS_H

#include "engine/session.h"
#include "rank/select.h"

/* Does nothing if it has been done. */
tb_status tb_assess(tb_session *session, tb_error *error);

/* baselines.c: finds each candidate's nearest entry, and the change since then. */
tb_status tb_assess_baselines(tb_session *session, tb_error *error);

/* The view of a candidate's entry. */
tb_view *tb_assess_view(const tb_session *session, const tb_entry *entry);

/* linking.c: builds the graph, unless it exists, from today's outlines, the past ones of all views
 * in use, and the recorded shared work. */
tb_status tb_assess_graph(tb_session *session, tb_error *error);

/* exposures.c: finds what its view's change means for each candidate. */
tb_status tb_assess_exposures(tb_session *session, tb_error *error);

/* scoring.c: gives the affected candidates their features, and all of them a score and a reason. */
tb_status tb_assess_scores(tb_session *session, tb_error *error);

/* The rules of selection in this session. */
tb_selection tb_assess_selection(const tb_session *session);

/* Whether the `always_run` setting names a test. */
bool tb_assess_is_pinned(const tb_session *session, const tb_candidate *test);

/* The known candidate with this key, or NULL. */
static inline tb_candidate *tb_assess_find(const tb_session *session, uint64_t key) {
    uint32_t index = tb_map_get(&session->assessment.ledger.tests_by_key, key);
    return index == TB_NONE ? NULL : &session->assessment.candidates[index];
}

#endif
