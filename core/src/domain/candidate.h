/* A candidate: one test on its way through a plan, from what the change means for it to the reason
 * why it runs or does not. */
#ifndef TB_DOMAIN_CANDIDATE_H
#define TB_DOMAIN_CANDIDATE_H

#include "domain/ledger.h"
#include "domain/reason.h"
#include "domain/trail.h"

/* Distances stop here: it stands for "this far, or out of reach". */
enum {
    TB_FAR = 8
};

enum {
    TB_ORIGIN_COUNT = 64 /* an edit has the bit that its key leaves, divided by this */
};

/* What a change means for one test. */
typedef struct {
    bool affected;
    bool edited;      /* its own code changed */
    bool unexplained; /* it uses something whose change no unit explains */
    bool loads;       /* it loads a file that is broken, or whose import does something new */
    bool relist;      /* collecting its file may give other tests */
    bool unseen;      /* its trace is missing, or is known to have gaps */
    uint8_t unit_distance;
    uint8_t file_distance;
    uint32_t connected_files; /* changed files that it reaches */
    uint32_t changed_units;   /* changed units that it ran */
    uint32_t nearest;         /* the node of its trace that is nearest to one, or TB_NONE */
    uint64_t origins;         /* a bit, by hash, for each edit that it is nearest to */
} tb_exposure;

/* What a change is like, for all the tests that share it. */
typedef struct {
    uint64_t signature; /* equal when the change is, comments and layout aside */
    uint32_t files;
    uint32_t units;
    uint32_t affected_tests;
    uint32_t suite_tests; /* affected or not */
    uint64_t suite_us;
    uint32_t past_commits; /* of the changed files */
    uint32_t past_churn;
    uint32_t lines_added; /* both are estimated from the lengths of the changed units */
    uint32_t lines_deleted;
    float complexity;      /* of the changed files together; NaN if unknown */
    float fault_proneness; /* of the one that is most prone; NaN if unknown */
    tb_key_list words;     /* hashes of the words in the changed names, settled */
    tb_key_list file_keys; /* hashes of the changed files' names, settled */
} tb_change_facts;

/* How a test stands to the edits that it is nearest to. Their *crowd* is the tests that are as near
 * to them. Where it has several, the one with the smallest crowd describes it. */
typedef struct {
    uint32_t trace_size;
    uint32_t crowd;      /* 0 if it is near no edit; then the rest but `edit_file` is 0 too */
    uint32_t focus_rank; /* how many of the crowd have shorter traces */
    uint32_t file_tests; /* the affected tests in its file */
    uint32_t file_crowd; /* those of them that are as near to the same edit */
    uint32_t edit_lines;
    uint8_t edit_kind;  /* its tb_edit plus 1, or 0 for an input */
    uint8_t unit_kind;  /* likewise */
    uint8_t name_words; /* in the test's name and the unit's */
    uint8_t file_words; /* in the names of their files */
    uint32_t edit;      /* as in tb_sample. A failure is put down to the edit with most crowd. */
    uint32_t edit_file;
} tb_nearness;

/* What its trace has of the surroundings of those edits. */
typedef struct {
    uint32_t file_units_run; /* in their files */
    uint32_t callees;        /* the functions that they mention, or did */
    uint32_t callees_run;
    uint32_t lost_callees_run; /* those of them that they no longer mention */
    bool names_edit;           /* code that it ran in its own file mentions one of the edits */
} tb_involvement;

typedef struct {
    uint64_t key;
    const char *id;
    const char *file;
    uint64_t file_key;   /* its hash */
    uint32_t graph_file; /* its file in the graph, or TB_NONE */
    bool is_listing;
    tb_summary summary;

    const tb_entry *entry; /* the one nearest to today's content; NULL for a new test */
    bool failing;          /* it failed last time, or at that entry */
    bool forgotten;        /* that entry's content is no longer in the store */
    bool deleted;          /* its file is gone; should it be listed all the same, it is forgotten */
    uint32_t age;          /* changes for which it has been dropped, this one included */
    const tb_change_facts *change; /* NULL if nothing changed for it */
    tb_exposure exposure;
    tb_hop trail; /* the start of its path to the change */

    bool pinned;
    bool asked;
    const float *features; /* for an affected test */
    uint32_t shared_words; /* in its id and in the changed names */
    tb_nearness nearness;
    tb_involvement involvement;
    float score;
    tb_reason reason;
} tb_candidate;

/* A test that has no entry and no change. */
static inline tb_candidate tb_candidate_make(uint64_t key, const char *id, const char *file) {
    return (tb_candidate){
        .key = key,
        .id = id,
        .file = file,
        .file_key = tb_hash_text(0, file),
        .graph_file = TB_NONE,
        .exposure = {.unit_distance = TB_FAR, .file_distance = TB_FAR, .nearest = TB_NONE}};
}

/* One test must run after another. Both are places in a list of tests. */
typedef struct {
    uint32_t earlier;
    uint32_t later;
} tb_precedence;

typedef TB_LIST(tb_precedence) tb_precedences;

#endif
