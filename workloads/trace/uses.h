/* The lines that say which memory a frame touches, and in what order: `pattern`, `use` and `repeat`. */
#ifndef WORKLOADS_TRACE_USES_H
#define WORKLOADS_TRACE_USES_H

#include "workloads/support/mapped.h"
#include "workloads/support/problem.h"

#include <stdint.h>

/* One read or write of a pattern. */
typedef struct trace_touch {
    uint16_t offset;
    uint16_t instruction;
    uint8_t work;
    uint8_t wait; /* its pattern's */
    bool is_write;
    bool is_last; /* of its pattern */
} trace_touch;

typedef struct trace_pattern {
    uint32_t first_touch;
    uint32_t bytes; /* that an object must have */
} trace_pattern;

/* What is played: a pattern on an object or a block. */
typedef struct trace_use {
    uint32_t slot;    /* until slots.c has run, an index in `ids` */
    uint32_t pattern; /* see use_pattern_of */
} trace_use;

typedef enum use_line_kind {
    USES_LISTED,      /* `first` is in `listed` */
    USES_REPEATED,    /* `first` is among the uses of the frame before */
    USES_IN_FINALIZER /* listed, but not among the uses of its frame */
} use_line_kind;

typedef struct use_line {
    uint32_t first, count;
    unsigned number : 30; /* in the file */
    unsigned kind : 2;
} use_line;

/* Zeroed, it is empty. */
typedef struct use_table {
    mapped touches;  /* of trace_touch */
    mapped patterns; /* of trace_pattern */
    mapped listed;   /* of trace_use */
    mapped lines;    /* of use_line */
    uint32_t in_this_frame, in_frame_before;
    uint32_t most_in_a_frame;
    size_t touch_bytes_of_ended_frames;
} use_table;

/* A player reads this far past the last use of an array. */
enum { USES_LOOKAHEAD = 6 };

static inline uint32_t uses_listed_count(const use_table *self) {
    return (uint32_t)(self->listed.bytes / sizeof(trace_use));
}

static inline uint32_t uses_touch_count(const use_table *self) {
    return (uint32_t)(self->touches.bytes / sizeof(trace_touch));
}

static inline uint32_t uses_line_count(const use_table *self) {
    return (uint32_t)(self->lines.bytes / sizeof(use_line));
}

/* A use's `pattern` is an index in `patterns` until slots.c has run, and then this. A player keeps all
 * touches twice, first for blocks and then for objects. */
static inline uint32_t use_pattern_of(const use_table *self, trace_pattern pattern, bool is_block) {
    return pattern.first_touch + (is_block ? 0 : uses_touch_count(self));
}

/* Each takes the words that are left of its line. */
bool uses_parse_pattern(use_table *self, char *rest, problem *why);
bool uses_parse_repeat(use_table *self, char *rest, problem *why);
/* Takes the word that follows an ID, and adds that use to `listed`. */
bool uses_parse_use(use_table *self, uint32_t id_index, char **rest, problem *why);
/* For the listed uses from `first` on. */
bool uses_end_line(use_table *self, uint32_t first, use_line_kind kind, size_t number, problem *why);
void uses_end_frame(use_table *self);

/* In one pass. */
uint64_t uses_total(const use_table *self);
/* Adds the uses to the fingerprint of the rest. */
uint64_t uses_fingerprint(const use_table *self, uint64_t fingerprint);

#endif
