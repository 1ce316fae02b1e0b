/* The session's recent history: git/history.h, with the store and the settings. */
#ifndef TB_ENGINE_CHURN_H
#define TB_ENGINE_CHURN_H

#include "engine/session.h"

/* Brings session->assessment.history up to date, less the ignored commits, and counts the lines of
 * `paths`. Call it outside a transaction. */
tb_status tb_churn_read(tb_session *session, const tb_text_list *paths, tb_error *error);

/* Keeps what the session has read, within a transaction of `store`. */
void tb_churn_save(tb_session *session, tb_store *store);

/* Warns of an item of `ignore_commits` that is no commit. `name` may be NULL. */
void tb_churn_warn_unknown(tb_session *session, const char *name);

#endif
