/* The store: one SQLite file, described in docs/store.md. Only this folder speaks SQL.
 *
 * Failure sticks. After the first error every call does nothing and gives an empty answer, and
 * tb_store_end rolls back and reports it. So a caller brackets its work with tb_store_begin and
 * tb_store_end, and checks once. No lock is held between transactions. */
#ifndef TB_STORE_STORE_H
#define TB_STORE_STORE_H

#include "base/bytes.h"
#include "base/list.h"

#define TB_STORE_FILE "store.db"

typedef struct tb_store tb_store;

typedef enum {
    /* These two create nothing: where there is no store, they give an empty one in memory. */
    TB_STORE_READ_ONLY,
    TB_STORE_EXISTING,
    TB_STORE_CREATE,
} tb_store_access;

/* A store that turns out to be damaged is renamed, unless it was opened read-only, so that the next
 * run starts a good one. */
tb_status tb_store_open(tb_store **store, const char *folder, tb_store_access access,
                        tb_error *error);
/* The same for a database file of any name. */
tb_status tb_store_open_file(tb_store **store, const char *path, tb_store_access access,
                             tb_error *error);
/* A copy in memory, to try something on. Call it outside a transaction, and close the copy even
 * after an error. */
tb_status tb_store_copy(const tb_store *store, tb_store **copy, tb_error *error);
bool tb_store_is_on_disk(const tb_store *store);
/* On disk, and not opened read-only. */
bool tb_store_is_writable(const tb_store *store);
void tb_store_close(tb_store *store);

void tb_store_begin(tb_store *store, bool for_writing);
/* Commits if `status` is TB_OK and nothing failed. Returns the first failure, or TB_OK. */
tb_status tb_store_end(tb_store *store, tb_status status, tb_error *error);

/* A blob's bytes, unpacked. Their data is NULL if there is none with this hash. */
tb_bytes tb_store_blob(tb_store *store, tb_arena *arena, uint64_t hash);

/* Notes hold what can be made again: caches, models, the last decision. One that is absent or
 * unreadable is empty. A merge keeps the latest, except of this one, which is a set of versions. */
#define TB_NOTE_BROKEN "broken"
tb_bytes tb_store_note(tb_store *store, tb_arena *arena, const char *suite, const char *name);
void tb_store_set_note(tb_store *store, const char *suite, const char *name, tb_bytes bytes);
/* The suites that have a note of this name, in the order of their names. */
tb_text_list tb_store_suites_with_note(tb_store *store, tb_arena *arena, const char *name);

/* Bounds the store's size, by dropping what is old and what nothing refers to. */
void tb_store_tidy(tb_store *store);

#endif
