/* Table entries for a backend whose objects lie in pages or come from the heap. Include it after backend.h.
 */
#ifndef AUTOPOOL_HEAP_OBJECTS_H
#define AUTOPOOL_HEAP_OBJECTS_H

#include "../autopool_heap.h"
#include "core/headers.h"
#include "pages.h"

static inline bool autopool_fits_in_page(size_t size) {
    return AUTOPOOL_LIKELY(size <= AUTOPOOL_LARGEST_IN_PAGE - autopool_prefix_bytes());
}

static inline size_t autopool_bytes_in_page(size_t size) {
    return autopool_round_to_units(autopool_prefix_bytes() + size);
}

/* For `allocate` and `free_placed`: C objects take their memory where a Ref does. They are counted with those
 * from malloc. */
static inline void *autopool_allocate_as_ref(autopool *pool, const autopool_class *type, size_t size) {
    if (autopool_fits_in_page(size)) {
        const size_t bytes = autopool_bytes_in_page(size);
        char *const start = backend.try_allocate_ref(pool, bytes);
        if (AUTOPOOL_LIKELY(start != NULL)) {
            autopool_tally_add(pool, 0);
            return autopool_header_place_sized(start, type, bytes);
        }
    }
    return autopool_malloc_instead(pool, type, size);
}

static inline void autopool_free_as_ref(autopool *pool, void *object) {
    autopool_tally_remove(pool, 0);
    backend.try_free_ref(pool, autopool_link_of(object), autopool_placed_bytes(object));
}

static inline void *autopool_heap_try_allocate_ref(autopool *pool, size_t size) {
    (void)pool;
    return autopool_heap_try_allocate(size);
}

static inline bool autopool_heap_try_free_ref(autopool *pool, void *memory, size_t size) {
    (void)pool;
    return autopool_heap_try_free(memory, size);
}

static inline size_t autopool_heap_bytes_held_for(const autopool *pool) {
    (void)pool;
    return autopool_heap_bytes_held();
}

static inline size_t autopool_heap_close(autopool *pool) {
    (void)pool;
    autopool_heap_trim();
    return 0;
}

#endif
