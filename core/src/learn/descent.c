/* Scoring rows. One row's way down a tree is a chain of loads that each wait for the last, so many
 * rows go down side by side, and without a branch. Vector gathers were slower where measured. */
#include "learn/trees.h"

#include "base/threads.h"

#include <math.h>
#include <string.h>

enum {
    LANES = 10,       /* rows that go down together; their places fit in registers */
    BATCH_ROWS = 960, /* they pass one tree after the other, and stay in the processor's cache */
    FEWEST_ROWS = 64, /* for which it pays to flatten the trees */
    COLUMN_SIZE = LANES * sizeof(uint32_t),
};

_Static_assert(BATCH_ROWS % LANES == 0, "a batch's last block is read and summed whole");

/* From the top: 16 bits for its column, in bytes from the start of a block of keys; 16 for the next
 * node; and 32 for the complement of its limit. Adding a row's key then carries into the next node
 * just if the key is above the limit, and a step takes two loads.
 *
 * A leaf has its value in place of a limit, and leads to itself, so that all rows can take as many
 * steps as the tree is deep. It looks at a block's first column, which is all zeros. */
typedef uint64_t flat_node;

typedef struct {
    const flat_node *nodes;
    uint32_t depth;
} flat_tree;

typedef struct {
    const tb_trees *model;
    const float *features;
    size_t row_count;
    float *scores;
    const flat_tree *flat; /* NULL to take the rows one by one */
    uint32_t *keys;        /* a batch for each thread */
} scoring;

static uint32_t bits_of(float number) {
    uint32_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* Keys are in the order of their numbers. NaN is above no number, and so has the lowest. */
static uint32_t key_of(float number) {
    uint32_t bits = bits_of(number + 0.0F); /* -0 is 0 */
    return (bits ^ (-(bits >> 31) | UINT32_C(1) << 31)) & -(uint32_t)!isnan(number);
}

static flat_node make_node(uint64_t column, uint64_t next, uint32_t rest) {
    return column << 48 | next << 32 | rest;
}

static flat_tree flatten(tb_arena *arena, const tb_tree *tree) {
    flat_node *nodes = TB_NEW(arena, flat_node, tree->node_count);
    uint16_t *heights = TB_NEW(arena, uint16_t, tree->node_count);
    if (!nodes || !heights) {
        return (flat_tree){0};
    }
    for (size_t i = tree->node_count; i-- > 0;) {
        tb_tree_node node = tree->nodes[i];
        nodes[i] = make_node(0, i, bits_of(node.value));
        if (node.children) {
            const uint16_t *below = &heights[node.children];
            heights[i] = (uint16_t)(1 + (below[0] > below[1] ? below[0] : below[1]));
            nodes[i] = make_node(((uint64_t)node.feature + 1) * COLUMN_SIZE, node.children,
                                 isnan(node.value) ? 0 : ~key_of(node.value));
        }
    }
    return (flat_tree){nodes, heights[0]};
}

/* NULL if the model is too large for flat nodes, or memory runs out. */
static const flat_tree *flatten_all(tb_arena *arena, const tb_trees *model) {
    flat_tree *trees = TB_NEW(arena, flat_tree, model->tree_count);
    for (size_t i = 0; trees && i < model->tree_count; i++) {
        if (model->trees[i].node_count > UINT16_MAX) {
            return NULL;
        }
        trees[i] = flatten(arena, &model->trees[i]);
    }
    return arena->failed || model->feature_count >= UINT16_MAX / COLUMN_SIZE ? NULL : trees;
}

static size_t step(flat_node node, const uint32_t *block, size_t lane) {
    const uint32_t *column = (const void *)((const char *)block + (node >> 48));
    return (uint16_t)((node + column[lane]) >> 32);
}

static void descend_block(flat_tree tree, const uint32_t *block, float *sums) {
    size_t places[LANES];
#pragma GCC unroll 10
    for (size_t lane = 0; lane < LANES; lane++) {
        places[lane] = step(tree.nodes[0], block, lane);
    }
    for (uint32_t depth = 1; depth < tree.depth; depth++) {
#pragma GCC unroll 10
        for (size_t lane = 0; lane < LANES; lane++) {
            places[lane] = step(tree.nodes[places[lane]], block, lane);
        }
    }
#pragma GCC unroll 10
    for (size_t lane = 0; lane < LANES; lane++) {
        uint32_t bits = (uint32_t)tree.nodes[places[lane]];
        float value = 0;
        memcpy(&value, &bits, sizeof value);
        sums[lane] += value;
    }
}

static void score_in_blocks(const scoring *work, const float *features, size_t count,
                            uint32_t *keys, float *scores) {
    size_t width = work->model->feature_count;
    for (size_t row = 0; row < count; row++) {
        uint32_t *first = keys + (row - row % LANES) * (width + 1) + LANES + row % LANES;
        for (size_t feature = 0; feature < width; feature++) {
            first[feature * LANES] = key_of(features[row * width + feature]);
        }
    }
    float sums[BATCH_ROWS] = {0};
    for (size_t tree = 0; tree < work->model->tree_count; tree++) {
        for (size_t start = 0; start < count; start += LANES) {
            descend_block(work->flat[tree], keys + start * (width + 1), sums + start);
        }
    }
    memcpy(scores, sums, count * sizeof *scores);
}

static float score_row(const tb_trees *model, const float *row) {
    float sum = 0;
    for (size_t tree = 0; tree < model->tree_count; tree++) {
        const tb_tree_node *nodes = model->trees[tree].nodes;
        const tb_tree_node *node = nodes;
        while (node->children) {
            node = &nodes[node->children + (row[node->feature] > node->value)];
        }
        sum += node->value;
    }
    return sum;
}

static void score_batch(void *context, size_t batch, unsigned worker) {
    const scoring *work = context;
    size_t width = work->model->feature_count;
    size_t start = batch * BATCH_ROWS;
    size_t count = work->row_count - start < BATCH_ROWS ? work->row_count - start : BATCH_ROWS;
    const float *features = work->features + start * width;
    float *scores = work->scores + start;
    if (work->flat) {
        uint32_t *keys = work->keys + (width + 1) * BATCH_ROWS * worker;
        score_in_blocks(work, features, count, keys, scores);
    } else {
        for (size_t row = 0; row < count; row++) {
            scores[row] = score_row(work->model, features + row * width);
        }
    }
    for (size_t row = 0; work->model->logistic && row < count; row++) {
        scores[row] = (float)tb_logistic(scores[row]);
    }
}

void tb_trees_score(const tb_trees *model, const float *features, size_t row_count,
                    unsigned threads, float *scores) {
    tb_arena scratch = {0};
    scoring work = {.model = model, .features = features, .row_count = row_count};
    work.scores = scores;
    if (row_count >= FEWEST_ROWS) {
        size_t workers = threads ? threads : 1;
        work.keys = TB_NEW(&scratch, uint32_t, workers * BATCH_ROWS * (model->feature_count + 1));
        work.flat = flatten_all(&scratch, model);
    }
    tb_parallel_for((row_count + BATCH_ROWS - 1) / BATCH_ROWS, threads, score_batch, &work);
    tb_arena_free(&scratch);
}
