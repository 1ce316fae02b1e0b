/* A session's state, by the step that fills it. Each step has a file in this folder. */
#ifndef TB_ENGINE_SESSION_H
#define TB_ENGINE_SESSION_H

#include "domain/candidate.h"
#include "domain/change.h"
#include "domain/graph.h"
#include "engine/caches.h"
#include "engine/learned.h"
#include "engine/sources.h"
#include "git/history.h"
#include "store/contents.h"
#include "store/runs.h"
#include "store/samples.h"

/* Today's content as seen from an earlier one. Tests on the same content share all work. */
typedef struct {
    uint64_t content;
    bool compared;
    bool forgotten; /* the store no longer has all of that content */
    tb_difference difference;
    tb_map deleted;    /* the keys of inputs that it had, and today lacks */
    size_t file_count; /* inputs whose meaning differs */
    bool diffed;
    tb_change change;
    tb_change_facts facts;
    tb_index_list candidates; /* for which it is the nearest */
    bool is_base; /* a commit's, on which tests without an entry are assumed to have passed */
} tb_view;

/* What today's content means for the tests in the store. */
typedef struct {
    bool done;
    tb_ledger ledger;
    tb_candidate *candidates; /* one for each of the ledger's tests */
    tb_map test_files;        /* by file_key: their numbers, in the order of their first tests */
    TB_LIST(tb_view) views;
    uint32_t *view_of_baseline;
    const tb_view *nearest; /* the least changed view that has tests, or NULL */
    tb_index_list import_checks;
    tb_trails trails;
    TB_LIST(tb_unit_change) untested; /* changed functions that no trace has */
    struct tb_base *base;             /* NULL without a base ref */

    bool has_graph;
    tb_graph graph;
    tb_index_list graph_files; /* by the number of a test file; TB_NONE if it is not in the graph */
    tb_key_list unit_keys;     /* these three are by unit id */
    tb_index_list node_of_unit_id;
    bool *unit_id_is_traced; /* by shared work, or by a test in a view that has a change */
    tb_shared_entries shared;
    tb_index_list lent_trace;

    tb_history history;
    tb_learned learned;
    tb_cutoff cutoff; /* zeroed unless there is a model */
    bool by_model;
} tb_assessment;

typedef struct {
    bool *is_reserved;    /* for each test: it must run, or another needs it */
    uint64_t reserved_us; /* of those that have yet to be admitted */
    uint64_t ahead_us;    /* of the test that was admitted last, and has not started */
    size_t cut_count;
} tb_deadline;

typedef struct {
    bool done;
    tb_candidate **tests; /* the listed ones, then those in files that were not loaded */
    tb_reason *in_select_mode;
    size_t count;
    tb_map by_key;
    uint32_t *order; /* all of them, the selected first */
    size_t selected_count;
    bool reordered;
    tb_index_list unloaded; /* candidates in files that were not loaded */
    tb_map chosen_files;
    uint32_t *bundles;    /* for each test, the first of those from which no shard may part it */
    uint64_t *costs_us;   /* for each test, with any shared set-up that it pays for */
    size_t assumed_count; /* tests that are judged by the base ref */
    uint64_t budget_us;   /* of test time, or 0 if no budget applies */
    tb_deadline deadline;
} tb_planning;

typedef struct {
    tb_run run;
    int64_t run_number;
    tb_content content;    /* today's, with what tests were seen to read, and what was edited */
    tb_content discovered; /* inputs that have yet to join it */
    tb_map discovered_keys;
    tb_map outcomes; /* by the key of a test or listing */
    tb_map traced_keys;
    tb_text_list flaky;
    uint64_t content_hash; /* 0 until a batch is recorded */
    bool has_gaps;         /* some result was partial, or had no trace */
} tb_recording;

typedef enum {
    TB_STAGE_OPEN,
    TB_STAGE_PREPARED,
    TB_STAGE_ENDED
} tb_stage;

struct tb_session {
    tb_arena arena;
    tb_stage stage;
    uint64_t busy_us; /* spent in the engine, up to the plan */
    TB_LIST(tb_message) messages;
    size_t messages_taken;

    /* Opening */
    tb_settings settings;
    unsigned threads;
    const char *suite;
    tb_names environment;
    tb_places places;
    tb_store *store;
    tb_stamps stamps;
    tb_sources sources;
    tb_text_list fresh_sources;
    tb_content content;

    /* Preparing */
    tb_chunked_content chunked;
    uint64_t meaning; /* of all sources together */
    uint64_t context;
    const char *filter;
    tb_key_list broken_versions;
    const char *run_all_reason;
    const char *untraced_reason;
    bool keep_order;
    bool for_training;
    uint32_t workers;
    uint64_t spent_us;
    tb_text_list later_suites;
    struct tb_replay *replay; /* NULL unless a saved plan decides */
    bool writes;

    struct tb_proneness *proneness; /* NULL until it is loaded */

    tb_caches caches;
    tb_assessment assessment;
    tb_planning planning;
    tb_recording recording;
};

/* A session that has its settings and places, and nothing else. Close it even after an error. */
tb_status tb_session_make(tb_session **session, const tb_options *options, tb_error *error);

/* Queues a line for the host to show. */
void tb_say(tb_session *session, tb_message_level level, const char *format, ...) TB_PRINTF(3);

/* A copy that lasts as long as the session; "" if memory runs out. */
const char *tb_session_keep(tb_session *session, const char *text);

/* Extends a hash by a text, less any mention of the root, so that it survives a move. */
uint64_t tb_session_hash_value(const tb_session *session, uint64_t hash, const char *value);

/* Fails unless the session has been prepared and has not ended. */
tb_status tb_session_check_prepared(const tb_session *session, const char *call, tb_error *error);

/* Ends a step. After a failure, which may leave it half done, the session takes no more steps. */
tb_status tb_session_end_step(tb_session *session, tb_status status, tb_error *error);

/* A source's outline, from memory, the store or the file. Call it within a transaction. NULL if
 * memory runs out. */
const tb_outline *tb_session_outline(tb_session *session, tb_source *source);

/* The source that a test is in, or NULL. `file` is as in tb_candidate. */
tb_source *tb_session_test_source(tb_session *session, const char *file);

/* What tb_candidate.file holds for a test: Python's own, or the class file of a JVM test. */
const char *tb_session_test_file(tb_session *session, const char *id, const char *file);

static inline tb_mode tb_session_mode(const tb_session *session) {
    return (tb_mode)session->settings.of[TB_SET_MODE].whole;
}

static inline bool tb_session_runs_all(const tb_session *session) {
    return session->run_all_reason || tb_session_mode(session) == TB_MODE_ORDER;
}

#endif
