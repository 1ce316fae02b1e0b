#include "impact/spread.h"

#include "domain/keys.h"
#include "impact/bounds.h"
#include "impact/objects.h"

static bool keeps_for_all(const tb_impact *impact, uint32_t node) {
    return (impact->graph->nodes.items[node].unit->flags & TB_UNIT_HOLDER) &&
           !tb_objects_is_holder(impact->graph, node);
}

static bool is_deferred(const tb_spread *spread, uint32_t node) {
    return tb_map_get(&spread->deferred, node) == 1;
}

/* A node that changed only in a narrow way may now have changed in another, so it spreads again. */
static void reconsider(tb_spread *spread, tb_map *narrowly_changed, uint32_t node) {
    if (tb_map_get(narrowly_changed, node) == 1) {
        (void)tb_map_put(spread->impact->arena, narrowly_changed, node, 0);
        (void)TB_PUSH(spread->impact->arena, &spread->pending, node);
    }
}

void tb_spread_raise(tb_spread *spread, uint32_t node, tb_level level, uint8_t origin) {
    if (node == TB_NONE) {
        return;
    }
    const tb_unit *unit = spread->impact->graph->nodes.items[node].unit;
    tb_node_impact *state = &spread->impact->nodes[node];
    if (unit && (!tb_unit_is_function(unit) || keeps_for_all(spread->impact, node))) {
        level = TB_LEVEL_VALUE;
    } else if (unit && level == TB_LEVEL_VALUE && !(state->marks & TB_MARK_NEW_OR_GONE)) {
        level = TB_LEVEL_SHAPE;
    }
    reconsider(spread, &spread->registries, node);
    reconsider(spread, &spread->deferred, node);
    if (level > state->level) {
        state->origin = state->level == TB_LEVEL_SAME ? origin : state->origin;
        state->via = state->level == TB_LEVEL_SAME ? spread->cause : state->via;
        state->level = (uint8_t)level;
        (void)TB_PUSH(spread->impact->arena, &spread->pending, node);
    }
}

/* What a holder kept is out of date. */
static void spoil(tb_spread *spread, uint32_t holder, uint8_t origin) {
    tb_impact *impact = spread->impact;
    tb_index_list *stale = &impact->stale_holders;
    for (size_t i = 0; i < stale->count; i++) {
        if (stale->items[i] == holder) {
            return;
        }
    }
    if (stale->count == TB_MAX_STALE_HOLDERS || !tb_objects_is_holder(impact->graph, holder)) {
        tb_spread_raise(spread, holder, TB_LEVEL_VALUE, origin);
    } else if (TB_PUSH(impact->arena, stale, holder)) {
        (void)TB_PUSH(impact->arena, &spread->pending, holder);
    }
}

void tb_spread_register(tb_spread *spread, uint32_t registry, uint8_t origin) {
    if (tb_map_get(&spread->registries, registry) == 1) {
        return;
    }
    bool was_same = spread->impact->nodes[registry].level == TB_LEVEL_SAME;
    tb_spread_raise(spread, registry, TB_LEVEL_VALUE, origin);
    (void)tb_map_put(spread->impact->arena, &spread->registries, registry, was_same);
}

/* Raises what keeps the result of running a node. */
static void raise_holders(tb_spread *spread, uint32_t node, uint8_t origin) {
    const uint32_t eager_call = TB_EDGE_EAGER | TB_EDGE_CALL;
    TB_EACH_EDGE (edge, spread->impact->graph->users, node) {
        if ((edge->flags & TB_EDGE_RAN) ||
            (edge->flags & (eager_call | TB_EDGE_WEAK | TB_EDGE_WRITE)) == eager_call) {
            spoil(spread, edge->other, origin);
        }
    }
}

/* Code that reads a changed value may give another result, and so may whatever keeps that result.
 */
static void expose(tb_spread *spread, uint32_t node, uint8_t origin) {
    const tb_unit *unit = spread->impact->graph->nodes.items[node].unit;
    tb_node_impact *state = &spread->impact->nodes[node];
    if (state->marks & TB_MARK_EXPOSED) {
        return;
    }
    state->marks |= TB_MARK_EXPOSED;
    if (unit && (unit->flags & TB_UNIT_HOLDER)) {
        spoil(spread, node, origin);
    }
    raise_holders(spread, node, origin);
}

/* Code that looks up its own entry in a registry gives what it gave before when another changes.
 * Tests that run it are near the change all the same, but kept results are not raised. */
static bool sees_one_entry(const tb_spread *spread, const tb_neighbour *use, uint32_t registry) {
    if (tb_map_get(&spread->registries, registry) != 1) {
        return false;
    }
    const tb_unit *unit = spread->impact->graph->nodes.items[registry].unit;
    if (unit && unit->kind == TB_UNIT_IMPORT) {
        return true; /* the user has an edge to the registry itself too */
    }
    bool fills = false;
    TB_EACH_EDGE (edge, spread->impact->graph->uses, use->other) {
        fills |= edge->other == registry && (edge->flags & TB_EDGE_WRITE);
    }
    return fills || (use->flags & TB_EDGE_KEYED);
}

/* A class depends on how its tests are declared, not on what one of them keeps. */
static bool is_class_of_same_test(const tb_impact *impact, uint32_t reader, uint32_t node) {
    const tb_unit *unit = impact->graph->nodes.items[node].unit;
    return unit && tb_unit_is_function(unit) && (unit->flags & TB_UNIT_TEST) &&
           (unit->flags & TB_UNIT_HOLDER) && !(impact->nodes[node].marks & TB_MARK_REDECLARED) &&
           tb_graph_owner(impact->graph, node) == reader;
}

