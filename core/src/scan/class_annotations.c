/* Reads annotations: their hash, the classes and enum constants that they name, and what they say
 * about the unit that bears them. */
#include "base/hash.h"
#include "scan/class_scan.h"

enum {
    MAX_NESTING = 64
};

/* These hold line numbers, and only debuggers read them. */
static const char *const debug_annotations[] = {
    "Lkotlin/coroutines/jvm/internal/DebugMetadata;",
    "Lkotlin/jvm/internal/SourceDebugExtension;",
    NULL,
};

/* Visible at run time, but no framework picks a class or member for bearing one. */
static const char *const inert_annotations[] = {
    "Ljava/lang/Deprecated;",
    "Ljava/lang/FunctionalInterface;",
    "Ljava/lang/SafeVarargs;",
    "Lkotlin/Deprecated;",
    "Lkotlin/Metadata;",
    "Lscala/reflect/ScalaLongSignature;",
    "Lscala/reflect/ScalaSignature;",
    NULL,
};

static const char *const test_annotations[] = {
    "Lnet/jqwik/api/Example;",
    "Lnet/jqwik/api/Property;",
    "Lorg/junit/Test;",
    "Lorg/junit/experimental/theories/Theory;",
    "Lorg/junit/jupiter/api/RepeatedTest;",
    "Lorg/junit/jupiter/api/Test;",
    "Lorg/junit/jupiter/api/TestFactory;",
    "Lorg/junit/jupiter/api/TestTemplate;",
    "Lorg/junit/jupiter/params/ParameterizedTest;",
    "Lorg/spockframework/runtime/model/FeatureMetadata;",
    "Lorg/testng/annotations/Test;",
    NULL,
};

static const char *const suite_fixture_annotations[] = {
    "Lorg/testng/annotations/AfterGroups;",
    "Lorg/testng/annotations/AfterSuite;",
    "Lorg/testng/annotations/AfterTest;",
    "Lorg/testng/annotations/BeforeGroups;",
    "Lorg/testng/annotations/BeforeSuite;",
    "Lorg/testng/annotations/BeforeTest;",
    NULL,
};

/* An annotation's pairs, or an array's values, that are still to be read. */
typedef struct {
    uint32_t left;
    bool named;
} value_group;

typedef struct {
    tb_class_scan *scan;
    tb_bytes *rest;
    bool silent;   /* it only adds to the hash */
    tb_bytes type; /* of the annotation that was opened last */
    uint32_t role; /* the mention flag that the strings of the current element get, or 0 */
    uint64_t hash;
    value_group groups[MAX_NESTING];
    size_t depth;
} value_reader;

static uint32_t read_constant(value_reader *reader) {
    uint32_t index = tb_class_number(reader->scan->file, reader->rest, 2);
    reader->hash = tb_hash_number(reader->hash, tb_class_hash(reader->scan->file, index));
    return index;
}

/* Reads a descriptor, and gives its class as a mention's text. */
static const char *read_type(value_reader *reader, tb_bytes *descriptor) {
    *descriptor = tb_class_utf8(reader->scan->file, read_constant(reader));
    if (reader->silent || !tb_class_spend(reader->scan->file, descriptor->size)) {
        return "";
    }
    return tb_class_note_type(reader->scan, tb_class_in_descriptor(*descriptor));
}

static void open_group(value_reader *reader, bool named) {
    uint32_t count = tb_class_number(reader->scan->file, reader->rest, 2);
    reader->hash = tb_hash_number(reader->hash, count);
    if (reader->depth == MAX_NESTING) {
        reader->scan->file->damaged = true;
        return;
    }
    reader->groups[reader->depth++] = (value_group){count, named};
}

static void open_annotation(value_reader *reader) {
    tb_class_mention_text(reader->scan, read_type(reader, &reader->type), TB_MENTION_EAGER);
    open_group(reader, true);
}

static void read_enum_value(value_reader *reader) {
    tb_class_file *file = reader->scan->file;
    tb_bytes descriptor;
    const char *type = read_type(reader, &descriptor);
    tb_bytes name = tb_class_utf8(file, read_constant(reader));
    if (type[0]) {
        tb_bytes pieces[] = {tb_class_piece(type), tb_class_piece("."), name, tb_class_piece(":"),
                             descriptor};
        const char *text = tb_class_join(file, pieces, TB_COUNT_OF(pieces));
        tb_class_mention_text(reader->scan, text, TB_MENTION_EAGER);
    }
}

static void read_string(value_reader *reader, uint32_t index) {
    tb_class_file *file = reader->scan->file;
    tb_class_mention_string(reader->scan, index, TB_MENTION_EAGER);
    if (reader->role) {
        tb_bytes text = tb_class_utf8(file, index);
        tb_class_mention_text(reader->scan, tb_class_join(file, &text, 1), reader->role);
    }
}

