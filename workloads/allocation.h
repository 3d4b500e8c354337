/* The calls through which a played program reaches the allocator. They are malloc and free until a worker
 * sets those of C++. A pointer costs no more than the call to a shared library that it stands for.
 *
 * Timed builds of the library include this as their AUTOPOOL_MALLOC_HEADER, so it is C11. */
#ifndef WORKLOADS_ALLOCATION_H
#define WORKLOADS_ALLOCATION_H

#include <stdbool.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct allocation_calls {
    void *(*allocate_object)(size_t bytes);
    void (*free_object)(void *memory);
    void *(*allocate_bytes)(size_t bytes);
    void (*free_bytes)(void *memory);
    bool counts_objects; /* for autopool_bytes_held and autopool_close */
} allocation_calls;

/* Weak, so that a timed library needs no other file. */
__attribute__((weak)) allocation_calls played_allocation = {malloc, free, malloc, free, true};

#ifdef __cplusplus
}
#endif

#ifdef AUTOPOOL_MALLOC_HEADER
#define AUTOPOOL_MALLOC played_allocation.allocate_object
#define AUTOPOOL_FREE played_allocation.free_object
#define AUTOPOOL_COUNTS_OBJECTS played_allocation.counts_objects
#endif

#endif
