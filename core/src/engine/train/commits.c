/* Changes from the history: fixes to undo on today's code, and commits to make again. */
#include "base/paths.h"
#include "base/text.h"
#include "engine/train/training.h"
#include "git/fixes.h"

enum {
    MOST_PATHS_OF_A_FIX = 50,
    MOST_PATHS_OF_A_COMMIT = 2000,
    MOST_COMMITS_SEARCHED = 10000,
};

static uint64_t change_id(const tb_commit_id *id, tb_sample_source source) {
    return tb_hash_bytes(source, id->bytes, TB_COMMIT_ID_SIZE);
}

static void take(tb_attempt *attempt, const tb_past_commit *commit, tb_sample_source source) {
    attempt->commit = *commit;
    attempt->change.id = change_id(&commit->id, source);
    attempt->change.source = source;
    attempt->change.commit = tb_commit_text(&attempt->arena, &commit->id);
}

/* Those below the root, and from there. False for a bulk commit, and one that cannot be read. */
static bool list_paths(tb_arena *arena, const tb_repository *repository, const tb_commit_id *id,
                       size_t limit, tb_text_list *paths) {
    tb_text_list all = {0};
    size_t cost = 0;
    bool listed = tb_repository_changed_paths(arena, repository, id, limit, &all, &cost);
    for (size_t i = 0; i < all.count; i++) {
        /* Git itself never checks out such a path. */
        const char *plain = tb_path_join(arena, "/", all.items[i]);
        listed &= plain[0] && tb_text_equals(plain + 1, all.items[i]);
        if (tb_text_starts(all.items[i], repository->prefix)) {
            (void)TB_PUSH(arena, paths, all.items[i] + strlen(repository->prefix));
        }
    }
    return listed && all.count <= limit;
}

static bool read_versions(tb_training *training, tb_arena *arena, const tb_past_commit *commit,
                          const char *path, tb_file_versions *versions) {
    const char *from_top = tb_arena_format(arena, "%s%s", training->repository.prefix, path);
    return from_top &&
           tb_past_commit_file(arena, &training->repository, commit, from_top, versions);
}

static bool is_code(const tb_trained_suite *suite, const char *path) {
    if (suite->options.language == TB_LANGUAGE_JVM) {
        return tb_text_ends(path, ".java");
    }
    return tb_text_ends(path, ".py") || tb_map_has(&suite->data_files, tb_hash_text(0, path));
}

static bool can_build(const tb_trained_suite *suite, const char *path) {
    bool can = suite->options.language == TB_LANGUAGE_PYTHON;
    for (size_t i = 0; i < suite->source_folders.count; i++) {
        const char *folder = suite->source_folders.items[i];
        can |= !folder[0] || tb_path_below(path, folder);
    }
    return can;
}

static tb_text_list changed_code(const tb_trained_suite *suite, tb_arena *arena,
                                 const tb_text_list *paths, tb_text_list *tests) {
    tb_text_list code = {0};
    for (size_t i = 0; i < paths->count; i++) {
        if (tb_training_is_test_path(suite, paths->items[i])) {
            (void)TB_PUSH(arena, tests, paths->items[i]);
        } else if (is_code(suite, paths->items[i])) {
            (void)TB_PUSH(arena, &code, paths->items[i]);
        }
    }
    return code;
}

static bool has_edit(const tb_file_patch *edits, size_t count, const char *path) {
    bool has = false;
    for (size_t i = 0; i < count; i++) {
        has |= tb_text_equals(edits[i].path, path);
    }
    return has;
}

/* Gives the number of edits, which is 0 if the commit cannot be undone or is another suite's. */
static size_t undo_files(tb_training *training, tb_arena *arena, const tb_past_commit *commit,
                         const tb_text_list *code, tb_file_patch *edits) {
    tb_trained_suite *suite = tb_training_suite_in_hand(training);
    bool in_part = suite->walks_for == TB_FIXES_IN_PART;
    bool conflicts = false;
    size_t count = 0;
    for (size_t i = 0; i < code->count && (in_part || !conflicts); i++) {
        tb_file_versions versions;
        bool is_read = read_versions(training, arena, commit, code->items[i], &versions);
        const char *path = is_read && versions.before.data && versions.after.data
                               ? tb_training_path_today(suite, arena, code->items[i])
                               : code->items[i];
        if (!can_build(suite, path)) {
            return 0;
        }
        tb_bytes today = tb_training_original(suite, path);
        tb_bytes undone;
        if (is_read && !has_edit(edits, count, path) &&
            (in_part ? tb_undo_part : tb_undo_edit)(arena, versions, today, &undone)) {
            edits[count++] = (tb_file_patch){path, undone.data, undone.size};
        } else {
            conflicts = true;
        }
    }
    count = conflicts && !in_part ? 0 : count;
    /* A fix that cannot be undone as a whole has another chance. */
    training->tally.conflicts += conflicts && !count && suite->walks_for != TB_FIXES_WHOLE;
    return count;
}

