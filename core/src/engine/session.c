/* What all of a session's steps share. */
#include "engine/session.h"

#include "base/paths.h"
#include "base/text.h"
#include "domain/keys.h"
#include "engine/report.h"

const char *tb_version(void) {
    return TB_VERSION;
}

void tb_say(tb_session *session, tb_message_level level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *words = tb_arena_vformat(&session->arena, format, arguments);
    va_end(arguments);
    const char *line =
        words ? tb_arena_format(&session->arena, "tiebreak: %s", tb_phrase_line(session, words))
              : NULL;
    if (line) {
        (void)TB_PUSH(&session->arena, &session->messages, (tb_message){level, line});
    }
}

bool tb_session_next_message(tb_session *session, tb_message *message) {
    if (session->messages_taken == session->messages.count) {
        return false;
    }
    *message = session->messages.items[session->messages_taken++];
    return true;
}

const char *tb_session_keep(tb_session *session, const char *text) {
    const char *copy = tb_arena_text(&session->arena, text);
    return copy ? copy : "";
}

uint64_t tb_session_hash_value(const tb_session *session, uint64_t hash, const char *value) {
    const char *root = session->places.root;
    for (const char *found = strstr(value, root); found; found = strstr(value, root)) {
        hash = tb_hash_bytes(hash, value, (size_t)(found - value));
        value = found + strlen(root);
    }
    return tb_hash_text(hash, value);
}

tb_status tb_session_check_prepared(const tb_session *session, const char *call, tb_error *error) {
    if (session->stage == TB_STAGE_PREPARED) {
        return TB_OK;
    }
    return tb_fail(error, TB_ERROR_USAGE, "%s was called %s", call,
                   session->stage == TB_STAGE_OPEN ? "before tb_session_prepare"
                                                   : "after the session ended or failed");
}

tb_status tb_session_end_step(tb_session *session, tb_status status, tb_error *error) {
    /* Whatever else went wrong may only have followed from it. */
    if (session->arena.failed) {
        status = tb_fail_memory(error);
    }
    if (status != TB_OK) {
        session->stage = TB_STAGE_ENDED;
    }
    return status;
}

const tb_outline *tb_session_outline(tb_session *session, tb_source *source) {
    tb_outline *stored = source->outline ? NULL : TB_NEW(&session->arena, tb_outline, 1);
    if (!stored) {
        return source->outline;
    }
    if (tb_store_get_outline(session->store, &session->arena, source->input.version, stored)) {
        source->outline = stored;
        return stored;
    }
    /* Tidying can drop an outline that the stamps still name. */
    tb_source again = *source;
    session->arena.failed |= tb_source_read(&session->arena, NULL, &again, NULL) != TB_OK;
    source->outline = again.outline;
    source->scanned = again.input.version == source->input.version;
    source->is_overtaken = !source->scanned;
    return source->outline;
}

tb_source *tb_session_test_source(tb_session *session, const char *file) {
    const tb_sources *sources = &session->sources;
    uint32_t index = tb_map_get(&sources->by_key, tb_key_file(file));
    if (index == TB_NONE && session->settings.language == TB_LANGUAGE_PYTHON && file[0]) {
        tb_arena scratch = {0};
        tb_file_info info = tb_file_stat(tb_path_join(&scratch, session->places.root, file));
        index = tb_map_get(&sources->by_identity, info.identity);
        session->arena.failed |= scratch.failed;
        tb_arena_free(&scratch);
    }
    return tb_sources_at(sources, index);
}

const char *tb_session_test_file(tb_session *session, const char *id, const char *file) {
    if (session->settings.language == TB_LANGUAGE_PYTHON) {
        return tb_session_keep(session, file ? file : "");
    }
    char *path = tb_arena_format(&session->arena, "%s.class", id);
    for (size_t i = 0; path && id[i]; i++) {
        path[i] = (char)(id[i] == '.' ? '/' : id[i]);
    }
    return path ? path : "";
}
