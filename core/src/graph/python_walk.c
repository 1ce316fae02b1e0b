/* Following a mention's chain name by name, and linking its user to all that it passes. */
#include "graph/python_linker.h"

#include "base/text.h"
#include "domain/keys.h"

typedef struct {
    py_linker *linker;
    uint32_t user; /* TB_NONE if nothing is to be linked */
    uint32_t file;
    tb_py_root root;
    uint32_t mention_flags;
    uint32_t read_flags; /* for the edges along the way */
    const char *text;
    const char *rest;
    py_meanings *current;
    py_meanings *next;
} walk;

/* The attribute that is being taken. */
typedef struct {
    uint64_t name;
    bool is_doc;
    bool is_dict;
    bool is_subclasses;
    bool is_setting; /* as in settings.DEBUG, where a library stands in for a module of ours */
} attribute;

static bool names(const char *chain, const char *name) {
    size_t size = strlen(name);
    return chain[0] == '_' && strncmp(chain, name, size) == 0 &&
           (!chain[size] || chain[size] == '.');
}

static bool follows(const walk *state, const char *prefix) {
    size_t size = strlen(prefix);
    return (size_t)(state->rest - state->text) >= size &&
           tb_text_starts(state->rest - size, prefix);
}

static attribute take_attribute(walk *state) {
    attribute taken = {0, names(state->rest, "__doc__"), names(state->rest, "__dict__"),
                       names(state->rest, "__subclasses__"),
                       tb_is_upper(*state->rest) && follows(state, "settings.")};
    taken.name = py_take_name(&state->rest);
    return taken;
}

/* A string that nothing shows to be a path may be anything: "log.time", "setup.cfg". */
static bool is_stray(const walk *state) {
    return state->root == TB_PY_ROOT_STRING && !(state->mention_flags & TB_PY_MENTION_LOADS);
}

static void add_all(walk *state, py_meanings meanings, bool weak) {
    for (size_t i = 0; i < meanings.count; i++) {
        py_meaning meaning = meanings.items[i];
        meaning.weak |= weak;
        (void)TB_PUSH(state->linker->arena, state->next, meaning);
    }
}

/* A string is no reason to guess, and one guess serves all receivers. */
static void guess(walk *state, attribute taken) {
    py_linker *linker = state->linker;
    if (state->root == TB_PY_ROOT_STRING ||
        (state->next->count && state->next->items[state->next->count - 1].kind == PY_MEANS_GUESS)) {
        return;
    }
    if (taken.is_doc && !(state->mention_flags & TB_MENTION_WRITE)) {
        tb_py_link(linker, state->user, tb_py_hub(linker, TB_KEY_DOCSTRINGS),
                   state->read_flags & TB_EDGE_PAST);
    } else if (taken.is_subclasses) {
        tb_py_reflect_subclasses(linker, state->user, TB_NONE, state->read_flags);
    }
    py_add_meaning(linker, state->next, PY_MEANS_GUESS, tb_py_name_hub(linker, taken.name));
}

/* Gives false if the class has no such member. */
static bool step_into_class(walk *state, py_meaning owner, attribute taken, bool on_subclass) {
    py_linker *linker = state->linker;
    py_meanings members = tb_py_find_member(linker, owner.index, taken.name, on_subclass);
    add_all(state, members, owner.weak);
    if (taken.is_subclasses) {
        tb_py_reflect_subclasses(linker, state->user, owner.index, state->read_flags);
        return true;
    }
    if (taken.is_dict && (!on_subclass || state->root != TB_PY_ROOT_SELF)) {
        tb_py_reflect_class(linker, state->user, owner.index, on_subclass, state->read_flags);
    }
    return members.count > 0;
}

static void link_unit(walk *state, py_meaning meaning, uint32_t flags) {
    /* self.x.append() alters a class attribute only if instances share it. */
    bool shared = py_unit(state->linker, meaning.index)->flags & TB_PY_UNIT_MUTABLE;
    if (state->root == TB_PY_ROOT_SELF && !shared) {
        flags &= ~(uint32_t)TB_EDGE_WRITE;
    }
    tb_py_link(state->linker, state->user, meaning.index,
               flags | (meaning.weak ? TB_EDGE_WEAK : 0));
}

