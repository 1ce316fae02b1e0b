#include "rank/select.h"

#include "base/glob.h"
#include "base/text.h"
#include "rank/worth.h"

#include <stdio.h>

enum {
    FEWEST_DROPS = 10,
    MOST_DROPS = 30,
    AUDITED_FILES = 8
};

static tb_reason must_run(const tb_candidate *test) {
    const struct {
        bool holds;
        tb_reason reason;
    } rules[] = {
        {test->asked, TB_REASON_ASKED},
        {test->pinned, TB_REASON_PINNED},
        {!test->entry, TB_REASON_NEW},
        {test->failing, TB_REASON_FAILED},
        {test->forgotten, TB_REASON_FORGOTTEN},
        {test->exposure.edited, TB_REASON_EDITED},
        {test->exposure.unexplained, TB_REASON_UNEXPLAINED},
        {test->exposure.loads, TB_REASON_LOADS},
    };
    for (size_t i = 0; i < TB_COUNT_OF(rules); i++) {
        if (rules[i].holds) {
            return rules[i].reason;
        }
    }
    return TB_REASON_COUNT;
}

/* The limits are staggered, so that no one change pays all the debt; in a large suite by file, so
 * that few need collecting. */
static bool is_overdue(const tb_candidate *test, bool by_file) {
    uint64_t key = by_file ? tb_hash_text(0, test->file) : test->key;
    return test->age > FEWEST_DROPS + key % (MOST_DROPS - FEWEST_DROPS + 1);
}

/* Collecting a file for one audited test costs far more than running it. So a large suite draws
 * some of its files first, and then tests in those with a chance that makes up for it. */
static bool is_audited(const tb_candidate *test, const tb_selection *selection) {
    double file_chance = 1;
    while (file_chance * (double)selection->test_files >= 2 * AUDITED_FILES &&
           file_chance >= 2 * selection->audit) {
        file_chance /= 2;
    }
    uint64_t signature = test->change->signature;
    return tb_hash_fraction(tb_hash_text(signature, test->file)) < file_chance &&
           tb_hash_fraction(tb_hash_number(test->key, signature)) * file_chance < selection->audit;
}

static float quickness_of(const tb_candidate *test, const tb_selection *selection) {
    return selection->weighs_time ? tb_quickness((float)test->summary.duration_us,
                                                 test->change->suite_tests, test->change->suite_us)
                                  : 1;
}

float tb_select_score_needed(const tb_candidate *test, const tb_selection *selection) {
    return tb_score_needed(selection->cutoff, quickness_of(test, selection));
}

tb_reason tb_select_unwanted(const tb_candidate *test, const tb_selection *selection) {
    if (is_overdue(test, selection->test_files >= (size_t)2 * AUDITED_FILES)) {
        return TB_REASON_OVERDUE;
    }
    return is_audited(test, selection) ? TB_REASON_AUDIT : TB_REASON_DROPPED;
}

tb_reason tb_select(const tb_candidate *test, const tb_selection *selection) {
    tb_reason reason = must_run(test);
    if (reason != TB_REASON_COUNT) {
        return reason;
    }
    if (!test->exposure.affected) {
        return TB_REASON_UNAFFECTED;
    }
    if (!selection->by_score && tb_rule_selects(test)) {
        return test->exposure.unseen ? TB_REASON_UNTRACED : TB_REASON_NEAR;
    }
    if (selection->by_score &&
        tb_worth(test->score, quickness_of(test, selection)) >= selection->cutoff) {
        return TB_REASON_SCORE;
    }
    if (selection->keeps_direct && test->exposure.unit_distance == 0) {
        return TB_REASON_NEAR;
    }
    return tb_select_unwanted(test, selection);
}

bool tb_listing_is_stale(const tb_candidate *listing) {
    if (must_run(listing) != TB_REASON_COUNT || listing->entry->outcome == TB_OUTCOME_FLAKY) {
        return true;
    }
    return listing->exposure.relist ||
           (listing->exposure.affected && (tb_rule_selects(listing) || is_overdue(listing, true)));
}

static int compare_later_first(const void *left, const void *right) {
    return TB_COMPARE(((const tb_precedence *)right)->later, ((const tb_precedence *)left)->later);
}

void tb_select_prerequisites(tb_arena *arena, const tb_precedences *precedences,
                             tb_candidate *const *tests, size_t count) {
    tb_precedence *sorted = TB_NEW(arena, tb_precedence, precedences->count);
    if (!sorted || !count || !precedences->count) {
        return;
    }
    memcpy(sorted, precedences->items, precedences->count * sizeof *sorted);
    /* Prerequisites are nearly always listed first, and then one pass from the end finds all. */
    tb_sort(sorted, precedences->count, sizeof *sorted, compare_later_first);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < precedences->count; i++) {
            tb_candidate *earlier = tests[sorted[i].earlier];
            if (tb_reason_selects(tests[sorted[i].later]->reason) &&
                !tb_reason_selects(earlier->reason)) {
                earlier->reason = TB_REASON_PREREQUISITE;
                grew = true;
            }
        }
    }
}

/* Java users write a class as a name or as a path, with or without its package and ending. */
static bool class_matches(const char *pattern, const tb_candidate *test) {
    char path[TB_MAX_GLOB_LENGTH + sizeof ".class"];
    size_t size = strlen(pattern) - (tb_text_ends(pattern, ".java") ? strlen(".java") : 0);
    (void)snprintf(path, sizeof path, "%.*s.class", (int)size, pattern);
    return tb_glob_text(pattern, test->id, ".$") || tb_glob_path(path, test->file);
}

bool tb_test_matches(const char *pattern, const tb_candidate *test, tb_language language) {
    if (tb_glob_path(pattern, test->file)) {
        return true;
    }
    if (language == TB_LANGUAGE_JVM) {
        return class_matches(pattern, test);
    }
    /* Any tail of the id that begins at a file, class or function name will do. */
    for (const char *tail = test->id; *tail && *tail != '['; tail++) {
        if ((tail == test->id || tail[-1] == '/' || tail[-1] == ':') &&
            tb_glob_text(pattern, tail, ":[")) {
            return true;
        }
    }
    return false;
}
