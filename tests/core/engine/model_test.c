#include "base/hash.h"
#include "base/paths.h"
#include "base/text.h"
#include "features/features.h"
#include "store/samples.h"
#include "support/answers.h"
#include "support/stores.h"

#include <math.h>

static const char STORE[] = ".tiebreak";
static const char COMMIT[] = "abcdef0123456789abcdef0123456789abcdef01";
static const char DRAFTS[] = "SELECT count(*) FROM note WHERE name = 'refit.python'";
static const char MODELS[] = "SELECT count(*) FROM note WHERE name = 'model.python'";

/* A recorded project, and 60 past fixes on which only tests at unit distance 0 failed. The rule
 * also ran one at distance 1, so a model can earn its place. */
static project make_with_past(tb_arena *arena, uint32_t tests) {
    project app = project_make(arena);
    project_run(&app);
    float *features = TB_NEW(arena, float, tb_feature_count());
    tb_store *store;
    CHECK_OK(tb_store_open(&store, tb_path_join(arena, app.root, STORE), TB_STORE_EXISTING,
                           &test_error));
    tb_store_begin(store, true);
    for (uint32_t id = 1; id <= 60; id++) {
        tb_store_add_change(
            store, TB_LANGUAGE_PYTHON,
            &(tb_sampled_change){id, TB_FROM_PAST_FIX, id, .commit = id == 1 ? COMMIT : ""});
        for (uint32_t test = 0; test < tests; test++) {
            for (size_t i = 0; i < tb_feature_count(); i++) {
                bool is_distance = tb_text_equals(tb_feature_name(i), "unit_distance");
                features[i] = is_distance ? (float)(test % 2) : NAN;
            }
            tb_sample sample = {.test = tb_hash_number(id, test),
                                .chance = 1,
                                .duration_us = 1000,
                                .failed = test % 2 == 0,
                                .verdict = test % 2 ? (test == 1 ? TB_VERDICT_RUN : TB_VERDICT_DROP)
                                                    : TB_VERDICT_DIRECT};
            tb_store_add_sample(store, id, &sample, features, tb_feature_count());
        }
    }
    CHECK_OK(tb_store_end(store, TB_OK, &test_error));
    tb_store_close(store);
    app.settings[0].value = "1";
    return app;
}

static const char *edit_add(project *app, tb_outcome outcome) {
    project_edit(app, "app.py", "return a + ", "return a + 0 + ");
    app->tests[0].outcome = outcome;
    return project_run(app);
}

static project make_with_model(tb_arena *arena) {
    project app = make_with_past(arena, 16);
    edit_add(&app, TB_OUTCOME_FAILED);
    CHECK(strstr(app.json, "\"scorer\": \"rule\""));
    edit_add(&app, TB_OUTCOME_PASSED);
    CHECK(strstr(app.json, "\"held_out_faults\": 61, \"real_faults\": 61, \"widened\": false"));
    return app;
}

TEST(explain_gives_the_score_that_a_test_of_its_duration_needs) {
    project app = make_with_model(arena);
    edit_add(&app, TB_OUTCOME_PASSED);
    const char *json = project_ask(&app, "explain", "test_add", "json");
    double needed = number_after(json, "\"score_needed\":");
    CHECK(needed > 0 && needed < number_after(json, "\"cutoff\":"));
    CHECK_CONTAINS(project_ask(&app, "explain", "test_add", NULL), "; the slowest need ");
}

TEST(a_miss_that_an_audit_finds_takes_the_decision_from_the_model) {
    project app = make_with_model(arena);
    project_edit(&app, "app.py", "FACTOR = 2", "FACTOR = 3");
    app.tests[1].outcome = TB_OUTCOME_FAILED;
    CHECK_CONTAINS(project_run(&app), "test_scale:audit");
    CHECK_CONTAINS(app.said, "cutoff does not keep a recall of 0.95, so the rule takes over");

    app.tests[1].outcome = TB_OUTCOME_PASSED;
    project_edit(&app, "app.py", "FACTOR = 3", "FACTOR = 4");
    project_run(&app);
    project_edit(&app, "app.py", "FACTOR = 4", "FACTOR = 5");
    CHECK_CONTAINS(project_run(&app), "test_scale:near");

    app.settings[1] = (tb_setting){"scorer", "boosting", false};
    project_edit(&app, "app.py", "FACTOR = 5", "FACTOR = 6");
    CHECK_CONTAINS(project_run(&app), "test_scale:score");
    CHECK(strstr(app.json, "\"widened\": true"));
}

TEST(a_model_that_knows_an_ignored_commit_is_replaced) {
    project app = make_with_model(arena);
    app.settings[1] = (tb_setting){"ignore_commits", "ABCDEF012", false};
    edit_add(&app, TB_OUTCOME_PASSED);
    CHECK(strstr(app.json, "\"scorer\": \"rule\""));
    edit_add(&app, TB_OUTCOME_PASSED);
    CHECK(strstr(app.json, "\"held_out_faults\": 60"));
}

TEST(a_damaged_model_leaves_the_decision_to_the_rule) {
    project app = make_with_model(arena);
    store_alter(&app, STORE,
                "UPDATE note SET data = substr(data, 1, 200) WHERE name = 'model.python'");
    CHECK_CONTAINS(edit_add(&app, TB_OUTCOME_PASSED), "test_add:near");
}

TEST(a_long_fit_is_shared_among_runs_whose_tests_hide_it) {
    project app = make_with_past(arena, 40);
    edit_add(&app, TB_OUTCOME_FAILED);
    edit_add(&app, TB_OUTCOME_PASSED);
    CHECK(!store_ask(&app, STORE, DRAFTS) && !store_ask(&app, STORE, MODELS));

    /* Two tests of half a second pay for one step. Once it is begun, green runs go on with it. */
    unsigned runs = 0;
    for (; runs < 20 && !store_ask(&app, STORE, MODELS); runs++) {
        store_alter(&app, STORE, "UPDATE test SET duration_us = 500000");
        edit_add(&app, runs == 0 ? TB_OUTCOME_FAILED : TB_OUTCOME_PASSED);
        CHECK(store_ask(&app, STORE, DRAFTS));
    }
    CHECK(runs >= 11 && runs <= 12);
    edit_add(&app, TB_OUTCOME_PASSED);
    CHECK(strstr(app.json, "\"held_out_faults\": 62"));
}

TEST(a_long_run_hides_a_whole_fit) {
    project app = make_with_past(arena, 40);
    store_alter(&app, STORE, "UPDATE test SET duration_us = 5000000");
    edit_add(&app, TB_OUTCOME_FAILED);
    CHECK(store_ask(&app, STORE, MODELS) && !store_ask(&app, STORE, DRAFTS));
}
