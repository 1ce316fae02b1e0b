/* `explain TEST`: the rule that decided, the path to the change, and the score. */
#include "base/json_writer.h"
#include "base/text.h"
#include "engine/answers/factors.h"
#include "engine/answers/paths.h"
#include "engine/commands/explain.h"
#include "engine/model.h"

#include <math.h>

enum {
    TESTS_SHOWN = 20,
    TESTS_IN_FULL = 3,
    FACTORS_SHOWN = 5,
    SHORTEST_US = 10000
};

typedef struct {
    const tb_named_test *named;
    tb_summary summary;
    const tb_suite *suite;   /* NULL if no run of it has left a plan */
    const tb_decision *test; /* NULL if that plan does not have it */
    size_t turn;             /* counted from 1; 0 unless it was selected */
    tb_test_path path;
    tb_factors factors;
} explanation;

/* One suite's session at a time, made when it is first needed. */
typedef struct {
    tb_question *question;
    const tb_suite *suite;
    tb_session *revived;
} explainer;

static explanation look_up(const tb_records *records, const tb_named_test *named) {
    explanation found = {.named = named,
                         .summary = tb_records_summary(records, named->key),
                         .suite = tb_records_suite(records, named->suite)};
    uint32_t place = found.suite ? tb_map_get(&found.suite->by_key, named->key) : TB_NONE;
    if (place != TB_NONE) {
        found.test = &found.suite->last.tests.items[place];
        found.turn = tb_reason_selects(found.test->reason) ? place + 1 : 0;
    }
    return found;
}

static tb_status revive(explainer *state, const tb_suite *suite, tb_error *error) {
    if (state->suite == suite) {
        return TB_OK;
    }
    tb_revived_close(state->revived);
    state->suite = suite;
    tb_status status = tb_revive(&state->question->records, suite, &state->revived, error);
    if (status == TB_OK && state->revived->content.count) {
        status = tb_revived_link(state->revived, error);
    }
    return status == TB_OK ? tb_model_load(state->revived, error) : status;
}

static const tb_trees *model_of(const tb_session *revived, const tb_decisions *last) {
    const tb_scorer *scorer = &revived->assessment.learned.scorer;
    for (tb_learner learner = 0; scorer->usable && learner < TB_LEARNER_COUNT; learner++) {
        if (tb_text_equals(tb_learner_name(learner), last->scorer) &&
            scorer->models[learner].trees.feature_count == last->feature_count) {
            return &scorer->models[learner].trees;
        }
    }
    return NULL;
}

static tb_status find_details(explainer *state, tb_arena *arena, explanation *found,
                              tb_error *error) {
    const tb_decision *test = found->test;
    if (!test) {
        return TB_OK;
    }
    found->factors = test->by_model ? (tb_factors){.base = NAN, .score = test->score}
                                    : tb_factors_of_rule(arena, test);
    tb_status status = test->affected ? revive(state, found->suite, error) : TB_OK;
    if (status != TB_OK || !test->affected) {
        return status;
    }
    const tb_trees *model = model_of(state->revived, &found->suite->last);
    if (test->features && model) {
        found->factors = tb_factors_of_model(arena, test, model);
    }
    return tb_path_of_test(arena, state->revived->content.count ? state->revived : NULL,
                           &found->suite->last, test, &found->path, error);
}

static bool is_refitted(const explanation *found) {
    return found->test->by_model && found->factors.score != found->test->score;
}

static const char *describe_drop(tb_session *session, const explanation *found) {
    const tb_decision *test = found->test;
    if (test->by_model) {
        return test->score < test->score_needed
                   ? "its score is below the cutoff"
                   : "an earlier run left it out for the same change, and a repeat keeps that";
    }
    if (test->unit_distance == TB_FAR) {
        return "it loads changed code, but nothing that it ran comes near that";
    }
    return tb_words(session, "what it ran is %d mentions from the change, and the rule stops at 1",
                    test->unit_distance);
}

