/* Opening a session, which fixes the content, and closing it. */
#include "base/clock.h"
#include "base/text.h"
#include "base/threads.h"
#include "engine/watch.h"

#include <stdlib.h>

static tb_status read_options(tb_session *session, const tb_options *options, tb_error *error) {
    tb_arena *arena = &session->arena;
    tb_status status = tb_settings_read(arena, options, &session->settings, error);
    if (status != TB_OK) {
        return status;
    }
    unsigned threads = session->settings.of[TB_SET_THREADS].whole;
    session->threads = threads ? threads : tb_processor_count();
    session->suite = tb_session_keep(session, options->suite ? options->suite : "");
    tb_text_list environment = {0};
    for (size_t i = 0; i < options->environment_count; i++) {
        (void)TB_PUSH(arena, &environment, tb_session_keep(session, options->environment[i]));
    }
    session->environment = (tb_names){environment.items, environment.count};
    session->writes = !session->settings.of[TB_SET_DRY_RUN].whole &&
                      !session->settings.of[TB_SET_READ_ONLY].whole;
    return tb_places_init(arena, options, &session->settings, &session->places, error);
}

tb_status tb_session_make(tb_session **session, const tb_options *options, tb_error *error) {
    tb_session *made = calloc(1, sizeof *made);
    *session = made;
    if (!made) {
        return tb_fail_memory(error);
    }
    made->stamps = (tb_stamps){.arena = &made->arena, .opened_ns = tb_clock_wall_ns()};
    return tb_session_end_step(made, read_options(made, options, error), error);
}

static tb_status open_store(tb_session *session, tb_error *error) {
    tb_status status =
        tb_store_open(&session->store, session->places.store,
                      session->writes ? TB_STORE_EXISTING : TB_STORE_READ_ONLY, error);
    if (status != TB_OK) {
        return status;
    }
    tb_store_begin(session->store, false);
    tb_stamps_decode(&session->stamps, tb_store_note(session->store, &session->arena,
                                                     session->suite, TB_NOTE_STAMPS));
    tb_store_get_watched(session->store, &session->arena, session->suite, &session->content);
    return tb_store_end(session->store, TB_OK, error);
}

static tb_status read_sources(tb_session *session, tb_error *error) {
    tb_sources *sources = &session->sources;
    tb_source_list found = {0};
    tb_status status =
        session->settings.language == TB_LANGUAGE_JVM
            ? tb_sources_find_jvm(&session->places, &found, error)
            : tb_sources_find_python(&session->places, &found, &session->content, error);
    status = status == TB_OK ? tb_arena_status(&session->arena, error) : status;
    if (status == TB_OK) {
        tb_sources_take(&session->arena, sources, found, session->threads);
        status =
            tb_sources_read(&session->arena, sources, &session->stamps, session->threads, error);
    }
    for (size_t i = 0; status == TB_OK && i < sources->all.count; i++) {
        (void)TB_PUSH(&session->arena, &session->content, sources->all.items[i].input);
    }
    return status;
}

static tb_status list_fresh_sources(tb_session *session, tb_error *error) {
    if (session->stamps.stored.count == 0) {
        return TB_OK;
    }
    tb_store_begin(session->store, false);
    for (size_t i = 0; i < session->sources.all.count; i++) {
        const tb_source *source = &session->sources.all.items[i];
        if (source->scanned && tb_text_ends(source->path, ".py") &&
            !tb_store_has_outline(session->store, source->input.version)) {
            (void)TB_PUSH(&session->arena, &session->fresh_sources, source->path);
        }
    }
    tb_text_list_settle(&session->fresh_sources);
    return tb_store_end(session->store, TB_OK, error);
}

tb_status tb_session_open(tb_session **session, const tb_options *options, tb_error *error) {
    static tb_status (*const STEPS[])(tb_session *, tb_error *) = {
        open_store, read_sources, list_fresh_sources, tb_watch_known};
    uint64_t started_us = tb_clock_steady_us();
    tb_session *opened = NULL;
    *session = NULL;
    tb_status status = tb_session_make(&opened, options, error);
    if (!opened) {
        return status;
    }
    bool disabled = opened->settings.of[TB_SET_DISABLE].whole;
    for (size_t i = 0; status == TB_OK && !disabled && i < TB_COUNT_OF(STEPS); i++) {
        status = tb_session_end_step(opened, STEPS[i](opened, error), error);
    }
    if (status != TB_OK) {
        tb_session_close(opened);
        return status;
    }
    opened->stage = disabled ? TB_STAGE_ENDED : TB_STAGE_OPEN;
    opened->busy_us = tb_clock_steady_us() - started_us;
    *session = opened;
    return TB_OK;
}

const char *tb_session_setting(const tb_session *session, const char *name) {
    tb_setting_id id = tb_setting_find(name);
    if (id == TB_SET_STORE) {
        return session->places.store;
    }
    return id < TB_SET_COUNT ? session->settings.of[id].text : NULL;
}

tb_names tb_session_code_paths(const tb_session *session) {
    return (tb_names){session->places.code_paths.items, session->places.code_paths.count};
}

tb_names tb_session_fresh_sources(const tb_session *session) {
    return (tb_names){session->fresh_sources.items, session->fresh_sources.count};
}

void tb_session_close(tb_session *session) {
    if (session) {
        tb_store_close(session->store);
        for (tb_cache_kind kind = 0; kind < TB_CACHE_COUNT; kind++) {
            tb_caches_free(session, kind);
        }
        tb_arena_free(&session->arena);
        free(session);
    }
}
