/* Runs what is measured in a fresh, pinned process, with nothing inherited that would change its figures. */
#ifndef HARNESS_LAUNCHER_JOB_H
#define HARNESS_LAUNCHER_JOB_H

#include "harness/lists.h"
#include "harness/process.h"

#include <jansson.h>

enum { ANY_CORE = -1 };

typedef struct job {
    text_list arguments;
    text_list preloaded; /* libraries, in order */
    text_list variables; /* each is VARIABLE=VALUE */
    int core;
    double seconds;
    const char *frames_path; /* of a user's program; NULL for a worker */
} job;

/* Fails unless the process exits with status 0. The cause is empty if the launcher itself was told to stop.
 * The caller frees result->output. */
bool job_run(const job *self, process_result *result, problem *why);

/* The JSON object that a worker printed. NULL on failure. */
json_t *job_run_worker(const job *self, problem *why);

#endif
