/* A set of mutants, from Python's sources or from the host's sites. */
#include "engine/train/training.h"

static void draw_site(tb_attempt *attempt, tb_trained_suite *suite, const tb_index_list *sites) {
    unsigned available = 0;
    for (size_t i = 0; i < sites->count; i++) {
        available |= 1U << suite->site_kinds[sites->items[i]];
    }
    tb_mutant_kind kind = tb_draw_kind(&suite->deck, available);
    uint32_t drawn = 0;
    uint32_t seen = 0;
    for (size_t i = 0; i < sites->count; i++) {
        if (suite->site_kinds[sites->items[i]] == kind &&
            tb_random_below(&suite->deck.random, ++seen) == 0) {
            drawn = sites->items[i];
        }
    }
    (void)TB_PUSH(&attempt->arena, &attempt->sites, drawn);
}

/* An operator's mutants on one line share it: if one keeps a module from loading, so may the rest.
 */
static uint64_t place_of(const char *path, const tb_mutant *mutant) {
    return tb_hash_text(tb_hash_text(mutant->line, path), mutant->operator_name);
}

static void drop_shunned(const tb_trained_suite *suite, const char *path, tb_mutants *mutants) {
    size_t kept = 0;
    for (size_t i = 0; i < mutants->count; i++) {
        if (!tb_map_has(&suite->shunned, place_of(path, &mutants->items[i]))) {
            mutants->items[kept++] = mutants->items[i];
        }
    }
    mutants->count = kept;
}

static void mutate_module(tb_training *training, tb_trained_suite *suite, const char *path) {
    tb_attempt *attempt = &training->attempt;
    tb_arena scratch = {0};
    tb_bytes source = tb_training_original(suite, path);
    tb_mutants mutants = source.size ? tb_python_mutants(&scratch, source) : (tb_mutants){0};
    drop_shunned(suite, path, &mutants);
    const tb_mutant *mutant = tb_draw_mutant(&suite->deck, &mutants);
    if (mutant) {
        tb_bytes altered = tb_mutant_apply(&attempt->arena, source, mutant);
        (void)TB_PUSH(&attempt->arena, &attempt->edits,
                      (tb_file_patch){path, altered.data, altered.size});
        if (mutant->kind != TB_MUTANT_HARMLESS) {
            (void)TB_PUSH(&attempt->arena, &attempt->suspects, place_of(path, mutant));
        }
        tb_say(training->home, TB_MESSAGE_DETAIL, "mutant at %s:%u: %s", path, mutant->line,
               mutant->operator_name);
    }
    attempt->arena.failed |= scratch.failed;
    tb_arena_free(&scratch);
}

bool tb_training_draw_mutants(tb_training *training) {
    tb_attempt *attempt = &training->attempt;
    tb_trained_suite *suite = tb_training_suite_in_hand(training);
    tb_index_list files = {0};
    tb_draw_files(&attempt->arena, &suite->deck, &suite->files, &files);
    for (size_t i = 0; i < files.count; i++) {
        if (suite->options.language == TB_LANGUAGE_JVM) {
            draw_site(attempt, suite, &suite->sites.items[files.items[i]]);
        } else {
            mutate_module(training, suite, suite->files.items[files.items[i]]);
        }
    }
    attempt->change.source = TB_FROM_MUTANTS;
    attempt->mutant_count = attempt->sites.count + attempt->edits.count;
    return attempt->mutant_count > 0;
}
