/* C++ Refs in a backend's pools. Part of backend.h. */
#ifndef AUTOPOOL_CORE_REFS_H
#define AUTOPOOL_CORE_REFS_H

#include "../entries.h"
#include "stack.h"

/* A Ref has no room for a backend's link. A token, which has, then holds its reference in the pool. */
static inline bool autopool_uses_tokens(void) {
    return backend.link_bytes != 0 && backend.add_unlinked == NULL;
}

static inline void autopool_finalize_token(autopool *pool, void *token) {
    autopool_core_release(pool, *(void **)token);
}

static const autopool_class autopool_token_class = {"token", sizeof(void *), autopool_finalize_token};

/* The object that a pool's entry stands for. */
static inline const void *autopool_entry_object(const void *entry) {
    return autopool_uses_tokens() && autopool_core_class(entry) == &autopool_token_class
               ? *(void *const *)entry
               : entry;
}

/* Adds an object to the top pool by the way that Refs take. */
static inline bool autopool_core_add_as_ref(autopool *pool, void *object) {
    if (!autopool_uses_tokens()) {
        return backend.add_unlinked != NULL ? backend.add_unlinked(pool, object) : backend.add(pool, object);
    }
    void **const token = autopool_core_create(pool, &autopool_token_class);
    if (token != NULL) {
        *token = object;
    }
    return token != NULL;
}

static inline void autopool_require_separate_levels(const char *call) {
    if (!backend.has_separate_levels && backend.add != autopool_array_add) {
        autopool_ref_fail(call, "this backend can do that only on the top pool");
    }
}

static inline bool autopool_core_add_to_level(autopool *pool, autopool_level *level, void *object) {
    autopool_level *const top = pool->top;
    if (level != top) {
        autopool_require_separate_levels("addObject");
    }
    pool->top = level;
    const bool is_added = autopool_core_add_as_ref(pool, object);
    pool->top = top;
    return is_added;
}

static inline void autopool_core_drain_level(autopool *pool, autopool_level *level) {
    if (level != pool->top) {
        autopool_require_separate_levels("clear");
    }
    autopool_drain_level(pool, level, false);
}

#endif
