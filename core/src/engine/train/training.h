/* A training's state. It tries one change at a time: mutants, a past fix undone, or a past commit.
 */
#ifndef TB_ENGINE_TRAIN_TRAINING_H
#define TB_ENGINE_TRAIN_TRAINING_H

#include "domain/samples.h"
#include "engine/session.h"
#include "git/ignored.h"
#include "git/undo.h"
#include "mutate/draw.h"

/* A test that passed in the suite's recorded run. */
typedef struct {
    uint64_t key;
    const char *id;
    const char *file;
    uint64_t duration_us;
    bool unreliable;       /* it is run no more, and its failures are no labels */
    bool is_absent;        /* the runner does not run it in this training */
    uint8_t doubts;        /* failures that did not repeat */
    uint8_t clean_checks;  /* passes on unaltered code, among the few that had just failed */
    tb_key_list failed_on; /* changes */
} tb_trained_test;

/* The history is walked once for each kind of fix, in the order of how often undoing one gives a
 * fault like a real one. */
typedef enum {
    TB_FIXES_WHOLE,    /* they touched tests and other code, and can be undone as a whole */
    TB_FIXES_IN_PART,  /* the others of those, less what conflicts with today's code */
    TB_FIXES_UNTESTED, /* they touched no test, and their message calls them a fix */
} tb_fix_kind;

typedef struct {
    tb_arena arena;
    tb_options options;
    tb_runner runner;
    const char *root;   /* the copy's, without links */
    uint64_t meaning;   /* of the unaltered sources */
    bool checked;       /* its tests have been tried on unaltered code, or that takes too long */
    bool spent;         /* it has nothing more to teach */
    unsigned fruitless; /* sets in a row that gave no labels */
    uint64_t busy_us;

    TB_LIST(tb_trained_test) tests;
    tb_map tests_by_key;
    uint64_t setup_us; /* the longest shared set-up, which any test may come to pay for */
    uint64_t start_us; /* the longest that a job has spent outside its tests */

    tb_text_list files;           /* that mutants may be in; Python's are paths from the root */
    TB_LIST(tb_index_list) sites; /* JVM: for each file */
    const tb_mutant_kind *site_kinds;
    tb_deck deck;
    tb_map shunned;              /* Python's mutants that were in a set that did not load */
    tb_map test_modules;         /* by the hash of their paths */
    tb_map data_files;           /* likewise: those that tests read */
    tb_text_list source_folders; /* JVM: from the root */
    tb_map originals_by_path;
    TB_LIST(tb_bytes) originals;

    tb_commit_walk walk;
    tb_fix_kind walks_for;
    bool out_of_fixes;
    tb_key_list tried_fixes;
} tb_trained_suite;

/* Each step is a job. A failure must repeat, and must go away with the change. */
typedef enum {
    TB_STEP_NONE,
    TB_STEP_CHECK_OUT,
    TB_STEP_ALTER,
    TB_STEP_RUN,
    TB_STEP_CONFIRM,
    TB_STEP_RESTORE,
    TB_STEP_CONTROL,
    TB_STEP_COUNT,
} tb_training_step;

typedef struct {
    uint32_t test;
    const tb_candidate *candidate; /* NULL when there is no change */
    float chance;                  /* that it had of being run */
    tb_trial outcomes[TB_STEP_COUNT];
} tb_attempt_row;

/* The change in hand; or, with no session, the first check of a suite. */
typedef struct {
    tb_arena arena;
    tb_training_step step;
    size_t suite;
    tb_sampled_change change;
    tb_past_commit commit;
    tb_index_list sites;
    TB_LIST(tb_file_patch) edits;
    size_t mutant_count;
    tb_key_list suspects;   /* the mutants to shun if it does not load */
    tb_text_list own_tests; /* the test files that a fix touched */
    tb_session *session;    /* on the altered copy */
    TB_LIST(tb_attempt_row) rows;
    tb_index_list pending; /* the rows of the job that is out */
    unsigned stops;        /* jobs of this step that were cut short */
    uint64_t started_us;
    uint64_t job_started_us;
} tb_attempt;

typedef enum {
    TB_END_FAULTY,    /* labelled, and some test failed */
    TB_END_PASSED,    /* labelled, and none did */
    TB_END_UNBUILT,   /* it did not compile or load */
    TB_END_ENDLESS,   /* too many tests had to be stopped */
    TB_END_UNREACHED, /* no test is affected, or it has been tried before */
    TB_END_COUNT,
} tb_attempt_end;

