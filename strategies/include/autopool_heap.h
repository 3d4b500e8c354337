/* The heap: memory for an engine's objects, laid out in the order in which they are made. C++ code takes it
 * with one line from autopool_heap.hpp. Link autopool::heap.
 *
 * There is nothing to open or close. Any thread and any module may allocate and free, before and after main.
 * Memory is 16-byte aligned and uninitialised. A free must give the size that the allocation asked for. */
#ifndef AUTOPOOL_HEAP_H
#define AUTOPOOL_HEAP_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NULL when out of memory. What the heap's pages do not take comes from malloc. */
void *autopool_heap_allocate(size_t size);
/* `memory` may be NULL. */
void autopool_heap_free(void *memory, size_t size);

/* For a caller with another allocator to fall back on. NULL if the pages do not take the object: it is over
 * 16 KB, they cannot grow, or AddressSanitizer or LeakSanitizer is watching. */
void *autopool_heap_try_allocate(size_t size);
/* False, with nothing done, if `memory` is not from the pages. */
bool autopool_heap_try_free(void *memory, size_t size);
/* True if `memory` is from the pages. */
bool autopool_heap_contains(const void *memory);

/* The pages of all threads, spare ones included. */
size_t autopool_heap_bytes_held(void);
/* Empty pages go back to the system by themselves. This gives back the spare ones now, as on a low-memory
 * warning. */
void autopool_heap_trim(void);

#ifdef __cplusplus
}
#endif

#endif
