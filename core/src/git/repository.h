/* Reading commits, trees and files through libgit2.
 *
 * Only the object database and HEAD are read. The index, attributes and libgit2's revision walker
 * are avoided, as some releases fail on sparse checkouts, split indexes and shallow clones. None of
 * its options is set, since they would hold for the whole host process. */
#ifndef TB_GIT_REPOSITORY_H
#define TB_GIT_REPOSITORY_H

#include "git/commit_log.h"

#include <git2/types.h>

typedef struct {
    git_repository *git;
    bool started;        /* libgit2 was initialised */
    const char *problem; /* why it could not be read, or NULL */
    const char *prefix;  /* from the top of the work tree to the folder: "", or ending in '/' */
    tb_commit_id head;
    const char *head_text; /* NULL if there is no commit to read, for whatever reason */
} tb_repository;

/* Close it whatever the result. Its texts live in the arena. */
void tb_repository_open(tb_arena *arena, const char *folder, tb_repository *repository);
void tb_repository_close(tb_repository *repository);
/* Frees what libgit2 has cached, which a long history would grow to hundreds of megabytes. */
void tb_repository_forget(const tb_repository *repository);

/* Why this thread's last call of libgit2 failed. */
const char *tb_git_failure(void);

/* In hexadecimal; "" if memory runs out. */
const char *tb_commit_text(tb_arena *arena, const tb_commit_id *id);
/* False unless the text is a whole id. It needs an open repository. */
bool tb_commit_parse(const char *text, tb_commit_id *id);
/* A name is anything that git takes for one commit: an id, its beginning, a tag, HEAD~2. */
bool tb_repository_resolve(const tb_repository *repository, const char *name, tb_commit_id *id);

typedef struct {
    uint64_t time_s;
    uint32_t author; /* a hash of the name, which changes less often than the address */
    const char *message;
    TB_LIST(tb_commit_id) parents;
} tb_commit_header;

/* False if the commit is missing, or if a shallow clone hides its parents. */
bool tb_repository_header(tb_arena *arena, const tb_repository *repository, const tb_commit_id *id,
                          tb_commit_header *header);

/* The next three compare a commit with its first parent. They add to `cost` roughly the bytes that
 * they read. */

/* Stops once it has more than `limit` paths. False if a tree or the parent is missing. */
bool tb_repository_changed_paths(tb_arena *arena, const tb_repository *repository,
                                 const tb_commit_id *id, size_t limit, tb_text_list *paths,
                                 size_t *cost);

typedef struct {
    const char *path;
    const char *old_path; /* the same, until renames are found */
    tb_blob_id before;    /* none if it was no plain file */
    tb_blob_id after;
} tb_path_change;

typedef TB_LIST(tb_path_change) tb_path_changes;

/* The same, with the files' versions. With `from_nothing`, it lists all the commit's files. */
bool tb_repository_changes(tb_arena *arena, const tb_repository *repository, const tb_commit_id *id,
                           bool from_nothing, size_t limit, tb_path_changes *changes, size_t *cost);

/* Sets the edit's lines. A file that is binary, huge or missing from the clone has none. */
void tb_repository_count_lines(const tb_repository *repository, const tb_commit_id *id,
                               const char *path, tb_file_edit *edit, size_t *cost);

#endif