static const char *describe_reason(tb_session *session, const explanation *found,
                                   tb_reason reason) {
    if (reason == TB_REASON_DROPPED) {
        return describe_drop(session, found);
    }
    if (reason == TB_REASON_NEAR) {
        return found->test->unit_distance == 0 ? "it ran or read what changed"
                                               : "it ran code that names what changed";
    }
    if (reason == TB_REASON_OVERDUE) {
        return tb_words(session, "it would have been left out for %s in a row",
                        tb_phrase_count(session, found->test->age, "change"));
    }
    if (reason == TB_REASON_ALL && found->suite->last.run_all_reason[0]) {
        return found->suite->last.run_all_reason;
    }
    return reason == TB_REASON_ALL ? "mode order runs every test" : tb_words_reason(reason);
}

static const char *describe_why(tb_session *session, const explanation *found) {
    if (found->test) {
        return describe_reason(session, found, found->test->reason);
    }
    return found->suite
               ? "the runner did not list it: a filter or a path kept it out, or it is gone"
               : "the store has only its history, and no plan of its suite";
}

static const char *describe_fate(tb_session *session, const explanation *found) {
    const tb_decision *test = found->test;
    if (!test) {
        return "was not in the last run";
    }
    if (test->outcome == TB_NOT_RUN) {
        return found->turn ? "was selected, but the run ended without its result" : "did not run";
    }
    if (test->outcome == TB_OUTCOME_SKIPPED) {
        return "was selected, and the runner skipped it or expected it to fail";
    }
    return tb_words(session, "ran and %s",
                    test->outcome == TB_OUTCOME_FLAKY ? "passed on a retry"
                                                      : tb_words_outcome(test->outcome));
}

static const char *describe_step(tb_session *session, const tb_step *step) {
    tb_writer text = {.arena = &session->arena};
    if (!step->file[0]) {
        tb_write_format(&text, "%s%s%s", step->edit[0] ? step->kind : "", step->edit[0] ? " " : "",
                        step->name);
    } else if (!step->line) {
        tb_write_format(&text, "%s", step->file);
    } else {
        tb_write_format(&text, "%s (%s:%u)", step->name, step->file, (unsigned)step->line);
    }
    if (step->edit[0]) {
        bool is_part = tb_text_equals(step->edit, tb_edit_name(TB_EDIT_BODY));
        bool is_whole = tb_text_equals(step->edit, tb_edit_name(TB_EDIT_VALUE));
        tb_write_format(&text, ", %s %s%s", is_part ? "whose" : "which was",
                        is_whole ? "changed" : step->edit, is_part ? " changed" : "");
    }
    return tb_writer_text(&text);
}

static void write_path(tb_call *call, const explanation *found) {
    const tb_test_path *path = &found->path;
    if (!path->start.name && !path->steps.count) {
        return;
    }
    tb_words_line(call, "path", "%s",
                  path->start.name ? describe_step(call->session, &path->start) : found->named->id);
    for (size_t i = 0; i < path->steps.count; i++) {
        tb_words_line(call, "", "%s %s", tb_words_link(path->steps.items[i].link),
                      describe_step(call->session, &path->steps.items[i].step));
    }
}

static const char *describe_value(tb_session *session, float value) {
    tb_writer text = {.arena = &session->arena};
    tb_write_decimal(&text, isfinite(value) ? value : 0, value == truncf(value) ? 0 : 3);
    return isfinite(value) ? tb_writer_text(&text) : "unknown";
}

