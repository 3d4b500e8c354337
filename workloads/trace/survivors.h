/* The objects and blocks that outlive their frame, in order of arrival. An engine walks these every frame. */
#ifndef WORKLOADS_TRACE_SURVIVORS_H
#define WORKLOADS_TRACE_SURVIVORS_H

#include "workloads/trace/steps.h"

typedef struct survivors {
    const trace *loaded;
    uint64_t reads, writes;
    mapped makers;      /* of uint32_t, by slot: the step that made what it holds now */
    mapped steps;       /* of uint32_t: the step that made each survivor */
    mapped visits;      /* beside `steps`: all that the timed frame reads */
    uint32_t next_step; /* the first that has not been looked at */
} survivors;

/* `reads` and `writes` stand for what the trace states, unless they are VISIT_AUTO. */
void survivors_open(survivors *self, const trace *loaded, uint64_t reads, uint64_t writes);
void survivors_close(survivors *self);
/* For a new pass. */
void survivors_clear(survivors *self);
/* Between frames, and not timed. The steps before `at` have been played. */
void survivors_update(survivors *self, const object_slot *slots, uint32_t at);
void survivors_visit(const survivors *self);

#endif
