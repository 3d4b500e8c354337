/* A sweep of the user's own programs. docs/programs.md describes it. */
#ifndef HARNESS_SWEEP_PROGRAMS_H
#define HARNESS_SWEEP_PROGRAMS_H

#include "harness/sweep/planning.h"

/* As the two calls of workers.h. */
bool programs_plan(sweep_plan *plan, problem *why);
answer programs_measure(sweep_plan *plan, launch *request, size_t case_index, size_t backend, char **text,
                        problem *why);

#endif
