/* `explain`, on runs whose tracer is played by the test. */
#include "base/files.h"
#include "base/paths.h"
#include "domain/decisions.h"
#include "store/store.h"
#include "support/answers.h"
#include <string.h>

static const char *explain(project *app, const char *name) {
    return project_ask(app, "explain", name, NULL);
}

static project recorded(tb_arena *arena) {
    project app = project_make(arena);
    project_run(&app);
    return app;
}

TEST(a_test_that_ran_and_one_that_did_not_each_get_their_path) {
    project app = recorded(arena);
    CHECK_CONTAINS(explain(&app, "test_add"), "test_add ran and passed\n  why       new: ");
    project_edit(&app, "app.py", "a + b", "b + a");
    project_run(&app);
    project_edit(&app, "app.py", "FACTOR = 2\n", "\n\nFACTOR = 3\n");
    CHECK_CONTAINS(explain(&app, "test_add"),
                   "test_add ran and passed\n"
                   "  why       near: it ran or read what changed\n"
                   "  path      test_app.test_add (test_app.py:3)\n"
                   "            ran app.add (app.py:3), whose body changed\n"
                   "  score     0.30 by the rule, whose scores only set the order\n"
                   "  features   0.00020  to begin with\n"
                   "            +0.20     shared_words is 1\n"
                   "            +0.100    unit_distance is 0\n"
                   "  order     1 of 1\n"
                   "  history   2 runs, 0 failures, 0 flakes; takes under 0.01s\n");
    CHECK_CONTAINS(
        explain(&app, "test_scale"),
        "test_scale did not run\n"
        "  why       dropped: it loads changed code, but nothing that it ran comes near that\n"
        "  path      test_scale\n"
        "            loads app.py\n"
        "            holds app.add (app.py:3), whose body changed\n");
    CHECK_CONTAINS(app.said, "1 function changed in 1 file; ran 1 of 2 tests\n  owed ");
}

TEST(a_path_follows_a_value_to_what_it_is_computed_from) {
    project app = project_make(arena);
    project_edit(&app, "app.py", "FACTOR = 2\n\n", "BASE = 1\nFACTOR = BASE * 2\n");
    project_run(&app);
    project_edit(&app, "app.py", "BASE = 1", "BASE = 2");
    project_run(&app);
    CHECK_CONTAINS(explain(&app, "test_scale"),
                   "            ran app.scale (app.py:6)\n"
                   "            names app.FACTOR (app.py:2)\n"
                   "            depends on app.BASE (app.py:1), which was changed\n");
}

TEST(a_path_ends_at_an_input_or_at_the_test_itself) {
    project app = project_make(arena);
    tb_pair plugin = {"plugin x", "1"};
    app.runner = (tb_runner){.inputs = &plugin, .input_count = 1};
    app.tests[0].probes[2] = (tb_probe){TB_PROBE_FILE, "rates.json", NULL, 0};
    test_write(arena, app.root, "rates.json", "1");
    project_run(&app);
    CHECK_CONTAINS(explain(&app, "rates.json"),
                   "would run 1 of 2 tests (about 0.00s of 0.00s)\n  near      test_add\n");

    test_write(arena, app.root, "rates.json", "22");
    project_run(&app);
    CHECK_CONTAINS(explain(&app, "test_add"), "uses data file rates.json, which was changed\n");
    CHECK_CONTAINS(explain(&app, "test_scale"), "did not run\n  why       unaffected: ");

    plugin.value = "2";
    project_run(&app);
    CHECK_CONTAINS(explain(&app, "test_scale"),
                   "depends on runner input plugin x, which was changed\n");

    project_edit(&app, "test_app.py", "== 4", "== 2 * 2");
    project_run(&app);
    CHECK_CONTAINS(explain(&app, "test_scale"),
                   "  why       edited: its own code changed\n"
                   "  path      test_app.test_scale (test_app.py:6), whose body changed\n"
                   "  score     0.50 by the rule, whose scores only set the order\n"
                   "  order");
}

TEST(a_mode_or_a_filter_is_told_apart_from_the_selection) {
    project app = recorded(arena);
    project_edit(&app, "app.py", "a + b", "b + a");
    app.settings[1] = (tb_setting){"mode", "order", false};
    project_run(&app);
    CHECK_CONTAINS(explain(&app, "test_scale"), "all: mode order runs every test\n"
                                                "            by selection alone it was dropped: ");
    app.tests[1].id = NULL;
    project_run(&app);
    CHECK_CONTAINS(explain(&app, "test_scale"),
                   "was not in the last run\n  why       the runner did not list it");
    CHECK_CONTAINS(project_ask(&app, "explain", "test_scale", "json"), "\"decision\":null");
}

