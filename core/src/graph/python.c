/* The Python linker. It resolves names exactly where Python allows, and by name alone elsewhere. */
#include "graph/link.h"

#include "domain/keys.h"
#include "graph/python_linker.h"

/* A setting such as ROOT_URLCONF = "shop.urls" hands a module to a library, which reads its values
 * once, unseen, and keeps them for all tests. */
static void link_values(py_linker *linker, uint32_t user, uint32_t module, uint32_t flags) {
    const tb_index_list *files = &linker->modules.items[module].files;
    for (size_t f = 0; f < files->count; f++) {
        const tb_graph_file *file = &linker->graph->files.items[files->items[f]];
        for (uint32_t i = 0; i < file->outline->unit_count; i++) {
            const tb_unit *unit = &file->outline->units[i];
            if (unit->kind == TB_UNIT_VALUE && unit->owner == 0 && unit->symbol[0] &&
                unit->symbol[0] != '_') {
                tb_py_link(linker, user, file->first_node + i, flags | TB_EDGE_EAGER);
            }
        }
    }
}

static void link_string(py_linker *linker, uint32_t user, const tb_mention *mention) {
    uint32_t file = py_file_of(linker, user);
    uint32_t flags = (mention->flags & TB_EDGE_PAST) | TB_EDGE_WEAK;
    bool may_configure = py_unit(linker, user)->kind == TB_UNIT_VALUE && strchr(mention->text, '.');
    py_meanings meanings = tb_py_walk(linker, user, mention, false);
    for (size_t i = 0; i < meanings.count; i++) {
        if (meanings.items[i].kind != PY_MEANS_MODULE) {
            continue;
        }
        uint32_t module = meanings.items[i].index;
        uint32_t script = tb_py_child(linker, module, py_name("__main__")); /* for `python -m` */
        if (script != TB_NONE) {
            tb_py_link_module(linker, file, script, flags);
        }
        if (may_configure && module != linker->files[file].module) {
            link_values(linker, user, module, flags);
        }
    }
}

static void link_mention(py_linker *linker, uint32_t user, const tb_mention *mention) {
    tb_graph *graph = linker->graph;
    tb_py_root root = tb_py_root_of(mention->flags);
    if (root == TB_PY_ROOT_UNIT) {
        uint64_t file_key = graph->nodes.items[py_file_node(linker, py_file_of(linker, user))].key;
        uint32_t used = tb_graph_find(graph, tb_key_unit(file_key, mention->text));
        tb_py_link(linker, user, used, mention->flags & TB_EDGE_MENTION_FLAGS);
    } else if (root == TB_PY_ROOT_FIXTURE) {
        tb_py_link_fixture(linker, user, mention);
    } else if (root == TB_PY_ROOT_STRING) {
        link_string(linker, user, mention);
    } else if (root == TB_PY_ROOT_IMPORT && !(mention->flags & TB_PY_MENTION_TYPING)) {
        tb_py_link_import(linker, user, mention);
        (void)tb_py_walk(linker, user, mention, false);
    } else if (root != TB_PY_ROOT_IMPORT && root != TB_PY_ROOT_FIXTURE_NAME) {
        (void)tb_py_walk(linker, user, mention, false);
    }
}

static void link_file(py_linker *linker, uint32_t index) {
    const tb_graph_file *file = &linker->graph->files.items[index];
    linker->edges.size = 0;
    tb_py_link_surroundings(linker, index);
    for (uint32_t i = 0; i < file->outline->unit_count; i++) {
        const tb_unit *unit = &file->outline->units[i];
        for (uint32_t m = 0; m < unit->mention_count; m++) {
            link_mention(linker, file->first_node + i, &unit->mentions[m]);
        }
    }
    tb_py_link_unused_imports(linker, index);
    if (!linker->arena->failed) {
        tb_py_add_edges(linker, tb_writer_bytes(&linker->edges));
        tb_py_keep(linker, index, tb_writer_bytes(&linker->edges));
    }
}

static void link_all(py_linker *linker) {
    tb_py_index_modules(linker);
    if (linker->arena->failed) {
        return;
    }
    tb_py_index_units(linker);
    tb_py_spread_stars(linker);
    tb_py_relate_classes(linker);
    if (linker->arena->failed) {
        return;
    }
    tb_py_add_edges(linker, tb_writer_bytes(&linker->edges));
    /* Which of those a file repeated would depend on the files that were linked before it. */
    memset(linker->recent_edges, 0, sizeof linker->recent_edges);
    tb_py_check_kept(linker);
    if (linker->kept->records.count == 0) {
        (void)TB_RESERVE(linker->arena, &linker->remembered, linker->unit_count);
        tb_map_reserve(linker->arena, &linker->remembered_by_key, linker->unit_count);
    }
    for (uint32_t i = 0; i < linker->graph->files.count && !linker->arena->failed; i++) {
        if (!tb_py_add_kept(linker, i)) {
            link_file(linker, i);
        }
    }
}

tb_status tb_relink_python(tb_graph *graph, tb_arena *arena, tb_cache *kept, tb_error *error) {
    tb_arena scratch = {0};
    py_linker *linker = graph->arena->failed ? NULL : TB_NEW(&scratch, py_linker, 1);
    if (linker) {
        linker->graph = graph;
        linker->arena = linker->edges.arena = &scratch;
        linker->kept = kept;
        linker->kept_arena = arena;
        linker->unit_count = (uint32_t)graph->nodes.count;
        linker->files = TB_NEW(&scratch, py_file, graph->files.count);
        linker->classes = TB_NEW(&scratch, py_class *, linker->unit_count);
        linker->used_at_home = TB_NEW(&scratch, bool, linker->unit_count);
        (void)TB_RESERVE(&scratch, &linker->modules, graph->files.count * 5 / 4);
        (void)TB_RESERVE(&scratch, &linker->entries, 2 * graph->nodes.count);
        tb_map_reserve(&scratch, &linker->first_entries, graph->nodes.count * 3 / 2);
    }
    if (linker && !scratch.failed) {
        link_all(linker);
    }
    graph->arena->failed |= scratch.failed || arena->failed;
    tb_arena_free(&scratch);
    return tb_arena_status(graph->arena, error);
}

tb_status tb_link_python(tb_graph *graph, tb_error *error) {
    return tb_relink_python(graph, graph->arena, &(tb_cache){0}, error);
}
