/* Gathers the classes that a file refers to, which become its file edges. Those in descriptors and
 * signatures have no constant of their own. */
#include "base/hash.h"
#include "scan/class_scan.h"

const char *tb_class_note_type(tb_class_scan *scan, tb_bytes name) {
    tb_class_file *file = scan->file;
    if (name.size == 0 || tb_bytes_starts(name, "java/") || !tb_class_spend(file, name.size)) {
        return "";
    }
    uint64_t key = tb_hash_bytes(0, name.data, name.size);
    uint32_t place = tb_map_get(&scan->type_places, key);
    if (place != TB_NONE) {
        return scan->types.items[place].text;
    }
    tb_mention mention = {tb_class_join(file, &name, 1), 0};
    if (TB_PUSH(file->scratch, &scan->types, mention)) {
        (void)tb_map_put(file->scratch, &scan->type_places, key, (uint32_t)scan->types.count - 1);
    }
    return mention.text;
}

tb_bytes tb_class_in_descriptor(tb_bytes descriptor) {
    while (tb_bytes_starts(descriptor, "[")) {
        descriptor = (tb_bytes){descriptor.data + 1, descriptor.size - 1};
    }
    if (!tb_bytes_starts(descriptor, "L") || !tb_class_ends(descriptor, ";")) {
        return tb_class_piece("");
    }
    return (tb_bytes){descriptor.data + 1, descriptor.size - 2};
}

static size_t end_of_name(tb_bytes text, size_t place) {
    while (place < text.size && text.data[place] != ';' && text.data[place] != '<') {
        place++;
    }
    return place;
}

static size_t end_of_parameter_name(tb_bytes text, size_t place) {
    const uint8_t *colon = memchr(text.data + place, ':', text.size - place);
    return colon ? (size_t)(colon - text.data) : text.size;
}

/* The name after a dot, in Outer<T>.Inner, is passed over: InnerClasses has a constant for it. */
void tb_class_note_signature(tb_class_scan *scan, uint32_t utf8) {
    tb_constant *constant = tb_class_expect(scan->file, utf8, TB_CONSTANT_UTF8);
    if (constant->types_noted) {
        return;
    }
    constant->types_noted = true;
    tb_bytes text = constant->bytes;
    bool in_parameters = tb_bytes_starts(text, "<");
    size_t depth = 0;
    for (size_t place = 0; place < text.size;) {
        uint8_t mark = text.data[place++];
        if (mark == 'L' || mark == 'T' || mark == '.') {
            size_t end = end_of_name(text, place);
            if (mark == 'L') {
                (void)tb_class_note_type(scan, (tb_bytes){text.data + place, end - place});
            }
            place = end;
            continue;
        }
        depth += mark == '<';
        depth -= mark == '>';
        in_parameters &= depth > 0;
        bool parameter_may_follow = in_parameters && depth == 1 && (mark == '<' || mark == ';');
        if (parameter_may_follow && place < text.size && text.data[place] != '>') {
            place = end_of_parameter_name(text, place);
        }
    }
}

void tb_class_note_pool(tb_class_scan *scan) {
    tb_class_file *file = scan->file;
    for (uint32_t i = 1; i < file->constant_count && !file->damaged; i++) {
        tb_constant *constant = &file->constants[i];
        if (constant->tag == TB_CONSTANT_CLASS) {
            tb_bytes name = tb_class_utf8(file, constant->first);
            if (tb_bytes_starts(name, "[") && tb_class_spend(file, name.size)) {
                name = tb_class_in_descriptor(name);
            }
            constant->text = tb_class_note_type(scan, name);
        } else if (constant->tag == TB_CONSTANT_NAME_AND_TYPE) {
            tb_class_note_signature(scan, constant->second);
        } else if (constant->tag == TB_CONSTANT_METHOD_TYPE) {
            tb_class_note_signature(scan, constant->first);
        }
    }
}
