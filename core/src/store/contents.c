#include "store/contents.h"

#include "base/hash.h"
#include "store/sql.h"

static uint64_t hash_chunk(const tb_content *chunk) {
    uint64_t hash = TB_BLOB_CHUNK;
    for (size_t i = 0; i < chunk->count; i++) {
        const tb_input *input = &chunk->items[i];
        hash = tb_hash_number(tb_hash_number(hash, input->key), input->version + input->doubtful);
    }
    return chunk->count ? hash : 0;
}

void tb_content_cut(const tb_content *content, tb_chunked_content *chunked) {
    *chunked = (tb_chunked_content){.hash = TB_BLOB_CONTENT};
    for (size_t i = 0; i < content->count; i++) {
        tb_content *chunk = &chunked->chunks[tb_chunk_of(content->items[i].key)];
        if (chunk->count++ == 0) {
            chunk->items = &content->items[i];
        }
    }
    for (size_t i = 0; i < TB_CHUNK_COUNT; i++) {
        chunked->chunk_hashes[i] = hash_chunk(&chunked->chunks[i]);
        chunked->hash = tb_hash_number(chunked->hash, chunked->chunk_hashes[i]);
    }
}

static void put_chunk(tb_store *store, tb_arena *arena, uint64_t hash, const tb_content *chunk) {
    tb_writer writer = {.arena = arena};
    tb_write_varint(&writer, chunk->count);
    for (size_t i = 0; i < chunk->count; i++) {
        const tb_input *input = &chunk->items[i];
        tb_write_varint(&writer, input->kind);
        tb_write_varint(&writer, input->doubtful);
        tb_write_text(&writer, input->name);
        tb_write_u64(&writer, input->version);
        if (input->kind == TB_INPUT_SOURCE) {
            tb_write_u64(&writer, input->meaning);
        }
    }
    tb_sql_check_arena(store, arena);
    tb_blob_put(store, TB_BLOB_CHUNK, hash, tb_writer_bytes(&writer));
}

static bool get_chunk(tb_store *store, tb_arena *arena, uint64_t hash, tb_content *chunk) {
    tb_reader reader = {0};
    *chunk = (tb_content){0};
    if (hash == 0 || !tb_blob_get(store, arena, hash, &reader.rest)) {
        return hash == 0;
    }
    for (uint32_t left = tb_read_count(&reader); left && !reader.failed; left--) {
        tb_input_kind kind = (tb_input_kind)tb_read_below(&reader, TB_INPUT_KIND_COUNT);
        bool doubtful = tb_read_below(&reader, 2);
        const char *name = tb_read_text(&reader);
        tb_input input = tb_input_make(kind, name, tb_read_u64(&reader));
        input.doubtful = doubtful;
        input.meaning = kind == TB_INPUT_SOURCE ? tb_read_u64(&reader) : input.version;
        (void)TB_PUSH(arena, chunk, input);
    }
    tb_sql_check_arena(store, arena);
    if (reader.failed || hash_chunk(chunk) != hash) {
        tb_sql_damaged(store, "a content does not match its hash");
    }
    return store->status == TB_OK;
}

bool tb_store_has_content(tb_store *store, uint64_t hash) {
    return tb_blob_exists(store, hash);
}

void tb_store_put_content(tb_store *store, const tb_chunked_content *content) {
    if (tb_blob_exists(store, content->hash)) {
        return;
    }
    tb_arena scratch = {0};
    tb_writer writer = {.arena = &scratch};
    for (size_t i = 0; i < TB_CHUNK_COUNT; i++) {
        uint64_t hash = content->chunk_hashes[i];
        tb_write_u64(&writer, hash);
        if (hash && !tb_blob_exists(store, hash)) {
            put_chunk(store, &scratch, hash, &content->chunks[i]);
        }
    }
    tb_sql_check_arena(store, &scratch);
    tb_blob_put(store, TB_BLOB_CONTENT, content->hash, tb_writer_bytes(&writer));
    tb_arena_free(&scratch);
}

static bool get_chunk_hashes(tb_store *store, tb_arena *arena, uint64_t content, uint64_t *hashes) {
    tb_reader reader = {0};
    if (!tb_blob_get(store, arena, content, &reader.rest)) {
        return false;
    }
    uint64_t hash = TB_BLOB_CONTENT;
    for (size_t i = 0; i < TB_CHUNK_COUNT; i++) {
        hashes[i] = tb_read_u64(&reader);
        hash = tb_hash_number(hash, hashes[i]);
    }
    if (hash != content) {
        tb_sql_damaged(store, "a content does not match its hash");
    }
    return hash == content;
}

