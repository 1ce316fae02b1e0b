/* Finding a module's classes and resources. They are named by their place on the class path, so a
 * module's folder and its jar are the same content. */
#include "base/paths.h"
#include "base/text.h"
#include "base/walk.h"
#include "engine/sources.h"

enum {
    MAX_JAR_SIZE = 1 << 30
};

typedef struct {
    tb_arena *arena;
    tb_source_list *found;
    const char *folder;
} search;

/* Packaging adds these, with times and tool versions in them. */
static bool is_packaging(const char *name) {
    return tb_text_equals(name, "META-INF/MANIFEST.MF") || tb_text_starts(name, "META-INF/maven/");
}

static void add(const search *state, const char *name, tb_source source) {
    if (!is_packaging(name)) {
        tb_input_kind kind = tb_text_ends(name, ".class") ? TB_INPUT_SOURCE : TB_INPUT_RESOURCE;
        source.input = tb_input_make(kind, name, 0);
        (void)TB_PUSH(state->arena, state->found, source);
    }
}

static bool visit(void *context, const char *path, bool is_folder) {
    const search *state = context;
    const char *kept = is_folder ? NULL : tb_arena_text(state->arena, path);
    if (kept) {
        add(state, tb_path_below(kept, state->folder), (tb_source){.path = kept});
    }
    return true;
}

static tb_status add_jar(const search *state, const char *path, tb_error *error) {
    tb_file_info info = tb_file_stat(path);
    tb_bytes bytes = {0};
    tb_archive_entries entries = {0};
    tb_status status = tb_file_read(state->arena, path, MAX_JAR_SIZE, &bytes, error);
    if (status == TB_OK) {
        status = tb_archive_list(state->arena, bytes, &entries, error);
    }
    if (status == TB_ERROR_DAMAGED) {
        return tb_fail(error, TB_ERROR_IO, "cannot read %s: it is not a jar; build it again", path);
    }
    for (size_t i = 0; status == TB_OK && i < entries.count; i++) {
        add(state, entries.items[i].name,
            (tb_source){.path = path, .entry = &entries.items[i], .info = info});
    }
    return status;
}

tb_status tb_sources_find_jvm(tb_places *places, tb_source_list *found, tb_error *error) {
    tb_status status = TB_OK;
    for (size_t i = 0; status == TB_OK && i < places->code_paths.count; i++) {
        search state = {places->arena, found, places->code_paths.items[i]};
        status = tb_file_stat(state.folder).kind == TB_FILE_FOLDER
                     ? tb_walk(state.folder, visit, &state, error)
                     : add_jar(&state, state.folder, error);
    }
    return status;
}
