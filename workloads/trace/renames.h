/* The `rename ID CLASS` lines. A recorder may learn an object's class only when the object dies. */
#ifndef WORKLOADS_TRACE_RENAMES_H
#define WORKLOADS_TRACE_RENAMES_H

#include "workloads/trace/steps.h"

typedef struct trace_rename {
    uint32_t index; /* in `ids` */
    uint32_t line;
    uint16_t type;
} trace_rename;

/* Changes the class in the step that makes each object. `renames` is of trace_rename, and the steps must have
 * no slots yet. */
bool renames_apply(trace *self, const mapped *renames, problem *why);

#endif
