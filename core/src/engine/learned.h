/* All that has been learned from a language's samples, and how it gets into and out of the store.
 * A language's suites share it. */
#ifndef TB_ENGINE_LEARNED_H
#define TB_ENGINE_LEARNED_H

#include "features/rates.h"
#include "rank/cutoff.h"
#include "store/samples.h"

/* Faulty changes, by whether they were real. Imported runs count as not. */
typedef struct {
    uint32_t by_real[2];
    uint32_t observed; /* all but the imported */
} tb_fault_counts;

typedef struct {
    tb_scorer scorer;
    tb_rates rates;

    /* What it was fitted on. */
    tb_fault_counts faults;
    int64_t newest_run_us;
    tb_text_list commits;

    bool loaded;
    /* The stored scorer has other features, or knows a commit that is now ignored. */
    bool outdated;
    bool unsaved;
} tb_learned;

/* Call these three within a transaction. Damaged bytes give a scorer that is not usable. */
void tb_learned_load(tb_session *session, tb_learned *learned);
void tb_learned_save(tb_session *session, tb_learned *learned);
/* The stored changes, less those of the commits in `ignore_commits`. */
tb_stored_changes tb_learned_changes(tb_session *session, tb_arena *arena, tb_language language);

/* False if the bytes are damaged, or of another format. */
bool tb_learned_decode(tb_arena *arena, tb_reader reader, tb_learned *learned);

tb_fault_counts tb_count_faults(const tb_stored_changes *changes);

typedef struct {
    int64_t until_us; /* leaves out later changes, unless it is 0 */
    /* As in tb_fit_options. */
    bool search;
    tb_draft *draft;
    uint32_t steps;
    uint64_t search_us;
} tb_fit_request;

/* Fits on those changes. It does not save, and changes nothing if it leaves a draft. */
tb_status tb_learned_fit(tb_session *session, tb_learned *learned, const tb_fit_request *request,
                         tb_error *error);

/* Ends bytes with their hash, and reads them without it; the reader has failed if they differ. A
 * flipped bit in a cutoff or a score would pass every other check. */
void tb_checksum_append(tb_writer *writer);
tb_reader tb_checksum_verify(tb_bytes bytes);

/* Checks the cutoffs on the newest faults that ordinary runs have met since the fit. */
tb_status tb_learned_check(tb_session *session, tb_learned *learned, tb_error *error);

#endif
