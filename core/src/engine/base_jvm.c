/* Java sources that differ from a base. The base's classes do not exist, so every class of a
 * changed source counts as changed whole, and so does every class that may have inlined one of
 * its constants. */
#include "base/paths.h"
#include "base/text.h"
#include "engine/base_ref.h"
#include "impact/diff.h"
#include "scan/java_constants.h"

enum {
    LARGEST_FILE = 64 << 20
};

/* A source file, and the classes on the class path that come from it. */
typedef struct {
    const char *name;   /* its package's folders, and its own name */
    tb_text_list paths; /* in the source folders; none for what is not Java, or is elsewhere */
    tb_index_list classes;
    bool changed;
    bool passes_on; /* its constants may have changed */
    bool is_read;
    tb_key_list words;
    tb_java_constants constants;
} java_file;

typedef struct {
    tb_session *session;
    tb_base *base;
    tb_arena *arena; /* for this comparison only */
    TB_LIST(java_file) files;
    tb_map by_name;
    bool any_changed;
    bool tools_changed; /* a module off the class path, which may generate code */
} mapping;

static java_file *file_named(mapping *state, const char *name) {
    uint32_t index = tb_map_get(&state->by_name, tb_hash_text(0, name));
    if (index < state->files.count) {
        return &state->files.items[index];
    }
    const tb_text_list *folders = &state->session->places.source_folders;
    java_file file = {.name = name};
    for (size_t i = 0; tb_text_ends(name, ".java") && i < folders->count; i++) {
        if (tb_path_has(folders->items[i], name)) {
            (void)TB_PUSH(state->arena, &file.paths,
                          tb_path_join(state->arena, folders->items[i], name));
        }
    }
    tb_map_put(state->arena, &state->by_name, tb_hash_text(0, name), (uint32_t)state->files.count);
    return TB_PUSH(state->arena, &state->files, file) ? &state->files.items[state->files.count - 1]
                                                      : NULL;
}

static void list_files(mapping *state) {
    tb_sources *sources = &state->session->sources;
    for (uint32_t i = 0; i < sources->all.count; i++) {
        tb_source *source = &sources->all.items[i];
        if (source->input.kind != TB_INPUT_SOURCE || !tb_session_outline(state->session, source)) {
            continue;
        }
        const char *name =
            tb_outline_class_source(state->arena, source->input.name, source->outline->source);
        java_file *file = name ? file_named(state, name) : NULL;
        if (file) {
            (void)TB_PUSH(state->arena, &file->classes, i);
        }
    }
}

static tb_bytes read_bytes(mapping *state, tb_arena *arena, const char *path,
                           const tb_archive_entry *entry) {
    tb_bytes bytes = {0};
    tb_status status = entry ? tb_archive_unpack(arena, entry, LARGEST_FILE, &bytes, NULL)
                             : tb_file_read(arena, path, LARGEST_FILE, &bytes, NULL);
    state->arena->failed |= status == TB_ERROR_MEMORY;
    return status == TB_OK ? bytes : (tb_bytes){0};
}

static bool says_the_same(mapping *state, const tb_changed_path *changed) {
    tb_key_list before = tb_java_words(state->arena, changed->before);
    tb_key_list after =
        tb_java_words(state->arena, read_bytes(state, state->arena, changed->path, NULL));
    return before.count && before.count == after.count &&
           memcmp(before.items, after.items, before.count * sizeof *before.items) == 0;
}

/* Whether it lies in the usual folder of a Maven module. */
static bool is_in_module(mapping *state, const char *path, const char *folder) {
    const char *found = strstr(path, folder);
    const char *module = found ? tb_arena_copy(state->arena, path, (size_t)(found - path)) : NULL;
    return module && tb_path_has(module, "pom.xml");
}

