/* What a model's cutoff is compared with. For a given recall, least time is spent by running the
 * tests with the most failures for each second, so a quick test runs at a lower score. */
#ifndef TB_RANK_WORTH_H
#define TB_RANK_WORTH_H

#include <stdint.h>

/* How many times its odds of failing a test counts for, from 1 for the slowest up. A suite's size
 * is 0 where it is not known. */
float tb_quickness(float duration_us, uint32_t suite_tests, uint64_t suite_us);

/* A score with its odds multiplied, so still from 0 to 1. */
float tb_worth(float score, float quickness);

/* The score at which a test's worth reaches the cutoff. */
float tb_score_needed(float cutoff, float quickness);

#endif
