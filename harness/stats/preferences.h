/* What the user cares about, and what they use today. */
#ifndef HARNESS_STATS_PREFERENCES_H
#define HARNESS_STATS_PREFERENCES_H

#include "harness/stats/metrics.h"

#define USUAL_BACKEND "vector"
#define USUAL_ALLOCATOR "glibc"
constexpr double USUAL_BUDGET_NS = (1e9 / 60);

typedef enum goal { GOAL_FRAME, GOAL_TAIL, GOAL_MEMORY, GOAL_COUNT } goal;
extern const char *const goal_names[GOAL_COUNT];

typedef struct preferences {
    goal goal;
    double budget_ns;        /* for one frame */
    double *weights;         /* at each workload's first case; NaN for its default */
    bool *barred;            /* by allocator */
    double memory_cap_bytes; /* in any case that has weight */
    double memory_cap_ratio; /* the same, as a ratio to today's */
    setup today;             /* its backend is RUN_NONE for the default */
} preferences;

/* With the budget and today's setup that the sweep was given. */
preferences preferences_default(const run_data *run);
void preferences_free(preferences *wanted);

#endif
