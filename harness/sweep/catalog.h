/* The backends and built-in workloads that this installation has. */
#ifndef HARNESS_SWEEP_CATALOG_H
#define HARNESS_SWEEP_CATALOG_H

#include "harness/sweep/lists.h"

/* Each as its worker describes it, with the worker's "path". The floor is last. Workers in the folders that
 * POOLBENCH_WORKERS lists come after ours, or replace those of the same name. NULL on failure. */
json_t *catalog_backends(problem *why);

/* Each has a "name" and a "path". */
json_t *catalog_workloads(void);

#endif
