/* A loaded trace, as the files of this folder share it. Loading has three stages: parse.c makes the steps,
 * slots.c gives each object a slot, and model.c plays the result. */
#ifndef WORKLOADS_TRACE_STEPS_H
#define WORKLOADS_TRACE_STEPS_H

#include "workloads/trace/classes.h"
#include "workloads/trace/ids.h"
#include "workloads/trace/trace.h"
#include "workloads/trace/uses.h"

/* Those up to STEP_FINALLY have an ID. A block is an allocation that is not a counted object. */
typedef enum step_kind {
    STEP_NEW,
    STEP_CREATE,
    STEP_OLD, /* an object from before the trace; it is made before the first frame */
    STEP_MALLOC,
    STEP_FREE,
    STEP_RETAIN,
    STEP_RELEASE,
    STEP_AUTORELEASE,
    STEP_FINALLY, /* what it defers is the next step of the array */
    STEP_PUSH,
    STEP_POP,
    STEP_DRAIN,
    STEP_USE,        /* in a finalizer: `type` uses, from the listed one at `operand` on */
    STEP_FRAME_USES, /* a row of other `use` and `repeat` lines; its operand counts their uses */
    STEP_GAP,        /* does nothing; its operand counts lines that `lines` has no room for */
} step_kind;

extern const char *const step_words[STEP_FRAME_USES];

enum { STEP_MOST_LINES = 127 };

typedef struct trace_step {
    unsigned kind : 4;
    unsigned is_first : 1;   /* to name its object */
    unsigned is_last : 1;    /* likewise */
    unsigned is_watched : 1; /* makes an object whose death the player must hear of, or a block that a
                                finalizer names */
    unsigned is_touched : 1; /* makes something that a `use` line names */
    unsigned is_zeroed : 1;  /* a STEP_MALLOC that is written `calloc` */
    unsigned lines : 7;      /* since the step before */
    unsigned type
        : 16; /* the class of the object that it makes; see also step_block_bytes and step_early_run */
    uint32_t operand; /* the object's slot; until slots.c has run, its index in `ids` */
} trace_step;
static_assert(sizeof(trace_step) == 8, "the timed loop streams these");

typedef struct trace_frame {
    uint32_t end; /* the index of its drain, or the number of steps in a trace without one */
    uint32_t creates;
    uint32_t use_lines_end;
} trace_frame;

/* What a player knows of an object or a block. */
typedef struct object_slot {
    /* NULL until made, and SLOT_DEAD once a watched object has died or a block is freed. During its
     * finalizer, an object's address is here with the bit SLOT_DEAD. */
    void *object;
    uint32_t owned;    /* the references that are the trace's to give up: all but the pools' */
    uint32_t deferred; /* the last of a ring of machine_deferred, or 0; SLOT_BLOCK for a live block */
} object_slot;

#define SLOT_DEAD ((void *)1)
constexpr uint32_t SLOT_BLOCK = UINT32_MAX;

/* Or being finalized. */
static inline bool slot_is_dead(const void *object) {
    return ((uintptr_t)object & (uintptr_t)SLOT_DEAD) != 0;
}

struct trace {
    char *path;
    mapped steps;        /* of trace_step */
    mapped frames;       /* of trace_frame */
    mapped old_steps;    /* of uint32_t: the index of each STEP_OLD */
    mapped block_visits; /* of visit_rule, by size; empty if the trace states none */
    class_table classes;
    id_table ids;
    use_table uses;
    uint32_t slot_count;
    uint32_t counts[STEP_GAP + 1];           /* of steps, by kind */
    uint32_t small_blocks, temporary_blocks; /* the latter are small, and freed in the frame that made them */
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

static inline const char *step_word(trace_step step) {
    return step.is_zeroed ? "calloc" : step_words[step.kind];
}

static inline bool step_makes_object(trace_step step) {
    return step.kind <= STEP_OLD;
}

/* An object or a block. */
static inline bool step_makes(trace_step step) {
    return step.kind <= STEP_MALLOC;
}

/* A block's size has the 16 bits of `type`. Below 32 KB it is exact, and above it is rounded up to whole 4
 * KB. */
enum { BLOCK_EXACT_BYTES = 1 << 15, BLOCK_UNIT_BYTES = 4096 };
static_assert(LIMIT_OBJECT_BYTES / BLOCK_UNIT_BYTES < BLOCK_EXACT_BYTES, "the largest block must fit");

static inline uint16_t block_type_of(uint64_t bytes) {
    return (uint16_t)(bytes < BLOCK_EXACT_BYTES
                          ? bytes
                          : BLOCK_EXACT_BYTES + (bytes + BLOCK_UNIT_BYTES - 1) / BLOCK_UNIT_BYTES);
}

static inline size_t step_block_bytes(trace_step step) {
    const size_t type = step.type;
    return type < BLOCK_EXACT_BYTES ? type : (type - BLOCK_EXACT_BYTES) * BLOCK_UNIT_BYTES;
}

/* For a STEP_FINALLY. If its line may be taken up before its frame: how many steps from here on are in such
 * lines. Otherwise 0. */
static inline uint32_t step_early_run(trace_step step) {
    return step.type;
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