static void spread_eagerly(tb_spread *spread, uint32_t reader, uint32_t node,
                           tb_node_impact state) {
    const tb_unit *user = spread->impact->graph->nodes.items[reader].unit;
    if (is_class_of_same_test(spread->impact, reader, node)) {
        return;
    }
    if (user && user->kind == TB_UNIT_IMPORT && tb_map_get(&spread->registries, node) == 1) {
        tb_spread_register(spread, reader, state.origin);
    } else if (tb_only_holds_references(user) ? state.level == TB_LEVEL_VALUE
                                              : !is_deferred(spread, node)) {
        tb_spread_raise(spread, reader, TB_LEVEL_VALUE, state.origin);
    }
}

static void spread_to_users(tb_spread *spread, uint32_t node, tb_node_impact state) {
    TB_EACH_EDGE (edge, spread->impact->graph->users, node) {
        if ((edge->flags & (TB_EDGE_WRITE | TB_EDGE_RAN)) ||
            ((edge->flags & TB_EDGE_WEAK) &&
             !tb_guess_carries(spread->impact, edge->other, state.level))) {
            continue;
        }
        if (edge->flags & TB_EDGE_ANSWER) {
            tb_spread_raise(spread, edge->other, tb_level_by_name(spread->impact, node),
                            state.origin);
        } else if (edge->flags & TB_EDGE_EAGER) {
            spread_eagerly(spread, edge->other, node, state);
        } else if (!sees_one_entry(spread, edge, node) &&
                   !(is_deferred(spread, node) &&
                     tb_is_early_hook(spread->impact->graph, edge->other))) {
            expose(spread, edge->other, state.origin);
        }
    }
}

static void spread_to_written(tb_spread *spread, uint32_t node, uint8_t origin) {
    TB_EACH_EDGE (edge, spread->impact->graph->uses, node) {
        if (edge->flags & TB_EDGE_WRITE) {
            tb_spread_raise(spread, edge->other, TB_LEVEL_VALUE, origin);
        }
    }
}

static void spread_to_members(tb_spread *spread, uint32_t owner, uint8_t origin) {
    const tb_graph *graph = spread->impact->graph;
    const tb_graph_file *file = &graph->files.items[graph->nodes.items[owner].file];
    for (uint32_t i = owner - file->first_node + 1; i < file->outline->unit_count; i++) {
        const tb_unit *member = &file->outline->units[i];
        if (member->owner == owner - file->first_node && member->kind != TB_UNIT_DOC &&
            (tb_unit_is_function(member) || !(member->flags & TB_UNIT_GLOBAL))) {
            tb_spread_raise(spread, file->first_node + i, TB_LEVEL_BODY, origin);
        }
    }
}

/* Looking through a module finds what its import made, not what its methods have computed since or
 * its functions have put into a table. */
static bool only_contents_changed(const tb_spread *spread, uint32_t node) {
    const tb_impact *impact = spread->impact;
    const tb_unit *unit = impact->graph->nodes.items[node].unit;
    bool is_method_result = tb_unit_is_function(unit) && unit->owner != 0 &&
                            (unit->flags & TB_UNIT_HOLDER) &&
                            !(impact->nodes[node].marks & TB_MARK_REDECLARED);
    return is_method_result || is_deferred(spread, node);
}

static void spread_upwards(tb_spread *spread, uint32_t node, tb_node_impact state) {
    tb_impact *impact = spread->impact;
    const tb_node *changed = &impact->graph->nodes.items[node];
    uint64_t file_key =
        impact->graph->nodes.items[impact->graph->files.items[changed->file].first_node].key;
    if (!only_contents_changed(spread, node)) {
        tb_spread_raise(spread, tb_graph_find(impact->graph, tb_key_anything_in(file_key)),
                        TB_LEVEL_VALUE, state.origin);
    }
    /* A function that is declared as before has the same callers as before. */
    if ((changed->unit->flags & TB_UNIT_TEST) ||
        (tb_unit_is_function(changed->unit) && !(state.marks & TB_MARK_REDECLARED))) {
        return;
    }
    if (changed->unit->flags & TB_UNIT_GLOBAL) {
        (void)TB_PUSH(impact->arena, &impact->forcing_files, changed->file);
    }
    uint32_t owner = tb_graph_owner(impact->graph, node);
    if (owner != TB_NONE && tb_changes_owner(impact, node, owner)) {
        tb_spread_raise(spread, owner, TB_LEVEL_VALUE, state.origin);
    }
}

void tb_spread_settle(tb_spread *spread) {
    while (spread->pending.count) {
        uint32_t node = spread->pending.items[--spread->pending.count];
        const tb_unit *unit = spread->impact->graph->nodes.items[node].unit;
        tb_node_impact state = spread->impact->nodes[node];
        spread->cause = node;
        raise_holders(spread, node, state.origin);
        if (state.level <= TB_LEVEL_BODY) {
            continue;
        }
        if (tb_changes_only_later(spread->impact, node)) {
            (void)tb_map_put(spread->impact->arena, &spread->deferred, node, 1);
        }
        spread_to_users(spread, node, state);
        if (!unit || unit->kind == TB_UNIT_DOC) {
            continue;
        }
        spread_to_written(spread, node, state.origin);
        spread_upwards(spread, node, state);
        if (unit->kind == TB_UNIT_FILE || unit->kind == TB_UNIT_CLASS) {
            spread_to_members(spread, node, state.origin);
        }
    }
}
