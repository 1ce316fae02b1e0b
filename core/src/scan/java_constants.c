#include "scan/java_constants.h"

#include "base/hash.h"
#include "base/text.h"
#include "scan/class_file.h"

void tb_java_constants_add(tb_arena *arena, tb_bytes class_file, tb_java_constants *constants) {
    tb_arena scratch = {0};
    tb_class_file file = {.arena = &scratch, .scratch = &scratch};
    bool is_whole = tb_class_parse(&file, class_file);
    for (size_t i = 0; is_whole && i < file.members.count; i++) {
        const tb_class_member *member = &file.members.items[i];
        tb_bytes value;
        if (!tb_class_find_attribute(&file, member->attributes, "ConstantValue", &value)) {
            continue;
        }
        tb_bytes piece = tb_class_utf8(&file, member->name);
        const char *name = tb_class_join(&file, &piece, 1);
        uint64_t hash = tb_hash_bytes(0, name, strlen(name));
        (void)TB_PUSH(arena, &constants->all, hash);
        if (!(member->access & TB_ACCESS_PRIVATE)) {
            (void)TB_PUSH(arena, &constants->visible, hash);
        }
    }
    arena->failed |= scratch.failed;
    tb_arena_free(&scratch);
}

static bool is_in_word(uint8_t byte) {
    char letter = (char)byte;
    return tb_is_lower(letter) || tb_is_upper(letter) || tb_is_digit(letter) || byte == '_' ||
           byte == '$' || byte >= 0x80;
}

static tb_bytes skip(tb_bytes bytes, size_t size) {
    size = size < bytes.size ? size : bytes.size;
    return (tb_bytes){bytes.data + size, bytes.size - size};
}

/* The size of a literal or a block comment that has `end` at its end, from `size` on. */
static size_t size_to(tb_bytes rest, size_t size, const char *end, bool has_escapes) {
    while (size < rest.size && !tb_bytes_starts(skip(rest, size), end)) {
        size += has_escapes && rest.data[size] == '\\' ? 2 : 1;
    }
    size += strlen(end);
    return size < rest.size ? size : rest.size;
}

static size_t token_size(tb_bytes rest) {
    static const char *const QUOTES[] = {"\"\"\"", "\"", "'"};
    for (size_t i = 0; i < TB_COUNT_OF(QUOTES); i++) {
        if (tb_bytes_starts(rest, QUOTES[i])) {
            return size_to(rest, strlen(QUOTES[i]), QUOTES[i], true);
        }
    }
    if (tb_bytes_starts(rest, "/*")) {
        return size_to(rest, 2, "*/", false);
    }
    bool is_comment = tb_bytes_starts(rest, "//");
    size_t size = 1;
    while (size < rest.size &&
           (is_comment ? rest.data[size] != '\n' && rest.data[size] != '\r'
                       : is_in_word(rest.data[0]) && is_in_word(rest.data[size]))) {
        size++;
    }
    /* Only with these can layout alone change what compiles: "a++ + b" and "a + ++b". */
    return tb_bytes_starts(rest, "++") || tb_bytes_starts(rest, "--") ? 2 : size;
}

/* A Unicode escape can end a comment, so one that has any counts. */
static bool is_void(tb_bytes token) {
    if (!tb_bytes_starts(token, "//") && !tb_bytes_starts(token, "/*")) {
        return token.data[0] <= ' ';
    }
    while (token.size && !tb_bytes_starts(token, "\\u")) {
        token = skip(token, 1);
    }
    return token.size == 0;
}

tb_key_list tb_java_words(tb_arena *arena, tb_bytes source) {
    tb_key_list words = {0};
    while (source.size) {
        tb_bytes token = {source.data, token_size(source)};
        if (!is_void(token)) {
            (void)TB_PUSH(arena, &words, tb_hash_bytes(0, token.data, token.size));
        }
        source = skip(source, token.size);
    }
    return words;
}

tb_java_use tb_java_find_use(const tb_key_list *words, const tb_map *names,
                             const tb_key_list *own) {
    uint64_t equals = tb_hash_bytes(0, "=", 1);
    uint64_t semicolon = tb_hash_bytes(0, ";", 1);
    tb_java_use use = TB_JAVA_USES_NONE;
    bool in_own_value = false;
    for (size_t i = 0; i < words->count && use != TB_JAVA_PASSES_ON; i++) {
        uint64_t word = words->items[i];
        if (word == equals && i) {
            in_own_value |= tb_key_list_has(own, words->items[i - 1]);
        } else if (word == semicolon) {
            in_own_value = false;
        } else if (tb_map_has(names, word)) {
            use = in_own_value ? TB_JAVA_PASSES_ON : TB_JAVA_USES_SOME;
        }
    }
    return use;
}
