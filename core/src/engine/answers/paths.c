#include "engine/answers/paths.h"

#include "engine/assess.h"
#include "engine/traces.h"

/* A search from the test's functions, through what it really ran. */
typedef struct {
    tb_arena *arena;
    const tb_graph *graph;
    tb_map traced;
    tb_map came_from; /* a start comes from itself */
    tb_index_list queue;
    tb_index_list guesses; /* pairs of nodes, to be followed once nothing surer is left */
} search;

static void reach(search *state, uint32_t from, uint32_t node) {
    const tb_unit *unit = state->graph->nodes.items[node].unit;
    if (!tb_map_has(&state->came_from, node) &&
        (!tb_unit_is_function(unit) || tb_map_has(&state->traced, node))) {
        tb_map_put(state->arena, &state->came_from, node, from);
        (void)TB_PUSH(state->arena, &state->queue, node);
    }
}

/* Nothing names a constructor or an operator: whoever has the class may run them. */
static void reach_implicit_members(search *state, uint32_t owner) {
    const tb_graph_file *file = &state->graph->files.items[state->graph->nodes.items[owner].file];
    for (uint32_t i = 0; i < file->outline->unit_count; i++) {
        const tb_unit *member = &file->outline->units[i];
        if (member->owner == owner - file->first_node && tb_unit_is_function(member) &&
            (member->flags & TB_UNIT_IMPLICIT)) {
            reach(state, owner, file->first_node + i);
        }
    }
}

static void expand(search *state, uint32_t node) {
    const uint32_t no_call = TB_EDGE_WRITE | TB_EDGE_REFLECT | TB_EDGE_PAST;
    const tb_unit *unit = state->graph->nodes.items[node].unit;
    TB_EACH_EDGE (edge, state->graph->uses, node) {
        if (edge->flags & no_call) {
            continue;
        }
        if (edge->flags & TB_EDGE_WEAK) {
            (void)TB_PUSH(state->arena, &state->guesses, node);
            (void)TB_PUSH(state->arena, &state->guesses, edge->other);
        } else {
            reach(state, node, edge->other);
        }
    }
    if (unit && unit->kind == TB_UNIT_CLASS) {
        reach_implicit_members(state, node);
    }
}

static bool find(search *state, uint32_t target) {
    size_t next = 0;
    while (next < state->queue.count && !tb_map_has(&state->came_from, target)) {
        expand(state, state->queue.items[next++]);
        for (bool is_stuck = next == state->queue.count; is_stuck && state->guesses.count >= 2;) {
            state->guesses.count -= 2;
            const uint32_t *guess = state->guesses.items + state->guesses.count;
            reach(state, guess[0], guess[1]);
        }
    }
    return tb_map_has(&state->came_from, target);
}

static void start(search *state, const tb_index_list *trace) {
    for (size_t i = 0; i < trace->count; i++) {
        const tb_unit *unit = state->graph->nodes.items[trace->items[i]].unit;
        tb_map_put(state->arena, &state->traced, trace->items[i], 0);
        if (tb_unit_is_function(unit) && (unit->flags & TB_UNIT_TEST)) {
            reach(state, trace->items[i], trace->items[i]);
        }
    }
}

/* Fills the path up to, but without, the node with this key. */
static void add_calls(search *state, tb_session *revived, uint64_t key, tb_test_path *path) {
    uint32_t target = tb_graph_find(state->graph, key);
    size_t start_count = state->queue.count;
    if (target == TB_NONE || !find(state, target)) {
        if (start_count == 1) {
            path->start = tb_step_of_node(revived, state->queue.items[0]);
        }
        return;
    }
    tb_index_list backwards = {0};
    uint32_t node = tb_map_get(&state->came_from, target);
    for (; tb_map_get(&state->came_from, node) != node;
         node = tb_map_get(&state->came_from, node)) {
        const tb_unit *unit = state->graph->nodes.items[node].unit;
        if (unit && unit->kind != TB_UNIT_IMPORT) {
            (void)TB_PUSH(state->arena, &backwards, node);
        }
    }
    path->start = tb_step_of_node(revived, node);
    while (backwards.count) {
        node = backwards.items[--backwards.count];
        bool ran = tb_unit_is_function(state->graph->nodes.items[node].unit);
        (void)TB_PUSH(
            state->arena, &path->steps,
            (tb_path_step){ran ? TB_LINK_RAN : TB_LINK_USES, tb_step_of_node(revived, node)});
    }
}

tb_status tb_path_of_test(tb_arena *arena, tb_session *revived, const tb_decisions *last,
                          const tb_decision *test, tb_test_path *path, tb_error *error) {
    const tb_candidate *known = revived ? tb_assess_find(revived, test->key) : NULL;
    tb_hop hop = test->trail;
    tb_status status = TB_OK;
    *path = (tb_test_path){0};
    if (hop.step && hop.link <= TB_LINK_USES && known && known->entry) {
        search state = {.arena = arena, .graph = &revived->assessment.graph};
        tb_store_begin(revived->store, false);
        const tb_index_list *trace = tb_traces_get(revived, known->entry->trace);
        start(&state, trace ? trace : &(tb_index_list){0});
        status = tb_store_end(revived->store, TB_OK, error);
        if (!arena->failed) {
            add_calls(&state, revived, last->steps.items[hop.step - 1].key, path);
        }
    }
    if (path->start.name && path->start.key == last->steps.items[hop.step - 1].key) {
        path->start = last->steps.items[hop.step - 1];
        hop = path->start.next;
    }
    for (; hop.step; hop = last->steps.items[hop.step - 1].next) {
        (void)TB_PUSH(arena, &path->steps,
                      (tb_path_step){hop.link, last->steps.items[hop.step - 1]});
    }
    return status;
}
