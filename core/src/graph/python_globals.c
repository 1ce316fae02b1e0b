/* What a name in a module stands for, through any number of imports. */
#include "graph/python_linker.h"

#include "base/text.h"

/* A script may assign to one name thousands of times, and read it as often. Past a few, the newest
 * value stands for those before it, which keeps the number of edges linear. */
static void enter_binding(py_linker *linker, uint64_t key, uint32_t node) {
    enum {
        MOST_VALUES = 16
    };
    uint32_t values = 0;
    PY_EACH_ENTRY(entry, linker, key) {
        const tb_unit *earlier = py_unit(linker, py_value(linker, entry));
        if (earlier->kind != TB_UNIT_VALUE || ++values == MOST_VALUES) {
            break;
        }
    }
    if (values == MOST_VALUES && py_unit(linker, node)->kind == TB_UNIT_VALUE) {
        py_entry *newest = &linker->entries.items[py_first_entry(linker, key)];
        tb_py_link(linker, node, newest->value, TB_EDGE_EAGER);
        newest->value = node;
    } else {
        tb_py_enter(linker, key, node);
    }
}

/* Whoever passes a module around depends on all of it already. Its variables have names too common
 * to guess at: every script has a `name` or a `path`. */
static bool answers_by_name(const tb_unit *unit) {
    if (unit->kind == TB_UNIT_DOC || unit->owner != 0) {
        return unit->kind != TB_UNIT_DOC;
    }
    return unit->kind != TB_UNIT_IMPORT &&
           (unit->kind != TB_UNIT_VALUE || !tb_is_lower(unit->symbol[0]));
}

static uint64_t key_in_scope(const py_linker *linker, uint32_t node, uint64_t name) {
    return py_unit(linker, node)->owner == 0
               ? py_key(PY_KEY_GLOBAL, linker->files[py_file_of(linker, node)].module, name)
               : py_key(PY_KEY_MEMBER, tb_graph_owner(linker->graph, node), name);
}

static void index_unit(py_linker *linker, uint32_t node, uint64_t name) {
    const tb_unit *unit = py_unit(linker, node);
    if (unit->owner == 0) {
        enter_binding(linker, key_in_scope(linker, node, name), node);
    } else {
        tb_py_enter(linker, key_in_scope(linker, node, name), node);
    }
    if (answers_by_name(unit)) {
        tb_py_enter(linker, py_key(PY_KEY_ANSWER, 0, name), node);
    }
    if (!(unit->flags & TB_PY_UNIT_FIXTURE)) {
        return;
    }
    tb_py_enter(linker, py_key(PY_KEY_FIXTURE, 0, name), node);
    for (uint32_t i = 0; i < unit->mention_count; i++) {
        if (tb_py_root_of(unit->mentions[i].flags) == TB_PY_ROOT_FIXTURE_NAME) {
            tb_py_enter(linker, py_key(PY_KEY_FIXTURE, 0, py_name(unit->mentions[i].text)), node);
        }
    }
}

static void index_export(py_linker *linker, uint32_t node) {
    const tb_unit *unit = py_unit(linker, node);
    uint32_t module = linker->files[py_file_of(linker, node)].module;
    for (uint32_t i = 0; i < unit->mention_count; i++) {
        if (tb_py_root_of(unit->mentions[i].flags) == TB_PY_ROOT_GLOBAL) {
            tb_py_enter(linker, py_key(PY_KEY_EXPORT, module, py_name(unit->mentions[i].text)),
                        node);
        }
    }
}

/* Gives the hash of the unit's symbol. */
static uint64_t prefetch_unit(const py_linker *linker, uint32_t node) {
    uint64_t name = py_name(py_unit(linker, node)->symbol);
    tb_map_prefetch(&linker->first_entries, key_in_scope(linker, node, name));
    tb_map_prefetch(&linker->first_entries, py_key(PY_KEY_ANSWER, 0, name));
    return name;
}

void tb_py_index_units(py_linker *linker) {
    uint64_t names[TB_MAP_AHEAD] = {0};
    for (uint32_t node = 0, ahead = 0; node < linker->unit_count; node++) {
        for (; ahead < linker->unit_count && ahead < node + TB_MAP_AHEAD; ahead++) {
            names[ahead % TB_MAP_AHEAD] = prefetch_unit(linker, ahead);
        }
        const tb_unit *unit = py_unit(linker, node);
        if (unit->symbol[0] && unit->symbol[0] != '*') {
            index_unit(linker, node, names[node % TB_MAP_AHEAD]);
        } else if (unit->flags & TB_PY_UNIT_EXPORT) {
            index_export(linker, node);
        }
        if (unit->symbol[0] == '*') {
            (void)TB_PUSH(linker->arena, &linker->stars, node);
        }
    }
}

static bool binds(const py_linker *linker, uint32_t module, uint64_t name) {
    return py_first_entry(linker, py_key(PY_KEY_GLOBAL, module, name)) != TB_NONE ||
           tb_py_child(linker, module, name) != TB_NONE;
}

bool tb_py_may_bind(const py_linker *linker, uint32_t module, uint64_t name) {
    const py_module *scope = &linker->modules.items[module];
    return binds(linker, module, name) || scope->foreign_stars.count ||
           (scope->star_sources.count &&
            py_first_entry(linker, py_key(PY_KEY_HIDDEN, module, name)) != TB_NONE);
}

