#include "harness/worker/surroundings.h"

#include "workloads/object.h"
#include "workloads/support/problem.h"
#include "workloads/support/random.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST = 16, SIZE_OCTAVES = 7, FREED_ONE_IN = 4, ASSET_BYTES = 48 << 10, ASSET_TRIES = 8 };

/* What stays is on this list, so that the compiler keeps it and a leak checker sees it. */
static void *volatile kept;

static void keep(void **allocation) {
    *allocation = kept;
    kept = allocation;
}

void surroundings_draw(const mapped *scratch) {
    volatile uint8_t *const bytes = scratch->data;
    for (size_t at = 0, end = scratch->bytes; at < end; at += CACHE_LINE_BYTES) {
        bytes[at] = 1;
    }
}

void surroundings_age_heap(uint64_t bytes, uint64_t seed) {
    random_source random = {seed};
    void **to_free = nullptr;
    for (uint64_t made = 0; made < bytes;) {
        const uint32_t least = (uint32_t)SMALLEST << random_below(&random, SIZE_OCTAVES);
        const size_t size = least + random_below(&random, least);
        void **const allocation = memset(or_exit(malloc(size)), 1, size);
        if (random_below(&random, FREED_ONE_IN) == 0) {
            *allocation = to_free;
            to_free = allocation;
        } else {
            keep(allocation);
        }
        made += size;
    }
    while (to_free != nullptr) {
        void **const next = *to_free;
        free(to_free);
        to_free = next;
    }
}

/* A pool's outgrown arrays leave gaps that would hold it, so the highest of several is kept. */
void surroundings_load_asset(void) {
    void *tries[ASSET_TRIES];
    size_t highest = 0;
    for (size_t i = 0; i < ASSET_TRIES; ++i) {
        tries[i] = or_exit(malloc(ASSET_BYTES));
        highest = (uintptr_t)tries[i] > (uintptr_t)tries[highest] ? i : highest;
    }
    for (size_t i = 0; i < ASSET_TRIES; ++i) {
        if (i == highest) {
            keep(tries[i]);
        } else {
            free(tries[i]);
        }
    }
}
