/* The engine's loop (update, draw, drain), with a clock around the first and the last. */
#ifndef HARNESS_WORKER_MEASURE_H
#define HARNESS_WORKER_MEASURE_H

#include "harness/worker/memory.h"
#include "harness/worker/shim.h"
#include "workloads/scenario.h"
#include "workloads/support/frame_times.h"
#include "workloads/support/mapped.h"
#include "workloads/workload.h"

typedef struct memory_reading {
    uint64_t resident_bytes;
    uint64_t held_bytes;
} memory_reading;

typedef struct measurement {
    const workload *loaded;
    const scenario *played;
    autopool *pool;
    mapped scratch;
    const uint64_t *uncounted_bytes; /* from counting_play, or NULL */
    uint32_t frame;                  /* the next to play; the warm-up's count too */
    uint64_t next_turn_ns;
    uint64_t slept_ns;
    memory_watch watch;
    process_usage at_start;
    uint64_t faults_in_warmup;

    uint64_t *frame_ns; /* for each frame, the warm-up's first */
    uint64_t *drain_ns;
    uint64_t first_frame_creates;
    uint64_t busy_wall_ns; /* these three cover the warm-up too */
    uint64_t busy_cpu_ns;
    uint64_t preemptions;
    memory_figures memory;
    uint64_t checksum;

    /* Of the measured frames. */
    uint32_t frames_per_span;
    memory_reading spans[TIMELINE_SPANS];
    uint64_t total_frame_ns;
    uint64_t total_drain_ns;
    uint64_t creates;
    uint64_t most_creates; /* in one frame */
    uint64_t page_faults;
} measurement;

/* Sets `result` up and ages the heap. The benchmark fills `result` in, and ends the program if the backend
 * leaves an object alive. */
shim_benchmark measure_prepare(measurement *result, const workload *loaded, const scenario *played,
                               uint64_t seed);

#endif
