#include "domain/decisions.h"

#include "domain/candidate.h"

#include <math.h>

enum {
    /* Reasons are stored by number, so a new one makes a new version. */
    VERSION = 1 << 8 | TB_REASON_COUNT,
    MOST_FEATURES = 64,

    IS_AFFECTED = 1 << 0,
    IS_UNSEEN = 1 << 1,
    IS_BY_MODEL = 1 << 2,
    HAS_FEATURES = 1 << 3,
    HAS_DETAILS = 1 << 4,
    HAS_SCORE_NEEDED = 1 << 5,
};

static const uint64_t ANY_NUMBER = (uint64_t)UINT32_MAX + 1;

static void write_hop(tb_writer *writer, tb_hop hop) {
    tb_write_varint(writer, hop.step);
    tb_write_varint(writer, hop.link);
}

static tb_hop read_hop(tb_reader *reader, size_t last_step) {
    uint32_t step = tb_read_below(reader, last_step + 1);
    return (tb_hop){step, (tb_link)tb_read_below(reader, TB_LINK_COUNT)};
}

static void write_steps(tb_writer *writer, const tb_steps *steps) {
    tb_write_varint(writer, steps->count);
    for (size_t i = 0; i < steps->count; i++) {
        const tb_step *step = &steps->items[i];
        tb_write_u64(writer, step->key);
        tb_write_text(writer, step->kind);
        tb_write_text(writer, step->name);
        tb_write_text(writer, step->file);
        tb_write_varint(writer, step->line);
        tb_write_text(writer, step->edit);
        write_hop(writer, step->next);
    }
}

static void read_steps(tb_arena *arena, tb_reader *reader, tb_steps *steps) {
    for (uint32_t left = tb_read_count(reader); left && !reader->failed; left--) {
        tb_step step = {.key = tb_read_u64(reader)};
        step.kind = tb_read_text(reader);
        step.name = tb_read_text(reader);
        step.file = tb_read_text(reader);
        step.line = tb_read_below(reader, ANY_NUMBER);
        step.edit = tb_read_text(reader);
        step.next = read_hop(reader, steps->count);
        (void)TB_PUSH(arena, steps, step);
    }
}

static void write_test(tb_writer *writer, const tb_decision *test, size_t feature_count) {
    bool has_details = test->affected || tb_reason_selects(test->reason) || test->id[0] ||
                       test->outcome != TB_NOT_RUN;
    tb_write_varint(writer, test->reason);
    tb_write_varint(writer, test->in_select_mode);
    tb_write_varint(writer, (test->affected ? IS_AFFECTED : 0U) | (test->unseen ? IS_UNSEEN : 0U) |
                                (test->by_model ? IS_BY_MODEL : 0U) |
                                (test->features ? HAS_FEATURES : 0U) |
                                (has_details ? HAS_DETAILS : 0U) |
                                (test->score_needed > 0 ? HAS_SCORE_NEEDED : 0U));
    if (!has_details) {
        return;
    }
    tb_write_text(writer, test->id);
    const uint32_t numbers[] = {test->outcome,      test->unit_distance,   test->file_distance,
                                test->shared_words, test->recent_failures, test->age};
    for (size_t i = 0; i < TB_COUNT_OF(numbers); i++) {
        tb_write_varint(writer, numbers[i]);
    }
    tb_write_float(writer, test->score);
    if (test->score_needed > 0) {
        tb_write_float(writer, test->score_needed);
    }
    write_hop(writer, test->trail);
    for (size_t i = 0; test->features && i < feature_count; i++) {
        tb_write_float(writer, test->features[i]);
    }
}

static tb_decision read_test(tb_arena *arena, tb_reader *reader, const tb_decisions *decisions) {
    tb_decision test = {.id = "",
                        .outcome = TB_NOT_RUN,
                        .unit_distance = TB_FAR,
                        .file_distance = TB_FAR,
                        .score = NAN};
    test.reason = (tb_reason)tb_read_below(reader, TB_REASON_COUNT);
    test.in_select_mode = (tb_reason)tb_read_below(reader, TB_REASON_COUNT);
    uint32_t flags = tb_read_below(reader, HAS_SCORE_NEEDED << 1);
    test.affected = flags & IS_AFFECTED;
    test.unseen = flags & IS_UNSEEN;
    test.by_model = flags & IS_BY_MODEL;
    if (!(flags & HAS_DETAILS)) {
        return test;
    }
    test.id = tb_read_text(reader);
    test.outcome = (uint8_t)tb_read_below(reader, TB_NOT_RUN + 1);
    test.unit_distance = (uint8_t)tb_read_below(reader, TB_FAR + 1);
    test.file_distance = (uint8_t)tb_read_below(reader, TB_FAR + 1);
    test.shared_words = tb_read_below(reader, ANY_NUMBER);
    test.recent_failures = tb_read_below(reader, ANY_NUMBER);
    test.age = tb_read_below(reader, ANY_NUMBER);
    test.score = tb_read_float(reader);
    test.score_needed = flags & HAS_SCORE_NEEDED ? tb_read_float(reader) : decisions->cutoff;
    test.trail = read_hop(reader, decisions->steps.count);
    float *features = flags & HAS_FEATURES ? TB_NEW(arena, float, decisions->feature_count) : NULL;
    for (size_t i = 0; features && i < decisions->feature_count; i++) {
        features[i] = tb_read_float(reader);
    }
    test.features = features;
    return test;
}

