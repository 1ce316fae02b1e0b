/* Preparing a session: the context, the runner's own inputs, and the start of the run in the store.
 * Writing now finds a store that is read-only or full before any test has been left out. */
#include "base/clock.h"
#include "base/paths.h"
#include "base/text.h"
#include "engine/replay.h"
#include "engine/watch.h"
#include "store/ledger.h"

enum {
    BROKEN_VERSIONS_KEPT = 256
};

static uint64_t hash_pair(const tb_session *session, const char *name, const char *value) {
    uint64_t hash = tb_hash_text(0, name);
    return value ? tb_session_hash_value(session, hash, value) : hash;
}

/* A sum, so that the order of the pairs does not count. */
static uint64_t hash_context(const tb_session *session, const tb_runner *runner) {
    uint64_t context = tb_hash_text(session->settings.language, session->suite);
    for (size_t i = 0; i < runner->context_count; i++) {
        context += hash_pair(session, runner->context[i].name, runner->context[i].value);
    }
    const tb_text_list *variables = &session->settings.of[TB_SET_CONTEXT].items;
    for (size_t i = 0; i < variables->count; i++) {
        const char *name = variables->items[i];
        context += ~hash_pair(session, name, tb_environment_get(session->environment, name));
    }
    return context;
}

static void add_runner_inputs(tb_session *session, const tb_runner *runner) {
    for (size_t i = 0; i < runner->input_count; i++) {
        const tb_pair *pair = &runner->inputs[i];
        const char *name =
            tb_session_keep(session, pair->value ? pair->name : tb_path_base(pair->name));
        uint64_t version =
            pair->value ? tb_session_hash_value(session, 0, pair->value)
                        : tb_watch_file_version(session, tb_hash_text(0, name), pair->name, true);
        (void)TB_PUSH(&session->arena, &session->content,
                      tb_input_make(TB_INPUT_RUNNER, name, version));
    }
}

static void fix_content(tb_session *session) {
    tb_content_settle(&session->content);
    tb_content_cut(&session->content, &session->chunked);
    for (size_t i = 0; i < session->content.count; i++) {
        const tb_input *input = &session->content.items[i];
        if (input->kind == TB_INPUT_SOURCE) {
            session->meaning += tb_hash_number(input->key, input->meaning);
        }
        (void)TB_PUSH(&session->arena, &session->recording.content, *input);
    }
}

/* The host checks a source only when it is fresh, so the store remembers which ones failed. */
static void recall_broken(tb_session *session, tb_names broken_paths) {
    tb_key_list *versions = &session->broken_versions;
    for (size_t i = 0; i < broken_paths.count; i++) {
        const tb_source *source = tb_session_test_source(session, broken_paths.items[i]);
        if (source) {
            (void)TB_PUSH(&session->arena, versions, source->input.version);
        }
    }
    tb_reader reader = {
        .rest = tb_store_note(session->store, &session->arena, session->suite, TB_NOTE_BROKEN)};
    for (int i = 0; i < BROKEN_VERSIONS_KEPT && reader.rest.size >= sizeof(uint64_t); i++) {
        (void)TB_PUSH(&session->arena, versions, tb_read_u64(&reader));
    }
    if (session->writes && broken_paths.count) {
        tb_writer writer = {.arena = &session->arena};
        for (size_t i = 0; i < versions->count; i++) {
            tb_write_u64(&writer, versions->items[i]);
        }
        tb_store_set_note(session->store, session->suite, TB_NOTE_BROKEN, tb_writer_bytes(&writer));
    }
    tb_key_list_settle(versions);
}

/* The store keeps a chunk's outlines for as long as it keeps the chunk. */
static void save_content(tb_session *session) {
    bool is_known[TB_CHUNK_COUNT];
    for (size_t i = 0; i < TB_CHUNK_COUNT; i++) {
        is_known[i] = tb_store_has_content(session->store, session->chunked.chunk_hashes[i]);
    }
    for (size_t i = 0; i < session->sources.all.count; i++) {
        tb_source *source = &session->sources.all.items[i];
        if (source->input.kind == TB_INPUT_SOURCE &&
            (source->scanned || !is_known[tb_chunk_of(source->input.key)]) &&
            !tb_store_has_outline(session->store, source->input.version) &&
            tb_session_outline(session, source) && source->scanned) {
            tb_store_put_outline(session->store, source->input.version, source->outline);
        }
    }
    tb_store_put_content(session->store, &session->chunked);
}

static void start_run(tb_session *session) {
    tb_recording *recording = &session->recording;
    save_content(session);
    if (session->stamps.changed) {
        tb_writer writer = {.arena = &session->arena};
        tb_stamps_encode(&session->stamps, &writer);
        tb_store_set_note(session->store, session->suite, TB_NOTE_STAMPS, tb_writer_bytes(&writer));
    }
    recording->run = (tb_run){
        .id = tb_unique_number(),
        .suite = session->suite,
        .context = session->context,
        .content = session->chunked.hash,
        .baseline = tb_store_add_baseline(session->store, session->suite, session->context,
                                          session->chunked.hash),
        .started_us = session->stamps.opened_ns / 1000,
        .mode = session->settings.of[TB_SET_MODE].text,
    };
    recording->run_number = tb_store_add_run(session->store, &recording->run);
}

static tb_status meet_store(tb_session *session, tb_names broken_paths, tb_error *error) {
    if (session->writes && !tb_store_is_on_disk(session->store)) {
        tb_store_close(session->store);
        tb_status status =
            tb_store_open(&session->store, session->places.store, TB_STORE_CREATE, error);
        if (status != TB_OK) {
            return status;
        }
    }
    tb_store_begin(session->store, session->writes);
    recall_broken(session, broken_paths);
    if (session->writes) {
        start_run(session);
    }
    return tb_store_end(session->store, tb_arena_status(&session->arena, error), error);
}

static const char *keep_or_null(tb_session *session, const char *text) {
    return text ? tb_session_keep(session, text) : NULL;
}

static void note_budget_sharing(tb_session *session, const tb_runner *runner) {
    session->workers = runner->workers ? runner->workers : 1;
    session->spent_us = runner->spent_us;
    for (size_t i = 0; i < runner->later_suites.count; i++) {
        (void)TB_PUSH(&session->arena, &session->later_suites,
                      tb_session_keep(session, runner->later_suites.items[i]));
    }
}

tb_status tb_session_prepare(tb_session *session, const tb_runner *runner, tb_error *error) {
    if (session->stage != TB_STAGE_OPEN) {
        return tb_fail(error, TB_ERROR_USAGE,
                       "tb_session_prepare was called twice, or on a disabled session");
    }
    uint64_t started_us = tb_clock_steady_us();
    session->stage = TB_STAGE_PREPARED;
    session->context = hash_context(session, runner);
    session->filter = tb_session_keep(session, runner->filter ? runner->filter : "");
    session->run_all_reason = keep_or_null(session, runner->run_all_reason);
    session->untraced_reason = keep_or_null(session, runner->untraced_reason);
    session->keep_order =
        runner->keep_order || session->settings.of[TB_SET_ORDER].whole == TB_ORDER_KEEP;
    session->for_training = runner->for_training;
    session->writes &= !runner->read_only;
    note_budget_sharing(session, runner);
    add_runner_inputs(session, runner);
    fix_content(session);
    tb_status status = tb_replay_load(session, error);
    status = status == TB_OK ? meet_store(session, runner->broken_sources, error) : status;
    session->busy_us += tb_clock_steady_us() - started_us;
    return tb_session_end_step(session, status, error);
}
