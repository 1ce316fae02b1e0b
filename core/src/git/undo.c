#include "git/undo.h"

#include "base/hash.h"

#include <git2.h>
#include <string.h>

static void reach(tb_arena *arena, const tb_repository *repository, tb_commit_walk *walk,
                  const tb_commit_id *id) {
    uint64_t key = tb_hash_bytes(0, id->bytes, TB_COMMIT_ID_SIZE);
    tb_past_commit commit = {.id = *id};
    if (!tb_map_has(&walk->seen, key) && tb_map_put(arena, &walk->seen, key, 0) &&
        tb_repository_header(arena, repository, id, &commit.header)) {
        (void)TB_PUSH(arena, &walk->frontier, commit);
    }
}

bool tb_commit_walk_next(tb_arena *arena, const tb_repository *repository, tb_commit_walk *walk,
                         tb_past_commit *commit) {
    if (repository->head_text) {
        reach(arena, repository, walk, &repository->head);
    }
    while (walk->frontier.count) {
        tb_past_commit *newest = walk->frontier.items;
        for (size_t i = 1; i < walk->frontier.count; i++) {
            if (walk->frontier.items[i].header.time_s > newest->header.time_s) {
                newest = &walk->frontier.items[i];
            }
        }
        *commit = *newest;
        *newest = walk->frontier.items[--walk->frontier.count];
        for (size_t i = 0; i < commit->header.parents.count; i++) {
            reach(arena, repository, walk, &commit->header.parents.items[i]);
        }
        if (commit->header.parents.count == 1) {
            return true;
        }
    }
    return false;
}

bool tb_past_commit_find(tb_arena *arena, const tb_repository *repository, const char *text,
                         tb_past_commit *commit) {
    return repository->head_text && tb_commit_parse(text, &commit->id) &&
           tb_repository_header(arena, repository, &commit->id, &commit->header) &&
           commit->header.parents.count > 0;
}

static tb_bytes copy_bytes(tb_arena *arena, const void *data, size_t size) {
    const char *copy = tb_arena_copy(arena, size ? data : "", size);
    return (tb_bytes){(const uint8_t *)copy, copy ? size : 0};
}

static bool read_version(tb_arena *arena, git_repository *git, const tb_commit_id *id,
                         const char *path, tb_bytes *bytes) {
    git_oid oid;
    (void)git_oid_fromraw(&oid, id->bytes);
    git_commit *commit = NULL;
    git_tree *tree = NULL;
    git_tree_entry *entry = NULL;
    git_blob *blob = NULL;
    *bytes = (tb_bytes){0};
    bool readable =
        git_commit_lookup(&commit, git, &oid) == 0 && git_commit_tree(&tree, commit) == 0;
    if (readable && git_tree_entry_bypath(&entry, tree, path) == 0) {
        readable = git_tree_entry_type(entry) == GIT_OBJECT_BLOB &&
                   git_tree_entry_filemode(entry) != GIT_FILEMODE_LINK &&
                   git_blob_lookup(&blob, git, git_tree_entry_id(entry)) == 0;
    }
    if (blob) {
        *bytes = copy_bytes(arena, git_blob_rawcontent(blob), (size_t)git_blob_rawsize(blob));
    }
    git_blob_free(blob);
    git_tree_entry_free(entry);
    git_tree_free(tree);
    git_commit_free(commit);
    return readable && !arena->failed;
}

bool tb_past_commit_file(tb_arena *arena, const tb_repository *repository,
                         const tb_past_commit *commit, const char *path,
                         tb_file_versions *versions) {
    return read_version(arena, repository->git, &commit->id, path, &versions->after) &&
           read_version(arena, repository->git, commit->header.parents.items, path,
                        &versions->before);
}

/* A checkout may have turned the repository's line ends into those of Windows. */
static tb_bytes with_line_ends_of(tb_arena *arena, tb_bytes model, tb_bytes text) {
    if (!model.data || !text.data || memchr(model.data, '\r', model.size)) {
        return text;
    }
    uint8_t *plain = TB_NEW(arena, uint8_t, text.size);
    size_t size = 0;
    for (size_t i = 0; plain && i < text.size; i++) {
        if (text.data[i] != '\r' || i + 1 == text.size || text.data[i + 1] != '\n') {
            plain[size++] = text.data[i];
        }
    }
    return (tb_bytes){plain, size};
}

static bool are_equal(tb_bytes left, tb_bytes right) {
    if (!left.data || !right.data) {
        return left.data == right.data;
    }
    return left.size == right.size && memcmp(left.data, right.data, left.size) == 0;
}

static git_merge_file_input merge_input(tb_bytes bytes) {
    return (git_merge_file_input){.version = GIT_MERGE_FILE_INPUT_VERSION,
                                  .ptr = (const char *)bytes.data,
                                  .size = bytes.size};
}

static bool merge(tb_arena *arena, tb_file_versions versions, tb_bytes today,
                  git_merge_file_favor_t favor, tb_bytes *undone) {
    if (are_equal(today, versions.after)) {
        *undone = versions.before;
        return true;
    }
    if (!versions.before.data || !versions.after.data || !today.data) {
        return false;
    }
    git_merge_file_input ancestor = merge_input(versions.after);
    git_merge_file_input ours = merge_input(today);
    git_merge_file_input theirs = merge_input(versions.before);
    git_merge_file_options options = {.version = GIT_MERGE_FILE_OPTIONS_VERSION, .favor = favor};
    git_merge_file_result result = {0};
    bool merged =
        git_merge_file(&result, &ancestor, &ours, &theirs, &options) == 0 && result.automergeable;
    if (merged) {
        *undone = copy_bytes(arena, result.ptr, result.len);
    }
    git_merge_file_result_free(&result);
    return merged && !arena->failed;
}

bool tb_undo_edit(tb_arena *arena, tb_file_versions versions, tb_bytes today, tb_bytes *undone) {
    today = with_line_ends_of(arena, versions.after, today);
    return merge(arena, versions, today, GIT_MERGE_FILE_FAVOR_NORMAL, undone);
}

bool tb_undo_part(tb_arena *arena, tb_file_versions versions, tb_bytes today, tb_bytes *undone) {
    today = with_line_ends_of(arena, versions.after, today);
    /* What stays of the commit is likely to need the files that it added. */
    return versions.before.data &&
           merge(arena, versions, today, GIT_MERGE_FILE_FAVOR_OURS, undone) &&
           !are_equal(*undone, today);
}