void tb_decisions_encode(const tb_decisions *decisions, tb_writer *writer) {
    tb_write_varint(writer, VERSION);
    tb_write_u64(writer, decisions->run);
    tb_write_varint(writer, decisions->language);
    tb_write_u64(writer, decisions->context);
    tb_write_u64(writer, decisions->content);
    tb_write_u64(writer, (uint64_t)decisions->started_us);
    tb_write_varint(writer, decisions->settings.count);
    for (size_t i = 0; i < decisions->settings.count; i++) {
        tb_write_text(writer, decisions->settings.items[i].name);
        tb_write_text(writer, decisions->settings.items[i].value);
    }
    tb_write_varint(writer, decisions->source_folders.count);
    for (size_t i = 0; i < decisions->source_folders.count; i++) {
        tb_write_text(writer, decisions->source_folders.items[i]);
    }
    const char *texts[] = {decisions->mode, decisions->scorer, decisions->evidence,
                           decisions->change, decisions->run_all_reason};
    for (size_t i = 0; i < TB_COUNT_OF(texts); i++) {
        tb_write_text(writer, texts[i]);
    }
    tb_write_float(writer, decisions->cutoff);
    write_steps(writer, &decisions->steps);
    write_steps(writer, &decisions->untested);
    tb_write_varint(writer, decisions->untested_known);
    tb_write_varint(writer, decisions->feature_count);
    tb_write_varint(writer, decisions->tests.count);
    for (size_t i = 0; i < decisions->tests.count; i++) {
        write_test(writer, &decisions->tests.items[i], decisions->feature_count);
    }
    /* Keys do not compress, and would keep the rest from doing so. */
    for (size_t i = 0; i < decisions->tests.count; i++) {
        tb_write_u64(writer, decisions->tests.items[i].key);
    }
}

static void read_heading(tb_arena *arena, tb_reader *reader, tb_decisions *decisions) {
    decisions->run = tb_read_u64(reader);
    decisions->language = (tb_language)tb_read_below(reader, TB_LANGUAGE_JVM + 1);
    decisions->context = tb_read_u64(reader);
    decisions->content = tb_read_u64(reader);
    decisions->started_us = (int64_t)tb_read_u64(reader);
    for (uint32_t left = tb_read_count(reader); left && !reader->failed; left--) {
        const char *name = tb_read_text(reader);
        (void)TB_PUSH(arena, &decisions->settings, (tb_pair){name, tb_read_text(reader)});
    }
    for (uint32_t left = tb_read_count(reader); left && !reader->failed; left--) {
        (void)TB_PUSH(arena, &decisions->source_folders, tb_read_text(reader));
    }
    const char **texts[] = {&decisions->mode, &decisions->scorer, &decisions->evidence,
                            &decisions->change, &decisions->run_all_reason};
    for (size_t i = 0; i < TB_COUNT_OF(texts); i++) {
        *texts[i] = tb_read_text(reader);
    }
    decisions->cutoff = tb_read_float(reader);
}

bool tb_decisions_decode(tb_arena *arena, tb_bytes bytes, tb_decisions *decisions) {
    tb_reader reader = {.rest = bytes};
    *decisions = (tb_decisions){0};
    if (tb_read_varint(&reader) != VERSION) {
        return false;
    }
    read_heading(arena, &reader, decisions);
    read_steps(arena, &reader, &decisions->steps);
    read_steps(arena, &reader, &decisions->untested);
    decisions->untested_known = tb_read_below(&reader, 2);
    decisions->feature_count = tb_read_below(&reader, MOST_FEATURES + 1);
    for (uint32_t left = tb_read_count(&reader); left && !reader.failed && !arena->failed; left--) {
        (void)TB_PUSH(arena, &decisions->tests, read_test(arena, &reader, decisions));
    }
    for (size_t i = 0; i < decisions->tests.count; i++) {
        decisions->tests.items[i].key = tb_read_u64(&reader);
    }
    return !reader.failed && !arena->failed;
}
