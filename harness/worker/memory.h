/* Follows the process's memory through one measurement. */
#ifndef HARNESS_WORKER_MEMORY_H
#define HARNESS_WORKER_MEMORY_H

#include "harness/worker/process.h"

typedef struct memory_watch {
    process_memory at_start;
    process_memory after_warmup;
    bool peak_was_reset; /* if not, the system's peak may be from loading, and every frame must be read */
    uint64_t greatest_reading;
} memory_watch;

typedef struct memory_figures {
    uint64_t peak_bytes;
    uint64_t added_bytes; /* the peak, less what was resident at the start */
    int64_t growth_bytes; /* over the measured frames */
} memory_figures;

memory_watch memory_watch_start(void);
/* Returns the resident bytes. */
uint64_t memory_watch_read(memory_watch *self);
void memory_watch_end_warmup(memory_watch *self);
memory_figures memory_watch_end(memory_watch *self);

#endif
