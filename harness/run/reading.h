/* The steps of run_load. */
#ifndef HARNESS_RUN_READING_H
#define HARNESS_RUN_READING_H

#include "harness/run/run.h"

/* Makes control characters '?', in place, and returns `text`. */
char *make_printable(char *text);

/* Fills in the samples, and the cells' timelines. The file may be compressed. */
bool samples_read(run_data *run, const char *path, problem *why);

static inline size_t cell_number(const run_data *run, size_t case_index, setup which) {
    return (case_index * run->backend_count + which.backend) * run->allocator_count + which.allocator;
}

#endif
