/* The cache files beside the database save time, and decide nothing. */
#include "base/files.h"
#include "base/paths.h"
#include "support/regression.h"

#include <string.h>
#include <unistd.h>

static const char *const FILES[] = {"outlines.cache", "traces.cache", "links.cache"};

static const char *cache_path(const project *app, size_t index) {
    return tb_arena_format(app->arena, "%s/%s/%s", app->root, USUAL_STORE, FILES[index]);
}

static size_t count_caches(const project *app) {
    size_t count = 0;
    for (size_t i = 0; i < TB_COUNT_OF(FILES); i++) {
        count += tb_path_exists(cache_path(app, i));
    }
    return count;
}

static const char *run_dry(project *app) {
    app->settings[1] = (tb_setting){"dry_run", "true", true};
    (void)project_run(app);
    app->settings[1] = (tb_setting){0};
    return app->said;
}

/* The caches have been written, and since then `add` has been edited. */
static project cached(tb_arena *arena) {
    project app = project_make(arena);
    (void)project_run(&app);
    project_edit(&app, "app.py", "a + b", "b + a");
    CHECK_TEXT(project_run(&app), "test_add:near");
    CHECK_EQUAL(count_caches(&app), TB_COUNT_OF(FILES));
    project_edit(&app, "app.py", "b + a", "a - b");
    return app;
}

TEST(prune_removes_them_and_a_dry_run_writes_none) {
    project app = cached(arena);
    CHECK_OK(store_command(&app, USUAL_STORE, &(tb_command){.name = "prune"}));
    CHECK_CONTAINS(run_dry(&app), "1 of 2 tests");
    CHECK_EQUAL(count_caches(&app), 0);
}

TEST(a_flipped_bit_or_a_lost_end_changes_no_plan) {
    project app = cached(arena);
    const char *expected = run_dry(&app);
    for (size_t index = 0; index < TB_COUNT_OF(FILES); index++) {
        const char *path = cache_path(&app, index);
        tb_bytes sound;
        CHECK_OK(tb_file_read(arena, path, 1 << 20, &sound, &test_error));
        for (size_t place = 0; place < sound.size; place += test_stride(7)) {
            uint8_t *bytes = (uint8_t *)tb_arena_copy(arena, sound.data, sound.size);
            bytes[place] ^= 1;
            CHECK_OK(tb_file_write(path, (tb_bytes){bytes, place % 2 ? place : sound.size}, NULL));
            CHECK_TEXT(run_dry(&app), expected);
        }
        CHECK_OK(tb_file_write(path, sound, &test_error));
    }
}

TEST(the_traces_of_a_store_with_other_unit_ids_are_not_used) {
    project app = cached(arena);
    tb_bytes traces;
    CHECK_OK(tb_file_read(arena, cache_path(&app, 1), 1 << 20, &traces, &test_error));
    project other = project_make(arena);
    project_test first = other.tests[0];
    other.tests[0] = other.tests[1];
    other.tests[1] = first;
    (void)project_run(&other);
    CHECK_OK(tb_file_write(cache_path(&other, 1), traces, &test_error));
    project_edit(&other, "app.py", "a + b", "a - b");
    CHECK_TEXT(project_run(&other), "test_add:near");
}

TEST(unit_ids_may_lie_far_apart) {
    for (int gap = UINT16_MAX - 2; gap < UINT16_MAX + 2; gap++) {
        project app = project_make(arena);
        app.stop_after = 1;
        (void)project_run(&app);
        app.stop_after = 0;
        store_alter(&app, USUAL_STORE,
                    tb_arena_format(arena, "INSERT INTO unit VALUES (%d, 1)", gap));
        (void)project_run(&app);
        project_edit(&app, "app.py", "FACTOR = 2", "FACTOR = 3");
        CHECK_TEXT(project_run(&app), "test_scale:near");
    }
}

TEST(a_link_in_the_place_of_a_cache_is_not_written_through) {
    project app = project_make(arena);
    (void)project_run(&app);
    const char *target = test_write(arena, test_folder(arena), "precious", "mine");
    for (size_t i = 0; i < TB_COUNT_OF(FILES); i++) {
        tb_file_remove(cache_path(&app, i));
        CHECK_EQUAL(symlink(target, cache_path(&app, i)), 0);
    }
    project_edit(&app, "app.py", "a + b", "a - b");
    CHECK_TEXT(project_run(&app), "test_add:near");
    CHECK(tb_file_starts(target, "mine"));
    CHECK(!tb_path_is_link(cache_path(&app, 0)));
}

static tb_session *start_on_threads(const project *app) {
    tb_session *session = NULL;
    tb_setting settings[] = {{"threads", "4", true}, {"audit", "0", true}};
    tb_options options = {.root = app->root, .settings = settings, .setting_count = 2};
    CHECK_OK(tb_session_open(&session, &options, &test_error));
    CHECK_OK(tb_session_prepare(session, &app->runner, &test_error));
    return session;
}

TEST(several_threads_judge_each_of_many_tests_by_its_own_trace) {
    enum {
        COUNT = 3000
    };
    static const uint32_t PROBES[] = {0, 1};
    project app = project_make(arena);
    const char *path = tb_path_join(arena, app.root, "app.py");
    tb_probe probes[] = {{TB_PROBE_CODE, path, NULL, 3}, {TB_PROBE_CODE, path, NULL, 6}};
    tb_result *results = TB_NEW(arena, tb_result, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        results[i] = (tb_result){.id = tb_arena_format(arena, "%s %zu", i % 3 ? "scale" : "add", i),
                                 .file = "test_app.py",
                                 .traced = true,
                                 .trace = {&PROBES[i % 3 != 0], 1}};
    }
    tb_session *session = start_on_threads(&app);
    tb_batch batch = {
        .probes = probes, .probe_count = 2, .results = results, .result_count = COUNT};
    CHECK_OK(tb_session_record(session, &batch, &test_error));
    tb_session_close(session);
    project_edit(&app, "app.py", "a + b", "a - b");
    for (int round = 0; round < 2; round++) {
        tb_plan plan;
        session = start_on_threads(&app);
        CHECK_OK(tb_session_plan(session, NULL, 0, &plan, &test_error));
        CHECK_EQUAL(plan.selected_count, COUNT / 3);
        for (size_t i = 0; i < plan.selected_count; i++) {
            CHECK_CONTAINS(plan.tests[i].id, "add");
        }
        tb_session_close(session);
    }
}