typedef struct {
    size_t ends[TB_FROM_COUNT][TB_END_COUNT];
    uint64_t busy_us[TB_FROM_COUNT];
    size_t mutants; /* in labelled sets */
    size_t sets_tried[TB_LARGEST_SET + 1];
    size_t sets_built[TB_LARGEST_SET + 1];
    size_t conflicts;    /* fixes that cannot be undone today */
    size_t known_before; /* fixes or commits that an earlier training tried, or that are ignored */
    tb_text_list unreliable;
} tb_training_tally;

struct tb_training {
    tb_session *home; /* the user's settings and store, and the messages */
    tb_repository repository;
    tb_ignored_commits ignored;
    uint64_t started_us;
    uint64_t budget_us; /* 0 for none */
    uint64_t reported_us;
    bool job_is_out;
    bool ended;

    TB_LIST(tb_trained_suite) suites;
    tb_map seen_changes;
    tb_attempt attempt;
    tb_training_tally tally;

    bool is_backfill;
    tb_text_list commits;
    size_t commits_taken;
    tb_key_list tried_commits;
};

static inline tb_trained_suite *tb_training_suite_in_hand(const tb_training *training) {
    return &training->suites.items[training->attempt.suite];
}

/* open.c: fails if the training has ended, or if a job is out where none should be or vice versa.
 */
tb_status tb_training_check_turn(const tb_training *training, bool job_is_out, const char *call,
                                 tb_error *error);
/* Ends a call. After a failure the training takes no more. */
tb_status tb_training_end_call(tb_training *training, tb_status status, tb_error *error);

/* suite.c: opens and assesses the copy as it is now. Close the session even after an error. */
tb_status tb_training_look(tb_training *training, const tb_trained_suite *suite,
                           tb_session **session, tb_error *error);
void tb_training_free_suites(tb_training *training);

/* files.c: finds the files that may be altered. */
tb_status tb_training_find_files(tb_trained_suite *suite, tb_session *session,
                                 const tb_training_suite *given, tb_error *error);
/* Whether a path from the root is that of a test, or of something that only tests use. */
bool tb_training_is_test_path(const tb_trained_suite *suite, const char *path);
/* A file of the copy as it was before any edit, so ask before handing one out. Its data is NULL if
 * it cannot be read. */
tb_bytes tb_training_original(tb_trained_suite *suite, const char *path);
/* Where a file of a past commit lies today: at its path, or else at that of the one file that may
 * be altered whose path ends most like it. */
const char *tb_training_path_today(tb_trained_suite *suite, tb_arena *arena, const char *path);

/* mutants.c and commits.c: these put a change in the attempt, or give false. */
bool tb_training_draw_mutants(tb_training *training);
bool tb_training_undo_fix(tb_training *training);
bool tb_training_take_commit(tb_training *training);
/* The edits of the commit in hand, once its parent is checked out. */
bool tb_training_redo_commit(tb_training *training);

/* attempt.c: begins the next attempt; its step is TB_STEP_NONE if there is none. */
tb_status tb_attempt_begin(tb_training *training, tb_error *error);
/* Counts it, stores its labels and the training's progress, and frees it. */
tb_status tb_attempt_conclude(tb_training *training, tb_attempt_end end, tb_error *error);
void tb_attempt_free(tb_attempt *attempt);

/* picking.c: fills the rows, with the tests that the change can reach. */
void tb_attempt_pick_tests(tb_training *training);

/* trust.c: whether the row's test runs in the attempt's step. */
bool tb_attempt_needs(const tb_training *training, const tb_attempt_row *row);
/* Judges the tests by all their outcomes, and stores the labels that can be trusted. Call it within
 * a transaction. Gives whether any is a failure. */
bool tb_attempt_label(tb_training *training);

/* resume.c: what one training leaves for the next. Call these within a transaction. */
void tb_training_recall(tb_training *training, tb_trained_suite *suite);
void tb_training_remember(tb_training *training, tb_trained_suite *suite);

/* progress.c */
void tb_training_say_notice(tb_training *training);
void tb_training_say_progress(tb_training *training);
void tb_training_say_summary(tb_training *training);

#endif
