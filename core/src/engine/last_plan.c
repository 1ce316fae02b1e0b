#include "engine/last_plan.h"

#include "base/paths.h"
#include "domain/keys.h"
#include "engine/assess.h"
#include "engine/model.h"
#include "engine/report.h"
#include "features/features.h"

#include <math.h>

enum {
    MOST_UNTESTED = 1000
};

/* With these, a command can decide as the run did. */
static const tb_setting_id DECIDING[] = {TB_SET_RECALL,   TB_SET_SCORER,         TB_SET_ALWAYS_RUN,
                                         TB_SET_INPUTS,   TB_SET_IGNORE_COMMITS, TB_SET_IGNORE,
                                         TB_SET_FIX_WORDS};

tb_step tb_step_of_node(tb_session *session, uint32_t index) {
    const tb_graph *graph = &session->assessment.graph;
    const tb_node *node = &graph->nodes.items[index];
    tb_step step = {.key = node->key, .kind = "shared work", .file = "", .edit = ""};
    if (!node->unit) {
        step.name = node->key == TB_KEY_RUNNER ? "the runner's work outside any test"
                                               : "code that no tracer saw";
        return step;
    }
    const tb_graph_file *file = &graph->files.items[node->file];
    step.kind = tb_unit_kind_name(node->unit->kind);
    step.name = tb_phrase_unit(session, file->path, node->unit);
    step.file =
        tb_places_source(&session->places, &session->arena, file->path, file->outline->source);
    step.line = node->unit->kind == TB_UNIT_FILE ? 0 : node->unit->first_line;
    return step;
}

static tb_step describe_step(tb_session *session, const tb_trail_step *found) {
    const tb_input *input = found->input;
    if (input) {
        return (tb_step){.key = input->key,
                         .kind = tb_input_noun(input->kind),
                         .name = tb_places_show(&session->places, &session->arena, input->name),
                         .file = "",
                         .edit = "changed"};
    }
    tb_step step = tb_step_of_node(session, found->node);
    step.edit = found->edit ? tb_edit_name(found->edit->edit) : "";
    step.next = found->next;
    return step;
}

static void add_steps(tb_session *session, tb_arena *arena, tb_decisions *last) {
    const tb_assessment *assessment = &session->assessment;
    for (size_t i = 0; i < assessment->trails.count; i++) {
        (void)TB_PUSH(arena, &last->steps, describe_step(session, &assessment->trails.items[i]));
    }
    for (size_t i = 0; i < assessment->untested.count && last->untested.count < MOST_UNTESTED;
         i++) {
        const tb_unit_change *edit = &assessment->untested.items[i];
        tb_trail_step found = {.node = tb_graph_find(&assessment->graph, edit->key), .edit = edit};
        if (!tb_map_has(&session->recording.traced_keys, edit->key)) {
            (void)TB_PUSH(arena, &last->untested, describe_step(session, &found));
        }
    }
    last->untested_known = tb_report_knows_every_trace(session);
}

static tb_decision describe_test(const tb_session *session, uint32_t place) {
    const tb_candidate *test = session->planning.tests[place];
    uint32_t outcome = tb_map_get(&session->recording.outcomes, test->key);
    bool by_model = session->assessment.by_model && test->features && !test->failing;
    tb_selection selection = tb_assess_selection(session);
    bool is_in_store = outcome != TB_NONE || tb_assess_find(session, test->key);
    return (tb_decision){
        .key = test->key,
        .id = is_in_store ? "" : test->id,
        .reason = test->reason,
        .in_select_mode = session->planning.in_select_mode[place],
        .outcome = (uint8_t)(outcome == TB_NONE ? TB_NOT_RUN : outcome),
        .affected = test->exposure.affected,
        .unseen = test->exposure.unseen,
        .by_model = by_model,
        .unit_distance = test->exposure.unit_distance,
        .file_distance = test->exposure.file_distance,
        .shared_words = test->shared_words,
        .recent_failures = test->summary.recent_failures,
        .age = test->age,
        .score = test->score,
        .score_needed = by_model ? tb_select_score_needed(test, &selection) : 0,
        .trail = test->trail,
        .features = by_model ? test->features : NULL,
    };
}

static int compare_scores(const void *left, const void *right) {
    const tb_decision *one = *(tb_decision *const *)left;
    const tb_decision *other = *(tb_decision *const *)right;
    return one->score != other->score ? TB_COMPARE(other->score, one->score)
                                      : TB_COMPARE(one->key, other->key);
}

static void bound_features(tb_arena *arena, tb_decisions *last) {
    TB_LIST(tb_decision *) scored = {0};
    for (size_t i = 0; i < last->tests.count; i++) {
        if (last->tests.items[i].features) {
            (void)TB_PUSH(arena, &scored, &last->tests.items[i]);
        }
    }
    if (scored.count > TB_TESTS_WITH_FEATURES) {
        tb_sort(scored.items, scored.count, sizeof *scored.items, compare_scores);
    }
    for (size_t i = TB_TESTS_WITH_FEATURES; i < scored.count; i++) {
        scored.items[i]->features = NULL;
    }
}

static void add_tests(const tb_session *session, tb_arena *arena, tb_decisions *last) {
    const tb_planning *planning = &session->planning;
    last->tests.items = TB_NEW(arena, tb_decision, planning->count);
    for (size_t i = 0; last->tests.items && i < planning->count; i++) {
        last->tests.items[last->tests.count++] = describe_test(session, planning->order[i]);
    }
    bound_features(arena, last);
}

static void add_settings(const tb_session *session, tb_arena *arena, tb_decisions *last) {
    const tb_places *places = &session->places;
    for (size_t i = 0; i < TB_COUNT_OF(DECIDING); i++) {
        const tb_setting_value *value = &session->settings.of[DECIDING[i]];
        if (value->given) {
            (void)TB_PUSH(arena, &last->settings,
                          (tb_pair){tb_setting_at(DECIDING[i])->name, value->text});
        }
    }
    for (size_t i = 0; i < places->source_folders.count; i++) {
        (void)TB_PUSH(arena, &last->source_folders,
                      tb_path_relative(arena, places->root, places->source_folders.items[i]));
    }
}

void tb_last_plan_save(tb_session *session) {
    const tb_recording *recording = &session->recording;
    if (!session->planning.done || session->for_training) {
        return;
    }
    tb_arena scratch = {0};
    tb_decisions last = {
        .run = recording->run.id,
        .language = session->settings.language,
        .context = session->context,
        .content = recording->content_hash ? recording->content_hash : session->chunked.hash,
        .started_us = recording->run.started_us,
        .mode = recording->run.mode,
        .scorer = tb_model_scorer_name(session),
        .evidence = tb_phrase_scorer(session),
        .cutoff = session->assessment.by_model ? session->assessment.cutoff.cutoff : NAN,
        .change = tb_phrase_change(session),
        .run_all_reason = session->run_all_reason ? session->run_all_reason : "",
        .feature_count = tb_feature_count(),
    };
    add_settings(session, &scratch, &last);
    add_steps(session, &scratch, &last);
    add_tests(session, &scratch, &last);
    tb_writer writer = {.arena = &scratch};
    tb_decisions_encode(&last, &writer);
    tb_store_set_note(session->store, session->suite, TB_NOTE_PLAN, tb_writer_bytes(&writer));
    session->arena.failed |= scratch.failed;
    tb_arena_free(&scratch);
}
