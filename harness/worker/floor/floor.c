/* The calls of autopool.h that scenarios make: passed on to an ordinary pool until there is a script, and
 * then played from that. */
#include "harness/worker/floor/floor.h"

#include "harness/worker/floor/script.h"
#include "harness/worker/process.h"

#include <autopool/wrapped.h>

enum { REGION_ALIGNMENT = 4096 };

static struct {
    const script_cue *next; /* NULL until there is a script */
    char *region;
    const script_cue *first;
    script_head head;
} script;

static inline bool is_rehearsing(void) {
    return AUTOPOOL_UNLIKELY(script.next == NULL);
}

bool floor_rehearse(const scenario *played, problem *why) {
    mapped written;
    if (!process_in_copy(rehearsal_write_script, played, &written, why)) {
        return false;
    }
    const script_head *const head = written.data;
    script.head = *head;
    script.next = script.first = (const script_cue *)(head + 1);
    const size_t region_bytes = (head->region_bytes / REGION_ALIGNMENT + 1) * REGION_ALIGNMENT;
    script.region = memset(or_exit(aligned_alloc(REGION_ALIGNMENT, region_bytes)), 1, region_bytes);
    return true;
}

static inline char *object_of(script_cue cue) {
    return script.region + (cue & ~(script_cue)(CUE_FINALIZERS - 1));
}

static inline void finalize_cued(autopool *pool, bool looks_ahead) {
    for (script_cue cue = *script.next++; cue != CUE_END; cue = *script.next++) {
        if (looks_ahead) {
            AUTOPOOL_PREFETCH(object_of(script.next[CUE_LOOKAHEAD - 1]));
        }
        script.head.finalizers[cue % CUE_FINALIZERS](pool, object_of(cue));
    }
}

static void end_pool(autopool *pool, void (*rehearse)(autopool *pool)) {
    if (is_rehearsing()) {
        rehearse(pool);
        rehearsal_end_call();
    } else {
        finalize_cued(pool, true);
    }
}

autopool *autopool_open(void) {
    script.next = script.first;
    return autopool_wrapped.open();
}

size_t autopool_close(autopool *pool) {
    if (!is_rehearsing()) {
        finalize_cued(pool, true);
    }
    const size_t alive = autopool_wrapped.close(pool);
    rehearsal_end_call();
    return alive;
}

void *autopool_new_sized(autopool *pool, const autopool_class *type, size_t size) {
    return is_rehearsing() ? rehearsal_new(pool, type, size) : script.region + *script.next++;
}

void *autopool_new(autopool *pool, const autopool_class *type) {
    return autopool_new_sized(pool, type, type->size);
}

void *autopool_create(autopool *pool, const autopool_class *type) {
    return autopool_autorelease(pool, autopool_new(pool, type));
}

void *autopool_autorelease(autopool *pool, void *object) {
    return is_rehearsing() && autopool_wrapped.autorelease(pool, rehearsal_inner(object)) == NULL ? NULL
                                                                                                  : object;
}

void autopool_retain(autopool *pool, void *object) {
    if (is_rehearsing()) {
        autopool_wrapped.retain(pool, rehearsal_inner(object));
    }
}

void autopool_release(autopool *pool, void *object) {
    if (is_rehearsing()) {
        autopool_wrapped.release(pool, rehearsal_inner(object));
        rehearsal_end_call();
    } else {
        finalize_cued(pool, false);
    }
}

void autopool_discard(autopool *pool, void *object) {
    if (is_rehearsing()) {
        rehearsal_discard(pool, object);
    }
}

bool autopool_push(autopool *pool, const char *name) {
    return !is_rehearsing() || autopool_wrapped.push(pool, name);
}

void autopool_pop(autopool *pool) {
    end_pool(pool, autopool_wrapped.pop);
}

void autopool_drain(autopool *pool) {
    end_pool(pool, autopool_wrapped.drain);
}

size_t autopool_bytes_held(const autopool *pool) {
    (void)pool;
    return script.head.region_bytes;
}

autopool_description autopool_describe(void) {
    return (autopool_description){
        .name = "floor",
        .summary = "the same work, with every slot and death known beforehand: an estimate",
        .drain_order = autopool_wrapped.describe().drain_order};
}
