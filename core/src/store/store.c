/* Opening the store, transactions and notes. */
#include "store/store.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "store/guard.h"
#include "store/schema.h"
#include "store/sql.h"

#include <stdlib.h>

enum {
    BUSY_TIMEOUT_MS = 60000
};

static void disconnect(tb_store *store) {
    for (size_t i = 0; i < store->prepared.count; i++) {
        sqlite3_finalize(store->prepared.items[i].statement);
    }
    store->prepared.count = 0;
    sqlite3_close(store->database);
    store->database = NULL;
    tb_seals_release(&store->seals);
}

static void connect(tb_store *store, int flags) {
    disconnect(store);
    const char *path = store->on_disk ? store->path : ":memory:";
    const char *objection = store->on_disk ? tb_guard_objection(&store->arena, path) : NULL;
    tb_sql_check_arena(store, &store->arena);
    if (objection) {
        tb_sql_damaged(store, objection);
    } else if (store->status == TB_OK) {
        flags |= SQLITE_OPEN_NOMUTEX;
        tb_sql_check(store, tb_seals_open(&store->seals, path, flags, &store->database));
    }
    if (store->status != TB_OK) {
        return;
    }
    sqlite3_busy_timeout(store->database, BUSY_TIMEOUT_MS);
    /* A restored store is only data. */
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    /* The rollback journal stays: WAL fails on network disks, and CI caches copy single files. */
    tb_sql_script(store, "PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY;"
                         "PRAGMA cell_size_check = ON");
}

static tb_status open_schema(tb_store *store, bool create, bool *exists, tb_error *error) {
    tb_store_begin(store, create);
    *exists = tb_schema_check(store);
    if (create && !*exists) {
        tb_schema_create(store);
    }
    return tb_store_end(store, TB_OK, error);
}

/* The folder ignores itself in git, unless it is someone else's and so was not empty. */
static tb_status make_folder(tb_arena *arena, const char *folder, tb_error *error) {
    tb_text_list names = {0};
    tb_status status = tb_folder_make(folder, error);
    if (status == TB_OK) {
        status = tb_folder_list(arena, folder, &names, error);
    }
    if (status == TB_OK && names.count == 0) {
        status = tb_file_write(tb_path_join(arena, folder, ".gitignore"),
                               (tb_bytes){(const uint8_t *)"*\n", 2}, error);
    }
    return status;
}

static tb_status open_database(tb_store *store, tb_store_access access, tb_error *error) {
    const char *folder = tb_path_join(&store->arena, store->path, "..");
    bool create = access == TB_STORE_CREATE;
    bool exists = false;
    tb_status status = create ? make_folder(&store->arena, folder, error) : TB_OK;
    store->on_disk = create || tb_file_stat(store->path).kind != TB_FILE_ABSENT;
    if (status == TB_OK && store->on_disk) {
        /* Even a reader may have to roll back what a killed run left half done. SQLite opens a
         * protected file for reading only. */
        connect(store, SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0));
        status = open_schema(store, create, &exists, error);
    }
    if (status == TB_OK && !create && !exists) {
        store->on_disk = false;
        connect(store, SQLITE_OPEN_READWRITE);
        status = open_schema(store, true, &exists, error);
    }
    return status;
}

tb_status tb_store_open_file(tb_store **store, const char *path, tb_store_access access,
                             tb_error *error) {
    tb_store *opened = calloc(1, sizeof *opened);
    *store = NULL;
    if (!opened) {
        return tb_fail_memory(error);
    }
    opened->path = tb_path_join(&opened->arena, path, ".");
    opened->may_write = access != TB_STORE_READ_ONLY;
    tb_status status = tb_arena_status(&opened->arena, error);
    if (status == TB_OK) {
        status = open_database(opened, access, error);
        status = opened->arena.failed ? tb_fail_memory(error) : status;
    }
    if (status == TB_OK) {
        *store = opened;
    } else {
        tb_store_close(opened);
    }
    return status;
}

tb_status tb_store_open(tb_store **store, const char *folder, tb_store_access access,
                        tb_error *error) {
    tb_arena scratch = {0};
    const char *path = tb_path_join(&scratch, folder, TB_STORE_FILE);
    *store = NULL;
    tb_status status =
        scratch.failed ? tb_fail_memory(error) : tb_store_open_file(store, path, access, error);
    tb_arena_free(&scratch);
    return status;
}

tb_status tb_store_copy(const tb_store *store, tb_store **copy, tb_error *error) {
    tb_store *made = *copy = calloc(1, sizeof *made);
    if (!made) {
        return tb_fail_memory(error);
    }
    made->path = tb_arena_text(&made->arena, store->path);
    connect(made, SQLITE_OPEN_READWRITE);
    if (made->status == TB_OK) {
        sqlite3_backup *backup =
            sqlite3_backup_init(made->database, "main", store->database, "main");
        tb_sql_check(made, backup ? sqlite3_backup_step(backup, -1) : SQLITE_NOMEM);
        tb_sql_check(made, sqlite3_backup_finish(backup));
    }
    tb_store_begin(made, false);
    return tb_store_end(made, TB_OK, error);
}

