/* Everything that a sweep will measure. */
#ifndef HARNESS_SWEEP_PLANNING_H
#define HARNESS_SWEEP_PLANNING_H

#include "harness/cli/options.h"

typedef struct sweep_plan {
    json_t *run;      /* run.json. The floor is its last backend. */
    json_t *workers;  /* for each backend, its worker's path */
    json_t *launches; /* for each case, as cases.h has it */
} sweep_plan;

/* Needs freeing, also on failure. */
bool plan_choose(sweep_plan *plan, const sweep_options *options, problem *why);
void sweep_plan_free(sweep_plan *plan);

/* Fails, and names the difference, unless samples of the two may be mixed. */
bool sweep_plan_matches(const sweep_plan *plan, const json_t *stored, problem *why);

#endif
