/* A cache: records by key, which can be saved as one file and read back in one piece. A file that
 * is missing, damaged, half written or from another kind of processor reads as an empty cache. */
#ifndef TB_BASE_CACHE_H
#define TB_BASE_CACHE_H

#include "base/bytes.h"
#include "base/map.h"

typedef struct {
    uint64_t key;
    tb_bytes bytes; /* at any alignment */
    bool is_wanted;
} tb_cache_record;

/* A zeroed one is empty. */
typedef struct {
    uint64_t stamp; /* says to the cache's owner what the records hold for */
    TB_LIST(tb_cache_record) records;
    tb_map places;
    size_t added_count;
} tb_cache;

tb_cache tb_cache_read(tb_arena *arena, const char *path);

/* The bytes' data is NULL if there is no such record. Several threads may ask at once. */
tb_bytes tb_cache_peek(const tb_cache *cache, uint64_t key);

/* The same, and the record is saved again. */
tb_bytes tb_cache_take(tb_cache *cache, uint64_t key);

/* Adds or replaces a record. The bytes are not copied. */
void tb_cache_put(tb_arena *arena, tb_cache *cache, uint64_t key, tb_bytes bytes);

/* Whether so much was put that writing the file is quicker than making that again a few times. */
bool tb_cache_is_worth_saving(const tb_cache *cache);

/* Writes the records that were taken or put. A failure only costs time later, and is not told. */
void tb_cache_save(const tb_cache *cache, const char *path);

#endif
