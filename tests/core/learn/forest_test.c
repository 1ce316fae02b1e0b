#include "base/hash.h"
#include "learn/forest.h"
#include "support/check.h"

#include <math.h>
#include <string.h>

enum {
    WIDTH = 4
};

/* The label is the exclusive or of two features, which neither tells alone. Two more are noise. */
static tb_rows crossed_rows(tb_arena *arena, size_t count, uint64_t seed) {
    float *features = tb_arena_array(arena, count, WIDTH * sizeof(float));
    bool *labels = TB_NEW(arena, bool, count);
    float *weights = TB_NEW(arena, float, count);
    for (size_t row = 0; row < count; row++) {
        float *values = features + row * WIDTH;
        values[0] = (float)tb_random_below(&seed, 4);
        values[1] = (float)tb_random_below(&seed, 1000);
        values[2] = (float)tb_random_below(&seed, 1000);
        values[3] = 7;
        labels[row] = (values[0] < 2) != (values[1] < 500);
        weights[row] = 1;
    }
    return (tb_rows){features, labels, weights, count, WIDTH};
}

static tb_trees fit(tb_arena *arena, const tb_rows *rows, uint64_t seed, unsigned threads) {
    tb_binned_rows table;
    CHECK_OK(tb_rows_bin(arena, rows, threads, &table, &test_error));
    tb_index_list all = {0};
    for (uint32_t row = 0; row < rows->row_count; row++) {
        CHECK(TB_PUSH(arena, &all, row));
    }
    tb_forest_settings settings = tb_forest_defaults();
    settings.seed = seed;
    tb_trees model;
    CHECK_OK(tb_forest_fit(arena, &table, &all, &settings, threads, &model, &test_error));
    return model;
}

static float *score(tb_arena *arena, const tb_trees *model, const tb_rows *rows, unsigned threads) {
    float *scores = TB_NEW(arena, float, rows->row_count);
    tb_trees_score(model, rows->features, rows->row_count, threads, scores);
    return scores;
}

static tb_bytes encoded(tb_arena *arena, const tb_trees *model) {
    tb_writer writer = {.arena = arena};
    tb_trees_encode(model, &writer);
    return tb_writer_bytes(&writer);
}

/* A hash of every bit of the model and of its scores. */
static uint64_t digest(tb_arena *arena, const tb_trees *model, const tb_rows *rows,
                       unsigned threads) {
    tb_bytes bytes = encoded(arena, model);
    return tb_hash_bytes(tb_hash_bytes(0, bytes.data, bytes.size),
                         score(arena, model, rows, threads), rows->row_count * sizeof(float));
}

TEST(it_learns_an_interaction_and_credits_the_right_features) {
    tb_rows rows = crossed_rows(arena, 1500, 1);
    tb_rows unseen = crossed_rows(arena, 1000, 2);
    tb_trees model = fit(arena, &rows, 0, 2);
    const float *scores = score(arena, &model, &unseen, 2);
    size_t right = 0;
    for (size_t row = 0; row < unseen.row_count; row++) {
        right += (scores[row] > 0.5F) == unseen.labels[row];
    }
    CHECK(right > 980);
    CHECK(model.importance[0] + model.importance[1] > 0.85F);
    CHECK(fabsf(model.importance[0] + model.importance[1] + model.importance[2] - 1) < 1e-4F);
    CHECK(model.importance[3] == 0);
}

TEST(only_the_seed_changes_the_result_never_the_threads) {
    tb_rows rows = crossed_rows(arena, 1300, 1);
    tb_trees serial = fit(arena, &rows, 5, 1);
    uint64_t expected = digest(arena, &serial, &rows, 1);
    const unsigned thread_counts[] = {0, 2, 7, 1000};
    for (size_t i = 0; i < TB_COUNT_OF(thread_counts); i++) {
        tb_trees parallel = fit(arena, &rows, 5, thread_counts[i]);
        CHECK(digest(arena, &parallel, &rows, thread_counts[i]) == expected);
    }
    tb_trees reseeded = fit(arena, &rows, 6, 1);
    CHECK(digest(arena, &reseeded, &rows, 1) != expected);
}

TEST(rows_that_go_down_together_score_as_each_would_alone) {
    tb_rows rows = crossed_rows(arena, 500, 1);
    tb_rows unseen = crossed_rows(arena, 4500, 2);
    tb_trees model = fit(arena, &rows, 1, 2);
    const float *scores = score(arena, &model, &unseen, 2);
    for (size_t row = 0; row < unseen.row_count; row++) {
        float sum = 0;
        for (size_t tree = 0; tree < model.tree_count; tree++) {
            const tb_tree_node *nodes = model.trees[tree].nodes;
            const tb_tree_node *node = nodes;
            while (node->children) {
                bool is_above = unseen.features[row * WIDTH + node->feature] > node->value;
                node = &nodes[node->children + is_above];
            }
            sum += node->value;
        }
        CHECK(scores[row] == sum);
    }
}

