/* The calls of autopool.h that scenarios make. They go to an ordinary pool while the floor learns, and then
 * follow the list of steps. */
#include "harness/worker/floor/floor.h"

#include "harness/worker/floor/steps.h"
#include "harness/worker/process.h"
#include "workloads/object.h"

#include <autopool/wrapped.h>
#include <stdlib.h>
#include <string.h>

enum { MEMORY_ALIGNMENT = 4096 };

/* Even without a pool, a C++ object has a vtable pointer, through which it is destroyed, and a count. */
typedef struct floor_header {
    alignas(AUTOPOOL_ALIGNMENT) const autopool_class *type;
    size_t count;
} floor_header;
static_assert(sizeof(floor_header) == OBJECT_HEADER_BYTES, "the same header as on every backend");

static struct {
    const floor_step *next; /* NULL until the steps are known */
    char *memory;
    const floor_steps *learned;
} playback;

static inline bool is_learning(void) {
    return AUTOPOOL_UNLIKELY(playback.next == nullptr);
}

bool floor_learn(const scenario *played, problem *why) {
    mapped written;
    if (!process_in_copy(learning_write_steps, played, &written, why)) {
        return false;
    }
    playback.learned = written.data;
    return true;
}

static inline floor_header *header_at(floor_step step) {
    return (floor_header *)(void *)(playback.memory + (size_t)step * AUTOPOOL_ALIGNMENT) - 1;
}

static inline void finalize_listed(autopool *pool, bool looks_ahead) {
    for (floor_step step = *playback.next++; step != FLOOR_STEP_END; step = *playback.next++) {
        if (looks_ahead) {
            AUTOPOOL_PREFETCH(header_at(playback.next[FLOOR_LOOKAHEAD - 1]));
        }
        floor_header *const header = header_at(step);
        header->type->finalize(pool, header + 1);
    }
}

static void end_pool(autopool *pool, void (*end_ordinary_pool)(autopool *pool)) {
    if (is_learning()) {
        end_ordinary_pool(pool);
        learning_end_call();
    } else {
        finalize_listed(pool, true);
    }
}

/* The memory is taken here, so that it counts as added, and written, so that no frame faults a page of it. */
autopool *autopool_open(void) {
    if (playback.learned != nullptr) {
        const size_t bytes = (playback.learned->memory_bytes / MEMORY_ALIGNMENT + 1) * MEMORY_ALIGNMENT;
        playback.memory = memset(or_exit(aligned_alloc(MEMORY_ALIGNMENT, bytes)), 1, bytes);
        playback.next = playback.learned->steps;
    }
    return autopool_wrapped.open();
}

size_t autopool_close(autopool *pool) {
    if (!is_learning()) {
        finalize_listed(pool, true);
    }
    const size_t alive = autopool_wrapped.close(pool);
    learning_end_call();
    free(playback.memory);
    return alive;
}

void *autopool_new_sized(autopool *pool, const autopool_class *type, size_t size) {
    if (is_learning()) {
        return learning_new(pool, type, size);
    }
    floor_header *const header = header_at(*playback.next++);
    *header = (floor_header){type, 1};
    return header + 1;
}

void *autopool_new(autopool *pool, const autopool_class *type) {
    return autopool_new_sized(pool, type, type->size);
}

void *autopool_create(autopool *pool, const autopool_class *type) {
    return autopool_autorelease(pool, autopool_new(pool, type));
}

void *autopool_autorelease(autopool *pool, void *object) {
    return is_learning() && autopool_wrapped.autorelease(pool, learning_inner(object)) == nullptr ? nullptr
                                                                                                  : object;
}

void autopool_retain(autopool *pool, void *object) {
    if (is_learning()) {
        autopool_wrapped.retain(pool, learning_inner(object));
    }
}

void autopool_release(autopool *pool, void *object) {
    if (is_learning()) {
        autopool_wrapped.release(pool, learning_inner(object));
        learning_end_call();
    } else {
        finalize_listed(pool, false);
    }
}

void autopool_discard(autopool *pool, void *object) {
    if (is_learning()) {
        learning_discard(pool, object);
    }
}

bool autopool_push(autopool *pool, const char *name) {
    return !is_learning() || autopool_wrapped.push(pool, name);
}

void autopool_pop(autopool *pool) {
    end_pool(pool, autopool_wrapped.pop);
}

void autopool_drain(autopool *pool) {
    end_pool(pool, autopool_wrapped.drain);
}

size_t autopool_bytes_held(const autopool *pool) {
    (void)pool;
    return playback.learned != nullptr ? playback.learned->memory_bytes : 0;
}

autopool_description autopool_describe(void) {
    return (autopool_description){
        .name = "floor",
        .summary = "the same work, with every address and death known beforehand: an estimate",
        .header_bytes = sizeof(floor_header),
        .drain_order = autopool_wrapped.describe().drain_order};
}
