/* What every backend's pool, level and object begin with. */
#ifndef AUTOPOOL_CORE_TYPES_H
#define AUTOPOOL_CORE_TYPES_H

#include "../../autopool.h"
#include "../system.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* One pool of the stack. */
typedef struct autopool_level {
    struct autopool_level *parent;
    struct autopool_level *child; /* the level above, in use or kept */
    size_t depth;
    void *scope; /* the C++ AutoreleasePool that pushed it, or NULL */
    bool draining;
    char name[32];
} autopool_level;

/* Stands just before an object. */
typedef struct autopool_header {
    _Alignas(AUTOPOOL_ALIGNMENT) const autopool_class *type;
    union {
        struct {
            uint32_t count;
            uint16_t units; /* where it is from, and its size: see below */
            uint16_t spare; /* the backend's own; starts at 0 */
        };
        uint64_t queue_link; /* while the object waits behind the depth guard */
    };
} autopool_header;
_Static_assert(sizeof(autopool_header) == AUTOPOOL_ALIGNMENT, "the header keeps the object aligned");

/* A header's `units` is the size of the allocation, in 16 bytes. An object in the backend's own memory has
 * PLACED added, and a large one from malloc has LARGE in place of its size. */
enum { AUTOPOOL_UNITS_LARGE = 0, AUTOPOOL_UNITS_PLACED = 1 << 11, AUTOPOOL_UNITS_LIMIT = 1 << 12 };

struct autopool {
    autopool_level *top;
    /* Objects from malloc: how many in the low half, and their units in the high half, so that one addition
     * keeps both. */
    uint64_t malloc_tally;
    uint32_t finalizer_depth;
    uint32_t running_drains;
    /* A drain finalizes an entry with fewer `units` than this without the depth guard. It is 0 for a drain at
     * the guard's depth, and else above every C object's. So one test finds both that case and a C++ Ref. */
    uint16_t unguarded_units;
    /* It destroys an entry with more `units` than this as a Ref, without the guard. Only the outermost drain
     * does, as that is no part of a chain of destructors. */
    uint16_t guarded_ref_units;
    autopool_header *queue;
    size_t bytes_held;              /* besides those in the tally */
    void (*destroy_ref)(void *ref); /* in a pool that C++ code opened */
};

static inline void autopool_tally_add(autopool *pool, uint64_t units) {
    if (AUTOPOOL_COUNTS_OBJECTS) {
        pool->malloc_tally += 1 + (units << 32);
    }
}

static inline void autopool_tally_remove(autopool *pool, uint64_t units) {
    if (AUTOPOOL_COUNTS_OBJECTS) {
        pool->malloc_tally -= 1 + (units << 32);
    }
}

typedef void (*autopool_visitor)(void *context, const void *object);

static inline autopool_header *autopool_header_of(const void *object) {
    return (autopool_header *)(uintptr_t)object - 1;
}

/* Plain pointers, since these fields may be members of a C++ Ref, which has another type and alignment. */
static inline uint32_t *autopool_count_of(const void *object) {
    return (uint32_t *)(void *)((char *)(uintptr_t)object - sizeof(autopool_header) +
                                offsetof(autopool_header, count));
}

static inline uint16_t *autopool_units_of(const void *object) {
    return (uint16_t *)(void *)((char *)(uintptr_t)object - sizeof(autopool_header) +
                                offsetof(autopool_header, units));
}

static inline uint16_t *autopool_spare_of(const void *object) {
    return autopool_units_of(object) + 1;
}

/* With a count of 1. The three small fields take one store, which compilers do not find by themselves. */
static inline void autopool_count_start(void *object, uint16_t units) {
    static const autopool_header one_reference = {.count = 1}, one_unit = {.units = 1};
    const uint64_t fields = one_reference.queue_link + units * one_unit.queue_link;
    memcpy(autopool_count_of(object), &fields, sizeof fields);
}

/* realloc and free for a backend's own structures, so that they count as bytes held. */
static inline void *autopool_memory_resize(autopool *pool, void *memory, size_t old_bytes, size_t bytes) {
    void *const resized = realloc(memory, bytes);
    if (resized != NULL) {
        pool->bytes_held += bytes - old_bytes;
    }
    return resized;
}

static inline void *autopool_memory_zeroed(autopool *pool, size_t bytes) {
    void *const memory = autopool_memory_resize(pool, NULL, 0, bytes);
    return memory != NULL ? memset(memory, 0, bytes) : NULL;
}

static inline void autopool_memory_free(autopool *pool, void *memory, size_t bytes) {
    pool->bytes_held -= bytes;
    free(memory);
}

#endif
