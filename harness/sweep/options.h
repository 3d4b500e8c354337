/* What the user asked a sweep for. */
#ifndef HARNESS_SWEEP_OPTIONS_H
#define HARNESS_SWEEP_OPTIONS_H

#include "harness/lists.h"

constexpr uint64_t NOT_GIVEN = UINT64_MAX;

typedef enum preset { PRESET_QUICK, PRESET_FULL, PRESET_COUNT } preset;
extern const char *const preset_names[PRESET_COUNT];

/* A text that was not given is NULL, and a number NOT_GIVEN. */
typedef struct sweep_options {
    text_list command; /* these options again, from "sweep" on, without --out and --resume */

    /* What is measured. */
    bool names_what_to_measure;
    preset preset;
    text_list backends, programs, allocators, tunings, workloads, varied;
    uint64_t rounds, seed, warmup_frames;

    /* Where and how. */
    const char *on, *build;
    uint64_t cpu, timeout_seconds;
    bool keep_disturbed;

    /* For the report. */
    const char *today;
    double budget_ns; /* 0 if not given */

    const char *out;
    bool resume;
} sweep_options;

#endif