static void write_score(const tb_question *question, const explanation *found) {
    tb_call *call = question->call;
    tb_session *session = call->session;
    const tb_decision *test = found->test;
    const tb_factors *factors = &found->factors;
    if (test->by_model) {
        tb_words_line(call, "score", "%s against a cutoff of %s, by %s",
                      tb_words_score(session, test->score),
                      tb_words_score(session, test->score_needed), found->suite->last.evidence);
    } else {
        tb_words_line(call, "score", "%s by the rule, whose scores only set the order",
                      tb_words_score(session, test->score));
    }
    if (test->by_model && test->score_needed < found->suite->last.cutoff) {
        tb_words_line(call, "", "that is for a test of its duration; the slowest need %s",
                      tb_words_score(session, found->suite->last.cutoff));
    }
    if (test->by_model && found->suite->last.cutoff > 1) {
        tb_words_line(call, "", "no score reaches that, as the tests that always run were enough");
    }
    if (is_refitted(found)) {
        tb_words_line(call, "", "the model has been fitted again since, and now gives %s",
                      tb_words_score(session, factors->score));
    } else if (test->by_model && !test->features) {
        tb_words_line(call, "", "a run keeps the features of only its %d highest scores",
                      TB_TESTS_WITH_FEATURES);
    }
    size_t shown = tb_detail_limit(question->detail, factors->moves.count, FACTORS_SHOWN);
    if (shown) {
        tb_words_line(call, "features", " %-8s to begin with",
                      tb_words_score(session, factors->base));
    }
    for (size_t i = 0; i < shown; i++) {
        const tb_factor *factor = &factors->moves.items[i];
        tb_words_line(call, "", "%c%-8s %s is %s", factor->move < 0 ? '-' : '+',
                      tb_words_score(session, fabsf(factor->move)), factor->feature,
                      describe_value(session, factor->value));
    }
    tb_words_rest(call, factors->moves.count - shown);
}

static void write_in_full(const tb_question *question, const explanation *found) {
    tb_call *call = question->call;
    tb_session *session = call->session;
    const tb_decision *test = found->test;
    tb_words_heading(call, "%s %s", found->named->id, describe_fate(session, found));
    tb_words_line(call, "why", "%s%s%s", test ? tb_reason_name(test->reason) : "", test ? ": " : "",
                  describe_why(session, found));
    if (test && test->in_select_mode != test->reason) {
        tb_words_line(call, "", "by selection alone it was %s: %s",
                      tb_reason_name(test->in_select_mode),
                      describe_reason(session, found, test->in_select_mode));
    }
    write_path(call, found);
    if (test && isfinite(test->score)) {
        write_score(question, found);
    }
    if (found->turn) {
        tb_words_line(call, "order", "%zu of %zu", found->turn, found->suite->selected_count);
    }
    if (found->summary.runs) {
        tb_words_line(call, "history", "%s, %s, %s; takes %s %s",
                      tb_phrase_count(session, found->summary.runs, "run"),
                      tb_phrase_count(session, found->summary.failures, "failure"),
                      tb_phrase_count(session, found->summary.flakes, "flake"),
                      found->summary.duration_us < SHORTEST_US ? "under" : "about",
                      tb_phrase_duration(session, found->summary.duration_us < SHORTEST_US
                                                      ? SHORTEST_US
                                                      : found->summary.duration_us));
    }
    if (found->suite) {
        tb_words_last_run(call, "run", found->suite);
    }
    if (test && (test->reason == TB_REASON_DROPPED || test->reason == TB_REASON_OVER_BUDGET)) {
        tb_words_line(call, "owed", "run it and the other owed tests with: %s",
                      tb_words_run(session, "affected"));
    }
}

static void write_json_path(tb_writer *json, const tb_test_path *path) {
    tb_json_open(json, "path", '[');
    for (size_t i = path->start.name ? 0 : 1; i <= path->steps.count; i++) {
        tb_json_open(json, NULL, '{');
        tb_json_text(json, "link", i ? tb_words_link(path->steps.items[i - 1].link) : "is");
        tb_json_step(json, i ? &path->steps.items[i - 1].step : &path->start);
        tb_json_close(json, '}');
    }
    tb_json_close(json, ']');
}

