/* The ledger in the store. A context's hash covers its suite, so contexts are never shared. */
#ifndef TB_STORE_LEDGER_H
#define TB_STORE_LEDGER_H

#include "domain/ledger.h"
#include "store/store.h"

/* All the suite's tests, sorted by key, with their entries in one context. After a merge, a
 * failure counts as later than any pass that did not know of it. */
void tb_store_get_ledger(tb_store *store, tb_arena *arena, const char *suite, uint64_t context,
                         tb_ledger *ledger);

/* Takes the store for damaged if reading a ledger would. */
void tb_store_check_tests(tb_store *store);

/* Zeroes for a test that is not there. */
tb_summary tb_store_get_summary(tb_store *store, uint64_t test);
/* `sequence` is that of its latest result. It leaves the test's entries alone. */
void tb_store_put_test(tb_store *store, const char *suite, const tb_ledger_test *test,
                       int64_t sequence);
/* The same, but a test that is known only so is kept without entries. */
void tb_store_put_imported_test(tb_store *store, const char *suite, const tb_ledger_test *test,
                                int64_t sequence);

typedef struct {
    const char *suite;
    tb_ledger_test test; /* without its entries */
    int64_t sequence;
    bool recorded; /* it has run under tiebreak */
} tb_known_test;

typedef struct {
    TB_LIST(tb_known_test) all;
    tb_map by_key;
} tb_known_tests;

/* The tests of all suites, without the listings. */
tb_known_tests tb_store_get_tests(tb_store *store, tb_arena *arena);

static inline const tb_known_test *tb_known_test_find(const tb_known_tests *tests, uint64_t key) {
    uint32_t index = tb_map_get(&tests->by_key, key);
    return index == TB_NONE ? NULL : &tests->all.items[index];
}

/* Returns its id, which is positive, and unique among all stores. */
int64_t tb_store_add_baseline(tb_store *store, const char *suite, uint64_t context,
                              uint64_t content);
void tb_store_set_baseline_content(tb_store *store, int64_t baseline, uint64_t content);
/* Counts one more change for which its tests were dropped, unless it is the last one again. */
void tb_store_age_baseline(tb_store *store, int64_t baseline, uint64_t change);

/* Where entries are written. */
typedef struct {
    uint64_t context;
    int64_t baseline;
    uint64_t content; /* the baseline's */
    uint64_t run;
} tb_entry_place;

/* Replaces the test's entry for the same content, and drops its oldest beyond the last few, and
 * answers its standing failures. The entry's own `baseline` is not read. */
void tb_store_put_entry(tb_store *store, const tb_entry_place *place, uint64_t test,
                        const tb_entry *entry);

/* Carries a settled entry to a content on which it is known to hold too. */
void tb_store_move_entry(tb_store *store, uint64_t context, uint64_t test, int64_t sequence,
                         int64_t from_baseline, int64_t to_baseline);

/* The keys of a listing's tests. */
uint64_t tb_members_hash(const tb_key_list *tests);
uint64_t tb_store_put_members(tb_store *store, const tb_key_list *tests);
bool tb_store_get_members(tb_store *store, tb_arena *arena, uint64_t hash, tb_key_list *tests);
/* The same from the blob's bytes. */
bool tb_members_decode(tb_arena *arena, tb_bytes bytes, tb_key_list *tests);

/* Forgets the tests of a file that none of its listings has any more. */
void tb_store_drop_unlisted(tb_store *store, const char *suite, const char *file);

#endif
