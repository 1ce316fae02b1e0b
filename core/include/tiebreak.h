/* tiebreak: choose and order the tests that a change is likely to break.
 *
 * This header is the whole contract between the engine and a test runner. A run is one session:
 *
 *   tb_session_open      fixes the content: every source file as it is now
 *   tb_session_prepare   says how the runner is set up, once that is known
 *   tb_session_choose    which test files are worth loading (optional, any number of times)
 *   tb_session_plan      which tests run, and in what order
 *   tb_session_record    outcomes and traces, in batches, as they arrive
 *   tb_session_finish    ends the run and tidies the store
 *   tb_session_close     frees the session
 *
 * Text is NUL-terminated bytes, normally UTF-8. Arguments are only read during the call. Returned
 * pointers are lent until the session closes, unless a comment says otherwise. Zero the structures
 * that you pass: later releases only append fields, and zero keeps the old meaning.
 *
 * The engine never prints, exits or aborts, and has no mutable globals. One thread at a time may
 * use a session, and never from a forked child; several sessions and processes may share a store.
 *
 * TB_ERROR_USAGE is the user's to mend: show the message and stop. After any other error, show one
 * warning and run every test in the usual order (or fail, if TIEBREAK_STRICT=1). */
#ifndef TIEBREAK_H
#define TIEBREAK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TB_API __attribute__((visibility("default")))

/* The release, such as "0.1.0". A binding checks it against its own when it loads. */
TB_API const char *tb_version(void);

/* ---- Errors ---- */

typedef enum {
    TB_OK = 0,
    TB_ERROR_USAGE = 1, /* a wrong setting, or a call out of turn */
    TB_ERROR_MEMORY = 2,
    TB_ERROR_IO = 3,
    TB_ERROR_DAMAGED = 4, /* data that is not what it claims to be */
    TB_ERROR_STORE = 5,   /* a store that is locked, read-only, full or from a newer release */
    TB_ERROR_LIMIT = 6,   /* input past a stated limit */
} tb_status;

/* Filled by a call that fails. It names the subject, the cause and the remedy. */
typedef struct {
    char message[1024];
} tb_error;

/* ---- Settings ---- */

typedef enum {
    TB_SETTING_VALUE = 0,
    TB_SETTING_FLAG = 1, /* true or false */
    TB_SETTING_LIST = 2, /* items on separate lines, or between commas */
} tb_setting_kind;

typedef struct {
    const char *name; /* lower case with underscores: "read_only" */
    tb_setting_kind kind;
    const char *fallback; /* the default, as a user would write it */
    const char *help;
} tb_setting_info;

/* The setting at `index`, or NULL past the last one. */
TB_API const tb_setting_info *tb_setting_at(size_t index);

/* The command line beats TIEBREAK_<NAME> in the environment, which beats the project's files.
 * Names ignore case, '-' and '_', so "readOnly" is "read_only". */
typedef struct {
    const char *name;
    const char *value;
    bool from_command_line;
} tb_setting;

/* ---- Opening ---- */

typedef enum {
    TB_LANGUAGE_PYTHON = 0,
    TB_LANGUAGE_JVM = 1,
} tb_language;

typedef enum {
    /* Code that the team edits. Python: a folder outside the root that imports search. JVM: a class
     * folder, or the jar of one of the project's modules, in class path order. */
    TB_PATH_CODE = 0,
    /* Python: a site-packages folder. JVM: unused; pass other jars as the runner's inputs. */
    TB_PATH_PACKAGES = 1,
    /* JVM: a folder of source files, which ties classes to their history. */
    TB_PATH_SOURCES = 2,
    /* A folder whose files are never inputs: the standard library, the JDK, reports. */
    TB_PATH_FOREIGN = 3,
    /* The folder that holds training's copy of the project. A run there gives no labels. Where the
     * copy of a file lies in it under the original's absolute path, a path that names the original,
     * as an editable install does, stands for the copy. */
    TB_PATH_MIRROR = 4,
} tb_path_role;

typedef struct {
    tb_path_role role;
    const char *path; /* absolute; one that does not exist is skipped */
} tb_path;

typedef struct {
    tb_language language;
    const char *root; /* the project's absolute path; the store is in its .tiebreak folder */
    /* Tests that one runner invocation owns, in a store that several share: a Maven module and
     * execution. NULL means "". */
    const char *suite;
    const tb_path *paths;
    size_t path_count;
    const tb_setting *settings;
    size_t setting_count;
    const char *const *environment; /* NAME=VALUE, as the tests will see it */
    size_t environment_count;
} tb_options;

typedef struct tb_session tb_session;

