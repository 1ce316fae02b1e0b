#include "engine/learned.h"

#include "base/text.h"
#include "engine/session.h"
#include "features/features.h"
#include "git/ignored.h"

enum {
    FORMAT_VERSION = 1,
    SHORTEST_COMMIT_NAME = 7
};

static const char *note_name(const tb_session *session) {
    return session->settings.language == TB_LANGUAGE_JVM ? "model.jvm" : "model.python";
}

static tb_ignored_commits resolve_ignored(tb_session *session, tb_arena *arena) {
    const tb_text_list *names = &session->settings.of[TB_SET_IGNORE_COMMITS].items;
    tb_ignored_commits ignored = {0};
    if (names->count) {
        tb_repository repository;
        tb_repository_open(arena, session->places.root, &repository);
        ignored = tb_ignored_commits_resolve(arena, &repository, names);
        tb_repository_close(&repository);
    }
    return ignored;
}

/* The beginning of an id counts even where there is no repository to complete it. */
static bool is_ignored(const tb_session *session, const tb_ignored_commits *ignored,
                       const char *commit) {
    const tb_text_list *names = &session->settings.of[TB_SET_IGNORE_COMMITS].items;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        size_t same = 0;
        while (name[same] && tb_to_lower(name[same]) == tb_to_lower(commit[same])) {
            same++;
        }
        if (!name[same] && same >= SHORTEST_COMMIT_NAME) {
            return true;
        }
    }
    if (!names->count || strlen(commit) != (size_t)2 * TB_COMMIT_ID_SIZE) {
        return false;
    }
    tb_commit_id id = {0};
    for (size_t i = 0; commit[i]; i++) {
        int digit = tb_is_digit(commit[i]) ? commit[i] - '0' : tb_to_lower(commit[i]) - 'a' + 10;
        id.bytes[i / 2] = (uint8_t)(id.bytes[i / 2] << 4 | (digit & 0xf));
    }
    return tb_commit_is_ignored(ignored, &id);
}

tb_stored_changes tb_learned_changes(tb_session *session, tb_arena *arena, tb_language language) {
    tb_stored_changes changes = tb_store_get_changes(session->store, arena, language);
    tb_ignored_commits ignored = resolve_ignored(session, arena);
    size_t kept = 0;
    for (size_t i = 0; i < changes.count; i++) {
        if (!is_ignored(session, &ignored, changes.items[i].change.commit)) {
            changes.items[kept++] = changes.items[i];
        }
    }
    changes.count = kept;
    return changes;
}

tb_fault_counts tb_count_faults(const tb_stored_changes *changes) {
    tb_fault_counts counts = {0};
    for (size_t i = 0; i < changes->count; i++) {
        tb_sample_source source = changes->items[i].change.source;
        counts.by_real[tb_source_is_real(source)] += changes->items[i].faulty;
        counts.observed += changes->items[i].faulty && source != TB_FROM_IMPORT;
    }
    return counts;
}

void tb_checksum_append(tb_writer *writer) {
    tb_write_u64(writer, tb_hash_bytes(0, writer->data, writer->size));
}

tb_reader tb_checksum_verify(tb_bytes bytes) {
    if (bytes.size <= sizeof(uint64_t)) {
        return (tb_reader){.failed = true};
    }
    tb_reader reader = {.rest = {bytes.data, bytes.size - sizeof(uint64_t)}};
    tb_reader end = {.rest = {bytes.data + reader.rest.size, sizeof(uint64_t)}};
    reader.failed = tb_read_u64(&end) != tb_hash_bytes(0, reader.rest.data, reader.rest.size);
    return reader;
}

void tb_learned_save(tb_session *session, tb_learned *learned) {
    tb_arena scratch = {0};
    tb_writer writer = {.arena = &scratch};
    tb_write_varint(&writer, FORMAT_VERSION);
    tb_write_varint(&writer, learned->faults.observed);
    tb_write_varint(&writer, learned->faults.by_real[false]);
    tb_write_varint(&writer, learned->faults.by_real[true]);
    tb_write_u64(&writer, (uint64_t)learned->newest_run_us);
    tb_write_varint(&writer, learned->commits.count);
    for (size_t i = 0; i < learned->commits.count; i++) {
        tb_write_text(&writer, learned->commits.items[i]);
    }
    tb_rates_encode(&learned->rates, &writer);
    tb_scorer_encode(&learned->scorer, &writer);
    if (!scratch.failed) {
        tb_checksum_append(&writer);
        tb_store_set_note(session->store, "", note_name(session), tb_writer_bytes(&writer));
    }
    session->arena.failed |= scratch.failed;
    learned->unsaved = false;
    tb_arena_free(&scratch);
}

