/* The pool of cocos2d-x 3.5 to 4.0 and Axmol; with VECTOR_KEEPS_CAPACITY, the smallest patch to it. */
#include <autopool/backend.h>

#ifndef VECTOR_KEEPS_CAPACITY
#define VECTOR_KEEPS_CAPACITY 0
#endif

enum { RESERVED_ENTRIES = 150 };

typedef struct vector_level {
    autopool_array_level array;
    autopool_entries spare; /* kept capacity: takes what finalizers autorelease during a drain */
} vector_level;

static bool open_level(autopool *pool, autopool_level *level) {
    return autopool_entries_reserve(pool, autopool_array_of(level), RESERVED_ENTRIES);
}

static void close_level(autopool *pool, autopool_level *level) {
    autopool_array_close(pool, level);
    autopool_entries_free(pool, &((vector_level *)level)->spare);
}

static bool drain(autopool *pool, autopool_level *level) {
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

    if (!VECTOR_KEEPS_CAPACITY) {
        autopool_entries_free(pool, &batch);
    } else if (entries->count == 0) {
        *spare = *entries;
        *entries = batch;
    } else {
        *spare = batch;
    }
    return entries->count != 0;
}

static const autopool_backend backend = {
    .name = VECTOR_KEEPS_CAPACITY ? "vector_keep" : "vector",
    .summary = VECTOR_KEEPS_CAPACITY ? "vector, with its capacity kept from frame to frame"
                                     : "cocos2d-x 3.5 to 4.0 and Axmol: an array that each drain frees",
    .drain_order = "first to last; what a finalizer autoreleases waits for the next drain",
    .adoption = AUTOPOOL_ADOPT_POOL_FILE,
    .level_bytes = sizeof(vector_level),
    .frees_popped_levels = !VECTOR_KEEPS_CAPACITY,
    .add = autopool_array_add,
    .drain = drain,
    .visit = autopool_array_visit,
    .open_level = open_level,
    .close_level = close_level,
};