TB_API tb_status tb_session_open(tb_session **session, const tb_options *options, tb_error *error);

/* The value that a setting has in this session, in its plain spelling ("order", "true"), or NULL
 * if there is no such setting. "store" gives the store's absolute folder. */
TB_API const char *tb_session_setting(const tb_session *session, const char *name);

typedef struct {
    const char *const *items;
    size_t count;
} tb_names;

/* The absolute folders and files from which the session read the project's code. A tracer may pass
 * over code in TB_PATH_PACKAGES and TB_PATH_FOREIGN folders that is not below one of these. */
TB_API tb_names tb_session_code_paths(const tb_session *session);

/* The absolute paths of source files that the store has not seen in their present form. Empty on a
 * first run. The host may check them with the real compiler, and name those that fail as broken. */
TB_API tb_names tb_session_fresh_sources(const tb_session *session);

/* ---- Preparing ---- */

typedef struct {
    const char *name;
    const char *value;
} tb_pair;

typedef struct {
    /* A pass holds only where all of these are equal: interpreter or JDK, platform, and options,
     * profiles and properties that are not mere filters or output. Only a hash is stored. The
     * project's root is cut out of the values, so that a store can move. */
    const tb_pair *context;
    size_t context_count;
    /* What every test depends on, as a name that can be shown and a value that is hashed: plugins
     * and their versions, the runner's configuration. A NULL value means that the name is the
     * absolute path of a file, such as a jar, whose base name and bytes count. */
    const tb_pair *inputs;
    size_t input_count;
    /* The runner's own filter, as any text that differs when the filter does. NULL for none. */
    const char *filter;
    /* Absolute paths of source files that do not compile. All that imports them runs. */
    tb_names broken_sources;
    /* Why no test may be left out ("a coverage gate is on (...); select with ..."), or NULL. */
    const char *run_all_reason;
    /* The user asked for an order of their own: select, but keep the listed order. */
    bool keep_order;
    /* Why no traces will be recorded ("forkCount=0 ..."), or NULL. The run says so. */
    const char *untraced_reason;
    /* The runner will run nothing, as in a dry run: leave the store as it is. */
    bool read_only;
    /* For a time budget: how many processes run tests at once; 0 counts as 1. */
    uint32_t workers;
    /* Where the suites of one build share a budget: the planned duration of the earlier ones, and
     * how the names begin of those yet to come. */
    uint64_t spent_us;
    tb_names later_suites;
    /* The run only gets traces for training. It leaves the last plan, and saves the user no time.
     */
    bool for_training;
} tb_runner;

TB_API tb_status tb_session_prepare(tb_session *session, const tb_runner *runner, tb_error *error);

/* ---- Planning ---- */

/* Sets load[i] to false if nothing in files[i] (relative to the root) can be selected. The tests of
 * such a file, as last listed, appear in the plan as left out. */
TB_API tb_status tb_session_choose(tb_session *session, tb_names files, bool *load,
                                   tb_error *error);

typedef struct {
    const char *id; /* a pytest node id, or a binary class name with dots */
    /* Python: the file that was collected, relative to the root. JVM: unused. */
    const char *file;
    uint32_t line; /* Python: a line of the test's definition in that file, or 0 */
    bool pinned;   /* marked to run always */
    bool asked;    /* asked for by its own id */
    /* Nested groups, outermost first. The tests of a group stay side by side, because leaving and
     * entering it again would repeat a set-up. */
    tb_names groups;
    /* How many of the innermost groups keep their listed order inside. */
    uint32_t ordered_groups;
    tb_names prerequisites; /* ids of listed tests that must run before this one */
    uint32_t stage;         /* all tests of a lower stage run first, whatever their groups */
} tb_test;

typedef struct {
    const char *id;
    size_t index; /* into the tests that were passed, or SIZE_MAX for one known from the store */
    bool selected;
    bool affected;
    const char *reason; /* the rule that decided, as in the plan's JSON: "new", "unaffected" */
    double score;       /* the chance that it fails */
    uint64_t duration_us;
} tb_planned_test;

typedef struct {
    const tb_planned_test *tests; /* the selected ones first, in the order to run them */
    size_t count;
    size_t selected_count;
    bool reordered; /* the selected tests are not in their listed order */
    bool dry_run;   /* the host should run nothing */
} tb_plan;

/* Plans the listed tests, and writes the JSON file if the `plan` setting names one. With `tests`
 * NULL it plans all that the store knows, for a host that collects nothing itself; such a host must
 * also run every test that the plan does not name. A later call replaces the plan. */
