/* A hash map from 64-bit keys to indexes, in an arena. A zeroed map is empty. */
#ifndef TB_BASE_MAP_H
#define TB_BASE_MAP_H

#include "base/hash.h"
#include "base/list.h"

typedef struct {
    uint64_t key;
    uint32_t value;
    bool used;
} tb_map_slot;

typedef struct {
    tb_map_slot *slots;
    size_t count;
    size_t capacity;
} tb_map;

/* A loop over a large map waits for memory at each key, unless it names the keys this far ahead. */
enum {
    TB_MAP_AHEAD = 8
};

static inline size_t tb_map_home(const tb_map *map, uint64_t key) {
    return (size_t)((key * TB_GOLDEN_RATIO) >> 32) & (map->capacity - 1);
}

static inline void tb_map_prefetch(const tb_map *map, uint64_t key) {
    if (map->capacity) {
        __builtin_prefetch(&map->slots[tb_map_home(map, key)]);
    }
}

/* The key's value, or TB_NONE. */
uint32_t tb_map_get(const tb_map *map, uint64_t key);

/* Adds or replaces. Gives false, and marks the arena as failed, if memory runs out. */
bool tb_map_put(tb_arena *arena, tb_map *map, uint64_t key, uint32_t value);

/* Makes room for `total` keys at once. It fails as tb_map_put does. */
bool tb_map_reserve(tb_arena *arena, tb_map *map, size_t total);

/* Maps the key that each of an array's items begins with to the item's index, from `first` on. */
bool tb_map_index(tb_arena *arena, tb_map *map, const void *items, size_t item_size, size_t first,
                  size_t count);

static inline bool tb_map_has(const tb_map *map, uint64_t key) {
    return tb_map_get(map, key) != TB_NONE;
}

#endif
