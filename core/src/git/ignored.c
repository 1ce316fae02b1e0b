#include "git/ignored.h"

tb_ignored_commits tb_ignored_commits_resolve(tb_arena *arena, const tb_repository *repository,
                                              const tb_text_list *names) {
    tb_ignored_commits ignored = {0};
    for (size_t i = 0; names && repository->head_text && i < names->count; i++) {
        const char *name = names->items[i];
        tb_commit_id id;
        if (!tb_repository_resolve(repository, name, &id) && !tb_commit_parse(name, &id)) {
            ignored.unknown = ignored.unknown ? ignored.unknown : name;
            continue;
        }
        if (!tb_commit_is_ignored(&ignored, &id)) {
            (void)tb_map_put(arena, &ignored.keys, tb_object_key(&id), 0);
            ignored.hash += tb_object_key(&id);
        }
    }
    return ignored;
}
