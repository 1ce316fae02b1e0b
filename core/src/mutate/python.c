/* The table of mutation operators, and the walk that shows them a file. */
#include "mutate/python_finder.h"

#include <string.h>

#define IN(kind) (1U << (kind))
#define IN_BODY IN(TB_MUTANT_BODY)
#define IN_MODULE IN(TB_MUTANT_CONSTANT)
#define IN_CLASS IN(TB_MUTANT_CLASS)
#define IN_DEFAULT IN(TB_MUTANT_DEFAULT)
#define ANYWHERE (IN_BODY | IN_MODULE | IN_CLASS | IN_DEFAULT)

/* The mutant is of the kind of the place that it is in. */
#define OF_VALUES (-1)

static const struct {
    const char *name;
    py_operator *find;
    unsigned places;
    int kind;
} OPERATORS[] = {
    {"next number", tb_py_next_number, ANYWHERE, OF_VALUES},
    {"longer string", tb_py_lengthen_string, ANYWHERE, OF_VALUES},
    {"flipped constant", tb_py_flip_constant, ANYWHERE, OF_VALUES},
    {"dropped item", tb_py_drop_item, ANYWHERE, OF_VALUES},
    {"other comparison", tb_py_swap_comparison, ANYWHERE, OF_VALUES},
    {"other arithmetic", tb_py_swap_arithmetic, ANYWHERE, OF_VALUES},
    {"other logic", tb_py_swap_logic, IN_BODY, OF_VALUES},
    {"swapped arguments", tb_py_swap_arguments, IN_BODY, OF_VALUES},
    {"negated condition", tb_py_negate_condition, IN_BODY, TB_MUTANT_BODY},
    {"dropped statement", tb_py_drop_statement, IN_BODY, TB_MUTANT_BODY},
    {"no result", tb_py_return_nothing, IN_BODY, TB_MUTANT_BODY},
    {"other jump", tb_py_swap_jump, IN_BODY, TB_MUTANT_BODY},
    {"dropped attribute", tb_py_drop_attribute, IN_CLASS, TB_MUTANT_CLASS},
    {"lost method", tb_py_rename_function, IN_CLASS, TB_MUTANT_CLASS},
    {"dropped base", tb_py_drop_base, IN_MODULE | IN_CLASS, TB_MUTANT_CLASS},
    {"new special method", tb_py_add_special_method, IN_MODULE | IN_CLASS, TB_MUTANT_CLASS},
    {"swapped parameters", tb_py_swap_parameters, IN_MODULE | IN_CLASS, TB_MUTANT_SIGNATURE},
    {"dropped default", tb_py_drop_default, IN_MODULE | IN_CLASS, TB_MUTANT_SIGNATURE},
    {"keywords only", tb_py_require_keywords, IN_MODULE | IN_CLASS, TB_MUTANT_SIGNATURE},
    {"dropped decorator", tb_py_drop_decorator, IN_MODULE | IN_CLASS, TB_MUTANT_SIGNATURE},
    {"lost import", tb_py_lose_import, ANYWHERE, TB_MUTANT_IMPORT},
    {"swapped imports", tb_py_swap_imports, ANYWHERE, TB_MUTANT_IMPORT},
    {"unused local", tb_py_add_local, IN_MODULE | IN_CLASS, TB_MUTANT_HARMLESS},
    {"unused parameter", tb_py_add_parameter, IN_MODULE | IN_CLASS, TB_MUTANT_HARMLESS},
    {"unused global", tb_py_add_global, IN_MODULE, TB_MUTANT_HARMLESS},
};

uint32_t tb_py_token_end(const py_source *source, uint32_t token) {
    const py_token *last = &source->tokens.items[token];
    uint32_t end = last->start + last->size;
    if (last->code != PY_STRING) {
        return end;
    }
    const uint8_t *text = source->text.data;
    bool is_triple = last->start >= 3 && source->text.size - end >= 3 &&
                     memcmp(text + last->start - 3, text + end, 3) == 0 &&
                     text[end] == text[end + 1] && text[end] == text[end + 2];
    return end + (is_triple ? 3 : 1);
}

void tb_py_add_mutant(py_finder *finder, uint32_t start, uint32_t end, const char *text,
                      const char *closing) {
    uint32_t line = finder->source->tokens.items[finder->statement->first].line;
    if (text) {
        (void)TB_PUSH(
            finder->source->arena, &finder->mutants,
            (tb_mutant){finder->kind, finder->operator_name, line, start, end, text, closing});
    }
}

void tb_py_swap_names(py_finder *finder, uint32_t left, uint32_t right) {
    const py_source *source = finder->source;
    const py_name *first = py_name_of(source, left);
    const py_name *second = py_name_of(source, right);
    uint32_t gap = py_start(finder, right) - tb_py_token_end(source, left);
    if (first != second) {
        py_replace(finder, left, right,
                   tb_arena_format(source->arena, "%.*s%.*s%.*s", (int)second->size, second->text,
                                   (int)gap, py_text(source, left) + first->size, (int)first->size,
                                   first->text));
    }
}

static void show(py_finder *finder, uint32_t token, tb_mutant_kind place, bool is_value) {
    for (size_t i = 0; i < TB_COUNT_OF(OPERATORS); i++) {
        if ((OPERATORS[i].places & IN(place)) && (OPERATORS[i].kind == OF_VALUES) == is_value) {
            finder->kind = is_value ? place : (tb_mutant_kind)OPERATORS[i].kind;
            finder->operator_name = OPERATORS[i].name;
            OPERATORS[i].find(finder, token);
        }
    }
}

