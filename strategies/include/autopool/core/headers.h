/* Where an object lies: [backend's link] header object, in the backend's own memory or from malloc. Part of
 * backend.h. */
#ifndef AUTOPOOL_CORE_HEADERS_H
#define AUTOPOOL_CORE_HEADERS_H

#include "types.h"

/* Stands first in an allocation whose size is too large for `units`. */
typedef struct autopool_large {
    _Alignas(AUTOPOOL_ALIGNMENT) size_t bytes;
} autopool_large;

static inline size_t autopool_round_up(size_t size, size_t step) {
    return (size + step - 1) & ~(step - 1);
}

static inline size_t autopool_prefix_bytes(void) {
    return backend.link_bytes + sizeof(autopool_header);
}

static inline void *autopool_link_of(const void *object) {
    return (char *)autopool_header_of(object) - backend.link_bytes;
}

static inline void *autopool_header_set(char *start, const autopool_class *type, size_t units) {
    void *const object = start + autopool_prefix_bytes();
    memset(start, 0, backend.link_bytes);
    autopool_header_of(object)->type = type;
    autopool_count_start(object, (uint16_t)units);
    return object;
}

/* Makes an object in the backend's own memory, and returns it. `bytes`, a multiple of 16 under 32 KB, comes
 * back from autopool_placed_bytes. */
static inline void *autopool_header_place_sized(char *start, const autopool_class *type, size_t bytes) {
    return autopool_header_set(start, type, AUTOPOOL_UNITS_PLACED + bytes / AUTOPOOL_ALIGNMENT);
}

static inline void *autopool_header_place(char *start, const autopool_class *type) {
    return autopool_header_place_sized(start, type, 0);
}

static inline bool autopool_is_placed(const void *object) {
    return AUTOPOOL_LIKELY(autopool_header_of(object)->units >= AUTOPOOL_UNITS_PLACED);
}

static inline ptrdiff_t autopool_placed_units(const void *object) {
    return (ptrdiff_t)autopool_header_of(object)->units - AUTOPOOL_UNITS_PLACED;
}

static inline size_t autopool_placed_bytes(const void *object) {
    return (size_t)autopool_placed_units(object) * AUTOPOOL_ALIGNMENT;
}

static inline bool autopool_is_large(const void *object) {
    return AUTOPOOL_UNLIKELY(autopool_header_of(object)->units == AUTOPOOL_UNITS_LARGE);
}

static inline autopool_large *autopool_large_of(const void *object) {
    return (autopool_large *)((uintptr_t)autopool_link_of(object) - sizeof(autopool_large));
}

AUTOPOOL_SLOW_PATH static void *autopool_malloc_large(const autopool_class *type, size_t size) {
    if (size > PTRDIFF_MAX / 2) {
        return NULL;
    }
    const size_t bytes = sizeof(autopool_large) + autopool_prefix_bytes() + size;
    autopool_large *const large = autopool_system_malloc(bytes);
    if (large == NULL) {
        return NULL;
    }
    large->bytes = bytes;
    return autopool_header_set((char *)(large + 1), type, AUTOPOOL_UNITS_LARGE);
}

static inline bool autopool_fits_in_units(size_t size) {
    return AUTOPOOL_LIKELY(size <
                           (size_t)AUTOPOOL_UNITS_PLACED * AUTOPOOL_ALIGNMENT - autopool_prefix_bytes());
}

static inline size_t autopool_units_for(size_t size) {
    return (autopool_prefix_bytes() + size) / AUTOPOOL_ALIGNMENT;
}

/* An object that belongs to no pool yet. */
static inline void *autopool_malloc_object(const autopool_class *type, size_t size) {
    if (!autopool_fits_in_units(size)) {
        return autopool_malloc_large(type, size);
    }
    char *const start = autopool_system_malloc(autopool_prefix_bytes() + size);
    return AUTOPOOL_LIKELY(start != NULL) ? autopool_header_set(start, type, autopool_units_for(size)) : NULL;
}

static inline void autopool_malloc_free_detached(void *object) {
    autopool_system_free(autopool_is_large(object) ? (void *)autopool_large_of(object)
                                                   : autopool_link_of(object));
}

static inline void autopool_malloc_adopt(autopool *pool, void *object) {
    if (autopool_is_large(object) && AUTOPOOL_COUNTS_OBJECTS) {
        pool->bytes_held += autopool_large_of(object)->bytes;
    }
    autopool_tally_add(pool, autopool_header_of(object)->units);
}

/* An object from malloc. */
static inline void *autopool_heap_new(autopool *pool, const autopool_class *type, size_t size) {
    void *const object = autopool_malloc_object(type, size);
    if (AUTOPOOL_UNLIKELY(object == NULL)) {
        return NULL;
    }
    if (autopool_fits_in_units(size)) { /* so the header need not be read back */
        autopool_tally_add(pool, autopool_units_for(size));
    } else {
        autopool_malloc_adopt(pool, object);
    }
    return object;
}

/* The same, out of line, for what a backend's own memory does not take. */
AUTOPOOL_SLOW_PATH static void *autopool_malloc_instead(autopool *pool, const autopool_class *type,
                                                        size_t size) {
    return autopool_heap_new(pool, type, size);
}

static inline void autopool_malloc_free(autopool *pool, void *object) {
    autopool_tally_remove(pool, autopool_header_of(object)->units);
    if (autopool_is_large(object) && AUTOPOOL_COUNTS_OBJECTS) {
        pool->bytes_held -= autopool_large_of(object)->bytes;
    }
    autopool_malloc_free_detached(object);
}

#endif
