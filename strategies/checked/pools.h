/* What the checks of C objects and of Refs share. */
#ifndef CHECKED_POOLS_H
#define CHECKED_POOLS_H

#include "reports.h"

typedef struct checked_pool {
    autopool *inner;
    uintptr_t thread;

    /* Drains, each at a greater depth than the one before it, since the last pop of a pool that one drained.
     */
    size_t deeper_drains;
    size_t drained_depth;

    struct record *living;
    struct record *oldest_dead;
    struct record *newest_dead;
    size_t living_bytes;
    size_t dead_bytes;
} checked_pool;

/* Aborts unless the pool is the calling thread's. */
checked_pool *autopool_checked_own_pool(const autopool *pool, const char *call, const subject *about);

/* As autopool_close. Once the pools are empty it calls `list_refs`, if that is not NULL, with
 * autopool_ref_lock held. The report shows those objects too. They are an array from malloc, or NULL when out
 * of memory. */
size_t autopool_checked_close(autopool *pool, subject *(*list_refs)(uint16_t mark, size_t *count),
                              uint16_t mark);

/* The class of a pool's entry that holds one reference to a Ref. It is told by name, as each module has a
 * copy. */
#define REF_ENTRY_CLASS_NAME "Ref entry"

bool autopool_checked_level_has_ref(const autopool_level *level, const void *ref);

#endif
