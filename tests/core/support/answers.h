/* Asking the commands about a project. */
#ifndef TB_TESTS_ANSWERS_H
#define TB_TESTS_ANSWERS_H

#include "support/stores.h"

/* The output, or "error: " and the message of a usage error. `operand` may be NULL, and `option` is
 * NULL, "json", or a value for `detail`. */
const char *project_ask(project *app, const char *command, const char *operand, const char *option);

/* The number that follows a label, which must be there. */
double number_after(const char *text, const char *label);

/* Records that many changes to `add` that break test_add, each mended by the next run. */
void project_record_faults(project *app, int count);

#endif
