#include "git/base_diff.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/paths.h"
#include "base/text.h"
#include "git/merge_base.h"

#include <git2.h>
#include <git2/sys/repository.h>

enum {
    LARGEST_SOURCE = 64 << 20
};

typedef struct {
    tb_arena *arena;
    git_repository *git;
    git_index *index;
    const char *source_ending;
    tb_map seen;
    tb_base_diff *diff;
} comparison;

static bool find_tree(git_repository *git, const tb_commit_id *id, git_tree **tree) {
    git_oid oid;
    git_commit *commit = NULL;
    (void)git_oid_fromraw(&oid, id->bytes);
    bool found = git_commit_lookup(&commit, git, &oid) == 0 && git_commit_tree(tree, commit) == 0;
    git_commit_free(commit);
    return found;
}

/* libgit2 cannot read a split or sparse index. HEAD's tree then stands in for it, at the price of
 * reading every file. */
static bool open_index(comparison *state, const tb_commit_id *head) {
    if (git_repository_index(&state->index, state->git) == 0) {
        return true;
    }
    git_tree *tree = NULL;
    bool made = find_tree(state->git, head, &tree) && git_index_new(&state->index) == 0 &&
                git_index_read_tree(state->index, tree) == 0 &&
                git_repository_set_index(state->git, state->index) == 0;
    git_tree_free(tree);
    return made;
}

static tb_bytes read_blob(const comparison *state, const git_oid *id) {
    git_blob *blob = NULL;
    tb_bytes bytes = {0};
    if (git_blob_lookup(&blob, state->git, id) == 0 && git_blob_rawsize(blob) <= LARGEST_SOURCE) {
        bytes.size = (size_t)git_blob_rawsize(blob);
        bytes.data =
            (const uint8_t *)tb_arena_copy(state->arena, git_blob_rawcontent(blob), bytes.size);
    }
    git_blob_free(blob);
    return bytes;
}

static bool is_outside_sparse_checkout(const comparison *state, const git_diff_delta *delta) {
    const git_index_entry *entry = git_index_get_bypath(state->index, delta->old_file.path, 0);
    return delta->status == GIT_DELTA_DELETED && entry &&
           (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE);
}

/* A path that is added twice stays as it was first described, which is from the base. */
static void add_path(comparison *state, const char *name, const git_oid *before) {
    tb_changed_path file = {.path = tb_path_join(state->arena, state->diff->top, name),
                            .existed = before != NULL};
    uint64_t key = tb_hash_text(0, file.path);
    if (tb_map_has(&state->seen, key)) {
        return;
    }
    if (before && tb_text_ends(file.path, state->source_ending)) {
        file.before = read_blob(state, before);
    }
    tb_map_put(state->arena, &state->seen, key, 0);
    (void)TB_PUSH(state->arena, &state->diff->changed, file);
}

static void add_deltas(comparison *state, const git_diff *deltas) {
    for (size_t i = 0; i < git_diff_num_deltas(deltas); i++) {
        const git_diff_delta *delta = git_diff_get_delta(deltas, i);
        const git_diff_file *old = &delta->old_file;
        if (!is_outside_sparse_checkout(state, delta)) {
            add_path(state, old->path, old->flags & GIT_DIFF_FLAG_EXISTS ? &old->id : NULL);
        }
    }
}

/* A diff takes a file that is marked assume-unchanged or skip-worktree at its word. */
static bool hides_an_edit(const comparison *state, const git_index_entry *entry, const char *path) {
    bool is_skipped = entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE;
    if (!is_skipped && !(entry->flags & GIT_INDEX_ENTRY_VALID)) {
        return false;
    }
    tb_file_kind kind = tb_file_stat(path).kind;
    if (kind != TB_FILE_REGULAR) {
        return kind != TB_FILE_ABSENT || !is_skipped;
    }
    git_oid id;
    return git_repository_hashfile(&id, state->git, path, GIT_OBJECT_BLOB, entry->path) != 0 ||
           !git_oid_equal(&id, &entry->id);
}

static void list_tracked(comparison *state) {
    tb_arena scratch = {0};
    for (size_t i = 0; i < git_index_entrycount(state->index); i++) {
        const git_index_entry *entry = git_index_get_byindex(state->index, i);
        const char *path = tb_path_join(&scratch, state->diff->top, entry->path);
        tb_map_put(state->arena, &state->diff->tracked, tb_hash_text(0, path), 0);
        if (hides_an_edit(state, entry, path)) {
            add_path(state, entry->path, &entry->id);
        }
    }
    state->arena->failed |= scratch.failed;
    tb_arena_free(&scratch);
}

static void compare(comparison *state, const tb_commit_id *head, const tb_commit_id *base) {
    git_tree *tree = NULL;
    git_diff *committed = NULL;
    git_diff *on_disk = NULL;
    git_diff_options options;
    (void)git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_RECURSE_UNTRACKED_DIRS |
                    GIT_DIFF_INCLUDE_TYPECHANGE | GIT_DIFF_INCLUDE_UNREADABLE;
    /* A submodule counts even where the project's configuration says to ignore it. */
    options.ignore_submodules = GIT_SUBMODULE_IGNORE_UNTRACKED;
    if (find_tree(state->git, base, &tree) && open_index(state, head) &&
        git_diff_tree_to_index(&committed, state->git, tree, state->index, &options) == 0 &&
        git_diff_index_to_workdir(&on_disk, state->git, state->index, &options) == 0) {
        add_deltas(state, committed);
        add_deltas(state, on_disk);
        list_tracked(state);
    } else {
        state->diff->problem =
            tb_arena_format(state->arena, "its files cannot be read (%s)", tb_git_failure());
    }
    git_diff_free(committed);
    git_diff_free(on_disk);
    git_tree_free(tree);
    git_index_free(state->index);
}

void tb_base_diff_read(tb_arena *arena, const char *root, const char *ref,
                       const char *source_ending, tb_base_diff *diff) {
    tb_repository repository;
    tb_commit_id base = {0};
    tb_repository_open(arena, root, &repository);
    *diff = (tb_base_diff){.problem = repository.problem, .head = repository.head_text};
    if (!diff->problem) {
        diff->problem = diff->head ? tb_repository_merge_base(arena, &repository, ref, &base)
                                   : "the project is not in a git repository with commits";
    }
    if (!diff->problem) {
        diff->commit = tb_commit_text(arena, &base);
        diff->top = tb_path_join(arena, "/", git_repository_workdir(repository.git));
        comparison state = {
            .arena = arena, .git = repository.git, .source_ending = source_ending, .diff = diff};
        compare(&state, &repository.head, &base);
    }
    tb_repository_close(&repository);
}
