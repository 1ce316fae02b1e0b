/* Each allocation of the engine and of SQLite fails in turn. Under the sanitizers an arena takes
 * each of its allocations from calloc. The linker sends calloc and the public calls through here.
 */
#include "support/python.h"
#include "support/regression.h"

#include <sqlite3.h>

static int depth_in_engine;
static size_t countdown; /* the allocation that brings it to 0 fails */
static sqlite3_mem_methods plain_memory;

static bool is_refused(void) {
    return depth_in_engine && countdown && --countdown == 0;
}

void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *wrapped_calloc(size_t count, size_t size) __asm__("__wrap_calloc");

void *wrapped_calloc(size_t count, size_t size) {
    return is_refused() ? NULL : real_calloc(count, size);
}

static void *allocate_for_sqlite(int size) {
    return is_refused() ? NULL : plain_memory.xMalloc(size);
}

static void *grow_for_sqlite(void *memory, int size) {
    return is_refused() ? NULL : plain_memory.xRealloc(memory, size);
}

__attribute__((constructor)) static void route_sqlite(void) {
    CHECK_EQUAL(sqlite3_config(SQLITE_CONFIG_GETMALLOC, &plain_memory), SQLITE_OK);
    sqlite3_mem_methods failing = plain_memory;
    failing.xMalloc = allocate_for_sqlite;
    failing.xRealloc = grow_for_sqlite;
    CHECK_EQUAL(sqlite3_config(SQLITE_CONFIG_MALLOC, &failing), SQLITE_OK);
}

#define WRAP(name, parameters, ...)                                                                \
    tb_status real_##name parameters __asm__("__real_tb_" #name);                                  \
    tb_status wrapped_##name parameters __asm__("__wrap_tb_" #name);                               \
    tb_status wrapped_##name parameters {                                                          \
        depth_in_engine++;                                                                         \
        tb_status status = real_##name(__VA_ARGS__);                                               \
        depth_in_engine--;                                                                         \
        return status;                                                                             \
    }

WRAP(session_open, (tb_session * *made, const tb_options *options, tb_error *error), made, options,
     error)
WRAP(session_prepare, (tb_session * self, const tb_runner *runner, tb_error *error), self, runner,
     error)
WRAP(session_plan,
     (tb_session * self, const tb_test *tests, size_t count, tb_plan *plan, tb_error *error), self,
     tests, count, plan, error)
WRAP(session_plan_json, (tb_session * self, const char **json, tb_error *error), self, json, error)
WRAP(session_record, (tb_session * self, const tb_batch *batch, tb_error *error), self, batch,
     error)
WRAP(session_finish, (tb_session * self, tb_names order, tb_error *error), self, order, error)
WRAP(command_run,
     (const tb_options *options, const tb_command *command, tb_answer *answer, tb_error *error),
     options, command, answer, error)

typedef tb_status attempt(project *app, const void *details);

static void fail_each_allocation(project app, attempt *work, const void *details, size_t stride) {
    tb_bytes before = store_bytes(&app, USUAL_STORE);
    size_t refusals = 0;
    for (size_t place = 1, left = 0; left == 0; place += test_stride(stride)) {
        tb_arena scratch = {0};
        app.arena = &scratch;
        regression_restore(&app, before);
        countdown = place;
        tb_status status = work(&app, details);
        left = countdown;
        countdown = 0;
        CHECK_TEXT(status == TB_OK || status == TB_ERROR_MEMORY ? "" : test_error.message, "");
        refusals += status == TB_ERROR_MEMORY;
        regression_check_intact(&app);
        tb_arena_free(&scratch);
    }
    CHECK(refusals > 0);
}

static tb_status run(project *app, const void *details) {
    const char *ran = NULL;
    tb_status status = project_try_run(app, &ran);
    if (status == TB_OK) {
        CHECK_TEXT(ran, details);
    }
    return status;
}

static tb_status answer(project *app, const void *command) {
    return store_command(app, USUAL_STORE, command);
}

TEST(a_run_fails_cleanly_or_finds_the_regression) {
    fail_each_allocation(regression_make(arena), run, "test_add:near", 23);
}

TEST(a_java_run_fails_cleanly_or_finds_the_regression) {
    fail_each_allocation(regression_make_java(arena), run, "p.AddTest:near", 23);
}

TEST(an_outline_that_memory_cannot_hold_is_not_called_damaged) {
    tb_writer bytes = {.arena = arena};
    tb_outline_encode(test_scan_python(arena, "def f(): g()\ndef g(): f()\n"), &bytes);
    for (size_t place = 1, left = 0; left == 0; place++) {
        tb_arena scratch = {0};
        depth_in_engine = 1;
        countdown = place;
        tb_status status =
            tb_outline_decode(&scratch, tb_writer_bytes(&bytes), &(tb_outline){0}, NULL);
        left = countdown;
        countdown = 0;
        depth_in_engine = 0;
        CHECK_EQUAL(status, left ? TB_OK : TB_ERROR_MEMORY);
        tb_arena_free(&scratch);
    }
}

static void fail_each_allocation_of(tb_arena *arena, const char *name, const char *operand) {
    project app = regression_make(arena);
    (void)project_run(&app);
    store_copy(&app, USUAL_STORE, "shard");
    bool is_path = operand && operand[0] == '/';
    operand = is_path ? tb_arena_format(arena, "%s%s", app.root, operand) : operand;
    tb_command command = {.name = name, .operands = {&operand, operand != NULL}};
    fail_each_allocation(app, answer, &command, 97);
}

TEST(a_question_fails_cleanly_and_leaves_the_store_whole) {
    fail_each_allocation_of(arena, "status", NULL);
    fail_each_allocation_of(arena, "explain", "test_add");
    fail_each_allocation_of(arena, "export", "history");
}

TEST(a_merge_fails_cleanly_and_leaves_the_store_whole) {
    fail_each_allocation_of(arena, "merge", "/shard");
}