TB_API tb_status tb_session_plan(tb_session *session, const tb_test *tests, size_t test_count,
                                 tb_plan *plan, tb_error *error);

/* The latest plan as versioned JSON. */
TB_API tb_status tb_session_plan_json(tb_session *session, const char **json, tb_error *error);

/* For a host that can leave tests out while it runs others: false if this one would now end past a
 * time budget. It then stays owed. Ask about each selected test in running order, as the one before
 * it is about to start. `elapsed_us` counts from the start of the first. */
TB_API bool tb_session_admit(tb_session *session, const char *id, uint64_t elapsed_us);

/* ---- Tracing ---- */

/* Something that a tracer saw. Paths are absolute. The engine drops what is not the project's. */
typedef enum {
    /* Code ran. Python: `subject` is the file and `line` is the code's first line, or for a holder
     * at module or class level the line being run. JVM: `subject` is the class ("a/b/C$D") and
     * `member` is "name(desc)ret" for a method, "name:desc" for a static field, NULL for the
     * class itself. */
    TB_PROBE_CODE = 0,
    /* The file or class `subject` was loaded: an import, a conftest. As a holder, with no probes:
     * its module-level code ran under the tracer. */
    TB_PROBE_LOADED = 1,
    /* The module or class `subject` was reached by name at run time, so any part may be read. */
    TB_PROBE_REFLECTED = 2,
    TB_PROBE_MAIN = 3,       /* the Python file `subject` ran as __main__ */
    TB_PROBE_DOCTEST = 4,    /* the examples ran of the docstring at `line` of `subject` */
    TB_PROBE_DOCSTRINGS = 5, /* a library read some docstring */
    TB_PROBE_FILE = 6,       /* `subject` was opened for reading, or the attempt was made */
    TB_PROBE_PRESENCE = 7,   /* it was asked whether `subject` exists */
    TB_PROBE_FOLDER = 8,     /* `subject` was listed */
    TB_PROBE_RESOURCE = 9,   /* the class path resource `subject` ("a/b.json") was looked up */
    TB_PROBE_PACKAGE = 10,   /* the top-level module `subject` was imported, found or not */
    TB_PROBE_VARIABLE = 11,  /* the project's code read the environment variable `subject` */
    /* Shared work that has no unit of its own, under any stable name: a session fixture, a cached
     * application context. Give it as a holder, and as a probe of each test that uses it. */
    TB_PROBE_SHARED = 12,
    TB_PROBE_RUNNER = 13, /* as a holder: work outside any test, on which all tests depend */
    TB_PROBE_UNSEEN = 14, /* the project's code may have run where no tracer saw it */
} tb_probe_kind;

typedef struct {
    tb_probe_kind kind;
    const char *subject;
    const char *member;
    uint32_t line;
} tb_probe;

/* A holder is a function that keeps a result for later callers: a cache, a lazy value, a class
 * initialiser. Python's module- and class-level statements are holders too, and are not listed.
 * A tracer credits what runs inside a holder to the innermost one, as well as to the test. */
typedef struct {
    const char *subject; /* as in a TB_PROBE_CODE probe */
    const char *member;
    uint32_t first_line; /* decorators included */
    uint32_t last_line;
} tb_holder;

typedef struct {
    const tb_holder *items;
    size_t count;
    void *memory; /* the engine's */
} tb_holders;

/* The holders of one Python file, for tracers in processes that have no session. */
TB_API tb_status tb_source_holders(const char *path, tb_holders *holders, tb_error *error);
/* The holders of all the session's code. */
TB_API tb_status tb_session_holders(tb_session *session, tb_holders *holders, tb_error *error);
/* Both results are the caller's, to be freed with this. */
TB_API void tb_holders_free(tb_holders *holders);

/* ---- Recording ---- */

typedef enum {
    TB_OUTCOME_PASSED = 0,
    TB_OUTCOME_FAILED = 1,
    TB_OUTCOME_SKIPPED = 2, /* also an expected failure, or a class that holds no tests */
    TB_OUTCOME_FLAKY = 3,   /* passed on a retry */
} tb_outcome;

/* Indexes into the batch's probes, in any order, repeats allowed. */
typedef struct {
    const uint32_t *probes;
    size_t count;
} tb_trace;

/* Report a test only when it has ended. One that was cut short stays owed. */
typedef struct {
    const char *id;
    const char *file; /* as in tb_test */
    tb_outcome outcome;
    uint64_t duration_us;
    uint64_t shared_setup_us; /* the part of the duration that set up shared fixtures */
    uint32_t cases;           /* test methods in a class; 0 counts as 1 */
    bool partial;             /* only some cases ran: a failure counts, a pass settles nothing */
    bool traced;
    tb_trace trace;
} tb_result;

