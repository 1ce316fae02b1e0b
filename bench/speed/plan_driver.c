/* Plays pytest's part on a generated project, through the public API.
 *
 * Usage: plan_driver ROOT TESTS write              the project's files
 *        plan_driver ROOT TESTS record             a run in which every test passes
 *        plan_driver ROOT TESTS edit|undo FUNCTION
 *        plan_driver ROOT TESTS add FUNCTION       a new function in that one's module
 *        plan_driver ROOT TESTS plan               prints how many tests it selects, and its KiB */
#include "base/files.h"
#include "base/map.h"
#include "base/paths.h"
#include "base/text.h"
#include "project.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BATCHES = 10
};

static tb_error error;

static void require(tb_status status) {
    if (status != TB_OK) {
        (void)fprintf(stderr, "plan_driver failed: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static void put(tb_arena *arena, const generated *project, const char *name, tb_bytes text) {
    const char *path = tb_path_join(arena, project->root, name);
    require(tb_folder_make(tb_path_join(arena, path, ".."), &error));
    require(tb_file_write(path, text, &error));
}

static void put_module(const generated *project, uint32_t module, uint32_t edited) {
    tb_arena arena = {0};
    put(&arena, project, generated_module_path(&arena, module),
        generated_module(&arena, project, module, edited));
    tb_arena_free(&arena);
}

static void add_function(const generated *project, uint32_t module) {
    static const char TEXT[] = "\ndef added(value):\n    return min(value, LIMIT)\n";
    tb_arena arena = {0};
    const char *path = tb_path_join(&arena, project->root, generated_module_path(&arena, module));
    require(tb_file_append(path, (tb_bytes){(const uint8_t *)TEXT, sizeof TEXT - 1}, &error));
    tb_arena_free(&arena);
}

static void write_project(const generated *project) {
    for (uint32_t module = 0; module < project->modules; module++) {
        put_module(project, module, TB_NONE);
    }
    for (uint32_t file = 0; file < project->test_files; file++) {
        tb_arena arena = {0};
        put(&arena, project, generated_test_path(&arena, file),
            generated_test_file(&arena, project, file));
        tb_arena_free(&arena);
    }
}

static tb_session *start(const generated *project) {
    tb_session *session = NULL;
    require(tb_session_open(&session, &(tb_options){.root = project->root}, &error));
    require(tb_session_prepare(session, &(tb_runner){0}, &error));
    return session;
}

typedef struct {
    tb_arena arena;
    const generated *project;
    TB_LIST(tb_probe) probes;
    tb_map probe_of_function;
    TB_LIST(tb_result) results;
    TB_LIST(tb_shared_work) shared;
    TB_LIST(tb_listing) listings;
} batching;

static uint32_t add_probe(batching *state, tb_probe_kind kind, const char *file, uint32_t line) {
    const char *path = tb_path_join(&state->arena, state->project->root, file);
    (void)TB_PUSH(&state->arena, &state->probes, (tb_probe){kind, path, NULL, line});
    return (uint32_t)state->probes.count - 1;
}

static void add_load(batching *state, const char *file) {
    tb_shared_work load = {.holder = add_probe(state, TB_PROBE_LOADED, file, 0)};
    (void)TB_PUSH(&state->arena, &state->shared, load);
}

static tb_trace trace_of(batching *state, uint32_t test, const char *file) {
    tb_arena *arena = &state->arena;
    tb_index_list trace = {0};
    generated_trace(arena, state->project, test, &trace);
    for (size_t i = 0; i < trace.count; i++) {
        uint32_t function = trace.items[i];
        if (!tb_map_has(&state->probe_of_function, function)) {
            const char *module = generated_module_path(arena, function / FUNCTIONS_PER_MODULE);
            tb_map_put(arena, &state->probe_of_function, function,
                       add_probe(state, TB_PROBE_CODE, module, generated_function_line(function)));
        }
        trace.items[i] = tb_map_get(&state->probe_of_function, function);
    }
    uint32_t own = add_probe(state, TB_PROBE_CODE, file, generated_test_line(test));
    (void)TB_PUSH(arena, &trace, own);
    return (tb_trace){trace.items, trace.count};
}

static void add_test_file(batching *state, uint32_t number) {
    tb_arena *arena = &state->arena;
    const char *file = generated_test_path(arena, number);
    tb_text_list ids = {0};
    for (uint32_t test = number * TESTS_PER_FILE; ids.count < TESTS_PER_FILE; test++) {
        tb_result result = {.id = generated_test_id(arena, test),
                            .file = file,
                            .duration_us = 1000 + test % 97 * 1000,
                            .traced = true,
                            .trace = trace_of(state, test, file)};
        (void)TB_PUSH(arena, &state->results, result);
        (void)TB_PUSH(arena, &ids, result.id);
        require(tb_arena_status(arena, &error));
    }
    add_load(state, file);
    (void)TB_PUSH(arena, &state->listings, (tb_listing){file, {ids.items, ids.count}, false, {0}});
}

static void record(const generated *project) {
    tb_session *session = start(project);
    for (uint32_t batch = 0; batch < BATCHES; batch++) {
        batching state = {.project = project};
        for (uint32_t module = 0; batch == 0 && module < project->modules; module++) {
            add_load(&state, generated_module_path(&state.arena, module));
        }
        for (uint32_t file = project->test_files * batch / BATCHES;
             file < project->test_files * (batch + 1) / BATCHES; file++) {
            add_test_file(&state, file);
        }
        require(tb_arena_status(&state.arena, &error));
        require(tb_session_record(session,
                                  &(tb_batch){state.probes.items, state.probes.count,
                                              state.results.items, state.results.count,
                                              state.shared.items, state.shared.count,
                                              state.listings.items, state.listings.count},
                                  &error));
        tb_arena_free(&state.arena);
    }
    require(tb_session_finish(session, (tb_names){0}, &error));
    tb_session_close(session);
}

/* getrusage would count the parent's memory too, from before the exec. */
static unsigned long peak_kib(void) {
    static const char LABEL[] = "VmHWM:";
    char line[256] = "";
    FILE *status = fopen("/proc/self/status", "r");
    require(status ? TB_OK : tb_fail_errno(&error, "read", "/proc/self/status"));
    while (fgets(line, sizeof line, status) && !tb_text_starts(line, LABEL)) {
    }
    (void)fclose(status);
    return strtoul(line + strlen(LABEL), NULL, 10);
}

/* As pytest does, it lists only the tests in the files that the engine wants loaded. */
static void plan(const generated *project) {
    tb_arena arena = {0};
    const char **files = TB_NEW(&arena, const char *, project->test_files);
    bool *load = TB_NEW(&arena, bool, project->test_files);
    tb_test *tests = TB_NEW(&arena, tb_test, (size_t)project->test_files * TESTS_PER_FILE);
    require(tb_arena_status(&arena, &error));
    for (uint32_t file = 0; file < project->test_files; file++) {
        files[file] = generated_test_path(&arena, file);
    }
    tb_session *session = start(project);
    require(tb_session_choose(session, (tb_names){files, project->test_files}, load, &error));
    size_t count = 0;
    for (uint32_t test = 0; test < project->test_files * TESTS_PER_FILE; test++) {
        uint32_t file = test / TESTS_PER_FILE;
        if (load[file]) {
            tests[count++] = (tb_test){.id = generated_test_id(&arena, test),
                                       .file = files[file],
                                       .line = generated_test_line(test),
                                       .groups = {&files[file], 1}};
        }
    }
    tb_plan made;
    require(tb_session_plan(session, tests, count, &made, &error));
    printf("%zu %lu\n", made.selected_count, peak_kib());
    tb_session_close(session);
    tb_arena_free(&arena);
}

int main(int argc, char **argv) {
    if (argc < 4) {
        (void)fprintf(stderr,
                      "Usage: plan_driver ROOT TESTS write|record|plan|edit N|add N|undo N\n");
        return EXIT_FAILURE;
    }
    generated project = generated_make(argv[1], (uint32_t)strtoul(argv[2], NULL, 10));
    uint32_t function = argc > 4 ? (uint32_t)strtoul(argv[4], NULL, 10) : 0;
    uint32_t module = function / FUNCTIONS_PER_MODULE % project.modules;
    if (tb_text_equals(argv[3], "add")) {
        add_function(&project, module);
    } else if (argc > 4) {
        put_module(&project, module,
                   tb_text_equals(argv[3], "edit") ? function % FUNCTIONS_PER_MODULE : TB_NONE);
    } else if (tb_text_equals(argv[3], "write")) {
        write_project(&project);
    } else if (tb_text_equals(argv[3], "record")) {
        record(&project);
    } else {
        plan(&project);
    }
    return EXIT_SUCCESS;
}
