/* In the cache a trace is the steps from each unit id to the next, in 16 bits each. That is half
 * the size of the ids, and is read without a branch. */
#include "engine/traces.h"

#include "store/ledger.h"
#include "store/traces.h"

#include <string.h>

enum {
    /* This step leads to no id, but on towards one. */
    LONG_STEP = UINT16_MAX,
    /* No trace has this hash. Its record says how many unit ids the cache's stamp stands for. */
    ID_COUNT_KEY = 0,
};

static tb_bytes encode(tb_arena *arena, const tb_index_list *ids) {
    size_t most = ids->count ? ids->count + ids->items[ids->count - 1] / LONG_STEP : 0;
    uint16_t *steps = TB_NEW(arena, uint16_t, most);
    size_t count = 0;
    for (size_t i = 0; steps && i < ids->count; i++) {
        uint32_t distance = ids->items[i] - (i ? ids->items[i - 1] : 0);
        for (; distance >= LONG_STEP; distance -= LONG_STEP) {
            steps[count++] = LONG_STEP;
        }
        steps[count++] = (uint16_t)distance;
    }
    return (tb_bytes){(const uint8_t *)steps, count * sizeof *steps};
}

/* Replaces `ids`. False if one of them would not be below `bound`. */
static bool decode(tb_arena *arena, tb_bytes steps, size_t bound, tb_index_list *ids) {
    size_t most = steps.size / sizeof(uint16_t);
    size_t count = 0;
    uint64_t id = 0;
    ids->count = 0;
    if (!steps.data || !TB_RESERVE(arena, ids, most)) {
        return false;
    }
    for (size_t i = 0; i < most; i++) {
        uint16_t step = 0;
        memcpy(&step, steps.data + i * sizeof step, sizeof step);
        id += step;
        ids->items[count] = (uint32_t)id;
        count += step != LONG_STEP;
    }
    ids->count = id < bound ? count : 0;
    return id < bound;
}

static uint64_t hash_ids(const tb_key_list *keys, size_t count) {
    return tb_hash_bytes(0, keys->items, count * sizeof *keys->items);
}

/* Ids are a store's own. The cache holds as long as those that it knew have the same keys. */
static bool knows_ids(const tb_cache *cache, const tb_key_list *keys) {
    tb_reader record = {.rest = tb_cache_peek(cache, ID_COUNT_KEY)};
    uint64_t count = tb_read_u64(&record);
    return !record.failed && count <= keys->count && hash_ids(keys, count) == cache->stamp;
}

static tb_bytes peek(const tb_session *session, uint64_t hash) {
    return hash ? tb_cache_peek(&session->caches.of[TB_CACHE_TRACES], hash) : (tb_bytes){0};
}

/* `ids` is only room to work in. */
static void fetch(tb_session *session, uint64_t hash, tb_index_list *ids) {
    tb_arena *arena = &session->caches.arenas[TB_CACHE_TRACES];
    ids->count = 0;
    if (hash && !peek(session, hash).data &&
        tb_store_get_trace(session->store, arena, hash, session->assessment.unit_keys.count, ids)) {
        tb_cache_put(arena, &session->caches.of[TB_CACHE_TRACES], hash, encode(arena, ids));
    }
}

static void note_ids(tb_session *session, uint64_t hash, tb_index_list *ids) {
    bool *is_traced = session->assessment.unit_id_is_traced;
    (void)decode(&session->caches.arenas[TB_CACHE_TRACES], peek(session, hash),
                 session->assessment.unit_keys.count, ids);
    for (size_t i = 0; i < ids->count; i++) {
        is_traced[ids->items[i]] = true;
    }
}

static tb_key_list list_wanted(const tb_assessment *assessment, tb_arena *arena) {
    tb_key_list hashes = {0};
    (void)TB_RESERVE(arena, &hashes, assessment->shared.count + assessment->ledger.tests.count);
    for (size_t i = 0; i < assessment->shared.count; i++) {
        (void)TB_PUSH(arena, &hashes, assessment->shared.items[i].trace);
    }
    for (size_t index = 0; index < assessment->views.count; index++) {
        const tb_view *view = &assessment->views.items[index];
        for (size_t i = 0; tb_change_size(&view->change) && i < view->candidates.count; i++) {
            const tb_candidate *test = &assessment->candidates[view->candidates.items[i]];
            (void)TB_PUSH(arena, &hashes, test->entry->trace);
        }
    }
    return hashes;
}