enum {
    FEW = 8
};

typedef struct {
    uint32_t module;
    uint64_t name;
} question;

typedef struct {
    py_linker *linker;
    TB_LIST(question) questions;
    tb_map asked; /* all but the first few, which are most often the only ones */
    py_meanings found;
} search;

static void ask(search *state, uint32_t module, uint64_t name) {
    tb_arena *arena = state->linker->arena;
    for (size_t i = 0; i < state->questions.count && i < FEW; i++) {
        if (state->questions.items[i].module == module && state->questions.items[i].name == name) {
            return;
        }
    }
    uint64_t key = py_key(PY_KEY_GLOBAL, module, name);
    if (state->questions.count < FEW ||
        (!tb_map_has(&state->asked, key) && tb_map_put(arena, &state->asked, key, 0))) {
        (void)TB_PUSH(arena, &state->questions, (question){module, name});
    }
}

static void list_exports(py_linker *linker, uint32_t module, uint64_t name,
                         tb_index_list *exports) {
    PY_EACH_ENTRY(entry, linker, py_key(PY_KEY_EXPORT, module, name)) {
        (void)TB_PUSH(linker->arena, exports, py_value(linker, entry));
    }
}

/* `name` is what a star import is asked for. */
static void follow_path(search *state, uint32_t file, const char *path, uint64_t name) {
    py_meanings *found = &state->found;
    size_t kept = found->count;
    tb_index_list exports = {0};
    const char *attribute = tb_py_find_modules(state->linker, file, path, found);
    for (size_t i = kept; i < found->count; i++) {
        if (found->items[i].kind == PY_MEANS_MODULE && *attribute) {
            ask(state, found->items[i].index, *attribute == '*' ? name : py_name(attribute));
            if (*attribute == '*') {
                list_exports(state->linker, found->items[i].index, name, &exports);
            }
        } else {
            found->items[kept++] = found->items[i];
        }
    }
    found->count = kept;
    for (size_t i = 0; i < exports.count; i++) {
        py_add_meaning(state->linker, found, PY_MEANS_ALIAS, exports.items[i]);
    }
}

static void follow_unit(search *state, uint32_t node, uint64_t name) {
    const tb_unit *unit = py_unit(state->linker, node);
    bool is_alias = unit->kind == TB_UNIT_IMPORT;
    py_add_meaning(state->linker, &state->found, is_alias ? PY_MEANS_ALIAS : PY_MEANS_UNIT, node);
    for (uint32_t i = 0; is_alias && i < unit->mention_count; i++) {
        if (unit->mentions[i].flags & TB_PY_MENTION_BINDS) {
            follow_path(state, py_file_of(state->linker, node), unit->mentions[i].text, name);
        }
    }
}

/* The module may be native or broken, or make its names at run time. */
static void answer_missing(search *state, question asked) {
    py_linker *linker = state->linker;
    const py_module *module = &linker->modules.items[asked.module];
    PY_EACH_ENTRY(entry, linker, py_key(PY_KEY_HIDDEN, asked.module, asked.name)) {
        follow_unit(state, py_value(linker, entry), asked.name);
    }
    for (size_t i = 0; i < module->foreign_stars.count; i++) {
        follow_unit(state, module->foreign_stars.items[i], asked.name);
    }
    for (size_t i = 0; i < module->files.count; i++) {
        py_add_meaning(linker, &state->found, PY_MEANS_ALIAS,
                       py_file_node(linker, module->files.items[i]));
    }
    if (binds(linker, asked.module, py_name("__getattr__"))) {
        py_add_meaning(linker, &state->found, PY_MEANS_GUESS, tb_py_name_hub(linker, asked.name));
    }
}

static void answer(search *state, question asked) {
    py_linker *linker = state->linker;
    PY_EACH_ENTRY(entry, linker, py_key(PY_KEY_GLOBAL, asked.module, asked.name)) {
        follow_unit(state, py_value(linker, entry), asked.name);
    }
    uint32_t child = tb_py_child(linker, asked.module, asked.name);
    if (child != TB_NONE) {
        py_add_meaning(linker, &state->found, PY_MEANS_MODULE, child);
    }
    if (!binds(linker, asked.module, asked.name)) {
        answer_missing(state, asked);
    }
}

py_meanings tb_py_find_global(py_linker *linker, uint32_t module, uint64_t name) {
    uint64_t key = py_key(PY_KEY_GLOBAL, module, name);
    const py_meanings *known = tb_py_recall(linker, key);
    if (known) {
        return *known;
    }
    /* Nearly every search fits these, and so leaves nothing in the arena but its answer. */
    question first_questions[FEW] = {{module, name}};
    py_meaning first_found[FEW];
    search state = {
        .linker = linker, .questions = {first_questions, 1, FEW}, .found = {first_found, 0, FEW}};
    for (size_t i = 0; i < state.questions.count; i++) {
        answer(&state, state.questions.items[i]);
    }
    py_meanings found = {0};
    if (state.found.count && TB_RESERVE(linker->arena, &found, state.found.count)) {
        found.count = state.found.count;
        memcpy(found.items, state.found.items, found.count * sizeof *found.items);
    }
    tb_py_remember(linker, key, found);
    return found;
}
