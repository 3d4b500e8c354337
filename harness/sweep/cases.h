/* Turns --workload, --vary and --preset into the workers' cases: a workload at a point. */
#ifndef HARNESS_SWEEP_CASES_H
#define HARNESS_SWEEP_CASES_H

#include "harness/sweep/planning.h"

/* Each is loaded, so that bad input is refused before anything runs. */
bool cases_choose(sweep_plan *plan, problem *why);

#endif
