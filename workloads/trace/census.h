/* Counts the model's births and deaths into a trace's facts, frames and classes. An object is known by the
 * step that made it. */
#ifndef WORKLOADS_TRACE_CENSUS_H
#define WORKLOADS_TRACE_CENSUS_H

#include "workloads/trace/steps.h"

enum { NO_STEP = INT32_MAX };

typedef struct census {
    trace *loaded;
    uint32_t frame;            /* the caller advances it */
    class_census *latest_made; /* NULL before the first object */
    uint64_t live_bytes;
    uint64_t live_objects;
    uint64_t live_blocks;
    uint32_t peak_step; /* of the most live bytes, or the first past their limit */
} census;

static inline trace_class *class_made_by(const trace *loaded, uint32_t step) {
    return classes_at(&loaded->classes, ((const trace_step *)loaded->steps.data)[step].type);
}

/* Forgets any earlier count. */
census census_begin(trace *loaded);
void census_birth(census *self, uint32_t step);
/* `owner_step` made the object whose finalizer is running, or is NO_STEP. */
void census_death(census *self, uint32_t step, uint32_t owner_step);
void census_alive_at_end(census *self, uint32_t step);
void census_malloc(census *self, uint32_t step);
void census_free(census *self, uint32_t step);
bool census_is_within_limits(const census *self, problem *why);

#endif
