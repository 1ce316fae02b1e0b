/* Binding the names that star imports bring, up to a fixed point, so that cycles are harmless.
 *
 * A name that `__all__` holds back is passed on as hidden. It counts only where nothing else binds
 * it, which is just when its user broke because `__all__` changed. */
#include "graph/python_linker.h"

#include "base/text.h"

typedef struct {
    uint64_t name;
    uint32_t module;
    bool hidden;
    bool is_private;
} binding;

typedef TB_LIST(binding) binding_list;

typedef enum {
    EXPORTS_PUBLIC, /* there is no `__all__` */
    EXPORTS_LISTED,
    EXPORTS_ANY, /* `__all__` is computed */
} export_rule;

static uint32_t module_of(const py_linker *linker, uint32_t node) {
    return linker->files[py_file_of(linker, node)].module;
}

static bool is_opaque(const py_linker *linker, const py_module *module) {
    bool opaque = false;
    for (size_t i = 0; i < module->files.count; i++) {
        opaque |= linker->graph->files.items[module->files.items[i]].outline->opaque;
    }
    return opaque;
}

static void note_star(py_linker *linker, uint32_t node, const tb_mention *mention) {
    py_module *user = &linker->modules.items[module_of(linker, node)];
    py_meanings sources = {0};
    bool foreign = false;
    bool known = false;
    (void)tb_py_find_modules(linker, py_file_of(linker, node), mention->text, &sources);
    for (size_t i = 0; i < sources.count; i++) {
        uint32_t index = sources.items[i].index;
        py_module *source =
            sources.items[i].kind == PY_MEANS_MODULE ? &linker->modules.items[index] : NULL;
        foreign |= !source || is_opaque(linker, source);
        if (source) {
            known |= source->files.count && !is_opaque(linker, source);
            (void)TB_PUSH(linker->arena, &source->star_users, node);
            (void)TB_PUSH(linker->arena, &user->star_sources, index);
        }
    }
    if (foreign) {
        (void)TB_PUSH(linker->arena, &user->foreign_stars, node);
    }
    /* Users of the names that it brings are linked to it. That is not enough if those names are
     * unknown or pytest looks for them, nor if the module's effects are now lost. */
    const py_file *file = &linker->files[py_file_of(linker, node)];
    if (!known || file->is_test || py_is_conftest(linker, file) ||
        (mention->flags & TB_MENTION_PAST)) {
        tb_py_link(linker, py_file_node(linker, py_file_of(linker, node)), node,
                   mention->flags & TB_EDGE_MENTION_FLAGS);
    }
}

/* Whoever imports by a star from a module with unknown names gets unknown names too. */
static void spread_foreign_stars(py_linker *linker) {
    tb_index_list queue = {0};
    for (uint32_t i = 0; i < linker->modules.count; i++) {
        if (linker->modules.items[i].foreign_stars.count) {
            (void)TB_PUSH(linker->arena, &queue, i);
        }
    }
    for (size_t next = 0; next < queue.count && !linker->arena->failed; next++) {
        const tb_index_list *stars = &linker->modules.items[queue.items[next]].star_users;
        for (size_t i = 0; i < stars->count; i++) {
            uint32_t user = module_of(linker, stars->items[i]);
            if (linker->modules.items[user].foreign_stars.count == 0) {
                (void)TB_PUSH(linker->arena, &queue, user);
            }
            (void)TB_PUSH(linker->arena, &linker->modules.items[user].foreign_stars,
                          stars->items[i]);
        }
    }
}

bool tb_py_writes_list(const tb_unit *unit) {
    bool found = tb_text_equals(unit->symbol, "__all__");
    for (uint32_t i = 0; i < unit->mention_count && !found; i++) {
        found = (unit->mentions[i].flags & TB_MENTION_WRITE) &&
                tb_text_starts(unit->mentions[i].text, "__all__");
    }
    return found;
}

static void read_list(py_linker *linker, uint32_t node, export_rule *rule) {
    const tb_unit *unit = py_unit(linker, node);
    *rule = *rule == EXPORTS_PUBLIC ? EXPORTS_LISTED : *rule;
    for (uint32_t i = 0; i < unit->mention_count; i++) {
        const tb_mention *mention = &unit->mentions[i];
        if (tb_py_root_of(mention->flags) == TB_PY_ROOT_STRING) {
            tb_py_enter(linker,
                        py_key(PY_KEY_LISTED, module_of(linker, node), py_name(mention->text)),
                        node);
        } else if (!tb_text_starts(mention->text, "__all__")) {
            *rule = EXPORTS_ANY;
        }
    }
}

static void pass_on(py_linker *linker, binding bound, export_rule rule, binding_list *queue) {
    bool listed =
        py_first_entry(linker, py_key(PY_KEY_LISTED, bound.module, bound.name)) != TB_NONE;
    bound.hidden |= rule == EXPORTS_PUBLIC ? bound.is_private : rule == EXPORTS_LISTED && !listed;
    const tb_index_list *stars = &linker->modules.items[bound.module].star_users;
    for (size_t i = 0; i < stars->count; i++) {
        bound.module = module_of(linker, stars->items[i]);
        uint64_t key =
            py_key(bound.hidden ? PY_KEY_HIDDEN : PY_KEY_GLOBAL, bound.module, bound.name);
        uint32_t newest = py_first_entry(linker, key);
        if (newest == TB_NONE && linker->modules.items[bound.module].star_users.count) {
            (void)TB_PUSH(linker->arena, queue, bound);
        }
        if (newest == TB_NONE || py_value(linker, newest) != stars->items[i]) {
            tb_py_enter(linker, key, stars->items[i]);
        }
    }
}

static void seed(py_linker *linker, export_rule *rules, binding_list *queue) {
    for (uint32_t node = 0; node < linker->unit_count; node++) {
        const tb_unit *unit = py_unit(linker, node);
        if (!linker->modules.items[module_of(linker, node)].star_users.count || unit->owner != 0) {
            continue;
        }
        uint32_t module = module_of(linker, node);
        if (tb_py_writes_list(unit)) {
            read_list(linker, node, &rules[module]);
        } else if (unit->symbol[0] && unit->symbol[0] != '*' && unit->kind != TB_UNIT_DOC) {
            (void)TB_PUSH(linker->arena, queue,
                          (binding){py_name(unit->symbol), module, false, unit->symbol[0] == '_'});
        }
    }
    for (uint32_t i = 1; i < linker->modules.count; i++) {
        const py_module *child = &linker->modules.items[i];
        if (linker->modules.items[child->parent].star_users.count) {
            (void)TB_PUSH(linker->arena, queue,
                          (binding){child->name, child->parent, false, false});
        }
    }
}

void tb_py_spread_stars(py_linker *linker) {
    for (size_t star = 0; star < linker->stars.count; star++) {
        uint32_t node = linker->stars.items[star];
        const tb_unit *unit = py_unit(linker, node);
        for (uint32_t i = 0; i < unit->mention_count; i++) {
            if (unit->mentions[i].flags & TB_PY_MENTION_BINDS) {
                note_star(linker, node, &unit->mentions[i]);
            }
        }
    }
    spread_foreign_stars(linker);
    export_rule *rules = TB_NEW(linker->arena, export_rule, linker->modules.count);
    binding_list queue = {0};
    if (rules) {
        seed(linker, rules, &queue);
    }
    for (size_t i = 0; i < queue.count && !linker->arena->failed; i++) {
        pass_on(linker, queue.items[i], rules[queue.items[i].module], &queue);
    }
}
