/* Runs a worker in a fresh process, with nothing inherited that would change its figures. */
#ifndef HARNESS_SWEEP_CHILD_H
#define HARNESS_SWEEP_CHILD_H

#include "harness/sweep/lists.h"

enum { CHILD_ANY_CPU = -1 };

typedef struct child_job {
    const char *worker;
    const json_t *arguments;
    const json_t *allocator; /* as in run.json; NULL for the C library's, unproven */
    int cpu;
    double seconds; /* after these it is killed */
} child_job;

/* The JSON object that it printed. NULL if it failed, with the cause. */
json_t *child_run(child_job job, problem *why);
/* Only asks the worker to describe itself, which also proves the allocator. */
json_t *child_describe(const char *worker, const json_t *allocator, problem *why);

#endif
