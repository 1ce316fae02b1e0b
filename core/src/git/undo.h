/* Past commits as changes to today's files. */
#ifndef TB_GIT_UNDO_H
#define TB_GIT_UNDO_H

#include "git/repository.h"

typedef struct {
    tb_commit_id id;
    tb_commit_header header;
} tb_past_commit;

/* A walk back from HEAD. It starts zeroed. */
typedef struct {
    TB_LIST(tb_past_commit) frontier;
    tb_map seen;
} tb_commit_walk;

/* The newest commit not given yet that has exactly one parent. False if there is none. */
bool tb_commit_walk_next(tb_arena *arena, const tb_repository *repository, tb_commit_walk *walk,
                         tb_past_commit *commit);

/* False unless the text is the whole id of a commit that has a parent. */
bool tb_past_commit_find(tb_arena *arena, const tb_repository *repository, const char *text,
                         tb_past_commit *commit);

/* A file as a commit found it and left it. Where it did not exist, the data is NULL. */
typedef struct {
    tb_bytes before;
    tb_bytes after;
} tb_file_versions;

/* `path` is from the top of the work tree. False for a link, a submodule, or a file that the clone
 * lacks. */
bool tb_past_commit_file(tb_arena *arena, const tb_repository *repository,
                         const tb_past_commit *commit, const char *path,
                         tb_file_versions *versions);

/* Takes a commit's edit out of today's file by a three-way merge. False if they conflict. It needs
 * an open repository. */
bool tb_undo_edit(tb_arena *arena, tb_file_versions versions, tb_bytes today, tb_bytes *undone);

/* The same, but today's lines stay where they conflict. False if that leaves nothing to undo. */
bool tb_undo_part(tb_arena *arena, tb_file_versions versions, tb_bytes today, tb_bytes *undone);

#endif
