#include "faults/names.h"

#include "base/text.h"
#include "domain/keys.h"
#include "domain/outline.h"

enum {
    WHOLE,
    ENDING
};

void tb_file_names_add(tb_arena *arena, tb_file_names *names, const char *path, uint32_t file) {
    (void)tb_map_put(arena, &names->files, tb_hash_text(WHOLE, path), file);
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        uint64_t key = tb_hash_text(ENDING, slash + 1);
        if (!tb_map_has(&names->files, key)) {
            (void)tb_map_put(arena, &names->files, key, file);
        }
    }
}

uint32_t tb_file_names_path(const tb_file_names *names, const char *path) {
    return tb_map_get(&names->files, tb_hash_text(WHOLE, path));
}

static uint32_t find_ending(const tb_file_names *names, const char *ending) {
    uint32_t file = ending ? tb_file_names_path(names, ending) : TB_NONE;
    return ending && file == TB_NONE ? tb_map_get(&names->files, tb_hash_text(ENDING, ending))
                                     : file;
}

uint32_t tb_file_names_input(tb_arena *arena, const tb_file_names *names, const char *name,
                             const char *source) {
    if (source[0] || tb_text_ends(name, ".class")) {
        return find_ending(names, tb_outline_class_source(arena, name, source));
    }
    if (tb_text_starts(name, TB_INSTALLED_FOLDER)) {
        return find_ending(names, name + strlen(TB_INSTALLED_FOLDER));
    }
    return tb_file_names_path(names, name);
}
