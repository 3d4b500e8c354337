/* The objects and blocks that outlive their frame, in order of arrival. An engine walks these every frame. */
#ifndef WORKLOADS_TRACE_SURVIVORS_H
#define WORKLOADS_TRACE_SURVIVORS_H

#include "workloads/trace/steps.h"

/* The slot is kept here, since reading it from the steps would push the objects out of the cache. */
typedef struct survivor {
    uint32_t made_at;
    uint32_t slot;
} survivor;

typedef struct survivors {
    const trace *loaded;
    uint64_t reads, writes;
    mapped makers;      /* of uint32_t, by slot: the step that made what it holds now */
    mapped list;        /* of survivor */
    mapped visits;      /* beside `list`: all that the timed frame reads */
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
