#include "store/ledger.h"

#include "base/clock.h"
#include "store/sql.h"

enum {
    ENTRIES_PER_TEST = 4,
    MOST_COMPARED = 8 /* what tidying leaves */
};

/* Above every sequence. */
#define STANDING (INT64_C(1) << 62)

#define SUMMARY_COLUMNS                                                                            \
    "duration_us, shared_setup_us, cases, runs, failures, flakes, recent_failures, "               \
    "recent_flakes, pinned"

static tb_summary read_summary(sqlite3_stmt *rows) {
    return (tb_summary){
        .duration_us = tb_sql_number(rows, 0),
        .shared_setup_us = tb_sql_number(rows, 1),
        .cases = (uint32_t)tb_sql_number(rows, 2),
        .runs = (uint32_t)tb_sql_number(rows, 3),
        .failures = (uint32_t)tb_sql_number(rows, 4),
        .flakes = (uint32_t)tb_sql_number(rows, 5),
        .recent_failures = (uint32_t)tb_sql_number(rows, 6),
        .recent_flakes = (uint32_t)tb_sql_number(rows, 7),
        .pinned = tb_sql_number(rows, 8),
    };
}

#define TEST_COLUMNS SUMMARY_COLUMNS ", key, id, file, is_listing"

static tb_ledger_test read_test(tb_arena *arena, sqlite3_stmt *rows) {
    return (tb_ledger_test){
        .summary = read_summary(rows),
        .key = tb_sql_number(rows, 9),
        .id = tb_sql_text(arena, rows, 10),
        .file = tb_sql_text(arena, rows, 11),
        .is_listing = tb_sql_number(rows, 12),
    };
}

/* A plan names tests by these ids. */
static void check_id(tb_store *store, uint64_t key, const char *suite, const char *id) {
    if (key != tb_key_test(suite, id)) {
        tb_sql_damaged(store, "a test's id does not match its key");
    }
}

void tb_store_check_tests(tb_store *store) {
    sqlite3_stmt *rows =
        tb_sql_query(store, "SELECT key, suite, id FROM test WHERE is_listing = 0", NULL);
    while (tb_sql_next(store, rows)) {
        const char *suite = (const char *)sqlite3_column_text(rows, 1);
        const char *id = (const char *)sqlite3_column_text(rows, 2);
        tb_sql_check(store, sqlite3_errcode(store->database)); /* NULL may mean no memory */
        check_id(store, tb_sql_number(rows, 0), suite ? suite : "", id ? id : "");
    }
}

static void get_tests(tb_store *store, tb_arena *arena, const char *suite, tb_ledger *ledger) {
    size_t count = tb_sql_single(store, "SELECT count(*) FROM test WHERE suite = ?",
                                 TB_VALUES(TB_TEXT(suite)));
    (void)TB_RESERVE(arena, &ledger->tests, count);
    sqlite3_stmt *rows = tb_sql_query(
        store,
        "SELECT " TEST_COLUMNS ", recorded FROM test NOT INDEXED WHERE suite = ? ORDER BY key",
        TB_VALUES(TB_TEXT(suite)));
    while (tb_sql_next(store, rows)) {
        tb_ledger_test test = read_test(arena, rows);
        ledger->has_run |= tb_sql_number(rows, 13) != 0;
        if (!test.is_listing && !arena->failed) {
            check_id(store, test.key, suite, test.id);
        }
        (void)TB_PUSH(arena, &ledger->tests, test);
    }
    tb_map_index(arena, &ledger->tests_by_key, ledger->tests.items, sizeof(tb_ledger_test), 0,
                 ledger->tests.count);
}

tb_known_tests tb_store_get_tests(tb_store *store, tb_arena *arena) {
    tb_known_tests tests = {0};
    sqlite3_stmt *rows = tb_sql_query(store,
                                      "SELECT " TEST_COLUMNS ", suite, sequence, recorded "
                                      "FROM test WHERE NOT is_listing ORDER BY suite, id",
                                      NULL);
    while (tb_sql_next(store, rows)) {
        tb_known_test known = {tb_sql_text(arena, rows, 13), read_test(arena, rows),
                               (int64_t)tb_sql_number(rows, 14), tb_sql_number(rows, 15)};
        if (TB_PUSH(arena, &tests.all, known)) {
            tb_map_put(arena, &tests.by_key, known.test.key, (uint32_t)tests.all.count - 1);
        }
    }
    tb_sql_check_arena(store, arena);
    return tests;
}

