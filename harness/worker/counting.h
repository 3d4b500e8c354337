/* The library counts each object that it takes from the allocator, and an engine's own Ref does not. So the
 * timed frames of C++ leave that out, and an untimed play finds what the count would have shown. */
#ifndef HARNESS_WORKER_COUNTING_H
#define HARNESS_WORKER_COUNTING_H

#include "workloads/scenario.h"
#include "workloads/support/mapped.h"

/* Run it in a copy of the process. It gives a uint64_t for each frame: the bytes of the objects that are from
 * the allocator, after the update. It fails if an object is alive at close. */
bool counting_play(const scenario *played, mapped *result, problem *why);

#endif
