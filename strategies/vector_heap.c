/* What AUTOPOOL_HEAP_OPERATORS gives a cocos2d-x 3.x engine: its own pool, with objects from the heap. */
#include "vector_pool.h"

#include <autopool/heap_objects.h>

static const autopool_backend backend = {
    .name = "vector_heap",
    .summary = "vector, with its objects from autopool's heap",
    .adoption = AUTOPOOL_ADOPT_HEAP,
    VECTOR_POOL(false),
    .allocate = autopool_allocate_as_ref,
    .free_placed = autopool_free_as_ref,
    .try_allocate_ref = autopool_heap_try_allocate_ref,
    .try_free_ref = autopool_heap_try_free_ref,
    .bytes_held = autopool_heap_bytes_held_for,
    .close = autopool_heap_close,
};
