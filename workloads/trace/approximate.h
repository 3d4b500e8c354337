/* The workload file that comes closest to a trace. */
#ifndef WORKLOADS_TRACE_APPROXIMATE_H
#define WORKLOADS_TRACE_APPROXIMATE_H

#include "workloads/trace/steps.h"

/* What the summary and the workload file are both drawn from. */
typedef struct trace_profile {
    uint32_t *types; /* the classes that were made, the most frequent first */
    uint32_t type_count;
    uint32_t *frame_creates; /* sorted */
    uint32_t median_creates;
} trace_profile;

trace_profile trace_profile_of(const trace *loaded);
void trace_profile_free(trace_profile *profile);

/* Refuses to overwrite a file. */
bool trace_write_workload(const trace *loaded, const trace_profile *profile, const char *path, problem *why);

#endif
