/* What one process measured. docs/results.md gives the format. */
#ifndef HARNESS_RUN_SAMPLE_H
#define HARNESS_RUN_SAMPLE_H

#include "workloads/support/problem.h"

#include <stdint.h>

typedef enum outcome {
    OUTCOME_MISSING,
    OUTCOME_OK,
    OUTCOME_DISTURBED, /* something else had the core for part of the time */
    OUTCOME_SKIPPED,
    OUTCOME_FAILED,
    OUTCOME_COUNT
} outcome;
extern const char *const outcome_names[OUTCOME_COUNT];

typedef struct number_list {
    double *values;
    size_t count;
} number_list;

/* A number that the process did not give is NaN, and such a list is empty. */
typedef struct run_sample {
    outcome outcome;
    char *reason; /* if it failed or was skipped; then nothing below is set */
    double frames, creates, frame_ns, drain_ns, cpu_ns, page_faults;
    double warmup_max_ns, warmup_drain_max_ns;
    double busy_wall_ns, busy_cpu_ns;
    double peak_rss_bytes, added_bytes, growth_bytes;
    uint64_t checksum; /* 0 for a program */
    number_list frame_tail_ns, drain_tail_ns;
    number_list frame_counts; /* pairs: a time, and how many frames took it */
} run_sample;

/* A program has only the first two lists. */
typedef struct run_timeline {
    number_list frame, frame_ns, rss_bytes, held_bytes;
} run_timeline;

/* Reads what a process printed. `sample` must be zeroed or hold an earlier one. Needs freeing, also on
 * failure. */
bool sample_parse(run_sample *sample, const char *json, problem *why);
void sample_free(run_sample *sample);

#endif
