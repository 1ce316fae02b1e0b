/* What a run decided and why, in a form that outlives the run: enough to explain every test without
 * the code, the traces or the results that it was decided on. */
#ifndef TB_DOMAIN_DECISIONS_H
#define TB_DOMAIN_DECISIONS_H

#include "domain/reason.h"
#include "domain/trail.h"

/* Something that a path passes. Texts are never NULL; "" means none. */
typedef struct {
    uint64_t key;
    const char *kind; /* as in the plan's JSON: "function", "data file" */
    const char *name;
    const char *file; /* from the root */
    uint32_t line;
    const char *edit; /* as in the plan's JSON, or "changed" for an input */
    tb_hop next;
} tb_step;

typedef TB_LIST(tb_step) tb_steps;

enum {
    TB_NOT_RUN = TB_OUTCOME_FLAKY + 1
};

typedef struct {
    uint64_t key;
    const char *id; /* "" where the store's table of tests has it */
    tb_reason reason;
    tb_reason in_select_mode;
    uint8_t outcome; /* a tb_outcome, or TB_NOT_RUN */
    bool affected;
    bool unseen;
    bool by_model; /* the score is the model's, and not the rule's */
    uint8_t unit_distance;
    uint8_t file_distance;
    uint32_t shared_words;
    uint32_t recent_failures;
    uint32_t age;
    float score;
    float score_needed; /* under a model: the run's cutoff, or less for a quick test */
    tb_hop trail;
    const float *features; /* NULL unless they were kept */
} tb_decision;

typedef struct {
    uint64_t run;
    tb_language language;
    uint64_t context;
    uint64_t content; /* as the run left it */
    int64_t started_us;
    TB_LIST(tb_pair) settings; /* those that were given, of those that decide */
    tb_text_list source_folders;
    const char *mode;
    const char *scorer;   /* as the setting spells it */
    const char *evidence; /* the scorer, as the run described it */
    float cutoff;         /* NaN under the rule */
    const char *change;   /* as the run described it */
    const char *run_all_reason;
    tb_steps steps;
    tb_steps untested;   /* changed functions that no test runs */
    bool untested_known; /* every test had a complete trace */
    size_t feature_count;
    TB_LIST(tb_decision) tests; /* the selected ones first, in running order */
} tb_decisions;

/* Of a test that was neither affected nor run, only the key and the reason are kept. */
void tb_decisions_encode(const tb_decisions *decisions, tb_writer *writer);
/* False if the bytes are damaged, or from another release. The result points into them. */
bool tb_decisions_decode(tb_arena *arena, tb_bytes bytes, tb_decisions *decisions);

#endif
