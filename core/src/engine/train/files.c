/* Which of the copy's files training may alter, and what they held before it did. */
#include "base/glob.h"
#include "base/paths.h"
#include "base/text.h"
#include "domain/keys.h"
#include "engine/train/training.h"
#include "store/traces.h"

enum {
    LARGEST_ALTERED_FILE = 4 << 20
};

bool tb_training_is_test_path(const tb_trained_suite *suite, const char *path) {
    static const char *const PATTERNS[] = {"test",     "tests",     "/testing",   "test_*.py",
                                           "tests.py", "*_test.py", "conftest.py"};
    /* A Java package may well be called "test". */
    const char *in_main = strstr(path, "src/main/");
    for (size_t i = 0; !in_main && i < TB_COUNT_OF(PATTERNS); i++) {
        if (tb_glob_path(PATTERNS[i], path)) {
            return true;
        }
    }
    return tb_map_has(&suite->test_modules, tb_hash_text(0, path));
}

tb_bytes tb_training_original(tb_trained_suite *suite, const char *path) {
    uint64_t key = tb_hash_text(0, path);
    uint32_t index = tb_map_get(&suite->originals_by_path, key);
    if (index != TB_NONE) {
        return suite->originals.items[index];
    }
    tb_bytes bytes = {0};
    if (tb_file_read(&suite->arena, tb_path_join(&suite->arena, suite->root, path),
                     LARGEST_ALTERED_FILE, &bytes, NULL) != TB_OK) {
        bytes = (tb_bytes){0};
    }
    if (TB_PUSH(&suite->arena, &suite->originals, bytes)) {
        tb_map_put(&suite->arena, &suite->originals_by_path, key,
                   (uint32_t)suite->originals.count - 1);
    }
    return bytes;
}

/* How many names, from the last one back, two paths have in common. */
static size_t shared_tail(const char *left, const char *right) {
    size_t names = 0;
    size_t i = strlen(left);
    size_t k = strlen(right);
    while (i && k && left[i - 1] == right[k - 1]) {
        i--;
        k--;
        names += (!i || left[i - 1] == '/') && (!k || right[k - 1] == '/');
    }
    return names;
}

static const char *namesake(const tb_text_list *files, const char *path) {
    const char *best = NULL;
    size_t most = 0;
    for (size_t i = 0; i < files->count; i++) {
        size_t names = shared_tail(files->items[i], path);
        best = names > most ? files->items[i] : names == most ? NULL : best;
        most = names > most ? names : most;
    }
    return best;
}

const char *tb_training_path_today(tb_trained_suite *suite, tb_arena *arena, const char *path) {
    const char *file =
        tb_training_original(suite, path).data ? NULL : namesake(&suite->files, path);
    if (file && suite->options.language == TB_LANGUAGE_PYTHON) {
        return file;
    }
    for (size_t i = 0; file && i < suite->source_folders.count; i++) {
        const char *folder = tb_path_join(arena, "/", suite->source_folders.items[i]);
        const char *moved = tb_path_join(arena, folder, file);
        if (moved[0] && tb_training_original(suite, moved + 1).data) {
            return moved + 1;
        }
    }
    return path;
}

static void add_module(tb_trained_suite *suite, tb_session *session, tb_source *source,
                       const tb_key_list *traced) {
    const char *path = tb_path_below(source->path, suite->root);
    const tb_outline *outline =
        path && tb_text_ends(path, ".py") ? tb_session_outline(session, source) : NULL;
    bool is_loaded = false;
    bool has_tests = false;
    for (uint32_t i = 0; outline && i < outline->unit_count; i++) {
        const tb_unit *unit = &outline->units[i];
        is_loaded |= tb_key_list_has(traced, tb_key_unit(source->input.key, unit->name));
        has_tests |= (unit->flags & TB_UNIT_TEST) != 0;
    }
    if (has_tests && tb_map_has(&session->assessment.test_files, tb_hash_text(0, path))) {
        tb_map_put(&suite->arena, &suite->test_modules, tb_hash_text(0, path), 0);
    }
    if (is_loaded && outline->unit_count > 1 && !tb_training_is_test_path(suite, path) &&
        !tb_places_ignores(&session->places, TB_INPUT_SOURCE, source->input.name)) {
        (void)TB_PUSH(&suite->arena, &suite->files, tb_path_join(&suite->arena, "/", path) + 1);
    }
}

