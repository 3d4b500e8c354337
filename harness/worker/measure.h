/* The engine's loop (update, draw, drain), with a clock around the first and the last. */
#ifndef HARNESS_WORKER_MEASURE_H
#define HARNESS_WORKER_MEASURE_H

#include "harness/worker/shim.h"
#include "workloads/scenario.h"
#include "workloads/support/mapped.h"
#include "workloads/workload.h"

enum { MEASURE_SPANS = 100 };

typedef struct memory_reading {
    uint64_t resident_bytes;
    uint64_t held_bytes;
} memory_reading;

typedef struct measurement {
    const workload *loaded;
    const scenario *played;
    autopool *pool;
    mapped scratch;
    uint32_t frames_done;
    uint64_t next_turn_ns;

    uint64_t *frame_ns; /* for each measured frame */
    uint64_t *drain_ns;
    uint32_t frames_per_span;
    memory_reading spans[MEASURE_SPANS];
    uint64_t total_frame_ns;
    uint64_t total_drain_ns;
    uint64_t creates;
    uint64_t page_faults;
    uint64_t peak_bytes;
    uint64_t checksum;
} measurement;

/* Sets `result` up and ages the heap. The benchmark fills `result` in, and ends the program if the backend
 * leaves an object alive. */
shim_benchmark measure_prepare(measurement *result, const workload *loaded, const scenario *played,
                               uint64_t seed);

#endif
