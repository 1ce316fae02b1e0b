#include "learn/trees.h"

#include <math.h>

/* The C library's exp differs between systems. This takes a short series of a 256th of the
 * exponent, and squares it eight times. */
double tb_logistic(double log_odds) {
    double small = -fmax(-30, fmin(30, log_odds)) / 256;
    double power = 1 + small * (1 + small / 2 * (1 + small / 3 * (1 + small / 4)));
    for (int i = 0; i < 8; i++) {
        power *= power;
    }
    return 1 / (1 + power);
}

static void encode_tree(const tb_tree *tree, tb_writer *writer) {
    tb_write_varint(writer, tree->node_count);
    for (size_t i = 0; i < tree->node_count; i++) {
        const tb_tree_node *node = &tree->nodes[i];
        tb_write_varint(writer, node->children ? node->children - i : 0);
        if (node->children) {
            tb_write_varint(writer, node->feature);
            tb_write_float(writer, node->mean);
        }
        tb_write_float(writer, node->value);
    }
}

void tb_trees_encode(const tb_trees *model, tb_writer *writer) {
    tb_write_varint(writer, model->feature_count);
    for (size_t i = 0; i < model->feature_count; i++) {
        tb_write_float(writer, model->importance[i]);
    }
    tb_write_varint(writer, model->logistic);
    tb_write_varint(writer, model->tree_count);
    for (size_t i = 0; i < model->tree_count; i++) {
        encode_tree(&model->trees[i], writer);
    }
}

static tb_tree decode_tree(tb_arena *arena, tb_reader *reader, size_t feature_count) {
    uint32_t count = tb_read_count(reader);
    tb_tree_node *nodes = TB_NEW(arena, tb_tree_node, count);
    reader->failed |= !nodes || count == 0;
    for (uint32_t i = 0; nodes && i < count && !reader->failed; i++) {
        uint32_t nodes_after = count - i - 1;
        uint32_t step = tb_read_below(reader, nodes_after ? nodes_after : 1);
        if (step) {
            nodes[i].children = i + step;
            nodes[i].feature = tb_read_below(reader, feature_count);
        }
        nodes[i].mean = tb_read_float(reader);
        nodes[i].value = step ? tb_read_float(reader) : nodes[i].mean;
        reader->failed |= !isfinite(nodes[i].mean);
    }
    return (tb_tree){nodes, count};
}

void tb_trees_decode(tb_arena *arena, tb_reader *reader, tb_trees *model) {
    uint32_t feature_count = tb_read_count(reader);
    float *importance = TB_NEW(arena, float, feature_count);
    for (size_t i = 0; importance && i < feature_count; i++) {
        importance[i] = tb_read_float(reader);
    }
    bool logistic = tb_read_below(reader, 2);
    uint32_t tree_count = tb_read_count(reader);
    tb_tree *trees = TB_NEW(arena, tb_tree, tree_count);
    reader->failed |= !importance || !trees;
    for (size_t i = 0; trees && i < tree_count && !reader->failed; i++) {
        trees[i] = decode_tree(arena, reader, feature_count);
    }
    *model = (tb_trees){0};
    if (!reader->failed) {
        *model = (tb_trees){trees, tree_count, feature_count, importance, logistic};
    }
}
