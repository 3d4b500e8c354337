/* A file that appears whole or not at all, so that a full disk never leaves half a report. */
#ifndef HARNESS_REPORT_OUTPUT_H
#define HARNESS_REPORT_OUTPUT_H

#include "workloads/support/problem.h"

#include <stdio.h>

typedef struct output {
    FILE *stream;
    char *path, *draft;
} output;

bool output_open(output *file, const char *folder, const char *name, problem *why);
/* Puts the file in its place, if all of it was written. */
bool output_close(output *file, problem *why);

#endif