/* False if its classes are unknown, as for a source that is gone. */
static bool explain(mapping *state, const tb_changed_path *changed) {
    const tb_places *places = &state->session->places;
    const char *path = changed->path;
    if (says_the_same(state, changed) ||
        tb_places_ignores(places, TB_INPUT_FILE,
                          tb_path_relative(state->arena, places->root, path))) {
        return true;
    }
    for (size_t i = 0; i < places->source_folders.count; i++) {
        const char *name = tb_path_below(path, places->source_folders.items[i]);
        uint32_t index = name ? tb_map_get(&state->by_name, tb_hash_text(0, name)) : TB_NONE;
        if (index < state->files.count) {
            state->files.items[index].changed = state->files.items[index].passes_on = true;
            state->any_changed = true;
            return !tb_text_ends(name, "-info.java") && state->files.items[index].paths.count;
        }
        if (name) {
            /* An upstream module's tests are not on the class path. */
            state->any_changed = true;
            return tb_file_stat(path).kind == TB_FILE_REGULAR &&
                   !tb_text_ends(name, "-info.java") &&
                   is_in_module(state, path, "/src/test/java/");
        }
    }
    bool is_main = is_in_module(state, path, "/src/main/java/");
    state->tools_changed |= is_main;
    return is_main || is_in_module(state, path, "/src/test/java/");
}

static void read_file(mapping *state, java_file *file) {
    tb_arena scratch = {0};
    tb_writer text = {.arena = &scratch};
    for (size_t i = 0; i < file->paths.count; i++) {
        tb_bytes bytes = read_bytes(state, &scratch, file->paths.items[i], NULL);
        file->changed |= !bytes.data;
        tb_write(&text, bytes.data, bytes.size);
        tb_write_format(&text, "\n");
    }
    file->words = tb_java_words(state->arena, tb_writer_bytes(&text));
    for (size_t i = 0; i < file->classes.count; i++) {
        const tb_source *class = &state->session->sources.all.items[file->classes.items[i]];
        tb_java_constants_add(state->arena, read_bytes(state, &scratch, class->path, class->entry),
                              &file->constants);
    }
    tb_key_list_settle(&file->constants.all);
    file->is_read = true;
    state->arena->failed |= scratch.failed;
    tb_arena_free(&scratch);
}

static void follow_constants(mapping *state) {
    tb_map names = {0};
    for (size_t known = SIZE_MAX; known != names.count;) {
        known = names.count;
        for (size_t index = 0; index < state->files.count; index++) {
            java_file *file = &state->files.items[index];
            if (!file->is_read && (file->passes_on || names.count)) {
                read_file(state, file);
            }
            tb_java_use use = tb_java_find_use(&file->words, &names, &file->constants.all);
            file->changed |= use != TB_JAVA_USES_NONE;
            file->passes_on |= use == TB_JAVA_PASSES_ON;
            for (size_t i = 0; file->passes_on && i < file->constants.visible.count; i++) {
                tb_map_put(state->arena, &names, file->constants.visible.items[i], 0);
            }
        }
    }
}

static bool is_tracked(const mapping *state, const java_file *file) {
    bool tracked = file->paths.count > 0;
    for (size_t i = 0; i < file->paths.count; i++) {
        tracked &= tb_base_tracks(state->base, file->paths.items[i]);
    }
    return tracked;
}

static void add_classes(const mapping *state, const java_file *file) {
    tb_session *session = state->session;
    for (size_t i = 0; i < file->classes.count; i++) {
        const tb_source *class = &session->sources.all.items[file->classes.items[i]];
        const char *name = class->input.name;
        if (is_tracked(state, file)) {
            tb_map_put(&session->arena, &state->base->in_git, class->input.key, 0);
        }
        if (file->changed && !tb_places_ignores(&session->places, TB_INPUT_SOURCE, name)) {
            tb_change_add_file(&session->arena, &state->base->view->change,
                               (tb_file_change){name, class->outline, class->outline, false}, true);
        }
    }
}

void tb_base_add_jvm(tb_session *session, tb_base *base, bool *explained) {
    tb_arena scratch = {0};
    mapping state = {.session = session, .base = base, .arena = &scratch};
    list_files(&state);
    for (size_t i = 0; i < base->diff.changed.count; i++) {
        const tb_changed_path *changed = &base->diff.changed.items[i];
        explained[i] = tb_text_ends(changed->path, ".java") && explain(&state, changed);
    }
    /* What has no source that can be found may come from any that changed. */
    for (size_t i = 0; i < state.files.count; i++) {
        java_file *file = &state.files.items[i];
        if ((state.any_changed && !file->paths.count) ||
            (state.tools_changed && !is_tracked(&state, file))) {
            file->changed = file->passes_on = true;
        }
    }
    follow_constants(&state);
    for (size_t i = 0; i < state.files.count; i++) {
        add_classes(&state, &state.files.items[i]);
    }
    session->arena.failed |= scratch.failed;
    tb_arena_free(&scratch);
}
