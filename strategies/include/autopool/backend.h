/* The header that a backend is written against. Include it in one source file, and define there
 *
 *     static const autopool_backend backend = { ... };
 *
 * That file then exports all of autopool.h. The table is a constant, so the compiler turns each entry into a
 * direct, inlined call. Counting, finalizing, the depth guard and the stack of pools come from here. */
#ifndef AUTOPOOL_BACKEND_H
#define AUTOPOOL_BACKEND_H

#include "core/types.h"

/* Zero means the default. `add`, `drain` and `visit` have none. */
typedef struct autopool_backend {
    const char *name;
    const char *summary;
    const char *drain_order;
    autopool_adoption adoption;
    /* True if a C++ engine takes this backend through autopool_ref.hpp. A sweep then measures it with Refs.
     * By default it measures C objects, which stand for the design written into the engine's own classes. */
    bool through_ref;

    size_t pool_bytes;        /* of a struct that begins with an autopool; starts zeroed */
    size_t level_bytes;       /* of a struct that begins with an autopool_level; starts zeroed */
    size_t link_bytes;        /* a multiple of 16, before each object's header; starts zeroed */
    bool frees_popped_levels; /* by default an emptied level is kept, as it is, for the next push */
    /* True if `add` and `drain` work on any level, whatever lies above it, as they do with
     * autopool_array_add. C++ code may then add to a pool that is not the top one, and clear it. */
    bool has_separate_levels;

    /* Records one deferred release in the top pool. False when out of memory. */
    bool (*add)(autopool *pool, void *object);
    /* Calls autopool_core_release once for each entry. True if entries were left for the next drain. */
    bool (*drain)(autopool *pool, autopool_level *level);
    void (*visit)(const autopool_level *level, autopool_visitor visitor, void *context);

    bool (*open_level)(autopool *pool, autopool_level *level); /* false when out of memory */
    void (*close_level)(autopool *pool, autopool_level *level);
    void (*pushing)(autopool *pool); /* before another pool becomes the top */
    void (*open)(autopool *pool);
    size_t (*close)(autopool *pool);                    /* returns the live objects that it placed itself */
    void (*dying)(autopool *pool, void *object);        /* before an object is finalized or discarded */
    void (*drained)(autopool *pool, bool end_of_frame); /* the moment to give memory back */
    size_t (*bytes_held)(const autopool *pool);         /* besides what the autopool_memory calls count */

    /* By default autopool_heap_new, which calls malloc. An object made otherwise has its header set by
     * autopool_header_place or autopool_header_place_sized, and comes back through `free_placed`. */
    void *(*allocate)(autopool *pool, const autopool_class *type, size_t size);
    void (*free_placed)(autopool *pool, void *object);

    /* A C++ Ref is an object with a header's `count` and `spare`, but with no class and no link. A backend
     * with `link_bytes` may record a deferred release of one here. By default each costs it a small object.
     */
    bool (*add_unlinked)(autopool *pool, void *object);
    /* For a C++ Ref, which holds its own count. As autopool_heap_try_allocate and autopool_heap_try_free; by
     * default such objects come from the global operator new. `pool` is the calling thread's and may be NULL:
     * a Ref may be made and deleted on any thread, and outlive every pool. */
    void *(*try_allocate_ref)(autopool *pool, size_t size);
    bool (*try_free_ref)(autopool *pool, void *memory, size_t size);
} autopool_backend;

static const autopool_backend backend;

#include "core/exports.h"
#ifndef AUTOPOOL_WRAPPED
#include "core/ref_exports.h"
#endif

#endif
