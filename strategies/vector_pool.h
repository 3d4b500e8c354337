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

static bool vector_drain(autopool *pool, autopool_level *level) {
    autopool_entries *const entries = autopool_array_of(level);
    autopool_entries *const spare = &((vector_level *)level)->spare;

    /* Swapped out, so that a finalizer's autorelease cannot move the array under this loop. */
    autopool_entries batch = *entries;
    *entries = *spare;
    for (size_t i = 0; i < batch.count; ++i) {
        autopool_entries_prefetch(&batch, i + AUTOPOOL_PREFETCH_DISTANCE);
        autopool_core_release(pool, batch.items[i]);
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
    .add = autopool_array_add, .drain = vector_drain, .visit = autopool_array_visit,                         \
    .open_level = vector_open_level, .close_level = vector_close_level

#endif
