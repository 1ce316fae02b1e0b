/* A suite in training. The copy is looked at through ordinary sessions, so that a sample's features
 * are exactly those that a plan for the same change would have. */
#include "base/paths.h"
#include "base/text.h"
#include "engine/assess.h"
#include "engine/churn.h"
#include "engine/train/training.h"

static const char *keep(tb_arena *arena, const char *text) {
    return text ? tb_arena_text(arena, text) : NULL;
}

static const tb_pair *keep_pairs(tb_arena *arena, const tb_pair *pairs, size_t count) {
    tb_pair *kept = TB_NEW(arena, tb_pair, count);
    for (size_t i = 0; kept && i < count; i++) {
        kept[i] = (tb_pair){keep(arena, pairs[i].name), keep(arena, pairs[i].value)};
    }
    return kept;
}

/* The others say what to do with an assessment. */
static bool shapes_assessment(const char *name) {
    tb_setting_id id = tb_setting_find(name);
    return id == TB_SET_STORE || id == TB_SET_INPUTS || id == TB_SET_IGNORE ||
           id == TB_SET_CONTEXT || id == TB_SET_ALWAYS_RUN || id == TB_SET_IGNORE_COMMITS ||
           id == TB_SET_FIX_WORDS || id == TB_SET_THREADS;
}

static tb_options keep_options(tb_arena *arena, const tb_options *given) {
    TB_LIST(tb_path) paths = {0};
    TB_LIST(tb_setting) settings = {0};
    tb_text_list environment = {0};
    for (size_t i = 0; i < given->path_count; i++) {
        (void)TB_PUSH(arena, &paths,
                      (tb_path){given->paths[i].role, keep(arena, given->paths[i].path)});
    }
    for (size_t i = 0; i < given->setting_count; i++) {
        const tb_setting *setting = &given->settings[i];
        if (shapes_assessment(setting->name)) {
            (void)TB_PUSH(arena, &settings,
                          (tb_setting){keep(arena, setting->name), keep(arena, setting->value),
                                       setting->from_command_line});
        }
    }
    (void)TB_PUSH(arena, &settings, (tb_setting){"read_only", "true", true});
    (void)TB_PUSH(arena, &settings, (tb_setting){"scorer", "rule", true});
    for (size_t i = 0; i < given->environment_count; i++) {
        (void)TB_PUSH(arena, &environment, keep(arena, given->environment[i]));
    }
    return (tb_options){.language = given->language,
                        .root = keep(arena, given->root),
                        .suite = keep(arena, given->suite ? given->suite : ""),
                        .paths = paths.items,
                        .path_count = paths.count,
                        .settings = settings.items,
                        .setting_count = settings.count,
                        .environment = environment.items,
                        .environment_count = environment.count};
}

static tb_runner keep_runner(tb_arena *arena, const tb_runner *given) {
    return (tb_runner){.context = keep_pairs(arena, given->context, given->context_count),
                       .context_count = given->context_count,
                       .inputs = keep_pairs(arena, given->inputs, given->input_count),
                       .input_count = given->input_count,
                       .filter = keep(arena, given->filter)};
}

/* The content is fixed by now, and all that is still read from the root is the git history. */
static void borrow_history(tb_session *session, const char *root) {
    tb_places *places = &session->places;
    for (size_t i = 0; i < places->source_folders.count; i++) {
        const char *below = tb_path_below(places->source_folders.items[i], places->root);
        if (below) {
            places->source_folders.items[i] = tb_path_join(&session->arena, root, below);
        }
    }
    places->root = root;
}

/* Each look reads only so much of the history, and the next goes on from there. */
static tb_status save_history(tb_session *home, tb_session *session, tb_error *error) {
    tb_store_begin(home->store, true);
    tb_churn_save(session, home->store);
    return tb_store_end(home->store, tb_arena_status(&session->arena, error), error);
}

tb_status tb_training_look(tb_training *training, const tb_trained_suite *suite,
                           tb_session **session, tb_error *error) {
    tb_status status = tb_session_open(session, &suite->options, error);
    status = status == TB_OK ? tb_session_prepare(*session, &suite->runner, error) : status;
    if (status == TB_OK && !training->is_backfill) {
        borrow_history(*session, training->home->places.root);
    }
    status = status == TB_OK ? tb_assess(*session, error) : status;
    if (status == TB_OK && !training->is_backfill && (*session)->assessment.history.changed) {
        status = save_history(training->home, *session, error);
    }
    return status;
}

