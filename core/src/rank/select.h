/* The rules that decide whether a test runs. A test is left out only by one of these. */
#ifndef TB_RANK_SELECT_H
#define TB_RANK_SELECT_H

#include "rank/rule.h"

typedef struct {
    double audit;      /* the chance that a dropped test runs anyway */
    size_t test_files; /* in the suite */
    bool by_score;     /* a model decides, not the plain rule */
    float cutoff;      /* the model's */
    bool weighs_time;  /* that is a worth, and not a score */
    bool keeps_direct; /* under a model too, unit distance 0 runs */
} tb_selection;

/* The score at which a model wants an affected test. */
float tb_select_score_needed(const tb_candidate *test, const tb_selection *selection);

/* What `select` mode does with a scored test. */
tb_reason tb_select(const tb_candidate *test, const tb_selection *selection);

/* What `select` mode does with an affected test that its scorer does not want. */
tb_reason tb_select_unwanted(const tb_candidate *test, const tb_selection *selection);

/* Whether collecting a listing's file again may give other tests, or fail. */
bool tb_listing_is_stale(const tb_candidate *listing);

/* Selects the tests that selected ones need, directly or not. */
void tb_select_prerequisites(tb_arena *arena, const tb_precedences *precedences,
                             tb_candidate *const *tests, size_t count);

/* Whether a glob from the settings names the test: by its id, its file or its class. */
bool tb_test_matches(const char *pattern, const tb_candidate *test, tb_language language);

#endif
