/* What really changed between two runs. Times are taken against each run's own floor. */
#ifndef HARNESS_STATS_CHANGES_H
#define HARNESS_STATS_CHANGES_H

#include "harness/stats/metrics.h"

#define DEFAULT_THRESHOLD 0.05

/* Some cells of one backend, by the new run's indexes. RUN_NONE stands for all. */
typedef struct scope {
    size_t backend, allocator, case_index;
} scope;

typedef struct change {
    scope scope;
    metric_id metric;
    figure ratio; /* new over old */
    bool is_real;
    bool is_regression;
} change;

typedef struct comparison {
    const run_data *before, *after;
    /* The old run's index for each of the new run's, or RUN_NONE. A case whose definition differs has none.
     */
    size_t *old_backends, *old_allocators, *old_cases;
    size_t cell_count;      /* that have a result in both */
    size_t new_failures;    /* cells that had a result, and now fail */
    size_t unfloored_cases; /* compared without a floor */
    figure machine;         /* the floor's frame, new over old */
    /* Each backend's frame as a whole, changed or not, and every other real change that no wider one
     * explains. */
    change *changes;
    size_t change_count, regression_count;
} comparison;

comparison compare_runs(const run_data *before, const run_data *after, double threshold);
void comparison_free(comparison *made);

/* The old run's cell for one of the new run's. */
const run_cell *comparison_old_cell(const comparison *made, size_t case_index, setup which);

#endif