TEST(a_killed_run_a_dry_run_and_training_leave_the_last_plan) {
    project app = recorded(arena);
    project_edit(&app, "app.py", "FACTOR = 2", "FACTOR = 3");
    project_edit(&app, "app.py", "a + b", "b + a");
    const char *before = explain(&app, "test_add");
    app.settings[1] = (tb_setting){"dry_run", "true", false};
    project_run(&app);
    CHECK_TEXT(explain(&app, "test_add"), before);
    app.settings[1] = (tb_setting){0};
    app.stop_after = 1;
    project_run(&app);
    CHECK_CONTAINS(explain(&app, "test_add"),
                   "first run; ran 2 of 2 tests\n            a later run, begun ");
    app.stop_after = 0;
    app.runner.for_training = true;
    CHECK_TEXT(project_run(&app), "test_scale:near");
    CHECK_CONTAINS(explain(&app, "test_scale"), "  why       new: ");
    CHECK_CONTAINS(project_ask(&app, "status", NULL, "json"), "\"saved_us\":0,");
}

TEST(what_a_file_would_run_is_what_the_edit_then_runs) {
    static const struct {
        const char *name, *old, *replacement, *answer, *ran;
    } CASES[] = {
        {"app.py:4", "a + b", "b + a", "app.add would run 1 of 2", "test_add:near"},
        {"./app.py:1", "= 2", "= 3", "app.FACTOR would run 1 of 2", "test_scale:near"},
        {"app.py:10", "return 0", "return 1", "app.unused would run 0 of 2", ""},
        {"test_app.py:7", "== 4", "== 5", "test_scale would run 1 of 2", "test_scale:edited"},
    };
    for (size_t i = 0; i < TB_COUNT_OF(CASES); i++) {
        project app = recorded(arena);
        tb_bytes before = store_bytes(&app, ".tiebreak");
        const char *answer = explain(&app, CASES[i].name);
        CHECK_EQUAL(tb_file_hash_bytes(store_bytes(&app, ".tiebreak")), tb_file_hash_bytes(before));
        CHECK_CONTAINS(answer, CASES[i].answer);
        project_edit(&app, strstr(CASES[i].name, "test_") ? "test_app.py" : "app.py", CASES[i].old,
                     CASES[i].replacement);
        CHECK_TEXT(project_run(&app), CASES[i].ran);
        const char *reason = strchr(CASES[i].ran, ':');
        CHECK(!reason ||
              strstr(answer, tb_arena_format(arena, "  %-9s %.*s\n", reason + 1,
                                             (int)(reason - CASES[i].ran), CASES[i].ran)));
    }
}

TEST(a_file_goes_by_any_of_its_names_and_the_run_s_settings) {
    project app = project_make(arena);
    app.settings[1] = (tb_setting){"always_run", "test_scale", false};
    app.settings[2] = (tb_setting){"inputs", "*.cfg -> test_add", false};
    test_write(arena, app.root, "NOTES", "");
    test_write(arena, app.root, "app.cfg", "");
    project_run(&app);
    const char *whole = explain(&app, "app.py");
    CHECK_CONTAINS(whole, "a change to app.py would run 2 of 2 tests");
    CHECK_CONTAINS(whole, "  pinned    test_scale\n");
    CHECK_TEXT(explain(&app, tb_path_join(arena, app.root, "app.py")), whole);
    CHECK_TEXT(explain(&app, " app "), whole);
    CHECK_CONTAINS(explain(&app, "app.cfg"), "unexplained test_add\n");
    CHECK_CONTAINS(explain(&app, "NOTES"), "no recorded test loaded or read NOTES\n");
    CHECK_TEXT(explain(&app, "app.py:2"), "error: in the last run, line 2 of app.py had no code");
    CHECK_CONTAINS(explain(&app, app.root), "error: '.' is a folder");
}

