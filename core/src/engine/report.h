/* What a run says. Every host shows these same words. */
#ifndef TB_ENGINE_REPORT_H
#define TB_ENGINE_REPORT_H

#include "engine/session.h"

/* report_plan.c: what changed, what runs, what was left out and by which scorer. */
void tb_report_plan(tb_session *session);
const char *tb_phrase_change(tb_session *session); /* "3 functions changed in 2 files" */

/* report_limits.c: what a shard or a budget leaves out. */
void tb_report_limits(tb_session *session);
void tb_report_deadline(tb_session *session);

/* report_scorer.c: which scorer decides and on what evidence, and why not the one asked for. */
const char *tb_phrase_scorer(tb_session *session);
void tb_report_scorer(tb_session *session);

/* report_outcome.c: what the results showed. */
void tb_report_outcome(tb_session *session, tb_names observed_order);
/* Only complete traces of all tests can show that a function is never run. */
bool tb_report_knows_every_trace(const tb_session *session);

/* report_tally.c: in mode `order`, what `select` would have done. It adds to the store's tally. */
tb_status tb_report_tally(tb_session *session, tb_error *error);

/* report_summary.c: appends all that was said to the file that the `summary` setting names. */
void tb_report_summary(tb_session *session);

/* How many planned tests failed, and how many of those `select` mode's scorer did not want. */
size_t tb_report_failures(const tb_session *session);
size_t tb_report_misses(const tb_session *session);

/* phrases.c: these last as long as the session. */
const char *tb_phrase_count(tb_session *session, size_t count, const char *noun); /* "2 files" */
const char *tb_phrase_duration(tb_session *session, uint64_t duration_us);        /* "0.4s" */
const char *tb_phrase_share(tb_session *session, double share);                   /* "0.96" */
const char *tb_phrase_size(tb_session *session, uint64_t size);                   /* "1.5 MiB" */
/* "2 tests", or "2 test classes" */
const char *tb_phrase_tests(tb_session *session, size_t count);
/* Without control characters: names must not break a line, or drive the terminal. */
const char *tb_phrase_line(tb_session *session, const char *text);
/* "a, b, c and 2 more" */
const char *tb_phrase_list(tb_session *session, const tb_text_list *names);
/* "--predictive-mode=affected" */
const char *tb_phrase_setting(tb_session *session, tb_setting_id id, const char *value);
/* "table.Table.add_row", or "Table.addRow" */
const char *tb_phrase_unit(tb_session *session, const char *file, const tb_unit *unit);

#endif
