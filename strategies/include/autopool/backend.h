/* The header that a backend is written against. Include it in one source file, and define there
 *
 *     static const autopool_backend backend = { ... };
 *
 * That file then exports all of autopool.h. The table is a constant, so the compiler turns each entry into a
 * direct, inlined call. Counting, finalizing, the depth guard and the stack of pools come from here. */
#ifndef AUTOPOOL_BACKEND_H
#define AUTOPOOL_BACKEND_H

#include "core/types.h"

/* For a backend that counts some of its objects itself, with no header. Those lie at multiples of 32; the
 * objects that it leaves to autopool_heap_new are then placed between multiples. */
typedef struct autopool_headerless {
    void *(*create)(autopool *pool, const autopool_class *type);
    void (*retain)(void *object);
    void (*release)(autopool *pool, void *object); /* drop, autopool_core_finalize and free in one */
    bool (*drop)(void *object);                    /* true if that was the last reference */
    size_t (*count)(const void *object);
    const autopool_class *(*class_of)(const void *object);
    void (*forget)(autopool *pool, void *object); /* its references, before it is discarded */
    void (*free)(autopool *pool, void *object);
    void (*defer)(autopool *pool, void *object); /* queues the last release, without allocating */
    void *(*take_deferred)(autopool *pool);      /* NULL when none is left */
} autopool_headerless;

/* Zero means the default. `add`, `drain` and `visit` have none. */
typedef struct autopool_backend {
    const char *name;
    const char *summary;
    const char *drain_order;
    autopool_adoption adoption;

    size_t pool_bytes;        /* of a struct that begins with an autopool; starts zeroed */
    size_t level_bytes;       /* of a struct that begins with an autopool_level; starts zeroed */
    size_t link_bytes;        /* a multiple of 16, before each object's header; starts zeroed */
    bool frees_popped_levels; /* by default an emptied level is kept, as it is, for the next push */

    /* Records one deferred release in the top pool. False when out of memory. */
    bool (*add)(autopool *pool, void *object);
    /* Calls autopool_core_release once for each entry. True if entries were left for the next drain. */
    bool (*drain)(autopool *pool, autopool_level *level);
    void (*visit)(const autopool_level *level, autopool_visitor visitor, void *context);

    bool (*open_level)(autopool *pool, autopool_level *level); /* false when out of memory */
    void (*close_level)(autopool *pool, autopool_level *level);
    void (*pushing)(autopool *pool); /* before another pool becomes the top */
    void (*open)(autopool *pool);
    size_t (*close)(autopool *pool);             /* returns the live objects that are not on the heap */
    void (*dying)(autopool *pool, void *object); /* before an object is finalized or discarded */
    void (*drained)(autopool *pool, bool end_of_frame); /* the moment to give memory back */

    /* By default autopool_heap_new. An object made otherwise has its header set by autopool_header_place,
     * and comes back through `free_placed`. */
    void *(*allocate)(autopool *pool, const autopool_class *type, size_t size);
    void (*free_placed)(autopool *pool, void *object);
    const autopool_headerless *headerless;
} autopool_backend;

static const autopool_backend backend;

#include "core/exports.h"
#include "entries.h"

#endif
