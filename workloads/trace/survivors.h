/* The objects that outlive their frame, in order of arrival. An engine walks these every frame. A trace does
 * not say which references are the scene's, so any object that the trace holds a reference to is visited. */
#ifndef WORKLOADS_TRACE_SURVIVORS_H
#define WORKLOADS_TRACE_SURVIVORS_H

#include "workloads/trace/steps.h"

typedef struct survivors {
    const trace *loaded;
    mapped patterns;    /* of visit_pattern, by class */
    mapped makers;      /* of uint32_t, by slot: the step that made its present object */
    mapped steps;       /* of uint32_t: the step that made each survivor */
    mapped visits;      /* what the timed frame walks */
    uint32_t next_step; /* the first that has not been looked at */
} survivors;

/* `reads` and `writes` stand for those of every class, unless they are TRACE_AUTO. */
void survivors_open(survivors *self, const trace *loaded, uint64_t reads, uint64_t writes);
void survivors_close(survivors *self);
/* For a new pass. */
void survivors_clear(survivors *self);
/* Between frames, and not timed. The steps before `at` have been played. */
void survivors_update(survivors *self, const object_slot *slots, uint32_t at);
void survivors_visit(const survivors *self);

#endif
