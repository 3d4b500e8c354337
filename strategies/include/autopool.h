/* autopool: reference counts and autorelease pools, over a backend that is chosen at link time.
 *
 * Every backend promises:
 *  1. An object is 16-byte aligned, uninitialised, of any size, and never moves. Its class outlives it.
 *  2. Its finalizer runs exactly once, when the last reference goes. Each autorelease is one deferred
 *     release; an object may be autoreleased many times, into several pools.
 *  3. An object retained past a drain stays valid.
 *  4. Order within a drain is the backend's own. A finalizer may create, retain, release, autorelease, and
 *     push and pop a pool of its own. What it autoreleases goes in this drain or the next; pop and close go
 *     on until their pool is empty. An object retained before its finalizer began survives. A finalizer may
 *     not retain its own object, or drain the pool that is being drained.
 *  5. A release from a finalizer finalizes at once, down to AUTOPOOL_MAX_FINALIZER_DEPTH. Deeper objects are
 *     queued, without allocating, and finalized before the outermost call returns; their owner may be freed
 *     by then.
 *  6. Out of memory, a call that returns a pointer returns NULL and push returns false, with nothing
 *     changed. The other calls cannot fail.
 *
 * An object belongs to the autopool that made or adopted it, and one thread uses that at a time. */
#ifndef AUTOPOOL_H
#define AUTOPOOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { AUTOPOOL_ALIGNMENT = 16, AUTOPOOL_MAX_FINALIZER_DEPTH = 256 };

/* A stack of pools. There is no global state. */
typedef struct autopool autopool;

typedef struct autopool_class {
    const char *name;
    size_t size;
    void (*finalize)(autopool *pool, void *object); /* may be NULL */
} autopool_class;

/* Starts with the root pool. */
autopool *autopool_open(void);
/* Drains every pool, and returns how many objects were still alive. Those are not finalized, and may not be
 * used afterwards. */
size_t autopool_close(autopool *pool);

/* Count 1. */
void *autopool_new(autopool *pool, const autopool_class *type);
/* As new, with `size` in place of the class's. */
void *autopool_new_sized(autopool *pool, const autopool_class *type, size_t size);
/* New, then autorelease. */
void *autopool_create(autopool *pool, const autopool_class *type);
/* Frees an object that is in no pool, whatever its count, without finalizing it. `pool` is NULL for a
 * detached object. */
void autopool_discard(autopool *pool, void *object);

void autopool_retain(autopool *pool, void *object);
void autopool_release(autopool *pool, void *object);
/* Returns `object`. */
void *autopool_autorelease(autopool *pool, void *object);

/* `name` may be NULL. Its first 31 bytes are copied, for the dump. */
bool autopool_push(autopool *pool, const char *name);
/* On the root pool: drains it, and it stays. */
void autopool_pop(autopool *pool);
/* The end of a frame: the top pool only, depth unchanged. */
void autopool_drain(autopool *pool);

/* For a thread without an autopool. The object has count 1; until it is adopted, the only other call that
 * takes it is discard. */
void *autopool_new_detached(const autopool_class *type, size_t size);
void autopool_adopt(autopool *pool, void *object);
/* Moves `pool` to the calling thread. Only the checked build needs to be told. */
void autopool_claim(autopool *pool);

/* Pending autoreleases are counted. Unspecified once the last reference has gone. */
size_t autopool_count(const autopool *pool, const void *object);
/* Both search, and may miss an entry that a running drain has already taken up. */
bool autopool_in_top_pool(const autopool *pool, const void *object);
bool autopool_in_any_pool(const autopool *pool, const void *object);
bool autopool_is_draining(const autopool *pool);
/* 1 with the root pool alone. */
size_t autopool_depth(const autopool *pool);
/* What the backend has from the allocator: objects, headers, entries and spare blocks. */
size_t autopool_bytes_held(const autopool *pool);
/* Each pool from the top down, with a line for each entry. */
void autopool_dump(const autopool *pool, FILE *out);

/* What an engine must change to adopt a backend. The first three go from the least effort to the most. */
typedef enum autopool_adoption {
    AUTOPOOL_ADOPT_POOL_FILE,
    AUTOPOOL_ADOPT_BASE_CLASS,
    AUTOPOOL_ADOPT_ALLOCATION,
    AUTOPOOL_ADOPT_HEAP /* less than any of those: one line in its base class */
} autopool_adoption;

typedef struct autopool_description {
    const char *name;
    const char *summary;
    const char *drain_order;
    size_t header_bytes;
    autopool_adoption adoption;
    bool through_ref; /* a C++ engine takes it through autopool_ref.hpp, and not as a patch to its own code */
} autopool_description;

/* The backend that this program is linked with. */
autopool_description autopool_describe(void);

#ifdef __cplusplus
}
#endif

#endif
