/* Finds an answer among all that a command printed. */
#ifndef HARNESS_SWEEP_OUTPUT_LINES_H
#define HARNESS_SWEEP_OUTPUT_LINES_H

#include "harness/process.h"

/* What follows `start` in the first line that starts with it. NULL if there is none, or if it was cut off. */
const char *output_line(const char *output, const char *start);

typedef bool output_check(const char *output);

/* The process's output if that passes the check. Else it is freed, and the result is NULL, with the cause. */
char *output_if(const process_result *result, output_check *is_whole, problem *why);

#endif
