#include "impact/bounds.h"

#include "base/text.h"

bool tb_guess_carries(const tb_impact *impact, uint32_t user, tb_level level) {
    uint32_t file = impact->graph->nodes.items[user].file;
    return level == TB_LEVEL_VALUE && (file == TB_NONE || impact->edit_distance[file] != TB_NONE);
}

bool tb_only_holds_references(const tb_unit *unit) {
    bool holds = unit && (unit->kind == TB_UNIT_IMPORT ||
                          (unit->kind == TB_UNIT_VALUE && !(unit->flags & TB_UNIT_GLOBAL)));
    for (uint32_t i = 0; holds && i < unit->mention_count; i++) {
        holds = !(unit->mentions[i].flags & TB_MENTION_CALL);
    }
    return holds;
}

tb_level tb_level_by_name(const tb_impact *impact, uint32_t node) {
    const tb_unit *unit = impact->graph->nodes.items[node].unit;
    uint32_t owner = tb_graph_owner(impact->graph, node);
    /* Nothing can meet a member of a new or removed class without some code naming that class. */
    if (owner != TB_NONE && unit->owner != 0 &&
        (impact->nodes[owner].marks & TB_MARK_NEW_OR_GONE)) {
        return TB_LEVEL_BODY;
    }
    bool always_runs = tb_unit_is_function(unit) && (unit->flags & TB_UNIT_HOLDER) &&
                       !(impact->nodes[node].marks & TB_MARK_REDECLARED);
    for (uint32_t i = 0; always_runs && i < unit->mention_count; i++) {
        always_runs = !(unit->mentions[i].flags & TB_MENTION_EAGER);
    }
    return always_runs ? TB_LEVEL_BODY : (tb_level)impact->nodes[node].level;
}

static bool runs_while_loading(const tb_graph *graph, uint32_t function) {
    TB_EACH_EDGE (edge, graph->users, function) {
        const tb_unit *user = graph->nodes.items[edge->other].unit;
        if (edge->flags & TB_EDGE_RAN
                ? !tb_unit_is_function(user)
                : (edge->flags & TB_EDGE_EAGER) && (edge->flags & TB_EDGE_CALL)) {
            return true;
        }
    }
    return false;
}

bool tb_is_early_hook(const tb_graph *graph, uint32_t node) {
    const tb_unit *unit = graph->nodes.items[node].unit;
    return tb_unit_is_function(unit) && (unit->flags & TB_UNIT_GLOBAL) &&
           runs_while_loading(graph, node);
}

bool tb_changes_only_later(const tb_impact *impact, uint32_t node) {
    const tb_graph *graph = impact->graph;
    const tb_unit *unit = graph->nodes.items[node].unit;
    if (!unit || unit->kind != TB_UNIT_VALUE || (impact->nodes[node].marks & TB_MARK_EDITED)) {
        return false;
    }
    TB_EACH_EDGE (edge, graph->uses, node) {
        if (impact->nodes[edge->other].level != TB_LEVEL_SAME) {
            return false;
        }
    }
    bool is_filled = false;
    TB_EACH_EDGE (edge, graph->users, node) {
        if (!(edge->flags & TB_EDGE_WRITE) || impact->nodes[edge->other].level == TB_LEVEL_SAME) {
            continue;
        }
        if ((edge->flags & TB_EDGE_EAGER) ||
            !tb_unit_is_function(graph->nodes.items[edge->other].unit) ||
            runs_while_loading(graph, edge->other)) {
            return false;
        }
        is_filled = true;
    }
    return is_filled;
}

static bool is_mentioned(const tb_graph *graph, uint32_t node) {
    TB_EACH_EDGE (edge, graph->users, node) {
        bool hub_is_used = graph->users.starts[edge->other] < graph->users.starts[edge->other + 1];
        if (edge->flags & TB_EDGE_ANSWER ? hub_is_used
                                         : !(edge->flags & (TB_EDGE_RAN | TB_EDGE_WRITE))) {
            return true;
        }
    }
    return false;
}

bool tb_changes_owner(const tb_impact *impact, uint32_t member, uint32_t owner) {
    const tb_node *node = &impact->graph->nodes.items[member];
    const tb_node *owner_node = &impact->graph->nodes.items[owner];
    /* Python calls the same special methods whatever their signatures, so traces show their users.
     */
    if (tb_unit_is_function(node->unit) && tb_text_starts(node->unit->symbol, "__") &&
        owner_node->unit->kind == TB_UNIT_CLASS &&
        !(impact->nodes[member].marks & TB_MARK_NEW_OR_GONE) &&
        !(owner_node->flags & TB_NODE_OPEN)) {
        return false;
    }
    if (node->unit->flags & TB_UNIT_IMPLICIT) {
        /* A statement that is as it was either writes what it wrote before, or is global. */
        bool is_statement = owner_node->unit->kind == TB_UNIT_FILE && !node->unit->symbol[0];
        return !is_statement || (impact->nodes[member].marks & TB_MARK_EDITED);
    }
    if (owner_node->unit->kind != TB_UNIT_CLASS) {
        return false;
    }
    return ((impact->nodes[member].marks & TB_MARK_NEW_OR_GONE) &&
            (node->flags & TB_NODE_OVERRIDES)) ||
           ((owner_node->flags & TB_NODE_OPEN) && !(node->unit->flags & TB_UNIT_PRIVATE)) ||
           !is_mentioned(impact->graph, member);
}