/* Work done once. It only ever adds to what the holder is known to depend on. Record it in the
 * same batch as the first test that used it, or an earlier one. */
typedef struct {
    uint32_t holder; /* an index into the batch's probes */
    tb_trace trace;
} tb_shared_work;

/* A test file that was collected whole. */
typedef struct {
    const char *file; /* relative to the root */
    tb_names tests;   /* the ids that passed the runner's filter */
    bool failed;      /* collecting it raised an error */
    tb_trace trace;
} tb_listing;

typedef struct {
    const tb_probe *probes;
    size_t probe_count;
    const tb_result *results;
    size_t result_count;
    const tb_shared_work *shared;
    size_t shared_count;
    const tb_listing *listings;
    size_t listing_count;
} tb_batch;

/* Stores a batch whole or not at all. It needs a prepared session, but no plan. Each call checks
 * the project's files for edits, so send a batch every few seconds, not one for each test. */
TB_API tb_status tb_session_record(tb_session *session, const tb_batch *batch, tb_error *error);

/* Ends the run. `observed_order` lists tests as they really started, if the host cannot be sure
 * that the runner obeyed the plan; a difference is reported. */
TB_API tb_status tb_session_finish(tb_session *session, tb_names observed_order, tb_error *error);

/* Accepts NULL. What was recorded is kept, even without tb_session_finish. */
TB_API void tb_session_close(tb_session *session);

/* ---- Messages ---- */

typedef enum {
    TB_MESSAGE_INFO = 0,
    TB_MESSAGE_WARNING = 1,
    TB_MESSAGE_DETAIL = 2, /* for verbose output */
} tb_message_level;

typedef struct {
    tb_message_level level;
    const char *text; /* one line, starting with "tiebreak: " */
} tb_message;

/* Takes the oldest line that the host has not shown yet. False if there is none. */
TB_API bool tb_session_next_message(tb_session *session, tb_message *message);

/* ---- Training ---- */

/* Training runs the tests on altered code, in a copy of the project that the host makes. The engine
 * hands out jobs and the host reports on them:
 *
 *   tb_training_open       starts the budget's clock, and queues the notice to show first
 *                          (the host copies the project, and runs each suite there in an ordinary
 *                          session in mode `affected`, so that every test has a trace)
 *   tb_training_add_suite  for each of those suites
 *   tb_training_next       gives a job, or TB_JOB_NONE at the end
 *   tb_training_report     says how it went; show the messages, and ask for the next
 *   tb_training_finish     fits the model, and sums up
 *   tb_training_close
 *
 * Each change is stored as soon as it is labelled, so a training that is killed resumes. The engine
 * reads the copy, and writes only to the store. */
typedef struct tb_training tb_training;

/* `options` are those of the user's own project: its root, for the git history and the store, and
 * its settings. The budget is the setting `train`, or 15 minutes. Paths and suite are not needed.
 */
TB_API tb_status tb_training_open(tb_training **training, const tb_options *options,
                                  tb_error *error);

/* Opens a training that learns from these commits (whole ids, oldest first) instead: each is run
 * against the tests as they stood just before it. It has a budget only if `train` is set. */
TB_API tb_status tb_training_open_backfill(tb_training **training, const tb_options *options,
                                           tb_names commits, tb_error *error);

/* What is left of the budget, for the host's own work. */
TB_API uint64_t tb_training_time_left_us(const tb_training *training);

/* What a mutant alters. Kinds are drawn in fixed shares, however many sites each has. */
typedef enum {
    TB_MUTANT_BODY = 0,
    TB_MUTANT_CONSTANT = 1, /* a module-level value, a static field */
    TB_MUTANT_DEFAULT = 2,  /* a default argument, a field's initial value */
    TB_MUTANT_CLASS = 3,    /* a class-level statement, a class's header, an override */
    TB_MUTANT_SIGNATURE = 4,
    TB_MUTANT_IMPORT = 5,
    TB_MUTANT_HARMLESS = 6, /* the code differs, and does the same */
} tb_mutant_kind;

/* A mutant that the host can make. */
typedef struct {
    /* Any stable name for its source file; a set has one mutant a file. `ignore` is heeded if the
     * name is that of the package's folders and the file, as in "a/b/C.java". */
    const char *file;
    tb_mutant_kind kind;
} tb_site;

