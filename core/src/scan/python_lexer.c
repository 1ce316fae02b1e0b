/* From bytes to tokens and logical lines. Bytes above ASCII are letters, whatever the encoding. */
#include "scan/python_lexer.h"

#include "base/hash.h"
#include "base/text.h"

enum {
    TAB_SIZE = 8,
    DEEPEST_INDENT = 100, /* CPython's limit */
    BYTES_PER_TOKEN = 6,  /* a guess, to size the array */
};

/* Python measures twice, and refuses indentation whose meaning depends on the width of a tab. */
typedef struct {
    uint32_t columns;
    uint32_t characters;
} indent;

typedef struct {
    indent levels[DEEPEST_INDENT];
    uint32_t depth;
} indents;

void tb_py_open(py_lexer *lexer, uint16_t code, py_frame frame) {
    frame.opener = (uint32_t)lexer->source->tokens.count;
    py_emit(lexer, code, lexer->at - 1, code);
    lexer->source->broken |= !TB_PUSH(lexer->source->arena, &lexer->frames, frame);
}

static bool ends_operand(const py_source *source, uint32_t token) {
    uint16_t code = py_code(source, token);
    return code == PY_NAME || code == PY_STRING || py_closes(code);
}

/* The last comma in a bracket means something only where it alone makes a tuple. */
static bool needs_last_comma(const py_source *source, const py_frame *frame) {
    if (frame->kind != PY_FRAME_BRACKET || frame->has_lambda) {
        return true;
    }
    uint16_t bracket = py_code(source, frame->opener);
    uint32_t before = frame->opener - 1;
    if (frame->commas > 1 || bracket == '{' || py_code(source, before) == PY_IMPORT) {
        return false;
    }
    if (bracket == '[') {
        return ends_operand(source, before);
    }
    bool soft_keyword =
        tb_py_spells(source, before, "match") || tb_py_spells(source, before, "case");
    return !ends_operand(source, before) || (soft_keyword && py_code(source, before - 1) == PY_END);
}

void tb_py_close(py_lexer *lexer, uint16_t code) {
    py_source *source = lexer->source;
    const py_frame *frame = py_top_frame(lexer);
    uint16_t opener = code == ')' ? '(' : (uint16_t)(code - 2); /* [] and {} in ASCII, and ours */
    if (source->broken || !frame || py_code(source, frame->opener) != opener) {
        source->broken = true;
        return;
    }
    uint32_t last = (uint32_t)source->tokens.count - 1;
    if (py_code(source, last) == ',' && last - 1 != frame->opener &&
        py_code(source, last - 1) != ',' && !needs_last_comma(source, frame)) {
        source->tokens.count--;
    }
    source->tokens.items[frame->opener].link = (uint32_t)source->tokens.count;
    lexer->frames.count--;
    py_emit(lexer, code, lexer->at - 1, code);
    py_last_token(lexer)->link = frame->opener;
}

static void lex_name(py_lexer *lexer) {
    py_source *source = lexer->source;
    uint32_t start = lexer->at;
    uint32_t end = start;
    uint64_t hash = PY_HASH_START;
    for (; end < lexer->size && py_is_name_byte(lexer->text[end]); end++) {
        hash = py_hash_byte(hash, lexer->text[end]);
    }
    lexer->at = end;
    uint8_t next = py_peek(lexer, 0);
    if ((next == '"' || next == '\'') && tb_py_lex_string(lexer, start)) {
        return;
    }
    uint32_t name = tb_py_intern(source, (const char *)lexer->text + start, end - start, hash);
    if (name == TB_NONE) {
        source->broken = true;
        return;
    }
    uint16_t code = source->names.items[name].code;
    py_emit(lexer, code, start, hash);
    py_last_token(lexer)->link = name;
    py_frame *frame = py_top_frame(lexer);
    if (frame && code == PY_LAMBDA) {
        frame->has_lambda = true;
    } else if (frame && code == PY_FOR) {
        source->tokens.items[frame->opener].marks |= PY_MARK_COMPREHENSION;
    }
}

/* The sign of an exponent becomes a token of its own, which does no harm. */
static void lex_number(py_lexer *lexer) {
    uint32_t start = lexer->at;
    uint64_t hash = PY_NUMBER;
    while (py_is_name_byte(py_peek(lexer, 0)) || py_peek(lexer, 0) == '.') {
        hash = py_hash_byte(hash, (uint8_t)tb_to_lower((char)lexer->text[lexer->at++]));
    }
    py_emit(lexer, PY_NUMBER, start, hash);
}

static void lex_operator(py_lexer *lexer) {
    uint32_t start = lexer->at;
    uint8_t byte = lexer->text[lexer->at++];
    uint16_t code = byte;
    if (byte == '.' && py_peek(lexer, 0) == '.' && py_peek(lexer, 1) == '.') {
        lexer->at += 2;
        code = PY_ELLIPSIS;
    } else if (byte == '-' && py_peek(lexer, 0) == '>') {
        lexer->at++;
        code = PY_ARROW;
    } else if (byte && py_peek(lexer, 0) == byte && strchr("*/<>", byte)) {
        lexer->at++;
        code = PY_OPERATOR;
    }
    if (py_peek(lexer, 0) == '=' && byte != '.' && byte != ';') {
        bool compares = code == '=' || code == '!' || code == '<' || code == '>';
        code = compares ? PY_OPERATOR : PY_AUGMENTED;
        code = byte == ':' ? PY_WALRUS : code;
        lexer->at++;
    }
    lexer->source->broken |= byte < ' ' || byte == '$' || byte == '?' || byte == '`' || code == '!';
    uint32_t size = lexer->at - start;
    py_emit(lexer, code, start, size == 1 ? byte : tb_hash_bytes(0, lexer->text + start, size));
}