TEST(weights_set_the_probability) {
    float features[400] = {0};
    bool labels[400];
    float weights[400];
    for (size_t row = 0; row < 400; row++) {
        labels[row] = row % 2;
        weights[row] = labels[row] ? 1 : 9;
    }
    tb_rows rows = {features, labels, weights, 400, 1};
    tb_trees model = fit(arena, &rows, 0, 1);
    CHECK(fabsf(score(arena, &model, &rows, 1)[0] - 0.1F) < 0.01F);
}

TEST(extreme_and_neighbouring_values_are_told_apart) {
    const float values[] = {NAN, -3e38F, 1, nextafterf(1, 2), 3e38F, INFINITY};
    float features[600];
    bool labels[600];
    float weights[600];
    for (size_t row = 0; row < 600; row++) {
        features[row] = values[row % TB_COUNT_OF(values)];
        labels[row] = row % 2;
        weights[row] = 1;
    }
    tb_rows rows = {features, labels, weights, 600, 1};
    tb_trees model = fit(arena, &rows, 0, 1);
    const float *scores = score(arena, &model, &rows, 1);
    for (size_t row = 0; row < TB_COUNT_OF(values); row++) {
        CHECK_EQUAL(scores[row] > 0.5F, labels[row]);
    }
}

TEST(one_common_value_leaves_the_other_bins_to_the_rest) {
    float features[2000] = {0};
    for (size_t row = 0; row < 200; row++) {
        features[row] = (float)row + 1;
    }
    tb_rows rows = {.features = features, .row_count = 2000, .feature_count = 1};
    tb_binned_rows table;
    CHECK_OK(tb_rows_bin(arena, &rows, 1, &table, &test_error));
    CHECK_EQUAL(table.columns[0].edge_count, TB_MAX_BINS - 1);
    CHECK_EQUAL(table.columns[0].bins[1999], 0);
    CHECK_EQUAL(table.columns[0].bins[0], 1);
    CHECK_EQUAL(table.columns[0].bins[199], TB_MAX_BINS - 1);
}

TEST(a_decoded_model_scores_the_same) {
    tb_rows rows = crossed_rows(arena, 300, 1);
    tb_trees model = fit(arena, &rows, 0, 1);
    tb_reader reader = {.rest = encoded(arena, &model)};
    tb_trees decoded;
    tb_trees_decode(arena, &reader, &decoded);
    CHECK(!reader.failed && reader.rest.size == 0);
    CHECK(digest(arena, &decoded, &rows, 1) == digest(arena, &model, &rows, 1));
}

TEST(damaged_bytes_fail_or_are_safe_to_score) {
    tb_rows rows = crossed_rows(arena, 100, 1);
    tb_trees model = fit(arena, &rows, 0, 1);
    model.tree_count = 3;
    tb_bytes bytes = encoded(arena, &model);
    size_t accepted = 0;
    for (size_t bit = 0; bit < bytes.size * 8; bit++) {
        tb_trees decoded;
        tb_reader cut = {.rest = {bytes.data, bit / 8}};
        tb_trees_decode(arena, &cut, &decoded);
        CHECK(cut.failed && decoded.tree_count == 0);

        uint8_t *copy = (uint8_t *)tb_arena_copy(arena, bytes.data, bytes.size);
        copy[bit / 8] ^= (uint8_t)(1U << (bit % 8));
        tb_reader flipped = {.rest = {copy, bytes.size}};
        tb_trees_decode(arena, &flipped, &decoded);
        if (!flipped.failed && decoded.feature_count == WIDTH) {
            CHECK(!isnan(score(arena, &decoded, &rows, 1)[0]));
            accepted++;
        }
    }
    CHECK(accepted > 0);
}

TEST(rows_score_in_blocks_as_they_do_one_by_one) {
    const float ODD[] = {NAN, INFINITY, -INFINITY, -0.0F, 0, -1, 1, 499, 499.5F, 500};
    tb_rows rows = crossed_rows(arena, 1103, 1); /* past a batch, and into a part of a block */
    float *features = tb_arena_array(arena, rows.row_count, WIDTH * sizeof(float));
    uint64_t seed = 1;
    for (size_t i = 0; i < rows.row_count * WIDTH; i++) {
        features[i] = rows.features[i] - (i % WIDTH == 1 ? 500.0F : 1.0F);
    }
    rows.features = features;
    tb_trees model = fit(arena, &rows, 0, 2);
    for (size_t i = 0; i < rows.row_count * WIDTH; i += 3) {
        features[i] = ODD[tb_random_below(&seed, TB_COUNT_OF(ODD))];
    }
    const float *scores = score(arena, &model, &rows, 3);
    for (size_t row = 0; row < rows.row_count; row++) {
        float alone = 0;
        tb_trees_score(&model, features + row * WIDTH, 1, 1, &alone);
        CHECK(scores[row] == alone);
    }
}