static void take_tests(tb_training *training, tb_trained_suite *suite, const tb_session *session) {
    for (size_t i = 0; i < session->assessment.ledger.tests.count; i++) {
        const tb_candidate *test = &session->assessment.candidates[i];
        if (test->is_listing || !test->entry || test->forgotten ||
            test->entry->outcome == TB_OUTCOME_SKIPPED) {
            continue;
        }
        if (test->failing || test->summary.recent_flakes) {
            (void)TB_PUSH(&training->home->arena, &training->tally.unreliable,
                          tb_session_keep(training->home, test->id));
            continue;
        }
        tb_map_put(&suite->arena, &suite->tests_by_key, test->key, (uint32_t)suite->tests.count);
        (void)TB_PUSH(&suite->arena, &suite->tests,
                      (tb_trained_test){.key = test->key,
                                        .id = keep(&suite->arena, test->id),
                                        .file = keep(&suite->arena, test->file),
                                        .duration_us = test->summary.duration_us});
        if (test->summary.shared_setup_us > suite->setup_us) {
            suite->setup_us = test->summary.shared_setup_us;
        }
    }
}

static tb_status fill_suite(tb_training *training, tb_trained_suite *suite,
                            const tb_training_suite *given, tb_error *error) {
    tb_session *session = NULL;
    suite->options = keep_options(&suite->arena, given->options);
    suite->runner = keep_runner(&suite->arena, given->runner);
    tb_status status = tb_arena_status(&suite->arena, error);
    status = status == TB_OK ? tb_training_look(training, suite, &session, error) : status;
    if (status == TB_OK) {
        suite->root = tb_path_real(&suite->arena, suite->options.root);
        suite->meaning = session->meaning;
        take_tests(training, suite, session);
        status = tb_training_find_files(suite, session, given, error);
    }
    tb_session_close(session);
    if (status != TB_OK || training->is_backfill) {
        return status;
    }
    if (!suite->tests.count) {
        suite->spent = true;
        tb_say(training->home, TB_MESSAGE_WARNING, "no test%s%s passed on the unaltered code",
               suite->options.suite[0] ? " of " : "", suite->options.suite);
    } else if (!suite->files.count && suite->options.language == TB_LANGUAGE_PYTHON) {
        tb_say(training->home, TB_MESSAGE_WARNING,
               "there is no code to mutate: the tests load no module from the project's folder; "
               "install the project with `pip install -e`");
    }
    tb_store_begin(training->home->store, false);
    tb_training_recall(training, suite);
    return tb_store_end(training->home->store, TB_OK, error);
}

static bool sites_are_valid(const tb_training_suite *suite) {
    bool valid = suite->site_count < TB_NONE;
    for (size_t i = 0; valid && i < suite->site_count; i++) {
        valid = suite->sites[i].file && (unsigned)suite->sites[i].kind <= TB_MUTANT_HARMLESS;
    }
    return valid;
}

tb_status tb_training_add_suite(tb_training *training, const tb_training_suite *suite,
                                tb_error *error) {
    bool checks_out = training->attempt.step == TB_STEP_CHECK_OUT;
    tb_status status = tb_training_check_turn(training, checks_out, "tb_training_add_suite", error);
    if (status != TB_OK) {
        return status;
    }
    if (!suite->options || !suite->runner || !sites_are_valid(suite)) {
        return tb_fail(error, TB_ERROR_USAGE,
                       "a suite lacks its options or runner, or a site its file or kind");
    }
    if (training->is_backfill) {
        tb_training_free_suites(training);
    }
    if (TB_PUSH(&training->home->arena, &training->suites, (tb_trained_suite){0})) {
        status =
            fill_suite(training, &training->suites.items[training->suites.count - 1], suite, error);
    }
    return tb_training_end_call(training, status, error);
}

void tb_training_free_suites(tb_training *training) {
    for (size_t i = 0; i < training->suites.count; i++) {
        tb_arena_free(&training->suites.items[i].arena);
    }
    training->suites.count = 0;
}