static tb_map get_baselines(tb_store *store, tb_arena *arena, uint64_t context, tb_ledger *ledger) {
    tb_map indexes = {0};
    sqlite3_stmt *rows = tb_sql_query(store,
                                      "SELECT id, content, age, last_change FROM baseline WHERE "
                                      "context = ? ORDER BY sequence, id",
                                      TB_VALUES(TB_NUMBER(context)));
    while (tb_sql_next(store, rows)) {
        tb_baseline baseline = {(int64_t)tb_sql_number(rows, 0), tb_sql_number(rows, 1),
                                (uint32_t)tb_sql_number(rows, 2), tb_sql_number(rows, 3)};
        if (TB_PUSH(arena, &ledger->baselines, baseline)) {
            tb_map_put(arena, &indexes, (uint64_t)baseline.id,
                       (uint32_t)ledger->baselines.count - 1);
        }
    }
    return indexes;
}

/* Only a merge gives a test both a failure and a pass on one content. Neither knew of the other. */
static void add_entry(tb_arena *arena, const tb_ledger *ledger, tb_ledger_test *test,
                      tb_entry entry) {
    const tb_baseline *baselines = ledger->baselines.items;
    for (size_t i = 0; i < test->entries.count && i < MOST_COMPARED; i++) {
        tb_entry *other = &test->entries.items[i];
        if (baselines[other->baseline].content == baselines[entry.baseline].content &&
            (other->outcome == TB_OUTCOME_FAILED) != (entry.outcome == TB_OUTCOME_FAILED)) {
            entry = entry.outcome == TB_OUTCOME_FAILED ? entry : *other;
            *other = entry;
        }
    }
    (void)TB_RESERVE(arena, &test->entries, test->entries.count + 1); /* most have only one */
    (void)TB_PUSH(arena, &test->entries, entry);
}

void tb_store_get_ledger(tb_store *store, tb_arena *arena, const char *suite, uint64_t context,
                         tb_ledger *ledger) {
    get_tests(store, arena, suite, ledger);
    tb_map baselines = get_baselines(store, arena, context, ledger);
    sqlite3_stmt *rows = tb_sql_query(store,
                                      "SELECT test, baseline, outcome, sequence, trace, traced, "
                                      "members, standing FROM entry WHERE context = ?",
                                      TB_VALUES(TB_NUMBER(context)));
    for (uint32_t test = 0; tb_sql_next(store, rows);) {
        /* Entries come in the order of their tests, so the next test is mostly the one. */
        uint64_t key = tb_sql_number(rows, 0);
        bool is_next = ++test < ledger->tests.count && ledger->tests.items[test].key == key;
        test = is_next ? test : tb_map_get(&ledger->tests_by_key, key);
        uint64_t outcome = tb_sql_number(rows, 2);
        tb_entry entry = {
            .baseline = tb_map_get(&baselines, tb_sql_number(rows, 1)),
            .outcome = outcome <= TB_OUTCOME_FLAKY ? (tb_outcome)outcome : TB_OUTCOME_FAILED,
            .sequence = (int64_t)tb_sql_number(rows, 3) | (tb_sql_number(rows, 7) ? STANDING : 0),
            .trace = tb_sql_number(rows, 4),
            .traced = tb_sql_number(rows, 5),
            .members = tb_sql_number(rows, 6),
        };
        if (test != TB_NONE && entry.baseline != TB_NONE) {
            add_entry(arena, ledger, &ledger->tests.items[test], entry);
        }
    }
    tb_sql_check_arena(store, arena);
}

tb_summary tb_store_get_summary(tb_store *store, uint64_t test) {
    sqlite3_stmt *rows = tb_sql_query(store, "SELECT " SUMMARY_COLUMNS " FROM test WHERE key = ?",
                                      TB_VALUES(TB_NUMBER(test)));
    return tb_sql_next(store, rows) ? read_summary(rows) : (tb_summary){0};
}