typedef struct {
    /* As in the suite's recorded run. The root is the copy's, and stands for the root that was
     * given to tb_training_open. The engine opens the copy with these after every build, so the
     * host alters the files in place. JVM: a past fix is undone only if all its source files are in
     * TB_PATH_SOURCES folders. */
    const tb_options *options;
    const tb_runner *runner;
    /* JVM: the mutants of the suite's main code. Python: unused; the engine finds its own. */
    const tb_site *sites;
    size_t site_count;
} tb_training_suite;

/* The copy must be unaltered. Suites are numbered from 0, and share the budget. */
TB_API tb_status tb_training_add_suite(tb_training *training, const tb_training_suite *suite,
                                       tb_error *error);

typedef enum {
    TB_JOB_NONE = 0,
    /* Undo the last build's alterations, in whichever suite. Then apply `sites` or `edits`, if
     * there are any, and compile. */
    TB_JOB_BUILD = 1,
    /* Run `tests` on the last build, untraced, in the runner's usual order, and with no state left
     * from the project's code of an earlier job. */
    TB_JOB_TEST = 2,
    /* Backfill only. Make the copy a checkout of `commit`, set it up, and record a run there, in a
     * store of the host's own. Add the suite, which replaces the last, and then report. */
    TB_JOB_CHECK_OUT = 3,
} tb_job_kind;

typedef struct {
    const char *path;     /* of a source file, from the root */
    const uint8_t *bytes; /* its new content, or NULL to delete it */
    size_t size;
} tb_file_patch;

typedef struct {
    const char *id;
    const char *file; /* as in tb_test */
    uint64_t limit_us;
} tb_job_test;

/* Lent until the next call of tb_training_next. */
typedef struct {
    tb_job_kind kind;
    size_t suite;
    const uint32_t *sites; /* indexes into the suite's */
    size_t site_count;
    const tb_file_patch *edits;
    size_t edit_count;
    const tb_job_test *tests;
    size_t test_count;
    uint64_t start_limit_us; /* for starting the runner and loading the tests */
    uint64_t limit_us;       /* for the whole job: stop then, and report what has ended */
    const char *commit;
} tb_training_job;

TB_API tb_status tb_training_next(tb_training *training, tb_training_job *job, tb_error *error);

typedef enum {
    TB_TRIAL_NOT_RUN = 0, /* it may be handed out again */
    TB_TRIAL_PASSED = 1,
    TB_TRIAL_FAILED = 2,
    TB_TRIAL_SKIPPED = 3, /* also a test that the runner no longer finds */
    /* It passed its limit, or its process died. The host may end the job there. */
    TB_TRIAL_STOPPED = 4,
} tb_trial;

typedef struct {
    tb_trial outcome;
    uint64_t duration_us;
} tb_job_result;

typedef struct {
    /* The code did not compile, or the runner could not start or load the tests on it. */
    bool unbuilt;
    const tb_job_result *results; /* one for each of the job's tests, in that order, or none */
    size_t result_count;
} tb_job_report;

TB_API tb_status tb_training_report(tb_training *training, const tb_job_report *report,
                                    tb_error *error);

/* It may be called at any point, as after an interruption. An unfinished change is dropped. */
TB_API tb_status tb_training_finish(tb_training *training, tb_error *error);

/* The notice, progress with the time left, and the summary. Lent until the training closes. */
TB_API bool tb_training_next_message(tb_training *training, tb_message *message);

/* Accepts NULL. */
TB_API void tb_training_close(tb_training *training);

/* ---- Commands ---- */

/* A command works on a store and the project's history. It needs no runner and no session. */
typedef struct {
    const char *name;
    const char *help;
    const char *operands; /* as a usage line shows them: "STORE...", or "" for none */
    const char *example;  /* what might follow the name on a command line */
} tb_command_info;

/* The command at `index`, or its own option at `option`. NULL past the last one. */
TB_API const tb_command_info *tb_command_at(size_t index);
TB_API const tb_setting_info *tb_command_option_at(size_t index, size_t option);

typedef struct {
    const char *name;
    tb_names operands; /* paths among them are absolute */
    const tb_pair *options;
    size_t option_count;
    tb_names cells; /* what the host has read for the command, a record in each */
} tb_command;

typedef struct {
    const char *text; /* the output: whole lines, or JSON */
    const tb_message *messages;
    size_t message_count;
    void *memory; /* the engine's */
} tb_answer;

/* Of `options`, the paths and the suite are not needed, and the language only says how the user
 * spells settings. The answer is the caller's, also after an error. */
TB_API tb_status tb_command_run(const tb_options *options, const tb_command *command,
                                tb_answer *answer, tb_error *error);
TB_API void tb_answer_free(tb_answer *answer);

#ifdef __cplusplus
}
#endif

#endif
