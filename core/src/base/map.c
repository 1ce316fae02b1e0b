#include "base/map.h"

#include <string.h>

static tb_map_slot *find_slot(const tb_map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t index = tb_map_home(map, key);
    while (map->slots[index].used && map->slots[index].key != key) {
        index = (index + 1) & mask;
    }
    return &map->slots[index];
}

static bool has_room(const tb_map *map, size_t total) {
    return total * 4 <= map->capacity * 3;
}

bool tb_map_reserve(tb_arena *arena, tb_map *map, size_t total) {
    if (has_room(map, total)) {
        return true;
    }
    tb_map larger = {.count = map->count, .capacity = 16};
    while (!has_room(&larger, total)) {
        larger.capacity *= 2;
    }
    larger.slots = TB_NEW(arena, tb_map_slot, larger.capacity);
    if (!larger.slots) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].used) {
            *find_slot(&larger, map->slots[i].key) = map->slots[i];
        }
    }
    *map = larger;
    return true;
}

uint32_t tb_map_get(const tb_map *map, uint64_t key) {
    if (map->count == 0) {
        return TB_NONE;
    }
    const tb_map_slot *slot = find_slot(map, key);
    return slot->used ? slot->value : TB_NONE;
}

bool tb_map_put(tb_arena *arena, tb_map *map, uint64_t key, uint32_t value) {
    if (!has_room(map, map->count + 1) && !tb_map_reserve(arena, map, map->count + 1)) {
        return false;
    }
    tb_map_slot *slot = find_slot(map, key);
    map->count += !slot->used;
    *slot = (tb_map_slot){.key = key, .value = value, .used = true};
    return true;
}

static uint64_t key_at(const void *items, size_t item_size, size_t index) {
    uint64_t key = 0;
    memcpy(&key, (const char *)items + index * item_size, sizeof key);
    return key;
}

bool tb_map_index(tb_arena *arena, tb_map *map, const void *items, size_t item_size, size_t first,
                  size_t count) {
    if (!tb_map_reserve(arena, map, map->count + count - first)) {
        return false;
    }
    for (size_t i = first; i < count + TB_MAP_AHEAD; i++) {
        if (i < count) {
            tb_map_prefetch(map, key_at(items, item_size, i));
        }
        if (i >= first + TB_MAP_AHEAD) {
            size_t index = i - TB_MAP_AHEAD;
            (void)tb_map_put(arena, map, key_at(items, item_size, index), (uint32_t)index);
        }
    }
    return true;
}
