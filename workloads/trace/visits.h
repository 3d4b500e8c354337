/* The lines that say what a frame touches: `visit`, `visit-malloc` and `draw`. */
#ifndef WORKLOADS_TRACE_VISITS_H
#define WORKLOADS_TRACE_VISITS_H

#include "workloads/trace/steps.h"

/* Each takes the words that follow the first of its line. */
bool visits_parse_class(trace *self, char *rest, problem *why);
bool visits_parse_block(trace *self, char *rest, problem *why);
bool visits_parse_draw(trace *self, char *rest, problem *why);

/* For what `step` makes. */
static inline visit_rule visit_rule_of(const trace *self, trace_step step) {
    if (step.kind != STEP_MALLOC) {
        return classes_at(&self->classes, step.type)->visit;
    }
    const size_t bytes = step_block_bytes(step);
    return bytes < self->block_visits.bytes / sizeof(visit_rule)
               ? ((const visit_rule *)self->block_visits.data)[bytes]
               : (visit_rule){0};
}

#endif
