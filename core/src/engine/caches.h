/* The cache files beside the database. They hold, ready for use, what a plan of a Python project
 * would otherwise read row by row or work out again. A plan is the same without them.
 *
 * A Java build has none: each of its modules would need its own copy of the others' classes. */
#ifndef TB_ENGINE_CACHES_H
#define TB_ENGINE_CACHES_H

#include "base/cache.h"
#include "domain/outline.h"

typedef enum {
    TB_CACHE_OUTLINES, /* by version, as the store encodes them */
    TB_CACHE_TRACES,   /* by hash; engine/traces.c fills it */
    TB_CACHE_LINKS,    /* the Python linker's own */
    TB_CACHE_COUNT
} tb_cache_kind;

/* Each has an arena of its own, since other threads fill them while the session's is in use. */
typedef struct {
    bool are_read;
    tb_cache of[TB_CACHE_COUNT];
    tb_arena arenas[TB_CACHE_COUNT];
    tb_outline *outlines; /* for each source; without units where the cache has none */
} tb_caches;

/* Reads the files and decodes the outlines, unless that has been done. It changes nothing in the
 * session but its caches, and does not use the store. */
void tb_caches_read(tb_session *session);

/* Gives the sources their outlines, from the cache or through it. Call it within a transaction. */
void tb_caches_give_outlines(tb_session *session);

/* Whether the session may write one, and enough of it is new. */
bool tb_caches_wants_saving(const tb_session *session, tb_cache_kind kind);
void tb_caches_write(tb_session *session, tb_cache_kind kind, const tb_cache *cache);
/* Writes one as it is, if it wants saving. */
void tb_caches_save(tb_session *session, tb_cache_kind kind);

void tb_caches_free(tb_session *session, tb_cache_kind kind);

/* Deletes the files. */
void tb_caches_remove(tb_session *session);

#endif
