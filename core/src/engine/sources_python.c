/* Finding a Python project's code: below the root, on the import path, in editable installs, and in
 * installed copies of the project itself, since those are what really loads. */
#include "base/hash.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/walk.h"
#include "engine/sources.h"
#include "scan/packages.h"

typedef struct {
    tb_places *places;
    tb_source_list *found;
    tb_map walked;    /* folders, by the hash of their path */
    tb_map top_names; /* what the project's code could be imported as */
} search;

static bool is_module(const char *path) {
    return tb_text_ends(path, ".py") || tb_text_ends(path, ".so") || tb_text_ends(path, ".pyd");
}

static void add_top_name(search *state, const char *name) {
    uint64_t hash = tb_hash_bytes(0, name, strcspn(name, "/."));
    tb_map_put(state->places->arena, &state->top_names, hash, 0);
}

static void add_module(search *state, const char *path) {
    tb_arena *arena = state->places->arena;
    const char *name = tb_places_locate(state->places, arena, path).name;
    (void)TB_PUSH(arena, state->found,
                  (tb_source){.input = tb_input_make(TB_INPUT_SOURCE, name, 0),
                              .path = tb_path_join(arena, "/", path)});

    const char *in_src = strstr(name, "/src/");
    add_top_name(state, tb_text_starts(name, "src/") ? name + strlen("src/") : name);
    add_top_name(state, in_src ? in_src + strlen("/src/") : name);
    if (tb_text_ends(path, "/__init__.py") &&
        !tb_path_has(tb_path_join(arena, path, "../.."), "__init__.py")) {
        add_top_name(state, tb_path_base(tb_path_join(arena, path, "..")));
    }
}

static bool is_first_visit(search *state, const char *folder) {
    uint64_t hash = tb_hash_text(0, folder);
    return !tb_map_has(&state->walked, hash) &&
           tb_map_put(state->places->arena, &state->walked, hash, 0);
}

static bool may_hold_code(const search *state, const char *folder) {
    if (tb_path_base(folder)[0] == '.' || tb_folder_is_tooling(folder)) {
        return false;
    }
    tb_location location = tb_places_locate(state->places, state->places->arena, folder);
    /* An ignored package is still read, because imports lead through it. */
    return location.role == TB_PLACE_PROJECT &&
           (!tb_places_ignores(state->places, TB_INPUT_FOLDER, location.name) ||
            tb_path_has(folder, "__init__.py"));
}

static bool visit(void *context, const char *path, bool is_folder) {
    if (is_folder) {
        return may_hold_code(context, path) && is_first_visit(context, path);
    }
    if (is_module(path)) {
        add_module(context, path);
    }
    return false;
}

static tb_status search_code_paths(search *state, size_t first, tb_error *error) {
    tb_status status = TB_OK;
    for (size_t i = first; status == TB_OK && i < state->places->code_paths.count; i++) {
        const char *path = state->places->code_paths.items[i];
        if (tb_file_stat(path).kind != TB_FILE_FOLDER) {
            (void)visit(state, path, false);
        } else if (is_first_visit(state, path)) {
            status = tb_walk(path, visit, state, error);
        }
    }
    return status;
}

tb_status tb_sources_find_python(tb_places *places, tb_source_list *found, tb_content *content,
                                 tb_error *error) {
    search state = {.places = places, .found = found};
    tb_packages packages = {0};
    tb_status status =
        tb_packages_read(places->arena, &places->package_paths, places->ignored, &packages, error);
    for (size_t i = 0; status == TB_OK && i < packages.editable_paths.count; i++) {
        tb_places_add_python(places, packages.editable_paths.items[i], false);
    }
    if (status == TB_OK) {
        status = search_code_paths(&state, 0, error);
    }
    size_t first_copy = places->code_paths.count;
    for (size_t i = 0; status == TB_OK && i < packages.modules.count; i++) {
        const tb_package *package = &packages.modules.items[i];
        (void)TB_PUSH(places->arena, content,
                      tb_input_make(TB_INPUT_PACKAGE, package->module, package->fingerprint));
        if (package->path[0] && tb_map_has(&state.top_names, tb_hash_text(0, package->module))) {
            tb_places_add_python(places, package->path, true);
        }
    }
    return status == TB_OK ? search_code_paths(&state, first_copy, error) : status;
}