TEST(a_test_goes_by_any_end_of_its_id_and_a_typo_gets_suggestions) {
    project app = project_make(arena);
    CHECK_CONTAINS(explain(&app, "x"), "error: no finished run is recorded in ");
    app.tests[0].id = "test_app.py::TestSum::test_add[a/../b::c]";
    app.tests[1].id = "test_app.py::test_scale[\x1b[2J\n]";
    project_run(&app);
    const char *names[] = {
        app.tests[0].id, "test_add",
        "TestSum",       "TestSum::test_add",
        "test_a?d",      tb_arena_format(arena, "%s/%s", app.root, app.tests[0].id)};
    for (size_t i = 0; i < TB_COUNT_OF(names); i++) {
        CHECK_CONTAINS(project_ask(&app, "explain", names[i], "brief"),
                       "test_add[a/../b::c] ran and passed: ");
        CHECK(!strstr(app.said, "test_scale"));
    }
    CHECK_CONTAINS(explain(&app, "test_scale"), "test_scale[?[2J?] ran");
    CHECK_TEXT(explain(&app, "test_sacle"),
               "error: no recorded test or file is called 'test_sacle'; "
               "did you mean one of these?\n  test_app.py::test_scale");
    CHECK_TEXT(explain(&app, "nothing_alike"),
               "error: no recorded test or file is called 'nothing_alike'");
    CHECK_TEXT(explain(&app, " "), "error: explain takes the name of one test or file");
}

TEST(a_model_s_features_add_up_to_the_score_in_the_plan) {
    project app = recorded(arena);
    project_record_faults(&app, 12);
    app.settings[1] = (tb_setting){"scorer", "forest", false};
    project_edit(&app, "app.py", "a + b", "b + a");
    project_run(&app);
    const char *json = project_ask(&app, "explain", "test_add", "json");
    double planned = number_after(strstr(app.json, "\"test_add\""), "\"score\": ");
    double sum = number_after(json, "\"base_score\":");
    CHECK(number_after(json, "\"score\":") == planned && sum != planned);
    CHECK(number_after(json, "\"cutoff\":") == number_after(app.json, "\"cutoff\": "));
    for (const char *move = strstr(json, "\"move\":"); move; move = strstr(move + 1, "\"move\":")) {
        sum += number_after(move, "\"move\":");
    }
    CHECK(sum > planned - 1e-4 && sum < planned + 1e-4);
    CHECK_CONTAINS(json, "\"refitted\":false");
    CHECK_CONTAINS(explain(&app, "test_scale"), "dropped: its score is below the cutoff\n");
    CHECK_CONTAINS(app.said, ", by the forest (recall ");
}

TEST(the_plan_alone_explains_a_test_once_the_code_is_dropped) {
    project app = recorded(arena);
    project_edit(&app, "app.py", "a + b", "b + a");
    project_run(&app);
    store_alter(&app, ".tiebreak", "DELETE FROM blob WHERE kind = 3");
    CHECK_CONTAINS(explain(&app, "test_add"), "ran app.add (app.py:3), whose body changed\n");
    store_alter(&app, ".tiebreak", "DELETE FROM blob");
    CHECK_CONTAINS(explain(&app, "test_add"), "ran app.add (app.py:3), whose body changed\n");
    CHECK_CONTAINS(explain(&app, "app.py"),
                   "error: the store has dropped the code of the last run");
}

TEST(a_damaged_plan_is_refused_or_safe_to_walk) {
    project app = recorded(arena);
    project_edit(&app, "app.py", "a + b", "b + a");
    project_run(&app);
    tb_store *store = NULL;
    CHECK_OK(tb_store_open(&store, tb_path_join(arena, app.root, ".tiebreak"), TB_STORE_EXISTING,
                           &test_error));
    tb_store_begin(store, false);
    tb_bytes note = tb_store_note(store, arena, "", "plan");
    CHECK_OK(tb_store_end(store, TB_OK, &test_error));
    tb_store_close(store);
    tb_decisions last;
    CHECK(tb_decisions_decode(arena, note, &last) && last.steps.count == 2);
    for (size_t place = 0; place < note.size; place++) {
        uint8_t *copy = (uint8_t *)tb_arena_copy(arena, note.data, note.size);
        CHECK(!tb_decisions_decode(arena, (tb_bytes){copy, place}, &last));
        copy[place] += 3;
        bool is_read = tb_decisions_decode(arena, (tb_bytes){copy, note.size}, &last);
        for (size_t i = 0; is_read && i < last.steps.count; i++) {
            CHECK(last.steps.items[i].next.step <= i);
        }
        for (size_t i = 0; is_read && i < last.tests.count; i++) {
            CHECK(last.tests.items[i].trail.step <= last.steps.count);
        }
    }
}
