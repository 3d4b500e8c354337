/* A sweep of backends, each in its worker. */
#ifndef HARNESS_SWEEP_WORKERS_H
#define HARNESS_SWEEP_WORKERS_H

#include "harness/run/run.h"
#include "harness/sweep/planning.h"

/* Fills in the backends, of which the floor is the last, the allocators and the cases. */
bool workers_plan(sweep_plan *plan, problem *why);

/* `request` has what any measurement needs. The rest is as for target_launch. */
answer workers_measure(sweep_plan *plan, launch *request, size_t case_index, size_t backend, char **text,
                       problem *why);

#endif