static tb_status find_modules(tb_trained_suite *suite, tb_session *session, tb_error *error) {
    tb_store_begin(session->store, false);
    tb_key_list stored = tb_store_unit_keys(session->store, &session->arena);
    tb_key_list traced = {0};
    for (size_t i = 0; i < stored.count; i++) {
        (void)TB_PUSH(&session->arena, &traced, stored.items[i]);
    }
    tb_key_list_settle(&traced);
    for (size_t i = 0; i < session->sources.all.count; i++) {
        add_module(suite, session, &session->sources.all.items[i], &traced);
    }
    tb_text_list_settle(&suite->files);
    for (size_t i = 0; i < session->content.count; i++) {
        const tb_input *input = &session->content.items[i];
        if (input->kind == TB_INPUT_FILE) {
            tb_map_put(&suite->arena, &suite->data_files, tb_hash_text(0, input->name), 0);
        }
    }
    return tb_store_end(session->store, tb_arena_status(&session->arena, error), error);
}

static uint64_t source_file_key(tb_session *session, tb_source *source) {
    const tb_outline *outline = tb_session_outline(session, source);
    const char *file = tb_outline_class_source(&session->arena, source->input.name,
                                               outline ? outline->source : "");
    return tb_hash_text(0, file ? file : "");
}

/* No plan sees a change to an ignored class, so its failures would be put down to the other mutants
 * of its set. */
static tb_map ignored_sources(tb_session *session) {
    tb_map keys = {0};
    for (size_t i = 0; i < session->sources.all.count; i++) {
        tb_source *source = &session->sources.all.items[i];
        if (source->input.kind == TB_INPUT_SOURCE &&
            tb_places_ignores(&session->places, TB_INPUT_SOURCE, source->input.name)) {
            tb_map_put(&session->arena, &keys, source_file_key(session, source), 0);
        }
    }
    return keys;
}

static void take_sites(tb_trained_suite *suite, const tb_training_suite *given,
                       const tb_map *ignored) {
    tb_arena *arena = &suite->arena;
    tb_map by_name = {0};
    tb_mutant_kind *kinds = TB_NEW(arena, tb_mutant_kind, given->site_count);
    suite->site_kinds = kinds;
    for (uint32_t i = 0; !arena->failed && i < given->site_count; i++) {
        uint64_t key = tb_hash_text(0, given->sites[i].file);
        kinds[i] = given->sites[i].kind;
        if (tb_map_has(ignored, key)) {
            continue;
        }
        if (!tb_map_has(&by_name, key)) {
            tb_map_put(arena, &by_name, key, (uint32_t)suite->files.count);
            (void)TB_PUSH(arena, &suite->files, tb_arena_text(arena, given->sites[i].file));
            (void)TB_PUSH(arena, &suite->sites, (tb_index_list){0});
        }
        if (!arena->failed) {
            tb_index_list *sites = &suite->sites.items[tb_map_get(&by_name, key)];
            (void)TB_PUSH(arena, sites, i);
        }
    }
}

tb_status tb_training_find_files(tb_trained_suite *suite, tb_session *session,
                                 const tb_training_suite *given, tb_error *error) {
    if (suite->options.language == TB_LANGUAGE_PYTHON) {
        return find_modules(suite, session, error);
    }
    tb_store_begin(session->store, false);
    tb_map ignored = ignored_sources(session);
    take_sites(suite, given, &ignored);
    const tb_places *places = &session->places;
    for (size_t i = 0; i < places->source_folders.count; i++) {
        (void)TB_PUSH(
            &suite->arena, &suite->source_folders,
            tb_path_relative(&suite->arena, places->root, places->source_folders.items[i]));
    }
    return tb_store_end(session->store, tb_arena_status(&session->arena, error), error);
}
