/* Turns the constants that a unit uses into its mentions, one for each constant and a second if
 * it is written. */
#include "base/text.h"
#include "scan/class_scan.h"

enum {
    LONGEST_CLASS_NAME = 512,
    HANDLE_INVOKE_VIRTUAL = 5,
    HANDLE_INVOKE_INTERFACE = 9,
};

void tb_class_mention_text(tb_class_scan *scan, const char *text, uint32_t flags) {
    if (text[0] && tb_class_spend(scan->file, sizeof(tb_mention))) {
        tb_mention mention = {text, flags};
        scan->file->damaged |= !TB_PUSH(scan->file->scratch, &scan->mentions, mention);
    }
}

static void mention_once(tb_class_scan *scan, tb_constant *constant, uint32_t flags) {
    if (!constant->text || !constant->text[0] || scan->file->damaged) {
        return;
    }
    if (flags & TB_MENTION_WRITE) {
        tb_class_mention_text(scan, constant->text, flags);
    } else if (constant->user == scan->unit_index) {
        scan->mentions.items[constant->mention].flags |= flags;
    } else {
        constant->user = scan->unit_index;
        constant->mention = (uint32_t)scan->mentions.count;
        tb_class_mention_text(scan, constant->text, flags);
    }
}

static bool is_name_character(char character) {
    return tb_is_lower(character) || tb_is_upper(character) || tb_is_digit(character) ||
           character == '_' || character == '$' || (uint8_t)character >= 0x80;
}

/* Accepts "a.b.C", "a.b.C#method", "/a/b/C.class", and "C" with its capital. */
static const char *class_named_by(tb_class_file *file, tb_bytes text) {
    if (tb_bytes_starts(text, "/")) {
        text = (tb_bytes){text.data + 1, text.size - 1};
    }
    text.size -= tb_class_ends(text, ".class") ? strlen(".class") : 0;
    uint8_t name[LONGEST_CLASS_NAME];
    size_t size = 0;
    bool qualified = false;
    for (; size < text.size && text.data[size] != '#'; size++) {
        char character = (char)text.data[size];
        bool starts_part = size == 0 || name[size - 1] == '/';
        bool separates = character == '.' || character == '/';
        if (size == sizeof name || !(separates || is_name_character(character)) ||
            (starts_part && (separates || tb_is_digit(character)))) {
            return "";
        }
        qualified |= separates;
        name[size] = separates ? '/' : text.data[size];
    }
    tb_bytes found = {name, size};
    if (size == 0 || name[size - 1] == '/' || tb_bytes_starts(found, "java/") ||
        !(qualified || tb_is_upper((char)name[0]))) {
        return "";
    }
    return tb_class_join(file, &found, 1);
}

void tb_class_mention_string(tb_class_scan *scan, uint32_t utf8, uint32_t flags) {
    tb_constant *constant = tb_class_expect(scan->file, utf8, TB_CONSTANT_UTF8);
    if (!constant->text) {
        constant->text = class_named_by(scan->file, constant->bytes);
    }
    mention_once(scan, constant, (flags & TB_MENTION_EAGER) | TB_JVM_MENTION_STRING);
}

static const char *member_text(tb_class_file *file, const tb_constant *member, uint32_t index) {
    const char *owner = tb_class_expect(file, member->first, TB_CONSTANT_CLASS)->text;
    tb_reference reference = tb_class_reference(file, index);
    if (!owner || !owner[0] || tb_bytes_starts(reference.owner, "[")) {
        return owner ? owner : "";
    }
    if (member->lambda) {
        tb_bytes pieces[] = {reference.owner, tb_class_piece("."), tb_class_piece(member->lambda)};
        return tb_class_join(file, pieces, TB_COUNT_OF(pieces));
    }
    tb_bytes pieces[] = {reference.owner, tb_class_piece("."), reference.name,
                         tb_class_piece(member->tag == TB_CONSTANT_FIELD ? ":" : ""),
                         reference.descriptor};
    return tb_class_join(file, pieces, TB_COUNT_OF(pieces));
}

static void queue_bootstrap(tb_class_scan *scan, tb_constant *dynamic) {
    tb_class_file *file = scan->file;
    if (dynamic->user == scan->unit_index) {
        return;
    }
    dynamic->user = scan->unit_index;
    tb_bootstrap bootstrap = tb_class_bootstrap(file, dynamic);
    (void)TB_PUSH(file->scratch, &scan->pending, bootstrap.handle);
    while (bootstrap.arguments.size && tb_class_spend(file, sizeof(uint32_t))) {
        uint32_t argument = tb_class_number(file, &bootstrap.arguments, 2);
        (void)TB_PUSH(file->scratch, &scan->pending, argument);
    }
}

static void mention_constant(tb_class_scan *scan, uint32_t index, uint32_t flags) {
    tb_constant *constant = tb_class_constant(scan->file, index);
    if (constant->tag == TB_CONSTANT_METHOD_HANDLE) {
        bool is_virtual =
            constant->first == HANDLE_INVOKE_VIRTUAL || constant->first == HANDLE_INVOKE_INTERFACE;
        flags = is_virtual ? TB_JVM_MENTION_VIRTUAL : 0;
        index = constant->second;
        constant = tb_class_constant(scan->file, index);
    }
    if (tb_constant_is_member(constant)) {
        if (!constant->text) {
            constant->text = member_text(scan->file, constant, index);
        }
        mention_once(scan, constant, flags);
    } else if (constant->tag == TB_CONSTANT_CLASS) {
        mention_once(scan, constant, flags);
    } else if (constant->tag == TB_CONSTANT_STRING) {
        tb_class_mention_string(scan, constant->first, flags);
    } else if (tb_constant_is_dynamic(constant)) {
        queue_bootstrap(scan, constant);
    }
}

void tb_class_mention(tb_class_scan *scan, uint32_t index, uint32_t flags) {
    mention_constant(scan, index, flags);
    while (scan->pending.count) {
        mention_constant(scan, scan->pending.items[--scan->pending.count], 0);
    }
}