bool tb_store_get_content(tb_store *store, tb_arena *arena, uint64_t hash, tb_content *content) {
    uint64_t hashes[TB_CHUNK_COUNT];
    bool complete = get_chunk_hashes(store, arena, hash, hashes);
    for (size_t i = 0; complete && i < TB_CHUNK_COUNT; i++) {
        tb_content chunk;
        complete = get_chunk(store, arena, hashes[i], &chunk);
        for (size_t input = 0; input < chunk.count; input++) {
            (void)TB_PUSH(arena, content, chunk.items[input]);
        }
    }
    return complete;
}

bool tb_store_compare_content(tb_store *store, tb_arena *arena, uint64_t stored,
                              const tb_chunked_content *today, tb_difference *difference) {
    uint64_t hashes[TB_CHUNK_COUNT];
    if (stored == today->hash) {
        return true;
    }
    bool complete = get_chunk_hashes(store, arena, stored, hashes);
    for (size_t i = 0; complete && i < TB_CHUNK_COUNT; i++) {
        if (hashes[i] != today->chunk_hashes[i]) {
            tb_content chunk;
            complete = get_chunk(store, arena, hashes[i], &chunk);
            tb_content_compare(arena, &chunk, &today->chunks[i], difference);
        }
    }
    return complete;
}

void tb_store_mark_content(tb_store *store, tb_arena *arena, uint64_t content, tb_map *blobs) {
    uint64_t hashes[TB_CHUNK_COUNT];
    if (tb_map_has(blobs, content) || !get_chunk_hashes(store, arena, content, hashes)) {
        return;
    }
    tb_map_put(arena, blobs, content, 0);
    for (size_t i = 0; i < TB_CHUNK_COUNT; i++) {
        tb_content chunk;
        if (tb_map_has(blobs, hashes[i]) || !get_chunk(store, arena, hashes[i], &chunk)) {
            continue;
        }
        tb_map_put(arena, blobs, hashes[i], 0);
        for (size_t input = 0; input < chunk.count; input++) {
            tb_map_put(arena, blobs, chunk.items[input].version, 0);
        }
    }
}

bool tb_store_check_content(tb_store *store, tb_arena *arena, uint64_t hash, bool is_chunk) {
    uint64_t hashes[TB_CHUNK_COUNT];
    tb_content chunk;
    return is_chunk ? get_chunk(store, arena, hash, &chunk)
                    : get_chunk_hashes(store, arena, hash, hashes);
}

bool tb_store_has_outline(tb_store *store, uint64_t version) {
    return tb_blob_exists(store, version);
}

bool tb_store_get_outline(tb_store *store, tb_arena *arena, uint64_t version, tb_outline *outline) {
    tb_bytes bytes;
    if (!tb_blob_get(store, arena, version, &bytes)) {
        return false;
    }
    tb_error error;
    tb_sql_fail(store, tb_outline_decode(arena, bytes, outline, &error), &error);
    return store->status == TB_OK;
}

void tb_store_put_outline(tb_store *store, uint64_t version, const tb_outline *outline) {
    tb_arena scratch = {0};
    tb_writer writer = {.arena = &scratch};
    tb_outline_encode(outline, &writer);
    tb_sql_check_arena(store, &scratch);
    tb_blob_put(store, TB_BLOB_OUTLINE, version, tb_writer_bytes(&writer));
    tb_arena_free(&scratch);
}

void tb_store_get_watched(tb_store *store, tb_arena *arena, const char *suite, tb_content *inputs) {
    sqlite3_stmt *rows = tb_sql_query(store, "SELECT kind, name, key FROM watched WHERE suite = ?",
                                      TB_VALUES(TB_TEXT(suite)));
    while (tb_sql_next(store, rows)) {
        uint64_t kind = tb_sql_number(rows, 0);
        const char *name = tb_sql_text(arena, rows, 1);
        tb_sql_check_arena(store, arena);
        if (kind >= TB_INPUT_KIND_COUNT ||
            tb_input_key((tb_input_kind)kind, name) != tb_sql_number(rows, 2)) {
            tb_sql_damaged(store, "a watched input does not match its key");
        } else {
            (void)TB_PUSH(arena, inputs, tb_input_make((tb_input_kind)kind, name, 0));
        }
    }
}

void tb_store_watch(tb_store *store, const char *suite, const tb_input *input) {
    tb_sql_run(store, "INSERT OR IGNORE INTO watched (suite, key, kind, name) VALUES (?, ?, ?, ?)",
               TB_VALUES(TB_TEXT(suite), TB_NUMBER(input->key), TB_NUMBER(input->kind),
                         TB_TEXT(input->name)));
}
