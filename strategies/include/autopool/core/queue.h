/* Objects that wait behind the depth guard, linked through their headers so that nothing is allocated.
 * The link takes the place of the count, and bit 0 of the class pointer says so. Part of backend.h. */
#ifndef AUTOPOOL_CORE_QUEUE_H
#define AUTOPOOL_CORE_QUEUE_H

#include "types.h"

/* The link keeps `units` too, in bits that no header's address has: 0 to 3, and 48 to 55. */
static inline uint64_t autopool_link_bits_of(uint64_t units) {
    return (units & 0xF) | units >> 4 << 48;
}

static inline uint64_t autopool_link_bits_in(const autopool_header *header) {
    return header->queue_link & autopool_link_bits_of(AUTOPOOL_UNITS_LIMIT - 1);
}

static inline bool autopool_is_queued(const autopool_header *header) {
    return ((uintptr_t)header->type & 1) != 0;
}

static inline autopool_header *autopool_queue_next(const autopool_header *header) {
    return (autopool_header *)(uintptr_t)(header->queue_link ^ autopool_link_bits_in(header));
}

static inline void autopool_queue_add(autopool *pool, autopool_header *header) {
    header->queue_link = (uintptr_t)pool->queue | autopool_link_bits_of(header->units);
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
        before->queue_link = (uintptr_t)next | autopool_link_bits_in(before);
    }
    const uint64_t bits = autopool_link_bits_in(header);
    header->type = (const autopool_class *)((uintptr_t)header->type - 1);
    header->count = 1;
    header->units = (uint16_t)(bits | bits >> 44);
    header->spare = 0;
}

#endif
