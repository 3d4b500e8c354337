/* Plays a trace on the backend that is linked in. One trace plays at a time: a call of any of these ends the
 * scenario of the call before. */
#ifndef WORKLOADS_TRACE_PLAY_H
#define WORKLOADS_TRACE_PLAY_H

#include "workloads/scenario.h"
#include "workloads/trace/trace.h"

/* What a frame touches of each survivor, whatever its class. Either may be VISIT_AUTO. */
typedef struct trace_visit_bytes {
    uint64_t reads, writes;
} trace_visit_bytes;

typedef struct trace_options {
    size_t fill; /* bytes written to each new object; SIZE_MAX for all of it */
    uint32_t warmup_frames;
    uint32_t frames; /* 0 takes both from trace_facts */
    /* Where order depends on the pool's history, a later pass may meet a misuse that the check did not. It is
     * not carried out, and this is told at the end of the pass. NULL ends the program with the message. */
    void (*on_misuse)(const problem *why);
    const trace_visit_bytes *visit; /* NULL leaves each class as the trace states it */
} trace_options;

/* Is the trace valid in this backend's order? Plays it once, and stops short of a misuse. */
bool trace_check(const trace *loaded, problem *why);

/* Loops the trace as often as the frames ask. `loaded` must outlive the result. */
const scenario *trace_scenario(const trace *loaded, trace_options options);

/* Checks, then plays once. Prints which line finalized which IDs, or else a summary; and trace_facts.note. */
exit_status trace_replay(const trace *loaded, bool events);

#endif
