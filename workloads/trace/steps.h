/* A loaded trace, as the files of this folder share it. Loading has three stages: parse.c makes the steps,
 * slots.c gives each object a slot, and model.c plays the result. */
#ifndef WORKLOADS_TRACE_STEPS_H
#define WORKLOADS_TRACE_STEPS_H

#include "workloads/trace/classes.h"
#include "workloads/trace/ids.h"
#include "workloads/trace/trace.h"

/* Those up to STEP_FINALLY name an object. */
typedef enum step_kind {
    STEP_NEW,
    STEP_CREATE,
    STEP_RETAIN,
    STEP_RELEASE,
    STEP_AUTORELEASE,
    STEP_FINALLY, /* what it defers is the next step of the array */
    STEP_PUSH,
    STEP_POP,
    STEP_DRAIN,
    STEP_GAP, /* does nothing; its operand counts lines that `lines` has no room for */
} step_kind;

extern const char *const step_words[STEP_GAP];

enum { STEP_MOST_LINES = 511 };

typedef struct trace_step {
    unsigned kind : 4;
    unsigned is_first : 1;   /* to name its object */
    unsigned is_last : 1;    /* likewise */
    unsigned is_watched : 1; /* makes an object whose death the player must hear of */
    unsigned lines : 9;      /* since the step before */
    unsigned type : 16;      /* of the object that it makes */
    uint32_t operand;        /* the object's slot; until slots.c has run, its index in `ids` */
} trace_step;
_Static_assert(sizeof(trace_step) == 8, "the timed loop streams these");

typedef struct trace_frame {
    uint32_t end; /* the index of its drain, or the number of steps in a trace without one */
    uint32_t creates;
} trace_frame;

struct trace {
    char *path;
    mapped steps;  /* of trace_step */
    mapped frames; /* of trace_frame */
    class_table classes;
    id_table ids;
    uint32_t slot_count;
    uint32_t counts[STEP_GAP + 1]; /* of steps, by kind */
    bool is_recording;
    problem note;
    trace_facts facts;
};

static inline uint32_t trace_step_count(const trace *self) {
    return (uint32_t)(self->steps.bytes / sizeof(trace_step));
}

static inline bool step_names_object(trace_step step) {
    return step.kind <= STEP_FINALLY;
}

static inline bool step_makes_object(trace_step step) {
    return step.kind <= STEP_CREATE;
}

static inline uint32_t step_lines(trace_step step) {
    return step.kind == STEP_GAP ? step.operand : step.lines;
}

bool trace_parse(trace *self, problem *why);
bool trace_assign_slots(trace *self, problem *why);
bool trace_run_model(trace *self, problem *why);

/* Takes time in proportion to `at`. */
size_t trace_line_of(const trace *self, uint32_t at);
/* Returns false. */
bool trace_out_of_memory(const trace *self, problem *why);

#endif
