/* Whether the machine got slower as a run went on, as one does when it heats up. */
#ifndef HARNESS_STATS_SLOWDOWN_H
#define HARNESS_STATS_SLOWDOWN_H

#include "harness/stats/metrics.h"

constexpr double LEAST_SLOWDOWN = 0.05;

/* The frame times of the last rounds over those of the first. NO_FIGURE unless that is surely above 1, and
 * past LEAST_SLOWDOWN. It needs four rounds. */
figure run_slowdown(const run_data *run);

#endif
