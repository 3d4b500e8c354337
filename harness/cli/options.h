/* The options of `poolbench sweep`. */
#ifndef HARNESS_CLI_OPTIONS_H
#define HARNESS_CLI_OPTIONS_H

#include "harness/sweep/lists.h"

#include <stdint.h>

typedef enum preset { PRESET_QUICK, PRESET_FULL, PRESET_COUNT } preset;
extern const char *const preset_names[PRESET_COUNT];

typedef struct sweep_options {
    /* What is measured. */
    json_t *command; /* these options again, from "sweep" on */
    preset preset;
    json_t *backends, *allocators, *tunings, *workloads, *varied; /* lists of texts */
    uint64_t rounds;
    uint64_t seed;

    /* How. */
    const char *out; /* may be NULL */
    bool resume;
    int cpu;
    uint64_t timeout_seconds; /* 0: from the size of the case */
} sweep_options;

/* Ends the program on bad usage. */
sweep_options options_parse(int argc, char **argv);
/* Takes what is measured from a run's stored command. */
void options_recall(sweep_options *options, const json_t *command);
void options_free(sweep_options *options);

#endif
