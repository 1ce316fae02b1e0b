#include "impact/seeds.h"

#include "base/paths.h"
#include "base/text.h"
#include "domain/keys.h"

static uint8_t origin_of(uint64_t key) {
    return (uint8_t)(key % 64);
}

static bool is_live(const tb_graph *graph, uint32_t node) {
    return !(graph->nodes.items[node].flags & TB_NODE_GONE);
}

static bool has_live_namesake(const tb_graph *graph, uint32_t node) {
    const tb_unit *gone = graph->nodes.items[node].unit;
    const tb_graph_file *file = &graph->files.items[graph->nodes.items[node].file];
    for (uint32_t i = 0; i < file->outline->unit_count; i++) {
        const tb_unit *unit = &file->outline->units[i];
        if (unit->owner == gone->owner && is_live(graph, file->first_node + i) &&
            tb_text_equals(unit->symbol, gone->symbol)) {
            return true;
        }
    }
    return false;
}

/* A module that still imports a removed name or file no longer loads at all. */
static void force_importers_of_removed(tb_impact *impact, uint32_t node) {
    const tb_graph *graph = impact->graph;
    const tb_node *removed = &graph->nodes.items[node];
    const uint32_t uncertain = TB_EDGE_PAST | TB_EDGE_WEAK;
    if (removed->unit->kind == TB_UNIT_FILE) {
        TB_EACH_EDGE (edge, graph->file_users, removed->file) {
            if (!(edge->flags & uncertain) &&
                is_live(graph, graph->files.items[edge->other].first_node)) {
                (void)TB_PUSH(impact->arena, &impact->forcing_files, edge->other);
            }
        }
        return;
    }
    TB_EACH_EDGE (edge, graph->users, node) {
        const tb_node *user = &graph->nodes.items[edge->other];
        if (user->unit && (edge->flags & TB_EDGE_EAGER) &&
            !(edge->flags & (uncertain | TB_EDGE_REFLECT)) && !has_live_namesake(graph, node)) {
            (void)TB_PUSH(impact->arena, &impact->forcing_files, user->file);
        }
    }
}

static bool runs_at_import(const tb_unit *unit) {
    for (uint32_t i = 0; i < unit->mention_count; i++) {
        if (unit->mentions[i].flags & TB_MENTION_EAGER) {
            return true;
        }
    }
    return unit->kind == TB_UNIT_IMPORT;
}

/* A new module may be what an import by name used not to find. */
static void seed_new_module(tb_spread *spread, uint32_t node) {
    tb_impact *impact = spread->impact;
    const char *path = impact->graph->files.items[impact->graph->nodes.items[node].file].path;
    size_t size = strlen(path) - (tb_text_ends(path, "/__init__.py") ? strlen("/__init__.py") : 0);
    const char *module_path = tb_arena_copy(impact->arena, path, size);
    const char *base = module_path ? tb_path_base(module_path) : "";
    const char *name = tb_arena_copy(impact->arena, base, strcspn(base, "."));
    if (name) {
        tb_spread_raise(spread, tb_graph_find(impact->graph, tb_key_input(TB_PREFIX_PACKAGE, name)),
                        TB_LEVEL_VALUE, impact->nodes[node].origin);
    }
}

static void seed_import_time(tb_spread *spread, const tb_unit_change *edit, uint32_t node,
                             uint8_t *visited) {
    tb_impact *impact = spread->impact;
    if (edit->edit == TB_EDIT_REMOVED) {
        force_importers_of_removed(impact, node);
    } else if (edit->edit == TB_EDIT_ADDED && edit->unit->kind == TB_UNIT_FILE) {
        seed_new_module(spread, node);
    }
    /* An annotation may still name what was removed. */
    if (edit->edit == TB_EDIT_REMOVED || runs_at_import(edit->unit)) {
        (void)TB_PUSH(impact->arena, &impact->import_checks, impact->graph->nodes.items[node].file);
    }
    if (!(edit->unit->flags & TB_UNIT_TEST) && edit->unit->kind != TB_UNIT_IMPORT) {
        tb_spread_effects(spread, node, visited);
    }
}

