/* A bar with the time left on a terminal, and a plain line now and then elsewhere. On standard error. */
#ifndef HARNESS_SWEEP_PROGRESS_H
#define HARNESS_SWEEP_PROGRESS_H

#include <stddef.h>

typedef struct progress {
    size_t total, done;
    double started_seconds, shown_seconds;
    bool on_terminal;
} progress;

progress progress_start(size_t total);
void progress_step(progress *self);
/* Before anything else is printed. */
void progress_clear(const progress *self);

#endif
