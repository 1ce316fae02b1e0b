#include "git/repository.h"

#include "base/text.h"

#include <git2.h>
#include <git2/sys/repository.h>
#include <stdlib.h>

const char *tb_git_failure(void) {
    const git_error *failure = git_error_last();
    return failure && failure->message ? failure->message : "libgit2 gave no reason";
}

const char *tb_commit_text(tb_arena *arena, const tb_commit_id *id) {
    git_oid oid;
    char digits[2 * TB_COMMIT_ID_SIZE + 1];
    (void)git_oid_fromraw(&oid, id->bytes);
    const char *text = tb_arena_text(arena, git_oid_tostr(digits, sizeof digits, &oid));
    return text ? text : "";
}

static void note_problem(tb_arena *arena, tb_repository *repository, const char *path,
                         const char *cause) {
    repository->problem =
        tb_arena_format(arena, "cannot read the git repository at %s: %s", path, cause);
}

/* Finding and opening are two steps because release 1.5 says "not found" both where there is no
 * repository and where another user owns it. */
static bool find_and_open(tb_arena *arena, const char *folder, tb_repository *repository) {
    git_buf found = {0};
    int code = git_repository_discover(&found, folder, 0, NULL);
    if (code == 0) {
        code = git_repository_open_ext(&repository->git, folder, 0, NULL);
        if (code == GIT_ENOTFOUND) {
            note_problem(arena, repository, found.ptr,
                         "it is not owned by the current user (see git's safe.directory)");
        } else if (code != 0) {
            note_problem(arena, repository, found.ptr, tb_git_failure());
        }
    } else if (code != GIT_ENOTFOUND) {
        note_problem(arena, repository, folder, tb_git_failure());
    }
    git_buf_dispose(&found);
    return code == 0;
}

/* NULL if the folder is in no work tree. libgit2 gives a path without links that ends in '/'. */
static const char *find_prefix(tb_arena *arena, const char *folder, const char *work_tree) {
    char *resolved = realpath(folder, NULL);
    const char *path = NULL;
    if (resolved) {
        path = tb_arena_format(arena, "%s%s", resolved, tb_text_ends(resolved, "/") ? "" : "/");
    }
    free(resolved);
    return path && work_tree && tb_text_starts(path, work_tree) ? path + strlen(work_tree) : NULL;
}

static void read_head(tb_arena *arena, tb_repository *repository) {
    git_oid id;
    int code = git_reference_name_to_id(&id, repository->git, "HEAD");
    if (code == GIT_ENOTFOUND) {
        return;
    }
    git_commit *commit = NULL;
    if (code != 0 || git_commit_lookup(&commit, repository->git, &id) != 0) {
        note_problem(arena, repository, git_repository_path(repository->git), tb_git_failure());
        return;
    }
    git_commit_free(commit);
    memcpy(repository->head.bytes, id.id, TB_COMMIT_ID_SIZE);
    repository->head_text = tb_commit_text(arena, &repository->head);
}

void tb_repository_open(tb_arena *arena, const char *folder, tb_repository *repository) {
    *repository = (tb_repository){.started = git_libgit2_init() > 0};
    if (!repository->started) {
        repository->problem = tb_arena_format(arena, "cannot start libgit2: %s", tb_git_failure());
    } else if (find_and_open(arena, folder, repository)) {
        repository->prefix = find_prefix(arena, folder, git_repository_workdir(repository->git));
    }
    if (repository->prefix) {
        read_head(arena, repository);
    }
}

void tb_repository_close(tb_repository *repository) {
    git_repository_free(repository->git);
    if (repository->started) {
        (void)git_libgit2_shutdown();
    }
    *repository = (tb_repository){0};
}

void tb_repository_forget(const tb_repository *repository) {
    (void)git_repository__cleanup(repository->git);
}

bool tb_repository_resolve(const tb_repository *repository, const char *name, tb_commit_id *id) {
    git_object *named = NULL;
    git_object *commit = NULL;
    bool found = git_revparse_single(&named, repository->git, name) == 0 &&
                 git_object_peel(&commit, named, GIT_OBJECT_COMMIT) == 0;
    if (found) {
        memcpy(id->bytes, git_object_id(commit)->id, sizeof id->bytes);
    }
    git_object_free(commit);
    git_object_free(named);
    return found;
}

bool tb_commit_parse(const char *text, tb_commit_id *id) {
    git_oid oid;
    bool is_id = strlen(text) == (size_t)2 * TB_COMMIT_ID_SIZE && git_oid_fromstr(&oid, text) == 0;
    if (is_id) {
        memcpy(id->bytes, oid.id, sizeof id->bytes);
    }
    return is_id;
}

/* From release 1.7, the oldest commits of a shallow clone seem to have no parents. Taken at their
 * word they would seem to add every file, and would hide what a later fetch brings. */
static bool hides_parents(const git_commit *commit) {
    git_buf field = {0};
    bool hides = git_commit_parentcount(commit) == 0 &&
                 git_commit_header_field(&field, commit, "parent") == 0;
    git_buf_dispose(&field);
    return hides;
}

bool tb_repository_header(tb_arena *arena, const tb_repository *repository, const tb_commit_id *id,
                          tb_commit_header *header) {
    git_oid oid;
    (void)git_oid_fromraw(&oid, id->bytes);
    git_commit *commit = NULL;
    bool found = git_commit_lookup(&commit, repository->git, &oid) == 0 && !hides_parents(commit);
    if (found) {
        git_time_t time_s = git_commit_time(commit);
        *header = (tb_commit_header){
            .time_s = time_s > 0 ? (uint64_t)time_s : 0,
            .author = (uint32_t)tb_hash_text(0, git_commit_author(commit)->name),
            .message = tb_arena_text(arena, git_commit_message(commit)),
        };
        found = header->message != NULL;
        for (unsigned i = 0; i < git_commit_parentcount(commit); i++) {
            tb_commit_id parent;
            memcpy(parent.bytes, git_commit_parent_id(commit, i)->id, TB_COMMIT_ID_SIZE);
            found &= TB_PUSH(arena, &header->parents, parent);
        }
    }
    git_commit_free(commit);
    return found;
}