static void seed_unit(tb_spread *spread, const tb_unit_change *edit, uint32_t node) {
    tb_impact *impact = spread->impact;
    uint32_t file = impact->graph->nodes.items[node].file;
    bool new_or_gone = edit->edit == TB_EDIT_ADDED || edit->edit == TB_EDIT_REMOVED;
    if (edit->edit != TB_EDIT_BODY) {
        impact->nodes[node].marks |= TB_MARK_REDECLARED | (new_or_gone ? TB_MARK_NEW_OR_GONE : 0);
    }
    impact->nodes[node].marks |= TB_MARK_EDITED;
    if (new_or_gone && (edit->unit->flags & TB_UNIT_TEST)) {
        (void)TB_PUSH(impact->arena, &impact->relisted_files, file);
    }
    tb_spread_raise(spread, node, edit->edit == TB_EDIT_BODY ? TB_LEVEL_BODY : TB_LEVEL_VALUE,
                    origin_of(edit->key));
    /* What the unit used to be counts too: a fixture that is no longer automatic, say. */
    uint32_t lost_flags = edit->before ? edit->before->flags & ~edit->unit->flags : 0;
    if (lost_flags & TB_UNIT_GLOBAL) {
        (void)TB_PUSH(impact->arena, &impact->forcing_files, file);
    }
    if (lost_flags & TB_UNIT_IMPLICIT) {
        tb_spread_raise(spread, tb_graph_owner(impact->graph, node), TB_LEVEL_VALUE,
                        origin_of(edit->key));
    }
    if (lost_flags & TB_UNIT_HOLDER) {
        impact->nodes[node].marks |= TB_MARK_NEW_OR_GONE;
        tb_spread_raise(spread, node, TB_LEVEL_VALUE, origin_of(edit->key));
    }
}

static void seed_units(tb_spread *spread, const tb_change *change, tb_language language) {
    tb_impact *impact = spread->impact;
    tb_index_list docstrings = {0};
    uint8_t *visited = TB_NEW(impact->arena, uint8_t, impact->graph->nodes.count);
    for (size_t i = 0; visited && i < change->units.count; i++) {
        const tb_unit_change *edit = &change->units.items[i];
        uint32_t node = tb_graph_find(impact->graph, edit->key);
        uint32_t file = impact->graph->nodes.items[node].file;
        spread->cause = node;
        seed_unit(spread, edit, node);
        if (edit->unit->kind == TB_UNIT_DOC) {
            (void)TB_PUSH(impact->arena, &docstrings, node);
            continue;
        }
        impact->signature += tb_hash_number(edit->key + edit->edit, edit->unit->fingerprint);
        (void)TB_PUSH(impact->arena, &impact->edited_files, file);
        if (change->files.items[edit->file].unexplained) {
            (void)TB_PUSH(impact->arena, &impact->forcing_files, file);
        }
        if (language == TB_LANGUAGE_PYTHON && edit->edit != TB_EDIT_BODY) {
            seed_import_time(spread, edit, node, visited);
        }
    }
    tb_spread_docstrings(spread, &docstrings);
}

/* Nothing tells which parts of a package changed, so a module that imports it changes whole. */
static void seed_package_users(tb_spread *spread, uint32_t package) {
    tb_impact *impact = spread->impact;
    impact->nodes[package].marks |= TB_MARK_UNEXPLAINED;
    TB_EACH_EDGE (edge, impact->graph->users, package) {
        const tb_node *user = &impact->graph->nodes.items[edge->other];
        impact->nodes[edge->other].marks |= TB_MARK_UNEXPLAINED;
        if (user->unit && user->unit->kind == TB_UNIT_IMPORT && (edge->flags & TB_EDGE_EAGER)) {
            tb_spread_raise(spread, impact->graph->files.items[user->file].first_node,
                            TB_LEVEL_VALUE, impact->nodes[package].origin);
            (void)TB_PUSH(impact->arena, &impact->import_checks, user->file);
        }
    }
}

static void seed_input(tb_spread *spread, const tb_input *input) {
    tb_impact *impact = spread->impact;
    uint32_t node = tb_graph_find(impact->graph, input->key);
    bool hits_everything =
        input->kind == TB_INPUT_RUNNER || (input->kind == TB_INPUT_RESOURCE && node == TB_NONE);
    if (node == TB_NONE && !hits_everything) {
        return;
    }
    spread->cause = node;
    impact->hits_everything |= hits_everything;
    impact->has_unseen_readers |= input->kind != TB_INPUT_PACKAGE;
    impact->signature += tb_hash_number(input->key, input->version);
    tb_spread_raise(spread, node, TB_LEVEL_VALUE, origin_of(input->key));
    if (input->kind == TB_INPUT_PACKAGE) {
        seed_package_users(spread, node);
    }
}

void tb_spread_seed(tb_spread *spread, const tb_change *change, tb_language language) {
    tb_impact *impact = spread->impact;
    seed_units(spread, change, language);
    for (size_t i = 0; i < change->inputs.count; i++) {
        seed_input(spread, change->inputs.items[i]);
    }
    if (impact->signature) {
        tb_spread_raise(spread, tb_graph_find(impact->graph, TB_KEY_UNSEEN), TB_LEVEL_VALUE, 0);
    }
    tb_index_list_settle(&impact->edited_files);
    tb_index_list_settle(&impact->import_checks);
}
