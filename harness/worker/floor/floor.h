/* The floor stands where a backend would, but knows the future. It does a scenario's fills, visits and
 * finalizer calls with every address and death worked out before, so it shows what no pool could save. */
#ifndef HARNESS_WORKER_FLOOR_FLOOR_H
#define HARNESS_WORKER_FLOOR_FLOOR_H

#include "workloads/scenario.h"
#include "workloads/support/problem.h"

/* After this, autopool.h serves only a scenario that makes the same calls. Before, it is an ordinary pool. */
bool floor_learn(const scenario *played, problem *why);

#endif
