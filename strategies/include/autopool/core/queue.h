/* Objects that wait behind the depth guard, linked through their headers so that nothing is allocated.
 * The link takes the place of the count, and bit 0 of the class pointer says so. Part of backend.h. */
#ifndef AUTOPOOL_CORE_QUEUE_H
#define AUTOPOOL_CORE_QUEUE_H

#include "types.h"

enum { AUTOPOOL_LINK_UNITS = AUTOPOOL_ALIGNMENT - 1 };

static inline bool autopool_is_queued(const autopool_header *header) {
    return ((uintptr_t)header->type & 1) != 0;
}

static inline autopool_header *autopool_queue_next(const autopool_header *header) {
    return (autopool_header *)(header->queue_link & ~(uintptr_t)AUTOPOOL_LINK_UNITS);
}

static inline void autopool_queue_add(autopool *pool, autopool_header *header) {
    /* The link's low bits have room for the marks but not for a size, so the rest is written off now. */
    const size_t kept = header->units < AUTOPOOL_UNITS_LEAST ? header->units : AUTOPOOL_UNITS_LEAST;
    pool->heap_tally -= autopool_tally_of(0, header->units - kept);
    header->queue_link = (uintptr_t)pool->queue | kept;
    header->type = (const autopool_class *)((uintptr_t)header->type | 1);
    pool->queue = header;
}

/* Leaves the object with one reference. */
AUTOPOOL_SLOW_PATH static void autopool_queue_remove(autopool *pool, autopool_header *header) {
    autopool_header *const next = autopool_queue_next(header);
    if (pool->queue == header) {
        pool->queue = next;
    } else {
        autopool_header *before = pool->queue;
        while (autopool_queue_next(before) != header) {
            before = autopool_queue_next(before);
        }
        before->queue_link = (uintptr_t)next | (before->queue_link & AUTOPOOL_LINK_UNITS);
    }
    const uint16_t units = header->queue_link & AUTOPOOL_LINK_UNITS;
    header->type = (const autopool_class *)((uintptr_t)header->type - 1);
    header->count = 1;
    header->units = units;
    header->spare = 0;
}

#endif