static void load_wanted(tb_session *session, tb_key_list hashes) {
    tb_key_list missing = {hashes.items, 0, hashes.capacity};
    tb_index_list ids = {0};
    for (size_t i = 0; i < hashes.count; i++) {
        if (i + TB_MAP_AHEAD < hashes.count) {
            tb_map_prefetch(&session->caches.of[TB_CACHE_TRACES].places,
                            hashes.items[i + TB_MAP_AHEAD]);
        }
        if (peek(session, hashes.items[i]).data) {
            note_ids(session, hashes.items[i], &ids);
        } else {
            missing.items[missing.count++] = hashes.items[i];
        }
    }
    /* In this order each page of the store is read once. */
    tb_key_list_settle(&missing);
    for (size_t i = 0; i < missing.count; i++) {
        fetch(session, missing.items[i], &ids);
        note_ids(session, missing.items[i], &ids);
    }
}

void tb_traces_load(tb_session *session) {
    tb_assessment *assessment = &session->assessment;
    tb_arena *arena = &session->caches.arenas[TB_CACHE_TRACES];
    assessment->unit_keys = tb_store_unit_keys(session->store, arena);
    assessment->unit_id_is_traced = TB_NEW(arena, bool, assessment->unit_keys.count);
    assessment->shared = tb_store_get_shared(session->store, arena, session->suite);
    if (!knows_ids(&session->caches.of[TB_CACHE_TRACES], &assessment->unit_keys)) {
        session->caches.of[TB_CACHE_TRACES] = (tb_cache){0};
    }
    tb_arena scratch = {0};
    if (assessment->unit_id_is_traced) {
        load_wanted(session, list_wanted(assessment, &scratch));
    }
    arena->failed |= scratch.failed;
    tb_arena_free(&scratch);
}

bool tb_traces_peek(const tb_session *session, tb_arena *arena, uint64_t hash,
                    tb_index_list *nodes) {
    const tb_index_list node_of_id = session->assessment.node_of_unit_id;
    bool exists = decode(arena, peek(session, hash), node_of_id.count, nodes);
    for (size_t i = 0; i < nodes->count; i++) {
        nodes->items[i] = node_of_id.items[nodes->items[i]];
    }
    return exists;
}

void tb_traces_prefetch(const tb_session *session, const tb_view *view, size_t place) {
    if (place + TB_MAP_AHEAD < view->candidates.count) {
        uint32_t index = view->candidates.items[place + TB_MAP_AHEAD];
        tb_map_prefetch(&session->caches.of[TB_CACHE_TRACES].places,
                        session->assessment.candidates[index].entry->trace);
    }
}

const tb_index_list *tb_traces_get(tb_session *session, uint64_t hash) {
    tb_index_list *nodes = &session->assessment.lent_trace;
    fetch(session, hash, nodes);
    session->arena.failed |= session->caches.arenas[TB_CACHE_TRACES].failed;
    return tb_traces_peek(session, &session->arena, hash, nodes) ? nodes : NULL;
}

static tb_bytes members_of(tb_session *session, tb_arena *arena, uint64_t hash) {
    tb_bytes bytes = peek(session, hash);
    return bytes.data ? bytes : tb_store_blob(session->store, arena, hash);
}

bool tb_traces_members(tb_session *session, uint64_t hash, tb_key_list *tests) {
    return tb_members_decode(&session->arena, members_of(session, &session->arena, hash), tests);
}

static void keep(tb_arena *arena, tb_cache *kept, uint64_t hash, tb_bytes bytes) {
    if (bytes.data) {
        tb_cache_put(arena, kept, hash, bytes);
    }
}

/* What no test has any more is left out, and the rest is put in the order of its use. */
void tb_traces_save(tb_session *session) {
    const tb_assessment *assessment = &session->assessment;
    if (!tb_caches_wants_saving(session, TB_CACHE_TRACES)) {
        return;
    }
    tb_arena scratch = {0};
    tb_cache kept = {.stamp = hash_ids(&assessment->unit_keys, assessment->unit_keys.count)};
    tb_writer id_count = {.arena = &scratch};
    tb_write_u64(&id_count, assessment->unit_keys.count);
    keep(&scratch, &kept, ID_COUNT_KEY, tb_writer_bytes(&id_count));
    for (size_t i = 0; i < assessment->shared.count; i++) {
        uint64_t hash = assessment->shared.items[i].trace;
        keep(&scratch, &kept, hash, peek(session, hash));
    }
    for (size_t i = 0; i < assessment->ledger.tests.count; i++) {
        const tb_entry *entry = assessment->candidates[i].entry;
        if (entry) {
            keep(&scratch, &kept, entry->trace, peek(session, entry->trace));
        }
        if (entry && entry->members) {
            keep(&scratch, &kept, entry->members, members_of(session, &scratch, entry->members));
        }
    }
    if (!scratch.failed) {
        tb_caches_write(session, TB_CACHE_TRACES, &kept);
    }
    tb_arena_free(&scratch);
}