static void read_value(value_reader *reader) {
    uint32_t tag = tb_class_number(reader->scan->file, reader->rest, 1);
    reader->hash = tb_hash_number(reader->hash, tag);
    if (tag == '@') {
        open_annotation(reader);
    } else if (tag == '[') {
        open_group(reader, false);
    } else if (tag == 'e') {
        read_enum_value(reader);
    } else if (tag == 'c') {
        tb_bytes descriptor;
        const char *type = read_type(reader, &descriptor);
        tb_class_mention_text(reader->scan, type, TB_MENTION_EAGER | TB_JVM_MENTION_LITERAL);
    } else {
        uint32_t index = read_constant(reader);
        if (tag == 's' && !reader->silent) {
            read_string(reader, index);
        }
    }
}

static uint32_t role_of(tb_bytes annotation, tb_bytes element) {
    if (!tb_bytes_starts(annotation, "Lorg/testng/annotations/")) {
        return 0;
    }
    if (tb_class_is(element, "groups")) {
        return tb_class_ends(annotation, "/Test;") ? TB_JVM_MENTION_GROUP : 0;
    }
    if (tb_class_is(element, "dependsOnGroups")) {
        return TB_JVM_MENTION_NEEDED_GROUP;
    }
    return tb_class_is(element, "dependsOnMethods") ? TB_JVM_MENTION_NEEDED_METHOD : 0;
}

static uint64_t read_open_groups(value_reader *reader) {
    while (reader->depth && !reader->scan->file->damaged) {
        value_group *group = &reader->groups[reader->depth - 1];
        if (group->left == 0) {
            reader->depth--;
            continue;
        }
        group->left--;
        if (group->named) {
            tb_bytes element = tb_class_utf8(reader->scan->file, read_constant(reader));
            reader->role = role_of(reader->type, element);
        }
        read_value(reader);
    }
    return reader->hash;
}

uint64_t tb_class_read_element_value(tb_class_scan *scan, tb_bytes *rest) {
    value_reader reader = {.scan = scan, .rest = rest};
    read_value(&reader);
    return read_open_groups(&reader);
}

static uint64_t read_annotation(tb_class_scan *scan, tb_bytes *rest, bool silent) {
    value_reader reader = {.scan = scan, .rest = rest, .silent = silent};
    open_annotation(&reader);
    return read_open_groups(&reader);
}

uint64_t tb_class_read_annotations(tb_class_scan *scan, tb_bytes *rest, bool visible) {
    tb_class_file *file = scan->file;
    uint64_t hash = 0;
    for (uint32_t left = tb_class_number(file, rest, 2); left && !file->damaged; left--) {
        tb_bytes ahead = *rest;
        tb_bytes type = tb_class_utf8(file, tb_class_number(file, &ahead, 2));
        if (tb_class_is_any(type, debug_annotations)) {
            (void)read_annotation(scan, rest, true);
            continue;
        }
        bool inert = tb_class_is_any(type, inert_annotations);
        hash = tb_hash_number(hash, read_annotation(scan, rest, inert));
        if (visible && !inert) {
            scan->unit->flags |= TB_JVM_UNIT_ANNOTATED;
            scan->unit->flags |= tb_class_is_any(type, test_annotations) ? TB_UNIT_TEST : 0;
            scan->unit->flags |=
                tb_class_is_any(type, suite_fixture_annotations) ? TB_JVM_UNIT_SUITE_FIXTURE : 0;
        }
    }
    return hash;
}

/* The size of target_info, for the targets that occur outside code (table 4.7.20-A). */
static size_t target_size(tb_class_file *file, uint32_t target) {
    static const struct {
        uint8_t target;
        uint8_t size;
    } sizes[] = {{0x00, 1}, {0x01, 1}, {0x10, 2}, {0x11, 2}, {0x12, 2},
                 {0x13, 0}, {0x14, 0}, {0x15, 0}, {0x16, 1}, {0x17, 2}};
    for (size_t i = 0; i < TB_COUNT_OF(sizes); i++) {
        if (sizes[i].target == target) {
            return sizes[i].size;
        }
    }
    file->damaged = true;
    return 0;
}

uint64_t tb_class_read_type_annotations(tb_class_scan *scan, tb_bytes *rest) {
    tb_class_file *file = scan->file;
    uint64_t hash = 0;
    for (uint32_t left = tb_class_number(file, rest, 2); left && !file->damaged; left--) {
        tb_bytes start = *rest;
        (void)tb_class_take(file, rest, target_size(file, tb_class_number(file, rest, 1)));
        size_t path_length = tb_class_number(file, rest, 1);
        (void)tb_class_take(file, rest, path_length * 2);
        hash = tb_hash_bytes(hash, start.data, start.size - rest->size);
        hash = tb_hash_number(hash, read_annotation(scan, rest, false));
    }
    return hash;
}