bool tb_learned_decode(tb_arena *arena, tb_reader reader, tb_learned *learned) {
    if (tb_read_varint(&reader) != FORMAT_VERSION) {
        return false;
    }
    learned->faults.observed = tb_read_below(&reader, UINT32_MAX);
    learned->faults.by_real[false] = tb_read_below(&reader, UINT32_MAX);
    learned->faults.by_real[true] = tb_read_below(&reader, UINT32_MAX);
    learned->newest_run_us = (int64_t)tb_read_u64(&reader);
    for (uint32_t left = tb_read_count(&reader); left > 0; left--) {
        const char *commit = tb_read_text(&reader);
        (void)TB_PUSH(arena, &learned->commits, commit);
    }
    learned->rates = tb_rates_decode(arena, &reader);
    tb_scorer_decode(arena, &reader, &learned->scorer);
    return !reader.failed && !arena->failed;
}

static bool is_outdated(tb_session *session, const tb_learned *learned) {
    tb_ignored_commits ignored = resolve_ignored(session, &session->arena);
    for (size_t i = 0; i < learned->commits.count; i++) {
        if (is_ignored(session, &ignored, learned->commits.items[i])) {
            return true;
        }
    }
    return learned->scorer.models[0].trees.feature_count != tb_feature_count();
}

void tb_learned_load(tb_session *session, tb_learned *learned) {
    if (learned->loaded) {
        return;
    }
    tb_bytes bytes = tb_store_note(session->store, &session->arena, "", note_name(session));
    bool readable = tb_learned_decode(&session->arena, tb_checksum_verify(bytes), learned);
    if (!readable || (learned->scorer.usable && is_outdated(session, learned))) {
        *learned = (tb_learned){.outdated = bytes.size > 0};
    }
    learned->loaded = true;
}

static void note_origins(tb_session *session, const tb_stored_changes *changes,
                         tb_learned *learned) {
    learned->faults = tb_count_faults(changes);
    learned->commits = (tb_text_list){0};
    for (size_t i = 0; i < changes->count; i++) {
        const tb_sampled_change *change = &changes->items[i].change;
        if (change->commit[0]) {
            (void)TB_PUSH(&session->arena, &learned->commits,
                          tb_session_keep(session, change->commit));
        }
        if (change->source == TB_FROM_RUN) {
            learned->newest_run_us = change->time_us;
        }
    }
    tb_text_list_settle(&learned->commits);
}

tb_status tb_learned_fit(tb_session *session, tb_learned *learned, const tb_fit_request *request,
                         tb_error *error) {
    tb_arena scratch = {0};
    tb_store_begin(session->store, false);
    tb_stored_changes changes = tb_learned_changes(session, &scratch, session->settings.language);
    while (request->until_us && changes.count &&
           changes.items[changes.count - 1].change.time_us > request->until_us) {
        changes.count--;
    }
    tb_samples samples =
        tb_store_get_samples(session->store, &scratch, &changes, tb_feature_count());
    tb_status status = tb_store_end(session->store, tb_arena_status(&scratch, error), error);
    tb_rates rates = tb_rates_learn(&session->arena, &samples, true);
    if (status == TB_OK) {
        tb_fit_options options = {tb_features_with(TB_TRAIT_TELLTALE),
                                  request->search,
                                  session->threads,
                                  request->draft,
                                  request->steps,
                                  request->search_us};
        status = tb_scorer_fit(&session->arena, &samples, &options, &learned->scorer, error);
    }
    if (status == TB_OK && !(request->draft && request->draft->steps_done)) {
        learned->rates = rates;
        note_origins(session, &changes, learned);
        learned->outdated = false;
        learned->loaded = learned->unsaved = true;
    }
    tb_arena_free(&scratch);
    return status;
}

static void keep_newest_faults(tb_stored_changes *changes, int64_t after_us) {
    size_t first = changes->count;
    for (size_t i = changes->count;
         i-- > 0 && changes->count - first < TB_SCORER_FAULTS_IN_A_CHECK;) {
        tb_stored_change each = changes->items[i];
        if (each.faulty && each.change.source == TB_FROM_RUN && each.change.time_us > after_us) {
            changes->items[--first] = each;
        }
    }
    if (first) {
        *changes = (tb_stored_changes){changes->items + first, changes->count - first, 0};
    }
}

tb_status tb_learned_check(tb_session *session, tb_learned *learned, tb_error *error) {
    tb_arena scratch = {0};
    tb_store_begin(session->store, false);
    tb_stored_changes changes = tb_learned_changes(session, &scratch, session->settings.language);
    keep_newest_faults(&changes, learned->newest_run_us);
    tb_samples samples =
        tb_store_get_samples(session->store, &scratch, &changes, tb_feature_count());
    tb_status status = tb_store_end(session->store, tb_arena_status(&scratch, error), error);
    for (size_t row = 0; row < samples.row_count; row++) {
        tb_rates_apply(&learned->rates, &samples.rows[row],
                       samples.features + row * samples.feature_count);
    }
    if (status == TB_OK) {
        status =
            tb_scorer_check(&session->arena, &samples, session->threads, &learned->scorer, error);
        learned->unsaved = true;
    }
    tb_arena_free(&scratch);
    return status;
}
