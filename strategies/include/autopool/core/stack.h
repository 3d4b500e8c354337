/* The stack of pools: open, push, drain, pop and close. Part of backend.h. */
#ifndef AUTOPOOL_CORE_STACK_H
#define AUTOPOOL_CORE_STACK_H

#include "objects.h"

/* Deeper levels are freed when popped, so that one deep recursion is not paid for until close. */
enum { AUTOPOOL_KEPT_LEVELS = 64 };

AUTOPOOL_SLOW_PATH static autopool_level *autopool_level_open(autopool *pool) {
    autopool_level *const level = autopool_memory_zeroed(pool, backend.level_bytes);
    if (level == NULL) {
        return NULL;
    }
    level->parent = pool->top;
    level->depth = pool->top != NULL ? pool->top->depth + 1 : 1;
    if (backend.open_level != NULL && !backend.open_level(pool, level)) {
        autopool_memory_free(pool, level, backend.level_bytes);
        return NULL;
    }
    if (pool->top != NULL) {
        pool->top->child = level;
    }
    return level;
}

static inline void autopool_level_close(autopool *pool, autopool_level *level) {
    if (backend.close_level != NULL) {
        backend.close_level(pool, level);
    }
    autopool_memory_free(pool, level, backend.level_bytes);
}

static inline bool autopool_core_push(autopool *pool, const char *name) {
    autopool_level *level = pool->top != NULL ? pool->top->child : NULL;
    if (level == NULL && (level = autopool_level_open(pool)) == NULL) {
        return false;
    }
    size_t length = 0;
    for (; name != NULL && length + 1 < sizeof level->name && name[length] != '\0'; ++length) {
        level->name[length] = name[length];
    }
    level->name[length] = '\0';
    level->scope = NULL;
    if (backend.pushing != NULL) {
        backend.pushing(pool);
    }
    pool->top = level;
    return true;
}

static inline void autopool_count_drains(autopool *pool, uint32_t running) {
    pool->running_drains = running;
    pool->guarded_ref_units = running == 1 ? AUTOPOOL_UNITS_LIMIT - 1 : UINT16_MAX;
}

AUTOPOOL_SLOW_PATH AUTOPOOL_FLATTEN static void autopool_drain_level(autopool *pool, autopool_level *level,
                                                                     bool until_empty) {
    const uint32_t depth = pool->finalizer_depth;
    const uint16_t outer_units = pool->unguarded_units;
    pool->unguarded_units = autopool_core_is_deep(pool) ? 0 : AUTOPOOL_UNITS_LIMIT;
    pool->finalizer_depth = autopool_core_is_deep(pool) ? depth : depth + 1;
    level->draining = true;
    autopool_count_drains(pool, pool->running_drains + 1);
    while (backend.drain(pool, level) && until_empty) {
    }
    autopool_count_drains(pool, pool->running_drains - 1);
    level->draining = false;
    pool->finalizer_depth = depth;
    pool->unguarded_units = outer_units;
    if (backend.drained != NULL && depth == 0 && level == pool->top) {
        backend.drained(pool, !until_empty || level->parent == NULL);
    }
}

static inline void autopool_core_drain(autopool *pool) {
    autopool_drain_level(pool, pool->top, false);
}

static inline void autopool_core_pop(autopool *pool) {
    autopool_level *const level = pool->top;
    autopool_drain_level(pool, level, true);
    if (level->parent != NULL) {
        pool->top = level->parent;
        if (backend.frees_popped_levels || level->depth > AUTOPOOL_KEPT_LEVELS) {
            pool->top->child = NULL;
            autopool_level_close(pool, level);
        }
    }
}

static inline autopool *autopool_core_open(void) {
    const size_t bytes = backend.pool_bytes != 0 ? backend.pool_bytes : sizeof(autopool);
    autopool *const pool = calloc(1, bytes);
    if (pool == NULL || !autopool_core_push(pool, "root")) {
        free(pool);
        return NULL;
    }
    pool->bytes_held += bytes;
    autopool_count_drains(pool, 0);
    if (backend.open != NULL) {
        backend.open(pool);
    }
    return pool;
}

static inline size_t autopool_core_close(autopool *pool) {
    while (pool->top->parent != NULL) {
        autopool_core_pop(pool);
    }
    autopool_core_pop(pool);
    for (autopool_level *level = pool->top; level != NULL;) {
        autopool_level *const child = level->child;
        autopool_level_close(pool, level);
        level = child;
    }
    const size_t alive = (uint32_t)pool->malloc_tally + (backend.close != NULL ? backend.close(pool) : 0);
    free(pool);
    return alive;
}

static inline size_t autopool_core_bytes_held(const autopool *pool) {
    return pool->bytes_held + (size_t)(pool->malloc_tally >> 32) * AUTOPOOL_ALIGNMENT +
           (backend.bytes_held != NULL ? backend.bytes_held(pool) : 0);
}

static inline bool autopool_core_is_draining(const autopool *pool) {
    return pool->running_drains != 0;
}

#endif
