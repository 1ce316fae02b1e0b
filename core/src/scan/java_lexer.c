/* From Java's bytes to tokens. Bytes above ASCII are letters, whatever the encoding. */
#include "base/hash.h"
#include "base/text.h"
#include "scan/java_source.h"

enum {
    BYTES_PER_TOKEN = 8 /* a guess, to size the array */
};

static const struct {
    uint16_t code;
    const char *words;
} KEYWORDS[] = {
    {JAVA_LITERAL, "true false null"},
    {JAVA_OTHER, "assert instanceof new throw throws yield"},
    {JAVA_PRIMITIVE, "boolean byte char double float int long short void"},
    {JAVA_PACKAGE, "package"},
    {JAVA_IMPORT, "import"},
    {JAVA_CLASS, "class"},
    {JAVA_INTERFACE, "interface"},
    {JAVA_ENUM, "enum"},
    {JAVA_EXTENDS, "extends"},
    {JAVA_IMPLEMENTS, "implements"},
    {JAVA_THIS, "this"},
    {JAVA_SUPER, "super"},
    {JAVA_IF, "if"},
    {JAVA_ELSE, "else"},
    {JAVA_LOOP, "for while"},
    {JAVA_DO, "do"},
    {JAVA_SWITCH, "switch"},
    {JAVA_CASE, "case"},
    {JAVA_TRY, "try"},
    {JAVA_CATCH, "catch"},
    {JAVA_FINALLY, "finally"},
    {JAVA_RETURN, "return"},
    {JAVA_BREAK, "break"},
    {JAVA_CONTINUE, "continue"},
    {JAVA_MODIFIER, "abstract final native strictfp transient volatile"},
    {JAVA_DEFAULT, "default"},
    {JAVA_SYNCHRONIZED, "synchronized"},
    {JAVA_STATIC, "static"},
    {JAVA_PRIVATE, "private"},
    {JAVA_PROTECTED, "protected"},
    {JAVA_PUBLIC, "public"},
};

typedef struct {
    java_source *source;
    const char *at;
    const char *end;
    uint32_t line;
    tb_index_list open_brackets;
} lexer;

static char peek(const lexer *state, size_t ahead) {
    return (char)((size_t)(state->end - state->at) > ahead ? state->at[ahead] : 0);
}

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static void step(lexer *state) {
    char byte = *state->at++;
    state->line += byte == '\n' || (byte == '\r' && peek(state, 0) != '\n');
}

static bool is_name_byte(char byte) {
    return tb_is_lower(byte) || tb_is_upper(byte) || tb_is_digit(byte) || byte == '_' ||
           byte == '$' || (uint8_t)byte >= 0x80;
}

static void link_bracket(lexer *state, uint16_t code, uint32_t index) {
    java_token *tokens = state->source->tokens.items;
    tb_index_list *open = &state->open_brackets;
    if (code == '(' || code == '[' || code == '{') {
        (void)TB_PUSH(state->source->gauge.arena, open, index);
    } else if (open->count &&
               tokens[open->items[open->count - 1]].code == (code == ')' ? '(' : code - 2)) {
        tokens[open->items[--open->count]].last = index;
    }
}

/* A pair of brackets is one operator. */
static void emit(lexer *state, uint16_t code, const char *start, uint32_t first_line) {
    tb_gauge *gauge = &state->source->gauge;
    size_t size = (size_t)(state->at - start);
    uint32_t word =
        tb_gauge_word(gauge, size == 1 ? (uint8_t)*start : tb_hash_bytes(0, start, size));
    code = gauge->words.items[word].code ? gauge->words.items[word].code : code;
    uint32_t index = (uint32_t)state->source->tokens.count;
    java_token token = {word, first_line, index, code, false};
    for (size_t i = 1; code == JAVA_NAME && tb_is_upper(*start) && i < size; i++) {
        token.names_class |= tb_is_lower(start[i]);
    }
    bool closes = code == ')' || code == ']' || code == '}';
    if (TB_PUSH(gauge->arena, &state->source->tokens, token) &&
        (closes || code == '(' || code == '[' || code == '{')) {
        link_bracket(state, code, index);
    }
    if (!closes) {
        tb_gauge_token(gauge, word, code == JAVA_NAME || code == JAVA_LITERAL);
    }
    gauge->of[TB_M_SEMICOLONS] += code == ';';
    tb_gauge_lines(gauge, first_line, state->line, GAUGE_LINE_CODE);
}

