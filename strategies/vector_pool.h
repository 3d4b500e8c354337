/* The pool of cocos2d-x 3.5 to 4.0 and Axmol, for the backends that have it. One that keeps its popped levels
 * keeps its capacity too. */
#ifndef VECTOR_POOL_H
#define VECTOR_POOL_H

#include <autopool/backend.h>

enum { RESERVED_ENTRIES = 150 };

typedef struct vector_level {
    autopool_array_level array;
    autopool_entries spare; /* kept capacity: takes what finalizers autorelease during a drain */
} vector_level;

static bool vector_open_level(autopool *pool, autopool_level *level) {
    return autopool_entries_reserve(pool, autopool_array_of(level), RESERVED_ENTRIES);
}

static void vector_close_level(autopool *pool, autopool_level *level) {
    autopool_array_close(pool, level);
    autopool_entries_free(pool, &((vector_level *)level)->spare);
}

/* As the engine's std::vector grows: never in place. With realloc, the heap would have other gaps. */
AUTOPOOL_SLOW_PATH static bool vector_grow(autopool *pool, autopool_entries *entries) {
    autopool_entries grown = {.count = entries->count};
    if (!autopool_entries_reserve(pool, &grown, autopool_entries_grown_capacity(entries))) {
        return false;
    }
    if (entries->count != 0) {
        memcpy((void *)grown.items, (void *)entries->items, entries->count * sizeof(void *));
    }
    autopool_entries_free(pool, entries);
    *entries = grown;
    return true;
}

static inline bool vector_add(autopool *pool, void *object) {
    autopool_entries *const entries = autopool_array_of(pool->top);
    if (backend.frees_popped_levels && AUTOPOOL_UNLIKELY(entries->count == entries->capacity) &&
        !vector_grow(pool, entries)) {
        return false;
    }
    return autopool_entries_append(pool, entries, object);
}

/* A function of its own, so that all that the loop needs stays in registers. */
AUTOPOOL_SLOW_PATH AUTOPOOL_FLATTEN static void vector_release(autopool *pool, void *const *entry,
                                                               void *const *end) {
    void *const *const last_few =
        end - entry > AUTOPOOL_PREFETCH_DISTANCE ? end - AUTOPOOL_PREFETCH_DISTANCE : entry;
    for (; entry != last_few; ++entry) {
        autopool_prefetch_object(entry[AUTOPOOL_PREFETCH_DISTANCE]);
        autopool_core_release(pool, *entry);
    }
    for (; entry != end; ++entry) {
        autopool_core_release(pool, *entry);
    }
}

static bool vector_drain(autopool *pool, autopool_level *level) {
    autopool_entries *const entries = autopool_array_of(level);
    autopool_entries *const spare = &((vector_level *)level)->spare;

    /* Swapped out, so that a finalizer's autorelease cannot move the array under this loop. */
    autopool_entries batch = *entries;
    *entries = *spare;
    if (batch.count != 0) {
        vector_release(pool, batch.items, batch.items + batch.count);
    }
    batch.count = 0;

    if (backend.frees_popped_levels) {
        autopool_entries_free(pool, &batch);
    } else if (entries->count == 0) {
        *spare = *entries;
        *entries = batch;
    } else {
        *spare = batch;
    }
    return entries->count != 0;
}

#define VECTOR_POOL(keeps_capacity)                                                                          \
    .drain_order = "first to last; what a finalizer autoreleases waits for the next drain",                  \
    .level_bytes = sizeof(vector_level), .frees_popped_levels = !(keeps_capacity),                           \
    .has_separate_levels = true, .add = vector_add, .drain = vector_drain, .visit = autopool_array_visit,    \
    .open_level = vector_open_level, .close_level = vector_close_level

#endif
