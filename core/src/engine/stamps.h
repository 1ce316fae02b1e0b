/* The stat cache: the version of each file, by its name and stamp, so that a file that was not
 * touched is not read. It decides nothing; a miss costs one read. */
#ifndef TB_ENGINE_STAMPS_H
#define TB_ENGINE_STAMPS_H

#include "base/files.h"
#include "base/map.h"
#include "domain/content.h"

#define TB_NOTE_STAMPS "stamps"

typedef struct {
    uint64_t key; /* of the input and its stamp together */
    uint64_t version;
    uint64_t meaning;
} tb_stamp;

typedef struct {
    tb_arena *arena;
    int64_t opened_ns; /* when the session began, on the wall clock */
    TB_LIST(tb_stamp) stored;
    tb_map by_key;
    tb_map by_version;
    TB_LIST(tb_stamp) current;
    bool changed;
} tb_stamps;

/* Bytes that are damaged, or from another revision of the scanners, give an empty cache. */
void tb_stamps_decode(tb_stamps *stamps, tb_bytes bytes);
void tb_stamps_encode(const tb_stamps *stamps, tb_writer *writer);

/* These two may be called from several threads. They give NULL for a miss. */
const tb_stamp *tb_stamps_find(const tb_stamps *stamps, uint64_t input_key,
                               const tb_file_info *info);
const tb_stamp *tb_stamps_find_version(const tb_stamps *stamps, uint64_t version);

void tb_stamps_keep(tb_stamps *stamps, const tb_input *input, const tb_file_info *info);

/* A file that changed within a clock tick of being read may change again and keep its stamp. */
bool tb_stamps_can_trust(const tb_stamps *stamps, const tb_file_info *info);

#endif
