/* What the system knows of the worker's own process. */
#ifndef HARNESS_WORKER_PROCESS_H
#define HARNESS_WORKER_PROCESS_H

#include "workloads/support/mapped.h"
#include "workloads/support/problem.h"

#include <stdint.h>

typedef struct process_memory {
    uint64_t resident_bytes; /* this and the peak leave out the harness's own arrays */
    uint64_t peak_bytes;
    uint64_t code_bytes; /* the resident part of the program and its libraries */
} process_memory;

/* Does not allocate. */
process_memory process_read_memory(void);
/* For use between timed parts of a frame. The call above makes those up to 25% slower. */
uint64_t process_read_resident_bytes(void);
/* False where the system does not allow it. */
bool process_reset_peak(void);

/* Running totals. */
typedef struct process_usage {
    uint64_t page_faults;
    uint64_t preemptions;
    uint64_t cpu_ns;
    uint64_t wall_ns;
} process_usage;

process_usage process_read_usage(void);

/* Runs `job` in a copy of this process, so that it leaves no mark on this one's heap, and brings back what it
 * put in `result`, settled. A copy that crashes takes this process with it. Afterwards the first write to any
 * older page faults again, so make the arrays that a frame writes after the last call. */
typedef bool process_job(const void *context, mapped *result, problem *why);
bool process_in_copy(process_job *job, const void *context, mapped *result, problem *why);

#endif
