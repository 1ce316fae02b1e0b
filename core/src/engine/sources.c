#include "engine/sources.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/text.h"
#include "base/threads.h"
#include "scan/scan.h"

/* A larger file is hashed, not scanned, so any change to it runs all that load it. */
enum {
    MAX_SCANNED_SIZE = 64 << 20,
    MAX_RESOURCE_SIZE = 512 << 20,
    FILES_PER_THREAD = 16,
    STATS_PER_JOB = 256
};

typedef tb_status scanner(tb_arena *arena, tb_bytes bytes, tb_outline *outline, tb_error *error);

void tb_sources_add(tb_arena *arena, tb_sources *sources, tb_source source) {
    uint32_t index = (uint32_t)sources->all.count;
    bool is_source = source.input.kind == TB_INPUT_SOURCE;
    if (source.info.kind == TB_FILE_ABSENT || source.info.kind == TB_FILE_FOLDER ||
        (is_source && tb_map_has(&sources->by_key, source.input.key))) {
        return;
    }
    if (TB_PUSH(arena, &sources->all, source) && is_source) {
        tb_map_put(arena, &sources->by_key, source.input.key, index);
        tb_map_put(arena, &sources->by_identity, source.info.identity, index);
    }
}

static void stat_job(void *context, size_t job, unsigned worker) {
    (void)worker;
    const tb_source_list *found = context;
    for (size_t i = job * STATS_PER_JOB; i < found->count && i / STATS_PER_JOB == job; i++) {
        if (!found->items[i].entry) {
            found->items[i].info = tb_file_stat(found->items[i].path);
        }
    }
}

void tb_sources_take(tb_arena *arena, tb_sources *sources, tb_source_list found, unsigned threads) {
    tb_parallel_for((found.count + STATS_PER_JOB - 1) / STATS_PER_JOB, threads, stat_job, &found);
    sources->all = (tb_source_list){found.items, 0, found.capacity};
    tb_map_reserve(arena, &sources->by_key, found.count);
    tb_map_reserve(arena, &sources->by_identity, found.count);
    for (size_t i = 0; i < found.count; i++) {
        tb_sources_add(arena, sources, found.items[i]);
    }
}

static scanner *scanner_for(const tb_source *source) {
    uint64_t size = source->entry ? source->entry->size : source->info.size;
    if (source->input.kind != TB_INPUT_SOURCE || size > MAX_SCANNED_SIZE) {
        return NULL;
    }
    if (tb_text_ends(source->input.name, ".class")) {
        return tb_scan_class;
    }
    return tb_text_ends(source->input.name, ".py") ? tb_scan_python : NULL;
}

/* Sets the version, and gives the bytes if they are to be scanned. */
static tb_status read_version(tb_arena *scratch, tb_source *source, tb_bytes *bytes) {
    uint64_t hash = 0;
    tb_status status = TB_OK;
    if (source->entry || scanner_for(source)) {
        status = source->entry
                     ? tb_archive_unpack(scratch, source->entry, MAX_RESOURCE_SIZE, bytes, NULL)
                     : tb_file_read(scratch, source->path, MAX_SCANNED_SIZE, bytes, NULL);
        hash = status == TB_OK ? tb_file_hash_bytes(*bytes) : 0;
    } else {
        status = tb_file_hash(source->path, &hash, NULL);
    }
    source->unreadable = status != TB_OK;
    source->input.version = source->unreadable ? tb_unique_number() : hash;
    if (source->input.kind == TB_INPUT_SOURCE) {
        source->input.version = tb_hash_number(source->input.version, TB_SCAN_REVISION);
    }
    source->input.meaning = source->input.version;
    return status;
}

static tb_status scan(tb_arena *arena, tb_source *source, tb_bytes bytes, tb_error *error) {
    tb_outline *outline = TB_NEW(arena, tb_outline, 1);
    if (!outline) {
        return tb_fail_memory(error);
    }
    scanner *scan_bytes = source->unreadable ? NULL : scanner_for(source);
    tb_status status = scan_bytes ? scan_bytes(arena, bytes, outline, error)
                                  : tb_outline_opaque(arena, source->input.version, outline, error);
    if (status == TB_OK) {
        source->outline = outline;
        source->scanned = true;
        source->input.meaning = tb_outline_meaning(outline);
    }
    return status;
}

tb_status tb_source_read(tb_arena *arena, const tb_stamps *known, tb_source *source,
                         tb_error *error) {
    tb_arena scratch = {0};
    tb_bytes bytes = {0};
    tb_status status = TB_OK;
    if (read_version(&scratch, source, &bytes) == TB_ERROR_MEMORY) {
        status = tb_fail_memory(error);
    } else if (source->input.kind == TB_INPUT_SOURCE) {
        const tb_stamp *stamp = known ? tb_stamps_find_version(known, source->input.version) : NULL;
        if (stamp) {
            source->input.meaning = stamp->meaning;
        } else {
            status = scan(arena, source, bytes, error);
        }
    }
    tb_arena_free(&scratch);
    return status;
}

typedef struct {
    tb_sources *sources;
    const tb_stamps *stamps;
    tb_index_list unknown;
    tb_arena arenas[TB_MAX_THREADS];
} reading;

static void read_job(void *context, size_t index, unsigned worker) {
    reading *state = context;
    tb_arena *arena = &state->arenas[worker];
    tb_source *source = &state->sources->all.items[state->unknown.items[index]];
    arena->failed |= tb_source_read(arena, state->stamps, source, NULL) != TB_OK;
}

tb_status tb_sources_read(tb_arena *arena, tb_sources *sources, tb_stamps *stamps, unsigned threads,
                          tb_error *error) {
    reading state = {.sources = sources, .stamps = stamps};
    for (uint32_t i = 0; i < sources->all.count; i++) {
        tb_source *source = &sources->all.items[i];
        const tb_stamp *stamp = tb_stamps_find(stamps, source->input.key, &source->info);
        if (stamp) {
            source->input.version = stamp->version;
            source->input.meaning = stamp->meaning;
        } else {
            (void)TB_PUSH(arena, &state.unknown, i);
        }
    }
    size_t useful_threads = state.unknown.count / FILES_PER_THREAD + 1;
    tb_parallel_for(state.unknown.count,
                    useful_threads < threads ? (unsigned)useful_threads : threads, read_job,
                    &state);
    for (size_t worker = 0; worker < TB_MAX_THREADS; worker++) {
        tb_arena_adopt(arena, &state.arenas[worker]);
    }
    for (size_t i = 0; i < sources->all.count; i++) {
        if (!sources->all.items[i].unreadable) {
            tb_stamps_keep(stamps, &sources->all.items[i].input, &sources->all.items[i].info);
        }
    }
    return tb_arena_status(arena, error);
}
