/* Everything that a sweep will measure. */
#ifndef HARNESS_SWEEP_PLANNING_H
#define HARNESS_SWEEP_PLANNING_H

#include "harness/sweep/options.h"
#include "harness/sweep/target.h"

#include <time.h>

/* How a worker is started for a case. */
typedef struct case_start {
    const char *path; /* of the workload, here */
    double seconds;   /* that it may take */
} case_start;

typedef struct worker_file {
    const char *path;
    struct timespec built;
} worker_file;

typedef struct sweep_plan {
    const sweep_options *options;
    run_plan run;
    target target;
    /* A run of programs has neither. */
    worker_file *workers; /* for each backend */
    case_start *starts;   /* for each case */
} sweep_plan;

/* `run_id` is NULL for a new run. Needs closing, also on failure. */
bool sweep_plan_make(sweep_plan *plan, const sweep_options *options, const char *run_id, problem *why);
void sweep_plan_close(sweep_plan *plan);

#endif
