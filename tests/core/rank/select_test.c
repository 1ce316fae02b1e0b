#include "rank/select.h"
#include "support/check.h"

#include <math.h>

static const tb_entry PASS = {.traced = true};

static tb_candidate affected(uint64_t key, const tb_change_facts *change, uint8_t distance) {
    tb_candidate test = tb_candidate_make(key, "", "");
    test.entry = &PASS;
    test.change = change;
    test.exposure.affected = true;
    test.exposure.unit_distance = distance;
    return test;
}

TEST(the_rule_runs_distances_0_and_1_and_tests_without_a_trace) {
    tb_change_facts change = {0};
    tb_candidate test = affected(1, &change, 1);
    CHECK_EQUAL(tb_select(&test, &(tb_selection){0}), TB_REASON_NEAR);
    test.exposure.unit_distance = 2;
    CHECK_EQUAL(tb_select(&test, &(tb_selection){0}), TB_REASON_DROPPED);
    test.exposure.unseen = true;
    CHECK_EQUAL(tb_select(&test, &(tb_selection){0}), TB_REASON_UNTRACED);
}

TEST(no_score_overrides_a_must_run_rule) {
    tb_change_facts change = {0};
    tb_selection forest = {.by_score = true, .cutoff = 0.5F};
    tb_candidate test = affected(1, &change, 0);
    bool *rules[] = {&test.asked,         &test.pinned,          &test.failing,
                     &test.forgotten,     &test.exposure.edited, &test.exposure.unexplained,
                     &test.exposure.loads};
    for (size_t i = 0; i < TB_COUNT_OF(rules); i++) {
        CHECK_EQUAL(tb_select(&test, &forest), TB_REASON_DROPPED);
        *rules[i] = true;
        CHECK(tb_select(&test, &forest) <= TB_REASON_LAST_MUST);
        *rules[i] = false;
    }
}

TEST(a_quick_test_needs_a_lower_score_and_none_more_than_the_cutoff) {
    const struct {
        uint64_t duration_us;
        float needed;
    } cases[] = {{0, 1 / 32.0F}, {1000, 2 / 33.0F}, {30000, 0.5F}, {9000000, 0.5F}};
    tb_change_facts change = {.suite_tests = 10000, .suite_us = 10000000};
    tb_selection forest = {.by_score = true, .cutoff = 0.5F, .weighs_time = true};
    tb_candidate test = affected(1, &change, 0);
    for (size_t i = 0; i < TB_COUNT_OF(cases); i++) {
        test.summary.duration_us = cases[i].duration_us;
        CHECK(fabsf(tb_select_score_needed(&test, &forest) - cases[i].needed) < 1e-6);
        test.score = cases[i].needed * 1.01F;
        CHECK_EQUAL(tb_select(&test, &forest), TB_REASON_SCORE);
        test.score = cases[i].needed * 0.99F;
        CHECK_EQUAL(tb_select(&test, &forest), TB_REASON_DROPPED);
    }
    forest.weighs_time = false;
    test.summary.duration_us = 0;
    CHECK_EQUAL(tb_select(&test, &forest), TB_REASON_DROPPED);
}

TEST(audits_draw_their_share_anew_for_each_change) {
    tb_change_facts changes[] = {{.signature = 1}, {.signature = 2}};
    tb_selection selection = {.audit = 0.02};
    unsigned drawn = 0;
    unsigned drawn_twice = 0;
    for (uint64_t i = 0; i < 50000; i++) {
        tb_candidate first = affected(tb_scramble(i), &changes[0], 3);
        tb_candidate second = affected(tb_scramble(i), &changes[1], 3);
        bool is_drawn = tb_select(&first, &selection) == TB_REASON_AUDIT;
        drawn += is_drawn;
        drawn_twice += is_drawn && tb_select(&second, &selection) == TB_REASON_AUDIT;
    }
    CHECK(drawn > 900 && drawn < 1100);
    CHECK(drawn_twice < 40);
}

TEST(a_large_suite_audits_the_same_share_in_few_files) {
    enum {
        FILES = 300,
        TESTS_IN_FILE = 30,
        CHANGES = 100
    };
    tb_selection selection = {.audit = 0.02, .test_files = FILES};
    unsigned drawn = 0;
    unsigned files_drawn = 0;
    for (uint64_t file = 0; file < FILES; file++) {
        const char *name = tb_arena_format(arena, "test_%u.py", (unsigned)file);
        for (tb_change_facts change = {.signature = 1}; change.signature <= CHANGES;
             change.signature++) {
            unsigned before = drawn;
            for (uint64_t i = 0; i < TESTS_IN_FILE; i++) {
                tb_candidate test = affected(tb_hash_number(file, i), &change, 3);
                test.file = name;
                drawn += tb_select(&test, &selection) == TB_REASON_AUDIT;
            }
            files_drawn += drawn > before;
        }
    }
    CHECK(drawn > 162 * CHANGES && drawn < 198 * CHANGES);
    CHECK(files_drawn < 16 * CHANGES);
}

TEST(globs_name_python_tests_by_file_or_by_any_tail_of_their_id) {
    tb_candidate test = tb_candidate_make(0, "tests/api/test_pay.py::TestCard::test_ok[a/b]",
                                          "tests/api/test_pay.py");
    const char *naming[] = {"tests/api", "test_pay.py", "TestCard",
                            "test_ok",   "*::test_o*",  "test_pay.py::TestCard"};
    const char *others[] = {"test_o", "Card", "api/test", "b]"};
    for (size_t i = 0; i < TB_COUNT_OF(naming); i++) {
        CHECK(tb_test_matches(naming[i], &test, TB_LANGUAGE_PYTHON));
    }
    for (size_t i = 0; i < TB_COUNT_OF(others); i++) {
        CHECK(!tb_test_matches(others[i], &test, TB_LANGUAGE_PYTHON));
    }
}

TEST(globs_name_java_tests_as_classes_or_as_paths) {
    tb_candidate test = tb_candidate_make(0, "com.shop.PayTest", "com/shop/PayTest.class");
    const char *naming[] = {"com.shop.PayTest", "com.shop",     "*Test",
                            "PayTest",          "**/Pay*.java", "com/shop/*"};
    for (size_t i = 0; i < TB_COUNT_OF(naming); i++) {
        CHECK(tb_test_matches(naming[i], &test, TB_LANGUAGE_JVM));
    }
    CHECK(!tb_test_matches("com.sho", &test, TB_LANGUAGE_JVM));
    CHECK(!tb_test_matches("org.shop.PayTest", &test, TB_LANGUAGE_JVM));
}

TEST(in_a_large_suite_the_tests_of_a_file_are_overdue_together) {
    tb_change_facts change = {0};
    unsigned overdue[2] = {0};
    for (uint64_t key = 0; key < 21; key++) {
        tb_candidate test = affected(key, &change, 3);
        test.age = 20;
        overdue[0] += tb_select(&test, &(tb_selection){.test_files = 1}) == TB_REASON_OVERDUE;
        overdue[1] += tb_select(&test, &(tb_selection){.test_files = 100}) == TB_REASON_OVERDUE;
    }
    CHECK_EQUAL(overdue[0], 10);
    CHECK(overdue[1] == 0 || overdue[1] == 21);
}
