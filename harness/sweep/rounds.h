/* Makes a plan's measurements, a process each, in shuffled rounds. */
#ifndef HARNESS_SWEEP_ROUNDS_H
#define HARNESS_SWEEP_ROUNDS_H

#include "harness/run/run.h"
#include "harness/sweep/planning.h"

/* Appends to `samples` all that `so_far` lacks. A process's failure is a sample too; false means that the
 * sweep had to stop. */
bool rounds_measure(sweep_plan *plan, const run_data *so_far, int samples, problem *why);

#endif