static void write_json_decision(tb_writer *json, const explanation *found) {
    const tb_decision *test = found->test;
    tb_json_open(json, "decision", '{');
    tb_json_flag(json, "selected", found->turn != 0);
    tb_json_flag(json, "affected", test->affected);
    tb_json_text(json, "reason", tb_reason_name(test->reason));
    tb_json_text(json, "reason_in_select_mode", tb_reason_name(test->in_select_mode));
    tb_json_real(json, "turn", found->turn ? (double)found->turn : NAN);
    tb_json_text(json, "outcome", tb_words_outcome(test->outcome));
    tb_json_real(json, "unit_distance",
                 test->unit_distance < TB_FAR ? (double)test->unit_distance : NAN);
    write_json_path(json, &found->path);
    tb_json_text(json, "scorer", test->by_model ? found->suite->last.scorer : "rule");
    tb_json_real(json, "score", test->score);
    tb_json_real(json, "cutoff", test->by_model ? found->suite->last.cutoff : NAN);
    tb_json_real(json, "score_needed", test->by_model ? test->score_needed : NAN);
    tb_json_flag(json, "refitted", is_refitted(found));
    tb_json_real(json, "base_score", found->factors.base);
    tb_json_open(json, "features", '[');
    for (size_t i = 0; i < found->factors.moves.count; i++) {
        const tb_factor *factor = &found->factors.moves.items[i];
        tb_json_open(json, NULL, '{');
        tb_json_text(json, "name", factor->feature);
        tb_json_real(json, "value", factor->value);
        tb_json_real(json, "move", factor->move);
        tb_json_close(json, '}');
    }
    tb_json_close(json, ']');
    tb_json_close(json, '}');
}

static void write_json(tb_call *call, const explanation *found) {
    tb_writer *json = &call->text;
    tb_json_open(json, NULL, '{');
    tb_json_text(json, "id", found->named->id);
    tb_json_text(json, "suite", found->named->suite);
    tb_json_text(json, "why", describe_why(call->session, found));
    if (found->test) {
        write_json_decision(json, found);
    } else {
        tb_json_text(json, "decision", NULL);
    }
    tb_json_whole(json, "runs", found->summary.runs);
    tb_json_whole(json, "failures", found->summary.failures);
    tb_json_whole(json, "flakes", found->summary.flakes);
    tb_json_whole(json, "duration_us", found->summary.duration_us);
    if (found->suite) {
        tb_json_open(json, "last_run", '{');
        tb_json_last_run(json, found->suite);
        tb_json_close(json, '}');
    } else {
        tb_json_text(json, "last_run", NULL);
    }
    tb_json_close(json, '}');
}

static void write_briefly(const tb_question *question, const tb_named_tests *tests) {
    tb_call *call = question->call;
    bool lists_all = question->detail == TB_DETAIL_BRIEF;
    size_t shown =
        lists_all ? tests->count : tb_detail_limit(question->detail, tests->count, TESTS_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        explanation found = look_up(&question->records, &tests->items[i]);
        tb_words_heading(call, "%s %s: %s", found.named->id, describe_fate(call->session, &found),
                         describe_why(call->session, &found));
    }
    tb_words_rest(call, tests->count - shown);
}

static tb_status explain_one(explainer *state, const tb_named_test *named, tb_error *error) {
    tb_call *call = state->question->call;
    tb_arena scratch = {0};
    explanation found = look_up(&state->question->records, named);
    tb_status status = find_details(state, &scratch, &found, error);
    if (status == TB_OK && state->question->json) {
        write_json(call, &found);
    } else if (status == TB_OK) {
        tb_write_format(&call->text, "%s", call->text.size ? "\n" : "");
        write_in_full(state->question, &found);
    }
    call->session->arena.failed |=
        scratch.failed || (state->revived && state->revived->arena.failed);
    tb_arena_free(&scratch);
    return status;
}

tb_status tb_explain_tests(tb_question *question, const tb_named_tests *tests, tb_error *error) {
    tb_writer *text = &question->call->text;
    bool is_long = tests->count > TESTS_IN_FULL && question->detail != TB_DETAIL_FULL;
    tb_names_sort(tests);
    if (!question->json && (is_long || question->detail == TB_DETAIL_BRIEF)) {
        write_briefly(question, tests);
        return TB_OK;
    }
    if (question->json) {
        tb_json_begin_answer(text, "tiebreak-explain-test");
        tb_json_open(text, "tests", '[');
    }
    explainer state = {.question = question};
    tb_status status = TB_OK;
    for (size_t i = 0; status == TB_OK && i < tests->count; i++) {
        status = explain_one(&state, &tests->items[i], error);
    }
    tb_revived_close(state.revived);
    tb_write_format(text, "%s", question->json ? "]}\n" : "");
    return status;
}