static void skip_comment(lexer *state) {
    uint32_t first_line = state->line;
    bool is_block = state->at[1] == '*';
    state->at += 2;
    while (state->at < state->end &&
           (is_block ? *state->at != '*' || peek(state, 1) != '/' : !is_line_end(*state->at))) {
        step(state);
    }
    state->at += is_block && state->at < state->end ? 2 : 0;
    tb_gauge_lines(&state->source->gauge, first_line, state->line, GAUGE_LINE_COMMENT);
}

static bool is_at_three_quotes(const lexer *state) {
    return peek(state, 0) == '"' && peek(state, 1) == '"' && peek(state, 2) == '"';
}

/* A string that lacks its quote ends with its line. */
static uint16_t skip_string(lexer *state) {
    char quote = *state->at;
    bool is_block = is_at_three_quotes(state);
    state->at += is_block ? 3 : 1;
    while (state->at < state->end && (is_block || !is_line_end(*state->at))) {
        if (is_block ? is_at_three_quotes(state) : *state->at == quote) {
            state->at += is_block ? 3 : 1;
            break;
        }
        state->at += *state->at == '\\' && peek(state, 1);
        step(state);
    }
    return JAVA_LITERAL;
}

static uint16_t skip_word(lexer *state) {
    bool is_number = tb_is_digit(*state->at);
    while (state->at < state->end &&
           (is_name_byte(*state->at) || (is_number && *state->at == '.'))) {
        state->at++;
    }
    return is_number ? JAVA_LITERAL : JAVA_NAME;
}

/* Each angle bracket of a shift is a token, as it is at the end of List<List<T>>. */
static uint16_t skip_operator(lexer *state) {
    char first = *state->at++;
    char second = peek(state, 0);
    uint16_t code = (uint8_t)first;
    if (second == '=' && strchr("+-*/%&|^=!<>", first)) {
        code = strchr("=!<>", first) ? JAVA_OTHER : JAVA_UPDATE;
    } else if (second == first && strchr("&|+-:", first)) {
        code = first == ':' ? JAVA_OTHER : strchr("&|", first) ? JAVA_LOGICAL : JAVA_UPDATE;
    } else if (first == '-' && second == '>') {
        code = JAVA_ARROW;
    }
    state->at += code != (uint8_t)first;
    return code;
}

static void learn_words(java_source *source) {
    tb_gauge *gauge = &source->gauge;
    for (size_t row = 0; row < TB_COUNT_OF(KEYWORDS); row++) {
        for (const char *text = KEYWORDS[row].words; *text; text += *text == ' ') {
            size_t size = strcspn(text, " ");
            uint32_t word = tb_gauge_word(gauge, tb_hash_bytes(0, text, size));
            gauge->words.items[word].code = KEYWORDS[row].code;
            text += size;
        }
    }
    source->record_word = tb_gauge_word(gauge, tb_hash_bytes(0, "record", strlen("record")));
}

void tb_java_lex(java_source *source, tb_bytes text) {
    tb_arena *arena = source->gauge.arena;
    lexer state = {source, (const char *)text.data, (const char *)text.data + text.size, .line = 1};
    source->tokens.items = TB_NEW(arena, java_token, text.size / BYTES_PER_TOKEN);
    source->tokens.capacity = source->tokens.items ? text.size / BYTES_PER_TOKEN : 0;
    learn_words(source);
    (void)TB_PUSH(arena, &source->tokens, (java_token){0});
    state.at += tb_bytes_starts(text, "\xEF\xBB\xBF") ? 3 : 0;
    while (state.at < state.end && !arena->failed) {
        const char *start = state.at;
        uint32_t line = state.line;
        if ((uint8_t)*start <= ' ') {
            step(&state);
        } else if (is_name_byte(*start)) {
            emit(&state, skip_word(&state), start, line);
        } else if (*start == '/' && (peek(&state, 1) == '/' || peek(&state, 1) == '*')) {
            skip_comment(&state);
        } else if (*start == '"' || *start == '\'') {
            emit(&state, skip_string(&state), start, line);
        } else {
            emit(&state, skip_operator(&state), start, line);
        }
    }
    uint32_t last = (uint32_t)source->tokens.count;
    (void)TB_PUSH(arena, &source->tokens, (java_token){.line = state.line, .last = last});
    for (size_t i = 0; i < state.open_brackets.count; i++) {
        source->tokens.items[state.open_brackets.items[i]].last = last;
    }
}
