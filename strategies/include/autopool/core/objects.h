/* An object's life: making, counting, finalizing, and the depth guard. Part of backend.h. */
#ifndef AUTOPOOL_CORE_OBJECTS_H
#define AUTOPOOL_CORE_OBJECTS_H

#include "../ref_state.h"
#include "headers.h"
#include "queue.h"

static inline void *autopool_core_new(autopool *pool, const autopool_class *type, size_t size) {
    return backend.allocate != NULL ? backend.allocate(pool, type, size)
                                    : autopool_heap_new(pool, type, size);
}

AUTOPOOL_SLOW_PATH static void autopool_core_free_unplaced(autopool *pool, void *object) {
    autopool_malloc_free(pool, object);
}

static inline void autopool_core_free(autopool *pool, void *object) {
    if (backend.free_placed == NULL) {
        autopool_malloc_free(pool, object);
    } else if (autopool_is_placed(object)) {
        backend.free_placed(pool, object);
    } else {
        autopool_core_free_unplaced(pool, object);
    }
}

static inline void *autopool_core_autorelease(autopool *pool, void *object) {
    return AUTOPOOL_LIKELY(backend.add(pool, object)) ? object : NULL;
}

AUTOPOOL_SLOW_PATH static void autopool_core_discard(autopool *pool, void *object) {
    if (pool == NULL) {
        autopool_malloc_free_detached(object);
        return;
    }
    if (backend.dying != NULL) {
        backend.dying(pool, object);
    }
    autopool_core_free(pool, object);
}

static inline void *autopool_core_create(autopool *pool, const autopool_class *type) {
    void *const object = autopool_core_new(pool, type, type->size);
    if (AUTOPOOL_UNLIKELY(object != NULL && !backend.add(pool, object))) {
        autopool_core_discard(pool, object);
        return NULL;
    }
    return object;
}

static inline const autopool_class *autopool_core_class(const void *object) {
    return autopool_header_of(object)->type;
}

static inline size_t autopool_core_count(const void *object) {
    return *autopool_count_of(object);
}

static inline void autopool_core_retain(autopool *pool, void *object) {
    if (AUTOPOOL_UNLIKELY(autopool_is_queued(autopool_header_of(object)))) {
        /* Found through a weak pointer before its finalizer began, so it survives. */
        autopool_queue_remove(pool, autopool_header_of(object));
    } else {
        autopool_header_of(object)->count += 1;
    }
}

static inline bool autopool_core_drop(void *object) {
    return --*autopool_count_of(object) == 0;
}

static inline void *autopool_core_take_queued(autopool *pool) {
    autopool_header *const header = pool->queue;
    if (header != NULL) {
        autopool_queue_remove(pool, header);
        return header + 1;
    }
    return NULL;
}

static inline bool autopool_core_is_deep(const autopool *pool) {
    return AUTOPOOL_UNLIKELY(pool->finalizer_depth >= AUTOPOOL_MAX_FINALIZER_DEPTH - 1);
}

/* The deepest finalizer's caller works off the queue, so shallower calls never need to look at it. */
AUTOPOOL_SLOW_PATH static void autopool_core_finalize_deep(autopool *pool, void *object) {
    if (pool->finalizer_depth == AUTOPOOL_MAX_FINALIZER_DEPTH) {
        autopool_queue_add(pool, autopool_header_of(object));
        return;
    }
    pool->finalizer_depth += 1;
    while (object != NULL) {
        autopool_core_class(object)->finalize(pool, object);
        autopool_core_free(pool, object);
        do {
            object = autopool_core_take_queued(pool);
        } while (object != NULL && !autopool_core_drop(object));
    }
    pool->finalizer_depth -= 1;
}

/* For an object whose last reference has gone. False if the depth guard took it over; else the caller frees
 * it. */
static inline bool autopool_core_finalize(autopool *pool, void *object, const autopool_class *type) {
    if (backend.dying != NULL) {
        backend.dying(pool, object);
    }
    if (type->finalize != NULL) {
        if (autopool_core_is_deep(pool)) {
            autopool_core_finalize_deep(pool, object);
            return false;
        }
        pool->finalizer_depth += 1;
        type->finalize(pool, object);
        pool->finalizer_depth -= 1;
    }
    return true;
}

/* The outermost drain cannot be part of a chain of destructors, so it needs no depth guard. */
static inline void autopool_core_destroy_ref(const autopool *pool, void *object) {
    if (AUTOPOOL_LIKELY(pool->running_drains == 1)) {
        pool->destroy_ref(autopool_ref_of_object(object));
    } else {
        autopool_ref_destroy(autopool_ref_of_object(object), pool->destroy_ref);
    }
}

/* For an object that is known to be no Ref. */
static inline void autopool_core_release_object(autopool *pool, void *object) {
    if (autopool_core_drop(object) && autopool_core_finalize(pool, object, autopool_core_class(object))) {
        autopool_core_free(pool, object);
    }
}

AUTOPOOL_SLOW_PATH static void autopool_core_release_guarded(autopool *pool, void *object) {
    if (!autopool_is_ref(object)) {
        autopool_core_release_object(pool, object);
    } else if (autopool_core_drop(object)) {
        autopool_ref_destroy(autopool_ref_of_object(object), pool->destroy_ref);
    }
}

/* For a pool's entry. The drain has tested the depth and raised it, once for all of its entries. */
static inline void autopool_core_release(autopool *pool, void *object) {
    uint32_t *const count = autopool_count_of(object);
    const uint16_t units = *autopool_units_of(object);
    if (*count != 1) {
        *count -= 1;
    } else if (AUTOPOOL_LIKELY(units < pool->unguarded_units)) {
        const autopool_class *const type = autopool_core_class(object);
        if (backend.dying != NULL) {
            backend.dying(pool, object);
        }
        if (type->finalize != NULL) {
            type->finalize(pool, object);
        }
        autopool_core_free(pool, object);
    } else if (AUTOPOOL_LIKELY(units > pool->guarded_ref_units)) {
        *count = 0;
        pool->destroy_ref(autopool_ref_of_object(object));
    } else {
        autopool_core_release_guarded(pool, object);
    }
}

#endif
