/* The page store: aligned 64 KB blocks from the system, for slab, arena and the heap. Zeroed, it is empty.
 *
 * Blocks are cut from aligned 2 MB regions. The first block of a region is its head, which has room for a
 * description of each other block. A block that comes back is kept as a spare for a while. */
#ifndef AUTOPOOL_STORE_H
#define AUTOPOOL_STORE_H

#include "list.h"
#include "system.h"

enum {
    AUTOPOOL_BLOCK_BYTES = 1 << 16,
    AUTOPOOL_REGION_BLOCKS = 32,
    AUTOPOOL_REGION_BYTES = AUTOPOOL_REGION_BLOCKS * AUTOPOOL_BLOCK_BYTES,

    /* What the last 8 periods did not need is given back during the next 3. With periods of 16 frames, a
     * spike's memory is gone within 200 frames, and a spike that returns within 128 finds it still there. */
    AUTOPOOL_PERIOD_FRAMES = 16,
    AUTOPOOL_REMEMBERED_PERIODS = 8,
    AUTOPOOL_GIVING_FRAMES = 3 * AUTOPOOL_PERIOD_FRAMES
};

typedef struct autopool_store {
    autopool_list regions[2]; /* those with spare blocks, latest first; those with uncommitted blocks */
    size_t region_count;
    size_t used;
    size_t spare;

    size_t most_used[AUTOPOOL_REMEMBERED_PERIODS]; /* this period first */
    uint32_t frames;                               /* in this period */
    size_t giving_pace;                            /* blocks a frame */

    /* To tell a pop that ends a frame from one within a frame. */
    size_t outer_rank; /* of the shallowest pop so far; a drain ranks above all */
    size_t inner_pops; /* since the last pop of that rank */
    size_t inner_pops_per_frame;
    uint64_t timed_pop_ms;

    /* May be NULL. Told when a region comes and goes, and may refuse a new one. */
    bool (*note_region)(const void *region, bool exists);
} autopool_store;

static inline char *autopool_region_start(const void *address) {
    return (char *)((uintptr_t)address & ~(uintptr_t)(AUTOPOOL_REGION_BYTES - 1));
}

static inline char *autopool_block_start(const void *address) {
    return (char *)((uintptr_t)address & ~(uintptr_t)(AUTOPOOL_BLOCK_BYTES - 1));
}

/* From 1 up. Of an array in the region's head that is indexed by this, element 0 is the store's own. */
static inline uint32_t autopool_block_number(const void *address) {
    return (uint32_t)((uintptr_t)address / AUTOPOOL_BLOCK_BYTES % AUTOPOOL_REGION_BLOCKS);
}

enum { AUTOPOOL_STORE_HEAD_BYTES = 64 };

static inline size_t autopool_store_bytes(const autopool_store *store) {
    return (store->used + store->spare) * AUTOPOOL_BLOCK_BYTES;
}

/* NULL when out of memory. The block is poisoned. */
char *autopool_store_take(autopool_store *store);
void autopool_store_give(autopool_store *store, char *block);

/* Gives spare blocks back to the system, those that have waited longest first. */
void autopool_store_shrink(autopool_store *store, size_t blocks);
/* The blocks that recent periods have needed. */
size_t autopool_store_needed(const autopool_store *store);
void autopool_store_end_period(autopool_store *store);
/* For a backend's `drained`, with the depth of the top pool. True at the end of a period. */
bool autopool_store_drained(autopool_store *store, bool is_drain, size_t depth);

#endif