static void step_into_unit(walk *state, py_meaning meaning, attribute taken) {
    py_linker *linker = state->linker;
    bool found = false;
    if (linker->classes[meaning.index]) {
        found = step_into_class(state, meaning, taken, false);
    } else if (taken.is_doc) {
        PY_EACH_ENTRY(entry, linker, py_key(PY_KEY_MEMBER, meaning.index, taken.name)) {
            py_add_meaning(linker, state->next, PY_MEANS_UNIT, py_value(linker, entry));
            found = true;
        }
    }
    /* A write to an attribute that is no unit alters the unit that has it. */
    link_unit(state, meaning,
              state->read_flags | (found ? 0 : state->mention_flags & TB_MENTION_WRITE));
    if (!found) {
        guess(state, taken);
    }
}

static void link_passed(walk *state, py_meaning meaning, uint32_t flags) {
    py_linker *linker = state->linker;
    if (meaning.kind != PY_MEANS_MODULE) {
        tb_py_link(linker, state->user, meaning.index, flags | (meaning.weak ? TB_EDGE_WEAK : 0));
    } else if (state->user != TB_NONE &&
               !(state->mention_flags & (TB_PY_MENTION_ANNOTATION | TB_PY_MENTION_TYPING))) {
        /* a.b works once anybody has imported it. */
        tb_py_link_module(linker, state->file, meaning.index,
                          (flags & TB_EDGE_PAST) | TB_EDGE_WEAK);
    }
}

static void advance(walk *state) {
    py_meanings *done = state->current;
    state->current = state->next;
    state->next = done;
    state->next->count = 0;
}

static void step(walk *state) {
    attribute taken = take_attribute(state);
    for (size_t i = 0; i < state->current->count; i++) {
        py_meaning meaning = state->current->items[i];
        if (meaning.kind == PY_MEANS_UNIT) {
            step_into_unit(state, meaning, taken);
            continue;
        }
        if (meaning.kind == PY_MEANS_MODULE && is_stray(state) &&
            !tb_py_may_bind(state->linker, meaning.index, taken.name)) {
            continue;
        }
        link_passed(state, meaning, state->read_flags);
        if (meaning.kind == PY_MEANS_GUESS) {
            guess(state, taken);
        } else if (meaning.kind == PY_MEANS_PACKAGE) {
            (void)TB_PUSH(state->linker->arena, state->next, meaning);
            if (taken.is_setting) {
                guess(state, taken);
            }
        } else if (meaning.kind == PY_MEANS_MODULE && taken.is_dict) {
            tb_py_reflect_module(state->linker, state->user, meaning.index, state->read_flags);
        } else if (meaning.kind == PY_MEANS_MODULE) {
            add_all(state, tb_py_find_global(state->linker, meaning.index, taken.name),
                    meaning.weak);
        }
    }
    advance(state);
}

static void start_at_global(walk *state, uint32_t node) {
    py_linker *linker = state->linker;
    uint32_t module = linker->files[state->file].module;
    if (!*state->rest) {
        py_add_meaning(linker, state->next, PY_MEANS_MODULE, module);
        return;
    }
    uint64_t name = py_take_name(&state->rest);
    uint32_t owner = tb_graph_owner(linker->graph, node);
    bool in_class_body = owner != TB_NONE && linker->classes[owner] &&
                         (state->mention_flags & (TB_MENTION_EAGER | TB_PY_MENTION_ANNOTATION));
    if (in_class_body) {
        PY_EACH_ENTRY(entry, linker, py_key(PY_KEY_MEMBER, owner, name)) {
            if (py_value(linker, entry) != node) {
                py_add_meaning(linker, state->next, PY_MEANS_UNIT, py_value(linker, entry));
            }
        }
    }
    if (tb_py_may_bind(linker, module, name)) {
        add_all(state, tb_py_find_global(linker, module, name), false);
    }
    /* A built-in, or a name that a doctest's namespace or a `case` binds. */
    if (state->next->count == 0 && *state->rest && !tb_text_starts(state->rest, "__")) {
        py_add_meaning(linker, state->next, PY_MEANS_GUESS, TB_NONE);
    }
}

