/* What the system knows of the worker's own process. */
#ifndef HARNESS_WORKER_PROCESS_H
#define HARNESS_WORKER_PROCESS_H

#include "workloads/support/problem.h"

#include <stdint.h>

/* Proves that the file `library` serves every allocation call; an empty path stands for the C library. */
bool process_allocates_from(const char *library, problem *why);

/* Both leave out the harness's own arrays, and neither allocates. */
uint64_t process_resident_bytes(void);
uint64_t process_peak_bytes(void);
void process_reset_peak(void);

uint64_t process_page_faults(void);

/* Runs `job` in a copy of this process, so that it leaves no mark on this one's heap. A copy that crashes
 * takes this process with it. */
bool process_in_copy(bool (*job)(const void *context, problem *why), const void *context, problem *why);

#endif
