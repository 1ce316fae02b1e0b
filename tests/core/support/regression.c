#include "support/regression.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"

#include <unistd.h>

project regression_make(tb_arena *arena) {
    project app = project_make(arena);
    CHECK_TEXT(project_run(&app), "test_add:new test_scale:new");
    project_edit(&app, "app.py", "a + b", "a - b");
    app.tests[0].outcome = TB_OUTCOME_FAILED;
    return app;
}

project regression_make_java(tb_arena *arena) {
    project app = project_make_java(arena);
    CHECK_TEXT(project_run(&app), "p.AddTest:new p.ScaleTest:new");
    project_write_java(&app, "a - b");
    app.tests[0].outcome = TB_OUTCOME_FAILED;
    return app;
}

static tb_text_list files_of_store(const project *app) {
    tb_text_list names = {0};
    CHECK_OK(tb_folder_list(app->arena, tb_path_join(app->arena, app->root, USUAL_STORE), &names,
                            &test_error));
    return names;
}

void regression_restore(const project *app, tb_bytes database) {
    tb_text_list names = files_of_store(app);
    for (size_t i = 0; i < names.count; i++) {
        const char *path =
            tb_arena_format(app->arena, "%s/" USUAL_STORE "/%s", app->root, names.items[i]);
        CHECK_EQUAL(unlink(path), 0);
    }
    CHECK_OK(tb_file_write(store_path(app, USUAL_STORE), database, &test_error));
}

size_t regression_set_aside(const project *app) {
    tb_text_list names = files_of_store(app);
    size_t count = 0;
    for (size_t i = 0; i < names.count; i++) {
        count += tb_text_starts(names.items[i], "store.db.damaged-");
    }
    return count;
}

void regression_check_intact(project *app) {
    const char *ran = project_run(app);
    const char *near = tb_arena_format(app->arena, "%s:near", app->tests[0].id);
    const char *failed = tb_arena_format(app->arena, "%s:failed", app->tests[0].id);
    CHECK_TEXT(tb_text_equals(ran, failed) ? near : ran, near);
    CHECK_EQUAL(regression_set_aside(app), 0);
    CHECK(store_ask(app, USUAL_STORE, "SELECT integrity_check = 'ok' FROM pragma_integrity_check"));
}
