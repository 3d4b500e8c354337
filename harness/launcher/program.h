/* Measures a user's own program. */
#ifndef HARNESS_LAUNCHER_PROGRAM_H
#define HARNESS_LAUNCHER_PROGRAM_H

#include "harness/launcher/frames.h"
#include "harness/launcher/job.h"

typedef struct program_options {
    const char *command;
    const char *probe;   /* NULL if the allocator is the program's own business */
    const char *scratch; /* a folder that may be written to */
    frames_options frames;
} program_options;

/* `base` has the allocator, the core and the time limit, and is added to. NULL on failure, as for job_run. */
json_t *program_measure(job *base, const program_options *options, problem *why);

#endif
