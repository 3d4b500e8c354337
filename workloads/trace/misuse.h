/* The ways in which a trace can be wrong, and the way back from steps and slots to the file's lines and IDs.
 */
#ifndef WORKLOADS_TRACE_MISUSE_H
#define WORKLOADS_TRACE_MISUSE_H

#include "workloads/trace/steps.h"

typedef enum misuse_kind {
    MISUSE_NONE,
    MISUSE_UNKNOWN_ID,
    MISUSE_MADE_TWICE,
    MISUSE_PLAIN,
    MISUSE_NOT_A_BLOCK,
    MISUSE_NOT_AN_OBJECT,
    MISUSE_FREED_TWICE,
    MISUSE_NOT_MADE_YET,
    MISUSE_DEAD,
    MISUSE_NOT_OWNED,
    MISUSE_POPS_OTHERS_POOL,
    MISUSE_DRAINS_DRAINING_POOL,
    MISUSE_LEAVES_POOL,
    MISUSE_TOO_DEEP,
} misuse_kind;

typedef struct misuse {
    misuse_kind kind;
    uint32_t step;
    uint32_t cause; /* the step that set off the finalizer; otherwise `step` again */
} misuse;

/* Both return false. The first is for steps that have no slots yet. */
bool misuse_explain(const trace *loaded, misuse found, uint64_t id, problem *why);
bool misuse_report(const trace *loaded, misuse found, problem *why);

/* Indexes for ids_at. The caller frees both. */
typedef struct object_names {
    mapped by_step; /* of uint32_t */
    mapped by_slot; /* of uint32_t: its last user */
} object_names;

object_names trace_object_names(const trace *loaded);
void object_names_free(object_names *names);

#endif