static void start_at_receiver(walk *state, uint32_t node) {
    py_linker *linker = state->linker;
    uint32_t owner = tb_graph_owner(linker->graph, node);
    if (owner == TB_NONE || !linker->classes[owner]) {
        py_add_meaning(linker, state->next, PY_MEANS_GUESS, TB_NONE);
        return;
    }
    if (!*state->rest) {
        tb_py_reflect_class(linker, state->user, owner, true, state->read_flags);
        return;
    }
    attribute taken = take_attribute(state);
    bool found = step_into_class(state, (py_meaning){PY_MEANS_UNIT, owner, false}, taken, true);
    if (taken.is_doc || linker->classes[owner]->is_dynamic ||
        (!found && tb_py_find_member(linker, owner, py_name("__getattr__"), false).count)) {
        guess(state, taken);
    } else if (!found) {
        py_add_meaning(linker, state->next, PY_MEANS_GUESS, TB_NONE);
    }
}

/* super().x is never the class's own x, nor a subclass's; but it may be a subclass's mixin's. */
static void start_at_super(walk *state, uint32_t node) {
    py_linker *linker = state->linker;
    uint32_t owner = tb_graph_owner(linker->graph, node);
    size_t kept = 0;
    start_at_receiver(state, node);
    for (size_t i = 0; i < state->next->count; i++) {
        py_meaning meaning = state->next->items[i];
        if (meaning.kind != PY_MEANS_UNIT ||
            !tb_py_inherits(linker, tb_graph_owner(linker->graph, meaning.index), owner)) {
            state->next->items[kept++] = meaning;
        }
    }
    state->next->count = kept;
}

/* A stray string is not taken for a loose script in some other folder. */
static void start_at_string(walk *state) {
    py_linker *linker = state->linker;
    py_meanings *found = state->next;
    state->rest = tb_py_find_top(linker, state->file, state->rest, !is_stray(state), found);
    state->rest += *state->rest == ':';
    if (!is_stray(state)) {
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        const py_module *top = &linker->modules.items[found->items[i].index];
        if (top->is_package || !top->files.count ||
            linker->modules.items[top->parent].is_source_root ||
            tb_py_is_within(linker, linker->files[state->file].folder, top->parent)) {
            found->items[kept++] = found->items[i];
        }
    }
    found->count = kept;
}

static void start(walk *state, uint32_t node) {
    py_linker *linker = state->linker;
    if (state->root == TB_PY_ROOT_GLOBAL) {
        start_at_global(state, node);
    } else if (state->root == TB_PY_ROOT_IMPORT) {
        state->rest = tb_py_find_modules(linker, state->file, state->rest, state->next);
        state->rest += *state->rest == '*';
    } else if (state->root == TB_PY_ROOT_STRING) {
        start_at_string(state);
    } else if (state->root == TB_PY_ROOT_UNKNOWN) {
        guess(state, take_attribute(state));
    } else if (state->root == TB_PY_ROOT_SUPER) {
        start_at_super(state, node);
    } else {
        start_at_receiver(state, node);
    }
    advance(state);
}

static void link_constructors(walk *state, py_meaning called, uint32_t flags) {
    static const char *const CONSTRUCTORS[] = {"__init__", "__new__", "__post_init__"};
    for (size_t c = 0; c < TB_COUNT_OF(CONSTRUCTORS); c++) {
        py_meanings members =
            tb_py_find_member(state->linker, called.index, py_name(CONSTRUCTORS[c]), false);
        for (size_t i = 0; i < members.count; i++) {
            link_unit(state, members.items[i], flags | (called.weak ? TB_EDGE_WEAK : 0));
        }
    }
}

