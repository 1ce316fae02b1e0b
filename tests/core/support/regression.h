/* A regression that a run must find, whatever goes wrong around it. */
#ifndef TB_TESTS_REGRESSION_H
#define TB_TESTS_REGRESSION_H

#include "support/stores.h"

#define USUAL_STORE ".tiebreak"

/* Both tests have passed, and since then an edit has broken test_add. */
project regression_make(tb_arena *arena);
project regression_make_java(tb_arena *arena);

/* Leaves the usual store's folder with only a database of these bytes. */
void regression_restore(const project *app, tb_bytes database);

/* How many damaged databases lie beside the usual store. */
size_t regression_set_aside(const project *app);

/* Checks that the store is sound, still knows test_scale's pass, and does not spare test_add. */
void regression_check_intact(project *app);

#endif
