/* The pool of cocos2d-x 2.x. The header's spare field is the object's autorelease count; it may wrap, since
 * it is only ever compared with 0 to catch a release too many. */
#include <autopool/backend.h>

static bool open_level(autopool *pool, autopool_level *level) {
    return autopool_entries_reserve(pool, autopool_array_of(level), 1);
}

static inline bool add(autopool *pool, void *object) {
    if (!autopool_array_add(pool, object)) {
        return false;
    }
    /* The array retains, and the pool takes that back. */
    *autopool_count_of(object) += 1;
    *autopool_spare_of(object) += 1;
    *autopool_count_of(object) -= 1;
    return true;
}

static bool drain(autopool *pool, autopool_level *level) {
    autopool_entries *const entries = autopool_array_of(level);
    for (size_t i = entries->count; i-- > 0;) {
        *autopool_spare_of(entries->items[i]) -= 1;
    }
    size_t lowered = entries->count;
    while (entries->count != 0) {
        void *const object = autopool_entries_take_last(entries);
        if (AUTOPOOL_LIKELY(entries->count < lowered)) {
            lowered = entries->count;
        } else {
            /* A finalizer added it after the first pass. Lowering it here spares a fruitless search. */
            *autopool_spare_of(object) -= 1;
        }
        autopool_core_release(pool, object);
    }
    return false;
}

AUTOPOOL_SLOW_PATH static void remove_from_pools(autopool *pool, void *object) {
    uint16_t *const autoreleases = autopool_spare_of(object);
    for (autopool_level *level = pool->top; level != NULL && *autoreleases != 0; level = level->parent) {
        autopool_entries *const entries = autopool_array_of(level);
        /* From the end: create-then-release leaves its entry there. */
        for (size_t i = entries->count; i-- > 0 && *autoreleases != 0;) {
            if (entries->items[i] == object) {
                entries->count -= 1;
                memmove((void *)&entries->items[i], (void *)&entries->items[i + 1],
                        (entries->count - i) * sizeof(void *));
                *autoreleases -= 1;
            }
        }
    }
}

static inline void dying(autopool *pool, void *object) {
    if (AUTOPOOL_UNLIKELY(*autopool_spare_of(object) != 0)) {
        remove_from_pools(pool, object);
    }
}

static const autopool_backend backend = {
    .name = "ccarray",
    .summary = "cocos2d-x 2.x: a kept array, and an autorelease count in each object",
    .drain_order = "last to first; what a finalizer autoreleases goes in the same drain",
    .adoption = AUTOPOOL_ADOPT_BASE_CLASS,
    .level_bytes = sizeof(autopool_array_level),
    .frees_popped_levels = true,
    .has_separate_levels = true,
    .add = add,
    .drain = drain,
    .visit = autopool_array_visit,
    .open_level = open_level,
    .close_level = autopool_array_close,
    .dying = dying,
};
