/* What one setup saves against today's, in figures that agree with each other. */
#ifndef HARNESS_STATS_GAIN_H
#define HARNESS_STATS_GAIN_H

#include "harness/stats/ranking.h"

/* today - other is exactly saving.value, and today / other exactly speedup.value unless one is below the
 * metric's `least`. A price is a negative saving. The figures are NaN if either setup has no result. */
typedef struct gain {
    size_t case_index;   /* RUN_NONE if `today` and `other` are geometric means over several cases */
    double today, other; /* in the metric's unit */
    figure saving, speedup;
    estimate log_speedup;
} gain;

/* Today's level is its own, and the other's follows from ratios within rounds. Both setups are set against
 * `leader`, as in a ranking, so that the gain agrees with that ranking too. */
gain gain_over(const case_mix *mix, setup today, setup other, setup leader, metric_id id);
gain gain_in_case(const run_data *run, size_t case_index, setup today, setup other, setup leader,
                  metric_id id);

/* other / today: how many times as much memory, say. */
static inline figure gain_price(gain of) {
    return (figure){1 / of.speedup.value, 1 / of.speedup.high, 1 / of.speedup.low};
}

#endif
