/* A scorer as bytes: its counts, then each model's recipe and, if it is usable, all the rest. */
#include "rank/scorer.h"

#include <math.h>

enum {
    IS_USABLE = 1 << 0,
    WEIGHS_TIME = 1 << 1,
};

static void write_point(tb_writer *writer, const tb_point *point) {
    const float fields[] = {point->cutoff, point->pooled,    point->mean, point->found,
                            point->rows,   point->negatives, point->cost};
    for (size_t i = 0; i < TB_COUNT_OF(fields); i++) {
        tb_write_float(writer, fields[i]);
    }
}

static tb_point read_point(tb_reader *reader) {
    float fields[7];
    for (size_t i = 0; i < TB_COUNT_OF(fields); i++) {
        fields[i] = tb_read_float(reader);
        reader->failed |= !isfinite(fields[i]);
    }
    return (tb_point){fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields[6]};
}

static void write_curve(tb_writer *writer, const tb_curve *curve) {
    tb_write_varint(writer, curve->count);
    for (size_t i = 0; i < curve->count; i++) {
        write_point(writer, &curve->items[i]);
    }
}

static tb_curve read_curve(tb_arena *arena, tb_reader *reader) {
    tb_curve curve = {0};
    for (uint32_t left = tb_read_count(reader); left > 0 && !reader->failed; left--) {
        tb_point point = read_point(reader);
        reader->failed |= !TB_PUSH(arena, &curve, point);
    }
    return curve;
}

void tb_scorer_encode(const tb_scorer *scorer, tb_writer *writer) {
    tb_write_varint(writer,
                    (scorer->usable ? IS_USABLE : 0U) | (scorer->weighs_time ? WEIGHS_TIME : 0U));
    tb_write_varint(writer, scorer->faults);
    tb_write_varint(writer, scorer->real_faults);
    write_point(writer, &scorer->rule);
    for (const tb_model *model = scorer->models; model < scorer->models + TB_LEARNER_COUNT;
         model++) {
        tb_write_varint(writer, model->recipe.variant);
        tb_write_u64(writer, model->recipe.dropped);
        if (!scorer->usable) {
            continue;
        }
        tb_trees_encode(&model->trees, writer);
        write_curve(writer, &model->curve);
        for (size_t i = 0; i < TB_CHECK_COUNT; i++) {
            tb_write_varint(writer, model->checks[i].faults);
            write_curve(writer, &model->checks[i].curve);
        }
    }
}

void tb_scorer_decode(tb_arena *arena, tb_reader *reader, tb_scorer *scorer) {
    uint32_t flags = tb_read_below(reader, WEIGHS_TIME << 1);
    *scorer = (tb_scorer){.usable = flags & IS_USABLE, .weighs_time = flags & WEIGHS_TIME};
    scorer->faults = tb_read_below(reader, UINT32_MAX);
    scorer->real_faults = tb_read_below(reader, (uint64_t)scorer->faults + 1);
    scorer->rule = read_point(reader);
    for (size_t learner = 0; learner < TB_LEARNER_COUNT; learner++) {
        tb_model *model = &scorer->models[learner];
        model->recipe.learner = (tb_learner)learner;
        model->recipe.variant = tb_read_below(reader, TB_VARIANT_COUNT);
        model->recipe.dropped = tb_read_u64(reader);
        if (!scorer->usable) {
            continue;
        }
        tb_trees_decode(arena, reader, &model->trees);
        reader->failed |= model->trees.feature_count != scorer->models[0].trees.feature_count;
        model->curve = read_curve(arena, reader);
        for (size_t i = 0; i < TB_CHECK_COUNT; i++) {
            model->checks[i].faults = tb_read_below(reader, UINT32_MAX);
            model->checks[i].curve = read_curve(arena, reader);
        }
    }
    if (reader->failed) {
        *scorer = (tb_scorer){0};
    }
}

void tb_draft_encode(const tb_draft *draft, tb_writer *writer) {
    tb_write_u64(writer, draft->digest);
    tb_write_varint(writer, draft->steps_done);
    tb_write_varint(writer, draft->score_count);
    for (size_t i = 0; i < draft->score_count; i++) {
        tb_write_float(writer, draft->scores[i]);
    }
}

tb_draft tb_draft_decode(tb_arena *arena, tb_reader *reader) {
    tb_draft draft = {.digest = tb_read_u64(reader)};
    draft.steps_done = tb_read_below(reader, TB_FIT_STEPS);
    draft.score_count = tb_read_count(reader);
    draft.scores = TB_NEW(arena, float, draft.score_count);
    reader->failed |= !draft.scores;
    for (size_t i = 0; draft.scores && i < draft.score_count; i++) {
        draft.scores[i] = tb_read_float(reader);
        reader->failed |= !isfinite(draft.scores[i]);
    }
    return reader->failed ? (tb_draft){0} : draft;
}
