/* A project on disk, and runs of it through the public API, with a tracer's part played by
 * the test. */
#ifndef TB_TESTS_PROJECT_H
#define TB_TESTS_PROJECT_H

#include "support/check.h"

enum {
    MAX_PROJECT_TESTS = 8,
    MAX_PROJECT_PROBES = 8
};

/* A test in test_app.py, and what it does whenever it runs. Probes' paths are from the root. */
typedef struct {
    const char *id;
    tb_probe probes[MAX_PROJECT_PROBES];
    tb_outcome outcome;
} project_test;

typedef struct {
    tb_arena *arena;
    const char *root;
    tb_language language;
    project_test tests[MAX_PROJECT_TESTS];
    tb_setting settings[4];
    const char *variable; /* NAME=VALUE */
    tb_runner runner;
    size_t stop_after;             /* if not 0, the run is killed after this many results */
    void (*while_running)(void *); /* called with the project, between planning and recording */
    const char *said;              /* the last run's messages */
    const char *json;
} project;

/* app.py has add (line 3), scale (6), which reads FACTOR, and unused (9). test_app.py has test_add
 * and test_scale, which run them. Audits are off. */
project project_make(tb_arena *arena);

/* The same in Java, with p.AddTest and p.ScaleTest. Sources are in src, and classes in classes. */
project project_make_java(tb_arena *arena);

/* Gives the Java project's add this expression of a and b, and compiles. */
void project_write_java(const project *self, const char *sum);

/* Replaces the one place where `old` stands. */
void project_edit(const project *self, const char *file, const char *old, const char *replacement);

/* Gives "id:reason" for each test that ran, in order, with spaces between. */
tb_status project_try_run(project *self, const char **ran);
const char *project_run(project *self);

#endif
