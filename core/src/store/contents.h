/* Contents, outlines and watched inputs in the store.
 *
 * A content is cut into chunks by the top bits of its keys, and each chunk is stored under its
 * hash. Contents that differ in a few files share the other chunks, and comparing them reads only
 * the chunks that differ. */
#ifndef TB_STORE_CONTENTS_H
#define TB_STORE_CONTENTS_H

#include "base/map.h"
#include "domain/content.h"
#include "domain/outline.h"
#include "store/store.h"

enum {
    TB_CHUNK_BITS = 6,
    TB_CHUNK_COUNT = 1 << TB_CHUNK_BITS
};

/* It points into the content that it was made from. */
typedef struct {
    uint64_t hash;
    uint64_t chunk_hashes[TB_CHUNK_COUNT]; /* 0 for an empty chunk */
    tb_content chunks[TB_CHUNK_COUNT];
} tb_chunked_content;

void tb_content_cut(const tb_content *content, tb_chunked_content *chunked);

static inline size_t tb_chunk_of(uint64_t input_key) {
    return input_key >> (64 - TB_CHUNK_BITS);
}

/* For a content's hash, or a chunk's. */
bool tb_store_has_content(tb_store *store, uint64_t hash);
void tb_store_put_content(tb_store *store, const tb_chunked_content *content);

/* Appends its inputs, sorted by key. False if it is no longer there. */
bool tb_store_get_content(tb_store *store, tb_arena *arena, uint64_t hash, tb_content *content);

/* Lists how `today` differs from a stored content. False if that is no longer there. */
bool tb_store_compare_content(tb_store *store, tb_arena *arena, uint64_t stored,
                              const tb_chunked_content *today, tb_difference *difference);

/* Whether a stored content, or one chunk, matches its hash. */
bool tb_store_check_content(tb_store *store, tb_arena *arena, uint64_t hash, bool is_chunk);

bool tb_store_has_outline(tb_store *store, uint64_t version);
bool tb_store_get_outline(tb_store *store, tb_arena *arena, uint64_t version, tb_outline *outline);
void tb_store_put_outline(tb_store *store, uint64_t version, const tb_outline *outline);

/* Appends the inputs that the suite's traces name, without versions. */
void tb_store_get_watched(tb_store *store, tb_arena *arena, const char *suite, tb_content *inputs);
void tb_store_watch(tb_store *store, const char *suite, const tb_input *input);

/* Adds to `blobs` the hash of a content, and those of its chunks and its sources' outlines. */
void tb_store_mark_content(tb_store *store, tb_arena *arena, uint64_t content, tb_map *blobs);

#endif