static void show_value(py_finder *finder, uint32_t first, uint32_t end, tb_mutant_kind place) {
    for (uint32_t token = first; token < end; token++) {
        show(finder, token, place, true);
    }
}

static void show_defaults(py_finder *finder, tb_mutant_kind place) {
    const py_source *source = finder->source;
    uint32_t token = py_definition_bracket(source, finder->statement) + 1;
    while (py_code(source, token = py_find(source, token, '=')) == '=') {
        uint32_t end = py_find(source, token, ',');
        show_value(finder, token + 1, end, place);
        token = end;
    }
}

/* Annotations, patterns and docstrings are left alone, and at load time all but what is assigned.
 */
static void show_values(py_finder *finder) {
    const py_source *source = finder->source;
    const py_statement *statement = finder->statement;
    bool in_body = finder->place == TB_MUTANT_BODY;
    uint32_t first = statement->first;
    if (statement->head == PY_DEF) {
        show_defaults(finder, in_body ? TB_MUTANT_BODY : TB_MUTANT_DEFAULT);
        return;
    }
    if (statement->head == PY_CASE || statement->head == PY_CLASS || py_is_import(statement) ||
        py_starts_with_text(source, statement)) {
        return;
    }
    bool is_annotated =
        statement->head == PY_NAME && py_code(source, py_chain_last(source, first) + 1) == ':';
    tb_bytes head = {(const uint8_t *)py_text(source, first), source->tokens.items[first].size};
    /* __all__, __slots__ and their like only decide whether the file loads. */
    bool is_special = !in_body && tb_bytes_starts(head, "__");
    if (!in_body || is_annotated) {
        first =
            is_special || py_is_compound(statement) ? statement->end : py_find(source, first, '=');
    }
    show_value(finder, first, statement->end, finder->place);
}

/* Tests do not run what is under `if TYPE_CHECKING:` or `if __name__ == "__main__":`. */
static bool is_never_run(const py_source *source, const py_statement *statement) {
    uint32_t last = statement->end - 1;
    return statement->head == PY_IF && py_code(source, statement->first + 1) != PY_NOT &&
           (tb_py_spells(source, last, "TYPE_CHECKING") || tb_py_spells(source, last, "__main__"));
}

static void find_places(const py_source *source, tb_mutant_kind *places) {
    const py_statement *statements = source->statements.items;
    for (uint32_t i = 0; i < source->statements.count; i++) {
        places[i] = statements[i].depth ? places[i] : TB_MUTANT_CONSTANT;
        tb_mutant_kind inside = statements[i].head == PY_DEF ? TB_MUTANT_BODY : places[i];
        if (statements[i].head == PY_CLASS && inside != TB_MUTANT_BODY) {
            inside = TB_MUTANT_CLASS;
        }
        for (uint32_t child = i + 1; child < statements[i].next; child = statements[child].next) {
            places[child] = inside;
        }
    }
}

static void note_uses(const py_source *source, const py_statement *statement, uint8_t use,
                      uint8_t *uses) {
    uint32_t first =
        py_is_definition(statement) ? py_defined_name(source, statement) + 1 : statement->first;
    for (uint32_t token = first; !py_is_import(statement) && token < statement->end; token++) {
        if (py_code(source, token) == PY_NAME &&
            !py_has_mark(source, token, PY_MARK_BOUND | PY_MARK_PARAMETER)) {
            uses[source->tokens.items[token].link] |= use;
        }
    }
}

tb_mutants tb_python_mutants(tb_arena *arena, tb_bytes source) {
    py_source parsed = {.arena = arena, .text = source};
    tb_py_learn_words(&parsed);
    tb_py_parse(&parsed);
    const py_statement *statements = parsed.statements.items;
    tb_mutant_kind *places = TB_NEW(arena, tb_mutant_kind, parsed.statements.count);
    uint8_t *uses = TB_NEW(arena, uint8_t, parsed.names.count);
    py_finder finder = {.source = &parsed, .uses = uses};
    if (parsed.broken || !places || !uses) {
        return finder.mutants;
    }
    find_places(&parsed, places);
    for (size_t i = 0; i < parsed.statements.count; i++) {
        note_uses(&parsed, &statements[i],
                  places[i] == TB_MUTANT_BODY ? PY_USED_IN_BODY : PY_USED_AT_LOAD, uses);
    }
    for (size_t i = 0; i < parsed.statements.count;) {
        if (is_never_run(&parsed, &statements[i])) {
            i = statements[i].next;
            continue;
        }
        finder.statement = &statements[i];
        finder.place = places[i++];
        show(&finder, finder.statement->first, finder.place, false);
        show_values(&finder);
    }
    return finder.mutants;
}

tb_bytes tb_mutant_apply(tb_arena *arena, tb_bytes source, const tb_mutant *mutant) {
    tb_writer writer = {.arena = arena};
    tb_write(&writer, source.data, mutant->start);
    tb_write(&writer, mutant->text, strlen(mutant->text));
    if (mutant->closing) {
        tb_write(&writer, source.data + mutant->start, mutant->end - mutant->start);
        tb_write(&writer, mutant->closing, strlen(mutant->closing));
    }
    tb_write(&writer, source.data + mutant->end, source.size - mutant->end);
    return tb_writer_bytes(&writer);
}