static bool undo(tb_training *training, tb_arena *arena, const tb_past_commit *commit) {
    tb_trained_suite *suite = tb_training_suite_in_hand(training);
    tb_attempt *attempt = &training->attempt;
    const tb_text_list *words = &training->home->settings.of[TB_SET_FIX_WORDS].items;
    bool wants_untested = suite->walks_for == TB_FIXES_UNTESTED;
    tb_text_list paths = {0};
    if ((wants_untested && !tb_message_is_fix(commit->header.message, words)) ||
        !list_paths(arena, &training->repository, &commit->id, MOST_PATHS_OF_A_FIX, &paths)) {
        return false;
    }
    tb_text_list tests = {0};
    tb_text_list code = changed_code(suite, arena, &paths, &tests);
    if ((tests.count > 0) == wants_untested) {
        return false;
    }
    tb_file_patch *edits = TB_NEW(arena, tb_file_patch, code.count);
    size_t count = edits ? undo_files(training, arena, commit, &code, edits) : 0;
    for (size_t i = 0; i < count; i++) {
        (void)TB_PUSH(&attempt->arena, &attempt->edits, edits[i]);
    }
    attempt->own_tests = count ? tests : (tb_text_list){0};
    return attempt->edits.count > 0;
}

static bool next_commit(tb_training *training, tb_trained_suite *suite, tb_past_commit *commit) {
    while (suite->walk.seen.count >= MOST_COMMITS_SEARCHED ||
           !tb_commit_walk_next(&suite->arena, &training->repository, &suite->walk, commit)) {
        if (suite->walks_for == TB_FIXES_UNTESTED) {
            return false;
        }
        suite->walks_for++;
        suite->walk = (tb_commit_walk){0};
    }
    return true;
}

bool tb_training_undo_fix(tb_training *training) {
    tb_trained_suite *suite = tb_training_suite_in_hand(training);
    tb_attempt *attempt = &training->attempt;
    tb_past_commit commit;
    tb_repository_forget(&training->repository);
    while (tb_training_time_left_us(training) && next_commit(training, suite, &commit)) {
        if (tb_commit_is_ignored(&training->ignored, &commit.id) ||
            tb_key_list_has(&suite->tried_fixes, change_id(&commit.id, TB_FROM_PAST_FIX))) {
            continue;
        }
        tb_arena scratch = {0};
        if (undo(training, &scratch, &commit)) {
            tb_arena_adopt(&attempt->arena, &scratch);
            take(attempt, &commit, TB_FROM_PAST_FIX);
            tb_say(training->home, TB_MESSAGE_DETAIL, "undoing %.12s", attempt->change.commit);
            return true;
        }
        attempt->arena.failed |= scratch.failed;
        tb_arena_free(&scratch);
    }
    suite->out_of_fixes = true;
    return false;
}

/* With no test, file or suite to go by yet, only a commit of tests and prose alone is passed over.
 */
static bool may_break_tests(tb_training *training, const tb_past_commit *commit) {
    static const tb_trained_suite NO_SUITE = {0};
    tb_arena scratch = {0};
    tb_text_list paths = {0};
    bool listed =
        list_paths(&scratch, &training->repository, &commit->id, MOST_PATHS_OF_A_COMMIT, &paths);
    bool may = false;
    for (size_t i = 0; listed && i < paths.count; i++) {
        may |= !tb_training_is_test_path(&NO_SUITE, paths.items[i]) &&
               !tb_text_ends(paths.items[i], ".md") && !tb_text_ends(paths.items[i], ".rst");
    }
    training->attempt.arena.failed |= scratch.failed;
    tb_arena_free(&scratch);
    return may;
}

bool tb_training_take_commit(tb_training *training) {
    tb_attempt *attempt = &training->attempt;
    while (training->commits_taken < training->commits.count) {
        const char *text = training->commits.items[training->commits_taken++];
        tb_past_commit commit;
        bool found = tb_past_commit_find(&attempt->arena, &training->repository, text, &commit);
        if (found &&
            (tb_commit_is_ignored(&training->ignored, &commit.id) ||
             tb_key_list_has(&training->tried_commits, change_id(&commit.id, TB_FROM_BACKFILL)))) {
            training->tally.known_before++;
        } else if (found && may_break_tests(training, &commit)) {
            take(attempt, &commit, TB_FROM_BACKFILL);
            attempt->change.time_us = (int64_t)commit.header.time_s * 1000000;
            tb_say(training->home, TB_MESSAGE_DETAIL, "running %.12s", text);
            return true;
        } else {
            training->tally.ends[TB_FROM_BACKFILL][TB_END_UNREACHED]++;
        }
    }
    return false;
}

bool tb_training_redo_commit(tb_training *training) {
    tb_attempt *attempt = &training->attempt;
    tb_text_list paths = {0};
    (void)list_paths(&attempt->arena, &training->repository, &attempt->commit.id,
                     MOST_PATHS_OF_A_COMMIT, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        tb_file_versions versions;
        if (!tb_training_is_test_path(tb_training_suite_in_hand(training), paths.items[i]) &&
            read_versions(training, &attempt->arena, &attempt->commit, paths.items[i], &versions)) {
            (void)TB_PUSH(
                &attempt->arena, &attempt->edits,
                (tb_file_patch){paths.items[i], versions.after.data, versions.after.size});
        }
    }
    return attempt->edits.count > 0;
}
