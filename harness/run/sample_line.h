/* Makes the lines of samples.jsonl. */
#ifndef HARNESS_RUN_SAMPLE_LINE_H
#define HARNESS_RUN_SAMPLE_LINE_H

#include "harness/run/run.h"

/* Which measurement a line is for. */
typedef struct sample_place {
    const char *run_id;
    size_t case_index, round;
    setup setup;
} sample_place;

/* `json` is the object that the process gave. The caller frees both results, which have no line end. */
char *sample_line(sample_place place, const char *json);
char *failure_line(sample_place place, const char *reason);

#endif
