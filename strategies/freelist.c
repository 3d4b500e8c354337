/* What most engines write first: a last-in, first-out list of free objects for each size. An empty list takes
 * its next object from a block, and nothing goes back before close. The blocks are the heap's. */
#include "vector_pool.h"

#include <autopool/heap_objects.h>

typedef struct freelist {
    autopool pool;
    void *first[AUTOPOOL_LARGEST_IN_PAGE / AUTOPOOL_UNIT_BYTES + 1];
} freelist;

static inline void **list_for(autopool *pool, size_t size) {
    return &((freelist *)pool)->first[autopool_round_to_units(size) / AUTOPOOL_UNIT_BYTES];
}

AUTOPOOL_SLOW_PATH static void *take_from_block(size_t size) {
    return autopool_heap_try_allocate(size);
}

static inline void *take(autopool *pool, size_t size) {
    if (AUTOPOOL_UNLIKELY(pool == NULL || size > AUTOPOOL_LARGEST_IN_PAGE || *list_for(pool, size) == NULL)) {
        return take_from_block(size);
    }
    void **const memory = *list_for(pool, size);
    *list_for(pool, size) = *memory;
    return (void *)memory;
}

static inline void keep(void **list, void *memory) {
    *(void **)memory = *list;
    *list = memory;
}

static inline void free_placed(autopool *pool, void *object) {
    autopool_tally_remove(pool, 0);
    keep(((freelist *)pool)->first + autopool_placed_units(object), autopool_header_of(object));
}

/* A Ref may be from the global operator new, which only the heap can tell. */
static inline bool try_free_ref(autopool *pool, void *memory, size_t size) {
    if (AUTOPOOL_UNLIKELY(pool == NULL || !autopool_heap_contains(memory))) {
        return autopool_heap_try_free(memory, size);
    }
    keep(list_for(pool, size), memory);
    return true;
}

static size_t close_lists(autopool *pool) {
    for (size_t size = AUTOPOOL_UNIT_BYTES; size <= AUTOPOOL_LARGEST_IN_PAGE; size += AUTOPOOL_UNIT_BYTES) {
        while (*list_for(pool, size) != NULL) {
            autopool_heap_free(take(pool, size), size);
        }
    }
    return autopool_heap_close(pool);
}

static const autopool_backend backend = {
    .name = "freelist",
    .summary = "vector_keep, with a list of free objects for each size; it keeps its memory",
    .adoption = AUTOPOOL_ADOPT_BASE_CLASS,
    VECTOR_POOL(true),
    .pool_bytes = sizeof(freelist),
    .allocate = autopool_allocate_as_ref,
    .free_placed = free_placed,
    .try_allocate_ref = take,
    .try_free_ref = try_free_ref,
    .bytes_held = autopool_heap_bytes_held_for,
    .close = close_lists,
};
