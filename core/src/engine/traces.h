/* The stored traces, as nodes of the session's graph. Each is read from the store at most once,
 * into the cache of traces. */
#ifndef TB_ENGINE_TRACES_H
#define TB_ENGINE_TRACES_H

#include "engine/session.h"

/* Reads the keys of the unit ids, the shared work, and the traces of that work and of the views
 * that have a change. It allocates only in the cache's arena, and leaves the graph alone. */
void tb_traces_load(tb_session *session);

/* Replaces `nodes` by those of a trace that has been loaded. False if it is gone. Several threads
 * may call it at once. */
bool tb_traces_peek(const tb_session *session, tb_arena *arena, uint64_t hash,
                    tb_index_list *nodes);

/* For a loop over a view's candidates that is at `place`. */
void tb_traces_prefetch(const tb_session *session, const tb_view *view, size_t place);

/* Any trace, or NULL. It is lent until the next call. Call it within a transaction. */
const tb_index_list *tb_traces_get(tb_session *session, uint64_t hash);

/* Appends the keys of a listing's tests, which are cached with the traces. False if they are gone.
 * Call it within a transaction. */
bool tb_traces_members(tb_session *session, uint64_t hash, tb_key_list *tests);

/* Call it within the transaction that loaded them. */
void tb_traces_save(tb_session *session);

#endif
