/* What the system knows of the worker's own process. */
#ifndef HARNESS_WORKER_PROCESS_H
#define HARNESS_WORKER_PROCESS_H

#include "workloads/support/mapped.h"
#include "workloads/support/problem.h"

#include <stdint.h>

/* Proves that the file `library` serves every allocation call; an empty path stands for the C library. */
bool process_allocates_from(const char *library, problem *why);

/* Both leave out the harness's own arrays, and neither allocates. */
uint64_t process_resident_bytes(void);
uint64_t process_peak_bytes(void);
void process_reset_peak(void);

uint64_t process_page_faults(void);

/* Runs `job` in a copy of this process, so that it leaves no mark on this one's heap, and brings back what it
 * put in `result`, settled. A copy that crashes takes this process with it. */
typedef bool process_job(const void *context, mapped *result, problem *why);
bool process_in_copy(process_job *job, const void *context, mapped *result, problem *why);

#endif
