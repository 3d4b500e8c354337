/* The backends and built-in workloads that this installation has. */
#ifndef HARNESS_SWEEP_CATALOG_H
#define HARNESS_SWEEP_CATALOG_H

#include "harness/sweep/target.h"

typedef struct known_backend {
    run_backend described; /* by its worker */
    const char *path;      /* of its worker */
} known_backend;

typedef struct backend_catalog {
    known_backend *items; /* the floor is last */
    size_t count;
} backend_catalog;

/* Workers in the folders that POOLBENCH_WORKERS lists come after ours, or replace those of the same name.
 * `texts` owns the texts. The caller frees `items`, also on failure. */
bool catalog_backends(backend_catalog *found, target *where, text_list *texts, problem *why);
/* Those of this machine. */
bool catalog_backends_here(backend_catalog *found, text_list *texts, problem *why);

typedef struct workload_catalog {
    text_list names, paths;
} workload_catalog;

workload_catalog catalog_workloads(void);
void workload_catalog_free(workload_catalog *self);

#endif