bool tb_store_is_writable(const tb_store *store) {
    return store->on_disk && store->may_write;
}

bool tb_store_is_on_disk(const tb_store *store) {
    return store->on_disk;
}

void tb_store_close(tb_store *store) {
    if (store) {
        disconnect(store);
        tb_arena_free(&store->transaction);
        tb_arena_free(&store->arena);
        free(store);
    }
}

void tb_store_begin(tb_store *store, bool for_writing) {
    /* A reader mostly passes each page once, and a writer comes back to many. */
    tb_sql_script(store, for_writing ? "PRAGMA cache_size = -32768; BEGIN IMMEDIATE"
                                     : "PRAGMA cache_size = -8192; BEGIN");
}

static void set_aside(tb_store *store) {
    disconnect(store);
    store->on_disk = false;
    char *aside = tb_arena_format(&store->arena, "%s.damaged-%08x", store->path,
                                  (unsigned)(tb_unique_number() & UINT32_MAX));
    /* A journal that stayed would be played into the next store. */
    for (size_t i = 1; aside && tb_guard_suffix(i); i++) {
        char *from = tb_arena_format(&store->arena, "%s%s", store->path, tb_guard_suffix(i));
        char *to = tb_arena_format(&store->arena, "%s%s", aside, tb_guard_suffix(i));
        if (from && to) {
            (void)tb_file_rename(from, to, NULL);
        }
    }
    if (aside && tb_file_rename(store->path, aside, NULL) == TB_OK) {
        tb_error cause = store->error;
        (void)tb_fail(&store->error, TB_ERROR_DAMAGED,
                      "%s; it is kept as %s, and the next run starts a new one", cause.message,
                      tb_path_base(aside));
    }
}

tb_status tb_store_end(tb_store *store, tb_status status, tb_error *error) {
    for (size_t i = 0; i < store->prepared.count; i++) {
        sqlite3_reset(store->prepared.items[i].statement);
    }
    tb_sql_check_arena(store, &store->transaction);
    tb_arena_free(&store->transaction);
    store->unit_ids = (tb_map){0};
    if (status == TB_OK) {
        tb_sql_script(store, "COMMIT");
    }
    if (store->database && !sqlite3_get_autocommit(store->database)) {
        (void)sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    }
    if (store->status == TB_ERROR_DAMAGED && store->on_disk && store->may_write) {
        set_aside(store);
    }
    return store->status == TB_OK ? status
                                  : tb_fail(error, store->status, "%s", store->error.message);
}

tb_bytes tb_store_blob(tb_store *store, tb_arena *arena, uint64_t hash) {
    tb_bytes bytes;
    return tb_blob_get(store, arena, hash, &bytes) ? bytes : (tb_bytes){0};
}

tb_bytes tb_store_note(tb_store *store, tb_arena *arena, const char *suite, const char *name) {
    sqlite3_stmt *rows = tb_sql_query(store, "SELECT data FROM note WHERE suite = ? AND name = ?",
                                      TB_VALUES(TB_TEXT(suite), TB_TEXT(name)));
    tb_bytes bytes = {0};
    bool found = tb_sql_next(store, rows) &&
                 tb_blob_unpack(arena, tb_sql_bytes(rows, 0), &bytes, NULL) == TB_OK;
    return found ? bytes : (tb_bytes){0};
}

void tb_store_set_note(tb_store *store, const char *suite, const char *name, tb_bytes bytes) {
    tb_arena scratch = {0};
    tb_bytes packed = tb_blob_pack(store, &scratch, bytes);
    int64_t sequence = tb_sql_tick(store);
    tb_sql_run(store,
               "INSERT OR REPLACE INTO note (suite, name, sequence, data) VALUES (?, ?, ?, ?)",
               TB_VALUES(TB_TEXT(suite), TB_TEXT(name), TB_NUMBER(sequence), TB_BYTES(packed)));
    tb_arena_free(&scratch);
}

tb_text_list tb_store_suites_with_note(tb_store *store, tb_arena *arena, const char *name) {
    tb_text_list suites = {0};
    sqlite3_stmt *rows = tb_sql_query(store, "SELECT suite FROM note WHERE name = ? ORDER BY suite",
                                      TB_VALUES(TB_TEXT(name)));
    while (tb_sql_next(store, rows)) {
        (void)TB_PUSH(arena, &suites, tb_sql_text(arena, rows, 0));
    }
    tb_sql_check_arena(store, arena);
    return suites;
}
