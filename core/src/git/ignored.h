/* The commits that the `ignore_commits` setting names. Nothing may be learned from them. */
#ifndef TB_GIT_IGNORED_H
#define TB_GIT_IGNORED_H

#include "git/repository.h"

/* A zeroed set is empty. */
typedef struct {
    tb_map keys;
    uint64_t hash;       /* of the commits, in any order; 0 for none */
    const char *unknown; /* the first name that is no commit here, or NULL */
} tb_ignored_commits;

/* Names are as for tb_repository_resolve, but a whole id need not be in the clone. `names` may be
 * NULL. */
tb_ignored_commits tb_ignored_commits_resolve(tb_arena *arena, const tb_repository *repository,
                                              const tb_text_list *names);

static inline bool tb_commit_is_ignored(const tb_ignored_commits *ignored, const tb_commit_id *id) {
    return tb_map_has(&ignored->keys, tb_object_key(id));
}

#endif
