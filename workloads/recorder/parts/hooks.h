/* What an engine calls. */
#ifndef AUTOPOOL_RECORDER_H
#define AUTOPOOL_RECORDER_H

#include "compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Call both on the thread that runs the frames, at any moment. Each returns NULL, or a message that is valid
 * until the next start. Stop leaves out the unfinished frame. If the recording had ended by itself (a full
 * disk, say), stop tells why, and the file holds the whole frames before that. */
AUTOPOOL_RECORDER_API const char *autopool_record_start(const char *path);
AUTOPOOL_RECORDER_API const char *autopool_record_stop(void);

/* What the hooks are made of. */
typedef enum aprec_hook {
    APREC_ALLOCATED,
    APREC_CONSTRUCTED,
    APREC_RETAINED,
    APREC_RELEASED,
    APREC_DESTROYED,
    APREC_NAMED,
    APREC_AUTORELEASED, /* from here on, only the frame thread's calls count */
    APREC_AUTORELEASE_BEGIN,
    APREC_BLOCK_ALLOCATED,
    APREC_BLOCK_ZEROED,
    APREC_BLOCK_FREED,
    APREC_DELETE_BEGIN,
    APREC_DELETE_END,
    APREC_PUSHED,
    APREC_POPPED,
    APREC_DRAIN_BEGIN, /* from here on, the hooks also time frames */
    APREC_DRAIN_END,
    APREC_FRAME_BEGIN,
    APREC_FRAME_END
} aprec_hook;

extern AUTOPOOL_RECORDER_API APREC_SHARED bool aprec_running;
extern AUTOPOOL_RECORDER_API APREC_SHARED bool aprec_timing;
AUTOPOOL_RECORDER_API void aprec_note(aprec_hook hook, uintptr_t address, uintptr_t detail);

static inline void aprec_call(aprec_hook hook, const void *address, uintptr_t detail) {
#ifdef AUTOPOOL_RECORDER_DISABLED
    (void)hook, (void)address, (void)detail;
#else
    if (APREC_UNLIKELY(APREC_LOAD(aprec_running) ||
                       (hook >= APREC_DRAIN_BEGIN && APREC_LOAD(aprec_timing)))) {
        aprec_note(hook, (uintptr_t)address, detail);
    }
#endif
}

/* The hooks. `ref` is the address of the counted base: `this` in its methods. Call each before the count
 * changes. A `name` is the object's class, plain or from typeid; it may be NULL, and must outlive the
 * recording. */

/* In operator new; AUTOPOOL_RECORDER_OPERATORS calls it. `memory` may be NULL. */
static inline void autopool_record_allocated(void *memory, size_t bytes) {
    aprec_call(APREC_ALLOCATED, memory, bytes);
}
/* In each constructor of the base. A Ref that lies in no fresh allocation is not recorded. */
static inline void autopool_record_constructed(void *ref) {
    aprec_call(APREC_CONSTRUCTED, ref, 0);
}
/* In the destructor of the base. */
static inline void autopool_record_destroyed(const void *ref) {
    aprec_call(APREC_DESTROYED, ref, 0);
}
static inline void autopool_record_retain(const void *ref) {
    aprec_call(APREC_RETAINED, ref, 0);
}
static inline void autopool_record_release(const void *ref) {
    aprec_call(APREC_RELEASED, ref, 0);
}
/* Before the object is added to the pool, so that the pool's own allocations are left out. */
static inline void autopool_record_autorelease_begin(void) {
    aprec_call(APREC_AUTORELEASE_BEGIN, NULL, 0);
}
/* After the object has been added to the pool. */
static inline void autopool_record_autorelease(const void *ref, const char *name) {
    aprec_call(APREC_AUTORELEASED, ref, (uintptr_t)name);
}
/* In release, around all that it does once the count is 0. */
static inline void autopool_record_delete_begin(const void *ref, const char *name) {
    aprec_call(APREC_DELETE_BEGIN, ref, (uintptr_t)name);
}
static inline void autopool_record_delete_end(void) {
    aprec_call(APREC_DELETE_END, NULL, 0);
}
/* After any other allocation, and at its free. `memory` may be NULL. They may be called from inside malloc.
 */
static inline void autopool_record_malloc(void *memory, size_t bytes) {
    aprec_call(APREC_BLOCK_ALLOCATED, memory, bytes);
}
static inline void autopool_record_calloc(void *memory, size_t bytes) {
    aprec_call(APREC_BLOCK_ZEROED, memory, bytes);
}
static inline void autopool_record_free(void *memory) {
    aprec_call(APREC_BLOCK_FREED, memory, 0);
}
/* Where the stack of pools grows and shrinks. */
static inline void autopool_record_push(void) {
    aprec_call(APREC_PUSHED, NULL, 0);
}
static inline void autopool_record_pop(void) {
    aprec_call(APREC_POPPED, NULL, 0);
}
/* Around the loop that empties a pool. */
static inline void autopool_record_drain_begin(bool is_top_pool) {
    aprec_call(APREC_DRAIN_BEGIN, NULL, is_top_pool);
}
static inline void autopool_record_drain_end(void) {
    aprec_call(APREC_DRAIN_END, NULL, 0);
}
/* These two also write each frame's time to the file that POOLBENCH_FRAMES names, if it is set. They need no
 * other hook for that. The first is optional: without it, a frame's time includes the wait since the last
 * frame. */
static inline void autopool_record_frame_begin(void) {
    aprec_call(APREC_FRAME_BEGIN, NULL, 0);
}
/* Straight after the main loop's drain. */
static inline void autopool_record_frame_end(void) {
    aprec_call(APREC_FRAME_END, NULL, 0);
}

#ifdef __cplusplus
}
#endif
#endif