static void put_test(tb_store *store, const char *suite, const tb_ledger_test *test,
                     int64_t sequence, bool recorded) {
    const tb_summary *summary = &test->summary;
    tb_sql_run(store,
               "INSERT OR REPLACE INTO test (" TEST_COLUMNS ", suite, sequence, recorded)"
               " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               TB_VALUES(TB_NUMBER(summary->duration_us), TB_NUMBER(summary->shared_setup_us),
                         TB_NUMBER(summary->cases), TB_NUMBER(summary->runs),
                         TB_NUMBER(summary->failures), TB_NUMBER(summary->flakes),
                         TB_NUMBER(summary->recent_failures), TB_NUMBER(summary->recent_flakes),
                         TB_NUMBER(summary->pinned), TB_NUMBER(test->key), TB_TEXT(test->id),
                         TB_TEXT(test->file), TB_NUMBER(test->is_listing), TB_TEXT(suite),
                         TB_NUMBER(sequence), TB_NUMBER(recorded)));
}

void tb_store_put_test(tb_store *store, const char *suite, const tb_ledger_test *test,
                       int64_t sequence) {
    put_test(store, suite, test, sequence, true);
}

void tb_store_put_imported_test(tb_store *store, const char *suite, const tb_ledger_test *test,
                                int64_t sequence) {
    put_test(store, suite, test, sequence, false);
}

int64_t tb_store_add_baseline(tb_store *store, const char *suite, uint64_t context,
                              uint64_t content) {
    int64_t id = (int64_t)(tb_unique_number() >> 1 | 1);
    int64_t sequence = tb_sql_tick(store);
    tb_sql_run(store,
               "INSERT INTO baseline (id, sequence, suite, context, content, revision, age, "
               "last_change) VALUES (?, ?, ?, ?, ?, 0, 0, 0)",
               TB_VALUES(TB_NUMBER(id), TB_NUMBER(sequence), TB_TEXT(suite), TB_NUMBER(context),
                         TB_NUMBER(content)));
    return id;
}

void tb_store_set_baseline_content(tb_store *store, int64_t baseline, uint64_t content) {
    tb_sql_run(store,
               "UPDATE baseline SET content = ?2, revision = revision + 1 "
               "WHERE id = ?1 AND content != ?2",
               TB_VALUES(TB_NUMBER(baseline), TB_NUMBER(content)));
}

void tb_store_age_baseline(tb_store *store, int64_t baseline, uint64_t change) {
    tb_sql_run(store,
               "UPDATE baseline SET age = age + 1, last_change = ?2 "
               "WHERE id = ?1 AND last_change != ?2",
               TB_VALUES(TB_NUMBER(baseline), TB_NUMBER(change)));
}

void tb_store_put_entry(tb_store *store, const tb_entry_place *place, uint64_t test,
                        const tb_entry *entry) {
    const tb_sql_value *of_test = TB_VALUES(TB_NUMBER(test), TB_NUMBER(place->context));
    uint64_t standing = tb_sql_single(
        store, "SELECT 1 + max(standing != 0) FROM entry WHERE test = ? AND context = ?", of_test);
    if (standing > 1) {
        tb_sql_run(store, "UPDATE entry SET standing = 0 WHERE test = ? AND context = ?", of_test);
    }
    if (standing > 0) {
        tb_sql_run(store,
                   "DELETE FROM entry WHERE test = ?1 AND context = ?2 AND baseline NOT IN ("
                   "  SELECT id FROM entry JOIN baseline ON id = baseline"
                   "  WHERE test = ?1 AND entry.context = ?2 AND content != ?3 AND id != ?4"
                   "  ORDER BY baseline.sequence DESC, id LIMIT ?5)",
                   TB_VALUES(TB_NUMBER(test), TB_NUMBER(place->context), TB_NUMBER(place->content),
                             TB_NUMBER(place->baseline), TB_NUMBER(ENTRIES_PER_TEST - 1)));
    }
    tb_sql_run(store,
               "INSERT OR REPLACE INTO entry (test, context, sequence, run, baseline, outcome, "
               "standing, trace, traced, members) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               TB_VALUES(TB_NUMBER(test), TB_NUMBER(place->context), TB_NUMBER(entry->sequence),
                         TB_NUMBER(place->run), TB_NUMBER(place->baseline),
                         TB_NUMBER(entry->outcome), TB_NUMBER(entry->outcome == TB_OUTCOME_FAILED),
                         TB_NUMBER(entry->trace), TB_NUMBER(entry->traced),
                         TB_NUMBER(entry->members)));
}

