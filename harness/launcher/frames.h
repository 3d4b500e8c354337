/* Turns the file that a user's program wrote into a sample. docs/programs.md gives its format. */
#ifndef HARNESS_LAUNCHER_FRAMES_H
#define HARNESS_LAUNCHER_FRAMES_H

#include "workloads/support/problem.h"

#include <jansson.h>
#include <stdint.h>

enum { FRAMES_FILE_BYTES_LIMIT = 128 << 20 };

constexpr uint64_t WARMUP_A_TENTH = UINT64_MAX;

typedef struct frames_options {
    uint64_t warmup_frames;
    uint64_t rounds; /* of the run: it says how many of the slowest frames an exact p99 needs */
} frames_options;

/* A sample with all that follows from the times. NULL on failure. */
json_t *frames_sample(const char *path, frames_options options, problem *why);

#endif
