/* Both histories are walked together, newest first. A commit that both reach is a merge base,
 * unless another one leads to it. */
#include "git/merge_base.h"

#include "base/hash.h"
#include "base/text.h"

#include <git2.h>

enum {
    FROM_HEAD = 1,
    FROM_REF = 2,
    FROM_BOTH = FROM_HEAD | FROM_REF,
    SUPERSEDED = 4,
    MOST_COMMITS = 200000,
};

typedef struct {
    git_oid id;
    git_time_t time_s;
    unsigned marks;
} ancestor;

typedef struct {
    tb_arena *arena;
    git_repository *git;
    TB_LIST(ancestor) all;
    tb_map by_id;
    tb_index_list waiting;
} search;

/* A commit that the clone lacks is passed over. */
static void reach(search *state, const git_oid *id, unsigned marks) {
    uint64_t key = tb_hash_bytes(0, id->id, TB_COMMIT_ID_SIZE);
    uint32_t index = tb_map_get(&state->by_id, key);
    git_commit *commit = NULL;
    if (index == TB_NONE && git_commit_lookup(&commit, state->git, id) == 0 &&
        TB_PUSH(state->arena, &state->all, (ancestor){*id, git_commit_time(commit), 0})) {
        index = (uint32_t)state->all.count - 1;
        tb_map_put(state->arena, &state->by_id, key, index);
    }
    git_commit_free(commit);
    if (index < state->all.count && (marks & ~state->all.items[index].marks)) {
        state->all.items[index].marks |= marks;
        (void)TB_PUSH(state->arena, &state->waiting, index);
    }
}

/* The raw header still names the parents that a shallow clone hides. */
static void reach_parents(search *state, ancestor child) {
    static const char FIELD[] = "\nparent ";
    git_commit *commit = NULL;
    if (git_commit_lookup(&commit, state->git, &child.id) != 0) {
        return;
    }
    unsigned marks =
        (child.marks & FROM_BOTH) == FROM_BOTH ? child.marks | SUPERSEDED : child.marks;
    for (const char *line = strchr(git_commit_raw_header(commit), '\n');
         line && tb_text_starts(line, FIELD); line = strchr(line + 1, '\n')) {
        git_oid parent;
        if (git_oid_fromstr(&parent, line + strlen(FIELD)) == 0) {
            reach(state, &parent, marks);
        }
    }
    git_commit_free(commit);
}

/* False once nothing that waits could be a merge base, or lead to one. */
static bool step(search *state) {
    uint32_t *waiting = state->waiting.items;
    const ancestor *all = state->all.items;
    size_t newest = 0;
    bool is_open = false;
    for (size_t i = 0; i < state->waiting.count; i++) {
        is_open |= !(all[waiting[i]].marks & SUPERSEDED);
        newest = all[waiting[i]].time_s > all[waiting[newest]].time_s ? i : newest;
    }
    if (is_open) {
        ancestor next = all[waiting[newest]];
        state->waiting.count--;
        memmove(waiting + newest, waiting + newest + 1,
                (state->waiting.count - newest) * sizeof *waiting);
        reach_parents(state, next);
    }
    return is_open && state->all.count < MOST_COMMITS;
}

static bool find_common(git_repository *git, const git_oid *head, const git_oid *tip,
                        tb_commit_id *base, bool *out_of_memory) {
    tb_arena scratch = {0};
    search state = {.arena = &scratch, .git = git};
    reach(&state, head, FROM_HEAD);
    reach(&state, tip, FROM_REF);
    for (bool goes_on = true; goes_on;) {
        goes_on = step(&state);
    }
    const ancestor *best = NULL;
    for (size_t i = 0; i < state.all.count; i++) {
        const ancestor *commit = &state.all.items[i];
        if (commit->marks == FROM_BOTH && (!best || commit->time_s > best->time_s)) {
            best = commit;
        }
    }
    bool found = best != NULL;
    if (found) {
        memcpy(base->bytes, best->id.id, TB_COMMIT_ID_SIZE);
    }
    *out_of_memory |= scratch.failed;
    tb_arena_free(&scratch);
    return found;
}

const char *tb_repository_merge_base(tb_arena *arena, const tb_repository *repository,
                                     const char *ref, tb_commit_id *base) {
    git_repository *git = repository->git;
    bool is_shallow = git_repository_is_shallow(git) == 1;
    const char *remote = tb_arena_format(arena, "origin/%s", ref);
    tb_commit_id named;
    if (!tb_repository_resolve(repository, ref, &named) &&
        !(remote && tb_repository_resolve(repository, remote, &named))) {
        return is_shallow && strpbrk(ref, "^~")
                   ? "this shallow clone does not have it; fetch more with `git fetch --deepen=1`"
                   : "this clone does not have it; check the name, or fetch it with `git fetch "
                     "origin BRANCH:refs/remotes/origin/BRANCH`";
    }
    git_oid head;
    git_oid tip;
    (void)git_oid_fromraw(&head, repository->head.bytes);
    (void)git_oid_fromraw(&tip, named.bytes);
    if (find_common(git, &head, &tip, base, &arena->failed)) {
        return NULL;
    }
    return is_shallow ? "this shallow clone has no commit that it shares with HEAD; fetch more "
                        "with `git fetch --deepen=100` or `git fetch --unshallow`"
                      : "it shares no commit with HEAD; name the branch that this one came from";
}
