#include "engine/caches.h"

#include "base/paths.h"
#include "engine/session.h"

static const char *path_of(const tb_session *session, tb_arena *arena, tb_cache_kind kind) {
    static const char *const NAMES[TB_CACHE_COUNT] = {[TB_CACHE_OUTLINES] = "outlines.cache",
                                                      [TB_CACHE_TRACES] = "traces.cache",
                                                      [TB_CACHE_LINKS] = "links.cache"};
    return tb_path_join(arena, session->places.store, NAMES[kind]);
}

static void decode(tb_arena *arena, tb_bytes bytes, tb_outline *outline) {
    if (!bytes.data || tb_outline_decode(arena, bytes, outline, NULL) != TB_OK) {
        *outline = (tb_outline){0};
    }
}

void tb_caches_read(tb_session *session) {
    tb_caches *caches = &session->caches;
    const tb_source_list *sources = &session->sources.all;
    if (caches->are_read || session->settings.language != TB_LANGUAGE_PYTHON) {
        return;
    }
    caches->are_read = true;
    for (tb_cache_kind kind = 0; kind < TB_CACHE_COUNT; kind++) {
        tb_arena *arena = &caches->arenas[kind];
        caches->of[kind] = tb_cache_read(arena, path_of(session, arena, kind));
    }
    tb_arena *arena = &caches->arenas[TB_CACHE_OUTLINES];
    caches->outlines = TB_NEW(arena, tb_outline, sources->count);
    for (size_t i = 0; caches->outlines && i < sources->count; i++) {
        uint64_t version = sources->items[i].input.version;
        decode(arena, tb_cache_take(&caches->of[TB_CACHE_OUTLINES], version), &caches->outlines[i]);
    }
}

void tb_caches_give_outlines(tb_session *session) {
    tb_caches *caches = &session->caches;
    tb_arena *arena = &caches->arenas[TB_CACHE_OUTLINES];
    tb_caches_read(session);
    for (size_t i = 0; caches->outlines && i < session->sources.all.count; i++) {
        tb_source *source = &session->sources.all.items[i];
        tb_outline *outline = &caches->outlines[i];
        if (!outline->units) {
            tb_bytes bytes = tb_store_blob(session->store, arena, source->input.version);
            decode(arena, bytes, outline);
            if (outline->units) {
                tb_cache_put(arena, &caches->of[TB_CACHE_OUTLINES], source->input.version, bytes);
            }
        }
        if (outline->units && !source->outline) {
            source->outline = outline;
        }
    }
    session->arena.failed |= arena->failed;
    tb_caches_save(session, TB_CACHE_OUTLINES);
}

bool tb_caches_wants_saving(const tb_session *session, tb_cache_kind kind) {
    return session->settings.language == TB_LANGUAGE_PYTHON && session->writes &&
           !session->arena.failed && !session->caches.arenas[kind].failed &&
           tb_cache_is_worth_saving(&session->caches.of[kind]);
}

void tb_caches_write(tb_session *session, tb_cache_kind kind, const tb_cache *cache) {
    tb_cache_save(cache, path_of(session, &session->arena, kind));
}

void tb_caches_save(tb_session *session, tb_cache_kind kind) {
    if (tb_caches_wants_saving(session, kind)) {
        tb_caches_write(session, kind, &session->caches.of[kind]);
    }
}

void tb_caches_free(tb_session *session, tb_cache_kind kind) {
    tb_arena_free(&session->caches.arenas[kind]);
    session->caches.of[kind] = (tb_cache){0};
}

void tb_caches_remove(tb_session *session) {
    for (tb_cache_kind kind = 0; kind < TB_CACHE_COUNT; kind++) {
        tb_file_remove(path_of(session, &session->arena, kind));
    }
}
