/* Plays a trace's uses: the game's own reads and writes, in its own order. */
#ifndef WORKLOADS_TRACE_TOUCHES_H
#define WORKLOADS_TRACE_TOUCHES_H

#include "workloads/trace/steps.h"

typedef struct touch_player {
    const trace *loaded;
    mapped touches;
    mapped uses, uses_before; /* of trace_use: this frame's, and those of the frame before */
    const trace_use *next, *end;
    uint32_t touch_count;                    /* played so far; it may wrap */
    uintptr_t zeros[LIMIT_PATTERN_WAIT + 1]; /* for each of the last touches: ready when its read is */
} touch_player;

/* `header_bytes` of each object lie before the address in its slot. They, and the `kept_bytes` after them,
 * are never written. */
void touches_open(touch_player *self, const trace *loaded, size_t header_bytes, size_t kept_bytes);
void touches_close(touch_player *self);
/* Lists a frame's uses. It is not timed. Frames come in order, and may start again from 0. */
void touches_begin_frame(touch_player *self, uint32_t frame);
/* For a STEP_USE or a STEP_FRAME_USES. What is not alive is left alone. */
void touches_play(touch_player *self, const object_slot *slots, trace_step step);

#endif
