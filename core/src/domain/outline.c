/* An encoded outline is a table of texts, then the units, which name texts by their place in it. */
#include "domain/outline.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/text.h"

const char *tb_outline_class_source(tb_arena *arena, const char *name, const char *source) {
    return source[0] ? source : tb_arena_format(arena, "%.*s.java", (int)strcspn(name, "$."), name);
}

tb_status tb_outline_opaque(tb_arena *arena, uint64_t fingerprint, tb_outline *outline,
                            tb_error *error) {
    tb_unit *unit = TB_NEW(arena, tb_unit, 1);
    if (!unit) {
        return tb_fail_memory(error);
    }
    *unit = (tb_unit){.name = "", .symbol = "", .owner = TB_NONE};
    unit->fingerprint = unit->shape = fingerprint;
    *outline = (tb_outline){.units = unit, .unit_count = 1, .source = "", .opaque = true};
    return TB_OK;
}

uint64_t tb_outline_meaning(const tb_outline *outline) {
    uint64_t meaning = 0;
    for (uint32_t i = 0; i < outline->unit_count; i++) {
        const tb_unit *unit = &outline->units[i];
        if (unit->kind != TB_UNIT_DOC) {
            meaning = tb_hash_number(tb_hash_text(meaning, unit->name), unit->fingerprint);
        }
    }
    return meaning;
}

bool tb_outline_has_tests(const tb_outline *outline) {
    for (uint32_t i = 0; i < outline->unit_count; i++) {
        if (outline->units[i].flags & TB_UNIT_TEST) {
            return true;
        }
    }
    return false;
}

void tb_outline_units_at(tb_arena *arena, const tb_outline *outline, uint32_t line,
                         tb_index_list *units) {
    size_t first = units->count;
    for (uint32_t i = 1; i < outline->unit_count; i++) {
        const tb_unit *unit = &outline->units[i];
        if (unit->kind == TB_UNIT_DOC || line < unit->first_line || line > unit->last_line) {
            continue;
        }
        /* A member displaces its class, unless it shares the line of the class's header. */
        if (units->count > first && units->items[units->count - 1] == unit->owner &&
            outline->units[unit->owner].first_line != line) {
            units->count--;
        }
        (void)TB_PUSH(arena, units, i);
    }
}

typedef struct {
    tb_arena *arena;
    tb_map places;
    tb_writer texts;
    tb_writer units;
} encoder;

static void encode_text(encoder *state, const char *text) {
    uint64_t key = tb_hash_text(0, text);
    uint32_t place = tb_map_get(&state->places, key);
    if (place == TB_NONE) {
        place = (uint32_t)state->places.count;
        tb_map_put(state->arena, &state->places, key, place);
        tb_write_text(&state->texts, text);
    }
    tb_write_varint(&state->units, place);
}

static void encode_unit(encoder *state, const tb_unit *unit) {
    encode_text(state, unit->name);
    encode_text(state, unit->symbol);
    tb_write_varint(&state->units, unit->kind);
    tb_write_varint(&state->units, unit->flags);
    tb_write_varint(&state->units, unit->owner == TB_NONE ? 0 : unit->owner);
    tb_write_varint(&state->units, unit->first_line);
    tb_write_varint(&state->units, unit->last_line);
    tb_write_u64(&state->units, unit->fingerprint);
    if (unit->kind == TB_UNIT_FUNCTION) {
        tb_write_u64(&state->units, unit->shape);
    }
    tb_write_varint(&state->units, unit->mention_count);
    for (uint32_t i = 0; i < unit->mention_count; i++) {
        encode_text(state, unit->mentions[i].text);
        tb_write_varint(&state->units, unit->mentions[i].flags);
    }
}

void tb_outline_encode(const tb_outline *outline, tb_writer *writer) {
    tb_arena scratch = {0};
    encoder state = {.arena = &scratch, .texts.arena = &scratch, .units.arena = &scratch};
    encode_text(&state, outline->source);
    tb_write_varint(&state.units, outline->opaque);
    tb_write_varint(&state.units, outline->unit_count);
    for (uint32_t i = 0; i < outline->unit_count; i++) {
        encode_unit(&state, &outline->units[i]);
    }
    tb_write_varint(writer, state.places.count);
    tb_write(writer, state.texts.data, state.texts.size);
    tb_write(writer, state.units.data, state.units.size);
    writer->arena->failed |= scratch.failed;
    tb_arena_free(&scratch);
}

enum {
    FEW_TEXTS = 1024
};

typedef struct {
    tb_reader reader;
    const char **texts;
    uint32_t text_count;
} decoder;

static const char *decode_text(decoder *state) {
    uint32_t place = tb_read_below(&state->reader, state->text_count);
    return state->reader.failed ? "" : state->texts[place];
}

static uint32_t decode_number(decoder *state) {
    return tb_read_below(&state->reader, UINT64_MAX);
}

static void decode_unit(tb_arena *arena, decoder *state, uint32_t index, tb_unit *unit) {
    unit->name = decode_text(state);
    unit->symbol = decode_text(state);
    unit->kind = (tb_unit_kind)tb_read_below(&state->reader, index ? TB_UNIT_KIND_COUNT : 1);
    unit->flags = decode_number(state);
    uint32_t owner = tb_read_below(&state->reader, index ? index : 1);
    unit->owner = index ? owner : TB_NONE;
    unit->first_line = decode_number(state);
    unit->last_line = decode_number(state);
    unit->fingerprint = tb_read_u64(&state->reader);
    unit->shape = unit->kind == TB_UNIT_FUNCTION ? tb_read_u64(&state->reader) : unit->fingerprint;
    uint32_t count = tb_read_count(&state->reader);
    tb_mention *mentions = TB_NEW(arena, tb_mention, count);
    for (uint32_t i = 0; mentions && i < count; i++) {
        mentions[i].text = decode_text(state);
        mentions[i].flags = decode_number(state);
    }
    unit->mentions = mentions;
    unit->mention_count = count;
}

tb_status tb_outline_decode(tb_arena *arena, tb_bytes bytes, tb_outline *outline, tb_error *error) {
    decoder state = {.reader = {.rest = bytes}};
    state.text_count = tb_read_count(&state.reader);
    const char *few_texts[FEW_TEXTS]; /* so that most outlines leave no table in the arena */
    state.texts =
        state.text_count <= FEW_TEXTS ? few_texts : TB_NEW(arena, const char *, state.text_count);
    if (!state.texts) {
        return tb_fail_memory(error);
    }
    for (uint32_t i = 0; i < state.text_count; i++) {
        state.texts[i] = tb_read_text(&state.reader);
    }
    outline->source = decode_text(&state);
    outline->opaque = tb_read_below(&state.reader, 2);
    outline->unit_count = tb_read_count(&state.reader);
    tb_unit *units = TB_NEW(arena, tb_unit, outline->unit_count);
    for (uint32_t i = 0; units && i < outline->unit_count && !state.reader.failed; i++) {
        decode_unit(arena, &state, i, &units[i]);
    }
    outline->units = units;
    /* Without memory for a part, the reader loses its place in bytes that are sound. */
    if (!arena->failed && (state.reader.failed || outline->unit_count == 0)) {
        return tb_fail(error, TB_ERROR_DAMAGED, "an outline is damaged");
    }
    return tb_arena_status(arena, error);
}
