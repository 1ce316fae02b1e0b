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