/* Whoever holds a module as a value may read anything in it. */
static bool takes_module(const walk *state) {
    uint32_t flags = state->mention_flags;
    if (state->root == TB_PY_ROOT_STRING) {
        return flags & TB_PY_MENTION_LOADS;
    }
    for (size_t i = 0; i < state->current->count; i++) {
        if (state->current->items[i].kind == PY_MEANS_UNIT && !(flags & TB_PY_MENTION_REFLECT)) {
            return false; /* a function that hides the module of the same name */
        }
    }
    const tb_unit *user = py_unit(state->linker, state->user);
    return user->kind != TB_UNIT_IMPORT && !(user->flags & TB_PY_UNIT_EXPORT) &&
           !(flags &
             (TB_MENTION_CALL | TB_MENTION_WRITE | TB_PY_MENTION_LOADS | TB_PY_MENTION_ANNOTATION));
}

/* At import time, x.items() is a dictionary's nearly always, and a trace shows when it is not. */
static uint32_t guess_flags(const walk *state, uint32_t flags) {
    static const char *const BUILT_IN[] = {
        "add",  "append", "copy", "extend",  "format", "get",   "items",  "join",
        "keys", "lower",  "pop",  "replace", "split",  "strip", "update", "values"};
    const char *dot = strrchr(state->text, '.');
    flags &= ~(uint32_t)TB_EDGE_WRITE;
    for (size_t i = 0;
         (flags & TB_EDGE_EAGER) && (flags & TB_EDGE_CALL) && i < TB_COUNT_OF(BUILT_IN); i++) {
        flags &= tb_text_equals(dot ? dot + 1 : state->text, BUILT_IN[i]) ? ~(uint32_t)TB_EDGE_EAGER
                                                                          : flags;
    }
    return flags;
}

static void finish(walk *state) {
    py_linker *linker = state->linker;
    uint32_t flags = state->read_flags | (state->mention_flags & TB_EDGE_MENTION_FLAGS);
    for (size_t i = 0; i < state->current->count; i++) {
        py_meaning meaning = state->current->items[i];
        if (meaning.kind != PY_MEANS_UNIT) {
            link_passed(state, meaning,
                        meaning.kind == PY_MEANS_GUESS ? guess_flags(state, flags)
                                                       : state->read_flags);
            if (meaning.kind == PY_MEANS_MODULE && takes_module(state)) {
                tb_py_reflect_module(linker, state->user, meaning.index, state->read_flags);
            }
            continue;
        }
        bool is_table = py_unit(linker, meaning.index)->kind == TB_UNIT_VALUE &&
                        state->root != TB_PY_ROOT_STRING;
        /* An import statement reads no entries at all. */
        bool keyed = state->mention_flags & (TB_PY_MENTION_KEYED | TB_PY_MENTION_LOADS);
        link_unit(state, meaning, flags | (keyed && is_table ? TB_EDGE_KEYED : 0));
        if (linker->classes[meaning.index] && (flags & TB_EDGE_CALL)) {
            link_constructors(state, meaning, flags);
        }
        if (linker->classes[meaning.index] && (state->mention_flags & TB_PY_MENTION_REFLECT)) {
            tb_py_reflect_class(linker, state->user, meaning.index, false, state->read_flags);
        }
    }
}

py_meanings tb_py_walk(py_linker *linker, uint32_t user, const tb_mention *mention,
                       bool resolve_only) {
    walk state = {.linker = linker,
                  .user = resolve_only ? TB_NONE : user,
                  .file = py_file_of(linker, user),
                  .root = tb_py_root_of(mention->flags),
                  .mention_flags = mention->flags,
                  .read_flags = mention->flags & (TB_EDGE_EAGER | TB_EDGE_PAST),
                  .text = mention->text,
                  .rest = mention->text,
                  .current = &linker->steps[0],
                  .next = &linker->steps[1]};
    state.read_flags |= state.root == TB_PY_ROOT_STRING ? TB_EDGE_WEAK : 0;
    state.next->count = 0;
    start(&state, user);
    while (*state.rest && state.current->count) {
        step(&state);
    }
    if (!resolve_only && !(mention->flags & TB_PY_MENTION_METHOD)) {
        finish(&state);
    }
    return *state.current;
}
