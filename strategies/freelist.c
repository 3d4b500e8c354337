/* What most engines write first: a last-in, first-out list of free objects for each size. An empty list takes
 * its next object from a block, and nothing goes back before close. The blocks are the heap's. */
#include "vector_pool.h"

#include <autopool/heap_objects.h>

typedef struct free_lists {
    void *first[AUTOPOOL_LARGEST_IN_PAGE / AUTOPOOL_UNIT_BYTES + 1];
} free_lists;

/* C objects have lists of their own. So those that are alive at close are the ones that the lists lack, and
 * no fast path needs to count. */
typedef struct freelist {
    autopool pool;
    size_t taken_for_objects;
    free_lists objects;
    free_lists refs;
} freelist;

static inline void **list_for(free_lists *lists, size_t size) {
    return &lists->first[autopool_round_to_units(size) / AUTOPOOL_UNIT_BYTES];
}

static inline void *take(void **list) {
    void **const memory = *list;
    *list = *memory;
    return (void *)memory;
}

static inline void keep(void **list, void *memory) {
    *(void **)memory = *list;
    *list = memory;
}

AUTOPOOL_SLOW_PATH static void *take_from_block(size_t size) {
    return autopool_heap_try_allocate(size);
}

AUTOPOOL_SLOW_PATH static void *allocate_from_block(autopool *pool, const autopool_class *type, size_t size) {
    char *const start = autopool_fits_in_page(size) ? take_from_block(autopool_bytes_in_page(size)) : NULL;
    if (start == NULL) {
        return autopool_malloc_instead(pool, type, size);
    }
    ((freelist *)pool)->taken_for_objects += 1;
    return autopool_header_place_sized(start, type, autopool_bytes_in_page(size));
}

static inline void *allocate(autopool *pool, const autopool_class *type, size_t size) {
    free_lists *const lists = &((freelist *)pool)->objects;
    const size_t bytes = autopool_bytes_in_page(size);
    if (AUTOPOOL_UNLIKELY(!autopool_fits_in_page(size) || *list_for(lists, bytes) == NULL)) {
        return allocate_from_block(pool, type, size);
    }
    return autopool_header_place_sized(take(list_for(lists, bytes)), type, bytes);
}

static inline void free_placed(autopool *pool, void *object) {
    keep(((freelist *)pool)->objects.first + autopool_placed_units(object), autopool_header_of(object));
}

static inline void *try_allocate_ref(autopool *pool, size_t size) {
    if (AUTOPOOL_UNLIKELY(pool == NULL || size > AUTOPOOL_LARGEST_IN_PAGE ||
                          *list_for(&((freelist *)pool)->refs, size) == NULL)) {
        return take_from_block(size);
    }
    return take(list_for(&((freelist *)pool)->refs, size));
}

/* A Ref may be from the global operator new, which only the heap can tell. */
static inline bool try_free_ref(autopool *pool, void *memory, size_t size) {
    if (AUTOPOOL_UNLIKELY(pool == NULL || !autopool_heap_contains(memory))) {
        return autopool_heap_try_free(memory, size);
    }
    keep(list_for(&((freelist *)pool)->refs, size), memory);
    return true;
}

/* Returns how many there were. */
static size_t free_all(free_lists *lists) {
    size_t count = 0;
    for (size_t size = AUTOPOOL_UNIT_BYTES; size <= AUTOPOOL_LARGEST_IN_PAGE; size += AUTOPOOL_UNIT_BYTES) {
        for (; *list_for(lists, size) != NULL; ++count) {
            autopool_heap_free(take(list_for(lists, size)), size);
        }
    }
    return count;
}

static size_t close_lists(autopool *pool) {
    freelist *const self = (freelist *)pool;
    free_all(&self->refs);
    const size_t alive = self->taken_for_objects - free_all(&self->objects);
    return alive + autopool_heap_close(pool);
}

static const autopool_backend backend = {
    .name = "freelist",
    .summary = "vector_keep, with a list of free objects for each size; it keeps its memory",
    .adoption = AUTOPOOL_ADOPT_BASE_CLASS,
    VECTOR_POOL(true),
    .pool_bytes = sizeof(freelist),
    .allocate = allocate,
    .free_placed = free_placed,
    .try_allocate_ref = try_allocate_ref,
    .try_free_ref = try_free_ref,
    .bytes_held = autopool_heap_bytes_held_for,
    .close = close_lists,
};
