/* What the rest of a game does to the caches and the heap. It is the same for every backend, and not timed.
 */
#ifndef HARNESS_WORKER_SURROUNDINGS_H
#define HARNESS_WORKER_SURROUNDINGS_H

#include "workloads/support/mapped.h"

#include <stdint.h>

/* Touches every cache line of `scratch`. */
void surroundings_draw(const mapped *scratch);

/* Allocates `bytes` in mixed sizes, for good but for a quarter that leave holes. */
void surroundings_age_heap(uint64_t bytes, uint64_t seed);
/* One more allocation for good, too large for a hole. Made while a frame's objects are alive, it lies above
 * them, as something does in any game, and keeps the allocator from trimming the heap after each drain. */
void surroundings_load_asset(void);

#endif
