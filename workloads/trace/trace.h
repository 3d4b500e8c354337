/* A trace file, parsed and checked. Nothing here needs a backend; play.h does. See docs/traces.md. */
#ifndef WORKLOADS_TRACE_TRACE_H
#define WORKLOADS_TRACE_TRACE_H

#include "workloads/object.h"
#include "workloads/support/problem.h"

#include <stdint.h>

typedef struct trace trace;

enum { TRACE_FORMAT_VERSION = 3 };
constexpr uint64_t TRACE_NOT_STATED = UINT64_MAX;

typedef struct trace_facts {
    uint32_t trace_frames; /* in the file: its drains, or 1 if it has none */
    uint64_t creates;
    uint64_t mallocs; /* other allocations */
    uint64_t malloc_bytes;
    uint64_t visited_bytes;   /* of objects, in one pass */
    uint64_t uses;            /* in one pass */
    uint64_t peak_live_bytes; /* with other allocations */
    uint64_t peak_live_objects;
    uint64_t peak_live_blocks;
    bool has_finalizers;
    bool states_visits;
    bool has_whole_heap;  /* a recording with other allocations, and nothing older than its start */
    uint64_t draw_bytes;  /* or TRACE_NOT_STATED */
    uint64_t fingerprint; /* of the steps and classes; blind to spelling, comments and the choice of IDs */
    double recorded_frame_ns; /* the game's own means, or 0 */
    double recorded_drain_ns;
    const char *note; /* NULL, or "PATH: cut off ..."; lives as long as the trace */

    /* What the scenario plays by default. */
    uint32_t warmup_frames;
    uint32_t frames;
} trace_facts;

/* In place of visits to the survivors. `reads` and `writes` are the user's keys. */
static inline bool trace_plays_uses(trace_facts facts, uint64_t reads, uint64_t writes) {
    return facts.uses != 0 && reads == VISIT_AUTO && writes == VISIT_AUTO;
}

/* Reads plain text or gzip. NULL if the file is malformed, past a limit, or a misuse in every drain order. */
trace *trace_load(const char *path, problem *why);
trace_facts trace_facts_of(const trace *loaded);
/* Takes NULL too. */
void trace_free(trace *loaded);

/* Prints a summary of the trace. Unless `workload_path` is NULL, also writes a workload file that is like it.
 */
bool trace_inspect(const char *path, const char *workload_path, problem *why);

#endif
