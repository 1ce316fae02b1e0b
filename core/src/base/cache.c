/* The file has a checksum, the stamp, the number of records, and each record's key, size and bytes.
 */
#include "base/cache.h"

#include "base/files.h"
#include "base/hash.h"

#include <string.h>

enum {
    FORMAT = 1,
    WORD = sizeof(uint64_t),
    HEADER_SIZE = 3 * WORD,
    RECORD_HEADER_SIZE = 2 * WORD,
    /* It is saved once this part of it is new. */
    NEW_PART = 16,
};

#define LARGEST_FILE ((size_t)INT32_MAX)

/* Records hold numbers in the processor's own order, so the checksum depends on that order too. */
static uint64_t checksum(const uint8_t *file, size_t size) {
    const uint32_t format = FORMAT;
    return tb_hash_bytes(tb_hash_bytes(0, &format, sizeof format), file + WORD, size - WORD);
}

static uint64_t read_word(tb_reader *reader) {
    uint64_t word = 0;
    const uint8_t *bytes = tb_read(reader, WORD);
    if (bytes) {
        memcpy(&word, bytes, WORD);
    }
    return word;
}

static uint8_t *write_word(uint8_t *place, uint64_t word) {
    memcpy(place, &word, WORD);
    return place + WORD;
}

tb_cache tb_cache_read(tb_arena *arena, const char *path) {
    tb_bytes file = {0};
    tb_cache cache = {0};
    if (tb_file_read(arena, path, LARGEST_FILE, &file, NULL) != TB_OK || file.size < HEADER_SIZE) {
        return cache;
    }
    tb_reader reader = {.rest = file};
    bool is_sound = read_word(&reader) == checksum(file.data, file.size);
    cache.stamp = read_word(&reader);
    uint64_t count = read_word(&reader);
    if (!is_sound || count > reader.rest.size / RECORD_HEADER_SIZE) {
        return (tb_cache){0};
    }
    (void)TB_RESERVE(arena, &cache.records, count + count / NEW_PART);
    for (; count && !reader.failed; count--) {
        uint64_t key = read_word(&reader);
        size_t size = read_word(&reader);
        tb_cache_record record = {key, {tb_read(&reader, size), size}, false};
        (void)TB_PUSH(arena, &cache.records, record);
    }
    is_sound = !reader.failed && tb_map_index(arena, &cache.places, cache.records.items,
                                              sizeof(tb_cache_record), 0, cache.records.count);
    return is_sound ? cache : (tb_cache){0};
}

tb_bytes tb_cache_peek(const tb_cache *cache, uint64_t key) {
    uint32_t place = tb_map_get(&cache->places, key);
    return place == TB_NONE ? (tb_bytes){0} : cache->records.items[place].bytes;
}

tb_bytes tb_cache_take(tb_cache *cache, uint64_t key) {
    uint32_t place = tb_map_get(&cache->places, key);
    if (place == TB_NONE) {
        return (tb_bytes){0};
    }
    cache->records.items[place].is_wanted = true;
    return cache->records.items[place].bytes;
}

void tb_cache_put(tb_arena *arena, tb_cache *cache, uint64_t key, tb_bytes bytes) {
    uint32_t place = tb_map_get(&cache->places, key);
    tb_cache_record record = {key, bytes.size ? bytes : (tb_bytes){(const uint8_t *)"", 0}, true};
    if (place != TB_NONE) {
        cache->records.items[place] = record;
    } else if (TB_PUSH(arena, &cache->records, record)) {
        tb_map_put(arena, &cache->places, key, (uint32_t)cache->records.count - 1);
    }
    cache->added_count++;
}

bool tb_cache_is_worth_saving(const tb_cache *cache) {
    return cache->added_count * NEW_PART > cache->records.count;
}

void tb_cache_save(const tb_cache *cache, const char *path) {
    size_t size = HEADER_SIZE;
    size_t count = 0;
    for (size_t i = 0; i < cache->records.count; i++) {
        const tb_cache_record *record = &cache->records.items[i];
        size += record->is_wanted ? RECORD_HEADER_SIZE + record->bytes.size : 0;
        count += record->is_wanted;
    }
    tb_arena scratch = {0};
    uint8_t *file = size <= LARGEST_FILE ? TB_NEW(&scratch, uint8_t, size) : NULL;
    if (!file) {
        return;
    }
    uint8_t *next = write_word(write_word(file + WORD, cache->stamp), count);
    for (size_t i = 0; i < cache->records.count; i++) {
        const tb_cache_record *record = &cache->records.items[i];
        if (record->is_wanted) {
            next = write_word(write_word(next, record->key), record->bytes.size);
            memcpy(next, record->bytes.data, record->bytes.size);
            next += record->bytes.size;
        }
    }
    (void)write_word(file, checksum(file, size));
    (void)tb_file_replace(path, (tb_bytes){file, size}, NULL);
    tb_arena_free(&scratch);
}
