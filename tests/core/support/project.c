#include "support/project.h"

#include "base/files.h"
#include "base/paths.h"
#include "support/javac.h"

#include <string.h>

project project_make(tb_arena *arena) {
    project self = {.arena = arena, .root = test_folder(arena)};
    test_write(arena, self.root, "app.py",
               "FACTOR = 2\n\n"
               "def add(a, b):\n    return a + b\n\n"
               "def scale(a):\n    return a * FACTOR\n\n"
               "def unused():\n    return 0\n");
    test_write(arena, self.root, "test_app.py",
               "from app import add, scale\n\n"
               "def test_add():\n    assert add(1, 2) == 3\n\n"
               "def test_scale():\n    assert scale(2) == 4\n");
    self.tests[0] = (project_test){
        .id = "test_add",
        .probes = {{TB_PROBE_CODE, "test_app.py", NULL, 3}, {TB_PROBE_CODE, "app.py", NULL, 3}}};
    self.tests[1] = (project_test){
        .id = "test_scale",
        .probes = {{TB_PROBE_CODE, "test_app.py", NULL, 6}, {TB_PROBE_CODE, "app.py", NULL, 6}}};
    self.settings[0] = (tb_setting){"audit", "0", false};
    return self;
}

void project_write_java(const project *self, const char *sum) {
    tb_arena *arena = self->arena;
    const test_source sources[] = {
        {"p/App.java", tb_arena_format(arena,
                                       "class App { static int factor = 2;"
                                       "  static int add(int a, int b) { return %s; }"
                                       "  static int scale(int a) { return a * factor; } }",
                                       sum)},
        {"p/AddTest.java", "class AddTest { void runs() { App.add(1, 2); } }"},
        {"p/ScaleTest.java", "class ScaleTest { void runs() { App.scale(2); } }"},
    };
    for (size_t i = 0; i < TB_COUNT_OF(sources); i++) {
        test_write(arena, tb_path_join(arena, self->root, "src"), sources[i].path,
                   tb_arena_format(arena, "package p; %s", sources[i].text));
    }
    test_classes classes = test_compile(arena, arena, sources, TB_COUNT_OF(sources));
    for (size_t i = 0; i < classes.count; i++) {
        const char *path = test_write(arena, tb_path_join(arena, self->root, "classes"),
                                      classes.items[i].path, "");
        CHECK_OK(tb_file_write(path, classes.items[i].bytes, &test_error));
    }
}

project project_make_java(tb_arena *arena) {
    project self = {.arena = arena, .root = test_folder(arena), .language = TB_LANGUAGE_JVM};
    project_write_java(&self, "a + b");
    self.tests[0] = (project_test){.id = "p.AddTest",
                                   .probes = {{TB_PROBE_CODE, "p/AddTest", "runs()V", 0},
                                              {TB_PROBE_CODE, "p/App", "add(II)I", 0}}};
    self.tests[1] = (project_test){.id = "p.ScaleTest",
                                   .probes = {{TB_PROBE_CODE, "p/ScaleTest", "runs()V", 0},
                                              {TB_PROBE_CODE, "p/App", "scale(I)I", 0}}};
    self.settings[0] = (tb_setting){"audit", "0", false};
    return self;
}

static const char *test_file(const project *self) {
    return self->language == TB_LANGUAGE_PYTHON ? "test_app.py" : NULL;
}

void project_edit(const project *self, const char *file, const char *old, const char *replacement) {
    tb_bytes bytes = {0};
    CHECK_OK(tb_file_read(self->arena, tb_arena_format(self->arena, "%s/%s", self->root, file),
                          SIZE_MAX / 8, &bytes, &test_error));
    const char *text = (const char *)bytes.data;
    const char *place = strstr(text, old);
    CHECK(place && !strstr(place + 1, old));
    test_write(self->arena, self->root, file,
               tb_arena_format(self->arena, "%.*s%s%s", (int)(place - text), text, replacement,
                               place + strlen(old)));
}

static tb_status record(const project *self, tb_session *session, const project_test *test) {
    tb_probe probes[MAX_PROJECT_PROBES];
    uint32_t indexes[MAX_PROJECT_PROBES];
    uint32_t count = 0;
    for (; count < MAX_PROJECT_PROBES && test->probes[count].subject; count++) {
        probes[count] = test->probes[count];
        if (self->language == TB_LANGUAGE_PYTHON && probes[count].kind <= TB_PROBE_FOLDER) {
            probes[count].subject =
                tb_arena_format(self->arena, "%s/%s", self->root, probes[count].subject);
        }
        indexes[count] = count;
    }
    tb_result result = {.id = test->id,
                        .file = test_file(self),
                        .outcome = test->outcome,
                        .duration_us = 1000,
                        .traced = true,
                        .trace = {indexes, count}};
    tb_batch batch = {
        .probes = probes, .probe_count = count, .results = &result, .result_count = 1};
    return tb_session_record(session, &batch, &test_error);
}

static tb_status run_tests(project *self, tb_session *session, tb_writer *ran) {
    tb_test listed[MAX_PROJECT_TESTS] = {0};
    size_t count = 0;
    for (; count < MAX_PROJECT_TESTS && self->tests[count].id; count++) {
        listed[count] = (tb_test){.id = self->tests[count].id, .file = test_file(self)};
    }
    tb_plan plan = {0};
    const char *json = "";
    tb_status status = tb_session_plan(session, listed, count, &plan, &test_error);
    status = status == TB_OK ? tb_session_plan_json(session, &json, &test_error) : status;
    self->json = tb_arena_text(self->arena, status == TB_OK ? json : "");
    if (self->while_running) {
        self->while_running(self);
    }
    for (size_t i = 0; status == TB_OK && i < plan.selected_count; i++) {
        if (self->stop_after && i == self->stop_after) {
            return TB_OK;
        }
        tb_write_format(ran, "%s%s:%s", i ? " " : "", plan.tests[i].id, plan.tests[i].reason);
        status = record(self, session, &self->tests[plan.tests[i].index]);
    }
    return status == TB_OK ? tb_session_finish(session, (tb_names){0}, &test_error) : status;
}

tb_status project_try_run(project *self, const char **ran) {
    const tb_path paths[] = {{TB_PATH_CODE, tb_path_join(self->arena, self->root, "classes")},
                             {TB_PATH_SOURCES, tb_path_join(self->arena, self->root, "src")}};
    tb_options options = {.language = self->language,
                          .root = self->root,
                          .paths = paths,
                          .path_count = self->language == TB_LANGUAGE_JVM ? TB_COUNT_OF(paths) : 0,
                          .settings = self->settings,
                          .environment = &self->variable,
                          .environment_count = self->variable != NULL};
    while (options.setting_count < TB_COUNT_OF(self->settings) &&
           self->settings[options.setting_count].name) {
        options.setting_count++;
    }
    tb_writer tests = {.arena = self->arena};
    tb_writer said = {.arena = self->arena};
    tb_session *session = NULL;
    tb_status status = tb_session_open(&session, &options, &test_error);
    status = status == TB_OK ? tb_session_prepare(session, &self->runner, &test_error) : status;
    status = status == TB_OK ? run_tests(self, session, &tests) : status;
    for (tb_message message; session && tb_session_next_message(session, &message);) {
        if (message.level != TB_MESSAGE_DETAIL) {
            tb_write_format(&said, "%s\n", message.text);
        }
    }
    tb_session_close(session);
    self->said = tb_writer_text(&said);
    *ran = tb_writer_text(&tests);
    return status;
}

const char *project_run(project *self) {
    const char *ran = NULL;
    CHECK_OK(project_try_run(self, &ran));
    return ran;
}
