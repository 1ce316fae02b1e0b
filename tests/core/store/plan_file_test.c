#include "base/hash.h"
#include "base/json.h"
#include "store/plan_file.h"
#include "support/check.h"

#include <string.h>

static const char PLAN[] =
    "{\"format\": \"tiebreak-plan\", \"version\": 1, \"suite\": \"\", \"mode\": \"select\",\n"
    " \"context\": \"01\", \"filter\": \"02\", \"commit\": null, \"later\": {\"a\": [1]},\n"
    " \"inputs\": [{\"kind\": \"file\", \"name\": \"a.py\", \"hash\": \"03\"}],\n"
    " \"tests\": [{\"id\": \"one\", \"file\": \"t.py\", \"selected\": true, \"affected\": true,\n"
    "  \"reason\": \"near\", \"cost_us\": 40, \"bundle\": 7},\n"
    "  {\"id\": \"two\", \"file\": \"t.py\", \"selected\": false, \"affected\": false,\n"
    "  \"reason\": \"unaffected\"}]}";

static tb_bytes edited(tb_arena *arena, const char *old, const char *replacement) {
    const char *found = strstr(PLAN, old);
    CHECK(found);
    const char *text = tb_arena_format(arena, "%.*s%s%s", (int)(found - PLAN), PLAN, replacement,
                                       found + strlen(old));
    return (tb_bytes){(const uint8_t *)text, strlen(text)};
}

static const char *refusal(tb_arena *arena, const char *old, const char *replacement) {
    tb_saved_plan plan;
    CHECK_EQUAL(tb_plan_decode(arena, edited(arena, old, replacement), &plan, &test_error),
                TB_ERROR_DAMAGED);
    return test_error.message;
}

TEST(a_plan_is_read_past_a_byte_order_mark_and_fields_of_later_releases) {
    tb_saved_plan plan;
    CHECK_OK(tb_plan_decode(arena, edited(arena, "{", "\xef\xbb\xbf\r\n{"), &plan, &test_error));
    CHECK_TEXT(plan.commit, "");
    CHECK_TEXT(plan.inputs.items[0].hash, "03");
    CHECK_EQUAL(plan.tests.count, 2);
    CHECK_EQUAL(plan.tests.items[0].cost_us, 40);
    CHECK_EQUAL(plan.tests.items[0].bundle, 7);
    CHECK_EQUAL(plan.tests.items[1].reason, TB_REASON_UNAFFECTED);
}

TEST(any_name_comes_back_as_it_was_written) {
    const char *names[] = {"t[\"'); DROP TABLE test;--\\\n]", "caf\xc3\xa9\xf0\x9f\x8d\xb5",
                           "latin\xe9\x80\xff", "\xed\xb2\x80", "t[\"]::{}:"};
    for (size_t i = 0; i < TB_COUNT_OF(names); i++) {
        tb_writer name = {.arena = arena};
        tb_write_json_text(&name, names[i]);
        tb_saved_plan plan;
        CHECK_OK(tb_plan_decode(arena, edited(arena, "\"one\"", tb_writer_text(&name)), &plan,
                                &test_error));
        CHECK_TEXT(plan.tests.items[0].id, names[i]);
    }
}

TEST(a_wrong_field_is_named) {
    CHECK_CONTAINS(refusal(arena, "tiebreak-plan", "other"), "not a plan");
    CHECK_CONTAINS(refusal(arena, "\"version\": 1", "\"version\": 2"), "newer release");
    CHECK_CONTAINS(refusal(arena, "\"tests\"", "\"tasks\""), "'tests' is missing");
    CHECK_CONTAINS(refusal(arena, "\"two\"", "2"), "'id' of test 2");
    CHECK_CONTAINS(refusal(arena, "\"near\"", "\"nigh\""), "'reason' of test 1");
    CHECK_CONTAINS(refusal(arena, "\"selected\": false", "\"selected\": true"),
                   "'selected' of test 2");
    const char *costs[] = {"-1", "1e30", "9223372036854775807", "\"40\"", "null"};
    for (size_t i = 0; i < TB_COUNT_OF(costs); i++) {
        CHECK_CONTAINS(refusal(arena, "40", costs[i]), "'cost_us' of test 1");
    }
}

TEST(a_plan_that_is_cut_short_anywhere_is_refused) {
    for (size_t size = 0; size < strlen(PLAN); size += 7) {
        tb_saved_plan plan;
        CHECK_EQUAL(
            tb_plan_decode(arena, (tb_bytes){(const uint8_t *)PLAN, size}, &plan, &test_error),
            TB_ERROR_DAMAGED);
    }
}

TEST(deep_nesting_is_refused) {
    char *brackets = TB_NEW(arena, char, 100001);
    memset(brackets, '[', 100000);
    CHECK_CONTAINS(refusal(arena, "[1]", brackets), "not whole JSON");
}

TEST(a_name_that_is_no_string_is_refused) {
    CHECK_CONTAINS(refusal(arena, "[1]", "{{\"a\": \"b\"} : 1}"), "a field's name is no string");
    CHECK_CONTAINS(refusal(arena, "[1]", "{[\"\\\"\"]: 1}"), "a field's name is no string");
    CHECK_CONTAINS(refusal(arena, "\"tests\": [", "\"tests\": [\"{{\\\"a\\\":\\\"b\\\"}:1}\", "),
                   "the field 'id' of test 1 is missing");
}

TEST(a_changed_byte_gives_a_plan_or_a_refusal) {
    uint64_t seed = 3;
    for (int round = 0; round < 300; round++) {
        char *text = tb_arena_text(arena, PLAN);
        text[tb_random_below(&seed, sizeof PLAN - 1)] = (char)tb_random_below(&seed, 256);
        tb_saved_plan plan;
        tb_status status =
            tb_plan_decode(arena, (tb_bytes){(uint8_t *)text, sizeof PLAN - 1}, &plan, &test_error);
        CHECK(status == TB_ERROR_DAMAGED || (status == TB_OK && plan.tests.count == 2));
    }
}
