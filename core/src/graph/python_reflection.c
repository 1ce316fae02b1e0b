/* Edges for code that reads attributes without naming them. */
#include "graph/python_linker.h"

#include "domain/keys.h"

/* A module's attributes include what it imports by a star. */
void tb_py_reflect_module(py_linker *linker, uint32_t user, uint32_t module, uint32_t flags) {
    tb_index_list queue = {0};
    tb_map seen = {0};
    (void)TB_PUSH(linker->arena, &queue, module);
    for (size_t next = 0; next < queue.count; next++) {
        const py_module *current = &linker->modules.items[queue.items[next]];
        for (size_t i = 0; i < current->files.count; i++) {
            uint64_t file_key =
                linker->graph->nodes.items[py_file_node(linker, current->files.items[i])].key;
            tb_py_link(linker, user, tb_py_hub(linker, tb_key_anything_in(file_key)),
                       flags | TB_EDGE_REFLECT);
        }
        for (size_t i = 0; i < current->star_sources.count; i++) {
            uint32_t source = current->star_sources.items[i];
            if (!tb_map_has(&seen, source) && tb_map_put(linker->arena, &seen, source, 0)) {
                (void)TB_PUSH(linker->arena, &queue, source);
            }
        }
    }
}

static void reflect_members(py_linker *linker, uint32_t user, const tb_index_list *classes,
                            uint32_t flags) {
    for (size_t i = 0; i < classes->count; i++) {
        const tb_index_list *members = &linker->classes[classes->items[i]]->members;
        for (size_t m = 0; m < members->count; m++) {
            if (!(py_unit(linker, members->items[m])->flags & TB_UNIT_TEST)) {
                tb_py_link(linker, user, members->items[m], flags | TB_EDGE_REFLECT);
            }
        }
    }
}

void tb_py_reflect_class(py_linker *linker, uint32_t user, uint32_t class_node, bool on_subclass,
                         uint32_t flags) {
    reflect_members(linker, user, &linker->classes[class_node]->ancestors, flags);
    if (on_subclass) {
        tb_index_list relatives = tb_py_find_relatives(linker, class_node, true);
        reflect_members(linker, user, &relatives, flags);
    }
}

/* With TB_NONE for the class, any class that has a base in the project may be meant. */
void tb_py_reflect_subclasses(py_linker *linker, uint32_t user, uint32_t class_node,
                              uint32_t flags) {
    if (class_node != TB_NONE) {
        tb_index_list heirs = tb_py_find_relatives(linker, class_node, false);
        for (size_t i = 0; i < heirs.count; i++) {
            tb_py_link(linker, user, heirs.items[i], flags | TB_EDGE_REFLECT);
        }
        return;
    }
    for (uint32_t node = 0; node < linker->unit_count; node++) {
        if (linker->classes[node] && linker->classes[node]->parents.count) {
            tb_py_link(linker, user, node, flags | TB_EDGE_REFLECT);
        }
    }
}
