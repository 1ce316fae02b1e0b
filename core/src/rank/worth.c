#include "rank/worth.h"

#include <math.h>

/* In mean tests. Any test costs one more, for its collection and its place in the report. Past this
 * it costs no more, or the slowest tests would need scores that no model gives. */
static const float MOST_TIME = 30;

float tb_quickness(float duration_us, uint32_t suite_tests, uint64_t suite_us) {
    float time = suite_tests && suite_us ? duration_us * (float)suite_tests / (float)suite_us : 1;
    return (1 + MOST_TIME) / (1 + fminf(time, MOST_TIME));
}

float tb_worth(float score, float quickness) {
    return quickness == 1 ? score : score * quickness / (score * quickness + (1 - score));
}

float tb_score_needed(float cutoff, float quickness) {
    return cutoff > 1 ? cutoff : tb_worth(cutoff, 1 / quickness);
}