void tb_store_move_entry(tb_store *store, uint64_t context, uint64_t test, int64_t sequence,
                         int64_t from_baseline, int64_t to_baseline) {
    tb_sql_run(store,
               "UPDATE entry SET baseline = ? "
               "WHERE test = ? AND context = ? AND baseline = ? AND sequence = ?",
               TB_VALUES(TB_NUMBER(to_baseline), TB_NUMBER(test), TB_NUMBER(context),
                         TB_NUMBER(from_baseline), TB_NUMBER(sequence)));
}

uint64_t tb_members_hash(const tb_key_list *tests) {
    uint64_t hash = tb_hash_number(TB_BLOB_MEMBERS, tests->count);
    for (size_t i = 0; i < tests->count; i++) {
        hash = tb_hash_number(hash, tests->items[i]);
    }
    return hash;
}

uint64_t tb_store_put_members(tb_store *store, const tb_key_list *tests) {
    tb_arena scratch = {0};
    tb_writer writer = {.arena = &scratch};
    for (size_t i = 0; i < tests->count; i++) {
        tb_write_u64(&writer, tests->items[i]);
    }
    tb_sql_check_arena(store, &scratch);
    uint64_t hash = tb_members_hash(tests);
    tb_blob_put(store, TB_BLOB_MEMBERS, hash, tb_writer_bytes(&writer));
    tb_arena_free(&scratch);
    return hash;
}

bool tb_members_decode(tb_arena *arena, tb_bytes bytes, tb_key_list *tests) {
    tb_reader reader = {.rest = bytes};
    while (reader.rest.size >= sizeof(uint64_t)) {
        (void)TB_PUSH(arena, tests, tb_read_u64(&reader));
    }
    return bytes.data && !arena->failed;
}

bool tb_store_get_members(tb_store *store, tb_arena *arena, uint64_t hash, tb_key_list *tests) {
    bool found = tb_members_decode(arena, tb_store_blob(store, arena, hash), tests);
    tb_sql_check_arena(store, arena);
    return found;
}

void tb_store_drop_unlisted(tb_store *store, const char *suite, const char *file) {
    tb_arena scratch = {0};
    tb_key_list listed = {0};
    tb_key_list unlisted = {0};
    const tb_sql_value *in_file = TB_VALUES(TB_TEXT(suite), TB_TEXT(file));
    sqlite3_stmt *rows = tb_sql_query(store,
                                      "SELECT DISTINCT members FROM test JOIN entry ON test = key "
                                      "WHERE suite = ? AND file = ? AND is_listing",
                                      in_file);
    while (tb_sql_next(store, rows)) {
        (void)tb_store_get_members(store, &scratch, tb_sql_number(rows, 0), &listed);
    }
    tb_key_list_settle(&listed);
    rows = tb_sql_query(
        store, "SELECT key FROM test WHERE suite = ? AND file = ? AND NOT is_listing", in_file);
    while (tb_sql_next(store, rows)) {
        if (!tb_key_list_has(&listed, tb_sql_number(rows, 0))) {
            (void)TB_PUSH(&scratch, &unlisted, tb_sql_number(rows, 0));
        }
    }
    tb_sql_check_arena(store, &scratch);
    for (size_t i = 0; i < unlisted.count; i++) {
        const tb_sql_value *key = TB_VALUES(TB_NUMBER(unlisted.items[i]));
        tb_sql_run(store, "DELETE FROM entry WHERE test = ?", key);
        tb_sql_run(store, "DELETE FROM test WHERE key = ?", key);
    }
    tb_arena_free(&scratch);
}
