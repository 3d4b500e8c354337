/* What really changed between two runs. docs/statistics.md gives the rules. */
#ifndef HARNESS_STATS_CHANGES_H
#define HARNESS_STATS_CHANGES_H

#include "harness/stats/metrics.h"

constexpr double DEFAULT_THRESHOLD = 0.05;
/* Slow frames vary more than means do, so their threshold is never below this. */
constexpr double LEAST_TAIL_THRESHOLD = 0.25;

/* Some cells of one backend, by the new run's indexes. RUN_NONE stands for all. */
typedef struct scope {
    size_t backend, allocator, case_index;
} scope;

typedef enum change_kind {
    CHANGE_NOT_SHOWN,
    CHANGE_BETTER,
    CHANGE_WORSE,  /* surely, but within the threshold */
    CHANGE_UNSURE, /* it may be a regression, and these runs cannot tell */
    CHANGE_REGRESSION,
    CHANGE_KIND_COUNT
} change_kind;

typedef struct change {
    scope scope;
    metric_id metric;
    figure ratio; /* new over old */
    change_kind kind;
} change;

/* Whether the floor's change is taken out of the times, and if not, why. */
typedef enum floor_use {
    FLOOR_USED,
    FLOOR_ABSENT,          /* from one run or both */
    FLOOR_OTHER_ALLOCATOR, /* the two floors ran on different allocators */
    FLOOR_MOVED_ALONE,     /* the backends did not move with it, so it was not the machine */
    FLOOR_USE_COUNT
} floor_use;

typedef enum mismatch_kind {
    MISMATCH_BACKEND, /* these three are only in `run` */
    MISMATCH_ALLOCATOR,
    MISMATCH_CASE,
    MISMATCH_DEFINITION, /* the case is in both runs, and its definition differs */
    MISMATCH_CELL,       /* the cell has no result in `run` */
    MISMATCH_KIND_COUNT
} mismatch_kind;

/* Something that could not be compared. The indexes are those of `run`, and RUN_NONE where they do not apply.
 */
typedef struct mismatch {
    mismatch_kind kind;
    const run_data *run;
    size_t case_index;
    setup setup;
} mismatch;

typedef enum comparison_verdict {
    COMPARISON_NO_REGRESSION,
    COMPARISON_REGRESSION, /* or a cell newly fails */
    COMPARISON_UNSURE, /* a change is CHANGE_UNSURE, something is not comparable, or the machines differ */
    COMPARISON_VERDICT_COUNT
} comparison_verdict;

typedef struct comparison {
    const run_data *before, *after;
    double threshold;
    comparison_verdict verdict;
    /* The old run's index for each of the new run's, or RUN_NONE. A case whose definition differs has none.
     */
    size_t *old_backends, *old_allocators, *old_cases;
    size_t cell_count;   /* that have a result in both */
    size_t new_failures; /* cells that had a result, and now fail */
    bool shares_cells;   /* both runs planned some cell, whatever came of it */
    bool machines_differ;
    bool counts_disturbed; /* a run kept its disturbed samples */
    floor_use floor_use;
    bool *uses_floor;    /* by the new run's cases */
    figure floor_change; /* of the floor's frame, new over old */
    /* Each backend's frame as a whole, changed or not, and every other change that no wider one explains. */
    change *changes;
    size_t change_count, regression_count, unsure_count;
    mismatch *mismatches;
    size_t mismatch_count;
} comparison;

comparison compare_runs(const run_data *before, const run_data *after, double threshold);
void comparison_free(comparison *made);

#endif