static void skip_comment(py_lexer *lexer) {
    uint32_t at = lexer->at;
    while (at < lexer->size && lexer->text[at] != '\n' && lexer->text[at] != '\r' &&
           lexer->text[at] != 0) {
        at++;
    }
    lexer->at = at;
}

static void lex_token(py_lexer *lexer, uint8_t byte) {
    py_frame *frame = py_top_frame(lexer);
    if (tb_is_digit((char)byte) || (byte == '.' && tb_is_digit((char)py_peek(lexer, 1)))) {
        lex_number(lexer);
    } else if (py_is_name_byte(byte)) {
        lex_name(lexer);
    } else if (frame && frame->kind == PY_FRAME_FIELD && tb_py_lex_field_end(lexer)) {
        return;
    } else if (byte == '"' || byte == '\'') {
        (void)tb_py_lex_string(lexer, lexer->at);
    } else if (py_opens(byte)) {
        lexer->at++;
        tb_py_open(lexer, byte, (py_frame){.kind = PY_FRAME_BRACKET});
    } else if (py_closes(byte)) {
        lexer->at++;
        tb_py_close(lexer, byte);
    } else if (byte == ',') {
        py_emit(lexer, byte, lexer->at++, byte);
        if (frame) {
            frame->commas++;
        }
    } else {
        lex_operator(lexer);
    }
}

static void lex_logical_line(py_lexer *lexer) {
    while (lexer->at < lexer->size && !lexer->source->broken) {
        const py_frame *frame = py_top_frame(lexer);
        uint8_t byte = lexer->text[lexer->at];
        if (frame && (frame->kind == PY_FRAME_TEXT || frame->kind == PY_FRAME_SPEC)) {
            tb_py_lex_format_text(lexer);
        } else if (byte == ' ' || byte == '\t' || byte == '\f') {
            lexer->at++;
        } else if (byte == '#') {
            skip_comment(lexer);
        } else if (byte == '\\') {
            lexer->at++;
            lexer->source->broken |= !py_take_newline(lexer);
        } else if (!py_take_newline(lexer)) {
            lex_token(lexer, byte);
        } else if (!frame) {
            return;
        }
    }
    lexer->source->broken |= lexer->frames.count > 0;
}

static indent read_indent(py_lexer *lexer) {
    indent found = {0, 0};
    for (;; lexer->at++) {
        uint8_t byte = py_peek(lexer, 0);
        if (byte == ' ') {
            found = (indent){found.columns + 1, found.characters + 1};
        } else if (byte == '\t') {
            found = (indent){(found.columns / TAB_SIZE + 1) * TAB_SIZE, found.characters + 1};
        } else if (byte == '\f') {
            found = (indent){0, 0};
        } else {
            return found;
        }
    }
}

static bool enter_indent(indents *open, indent found) {
    indent current = open->levels[open->depth];
    if (found.columns > current.columns) {
        if (open->depth + 1 == DEEPEST_INDENT || found.characters <= current.characters) {
            return false;
        }
        open->levels[++open->depth] = found;
        return true;
    }
    while (found.columns < current.columns) {
        current = open->levels[--open->depth];
    }
    return found.columns == current.columns && found.characters == current.characters;
}

static void reserve_tokens(py_source *source) {
    size_t capacity = source->text.size / BYTES_PER_TOKEN + 1;
    source->tokens.count = 0;
    if (capacity > source->tokens.capacity) {
        source->tokens.items = TB_NEW(source->arena, py_token, capacity);
        source->tokens.capacity = source->tokens.items ? capacity : 0;
    }
}

void tb_py_lex(py_source *source, py_statement_list *lines) {
    py_lexer lexer = {source, source->text.data, (uint32_t)source->text.size, .line = 1};
    indents open = {.depth = 0};
    reserve_tokens(source);
    source->broken = source->text.size > INT32_MAX;
    py_emit(&lexer, PY_END, 0, 0);
    if (py_peek(&lexer, 0) == 0xEF && py_peek(&lexer, 1) == 0xBB && py_peek(&lexer, 2) == 0xBF) {
        lexer.at = 3;
    }
    while (lexer.at < lexer.size && !source->broken) {
        indent found = read_indent(&lexer);
        uint32_t first = (uint32_t)source->tokens.count;
        lex_logical_line(&lexer);
        uint32_t end = (uint32_t)source->tokens.count;
        if (end == first) {
            continue;
        }
        py_emit(&lexer, PY_END, lexer.at, 0);
        source->broken |= !enter_indent(&open, found);
        if (!source->broken) {
            py_statement line = {.first = first, .end = end, .depth = open.depth};
            source->broken = !TB_PUSH(source->arena, lines, line);
        }
    }
}
