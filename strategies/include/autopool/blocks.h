/* Aligned 64 KB blocks from a page store, for a backend that places objects in them itself. Include it after
 * backend.h. Zeroed, there are none. */
#ifndef AUTOPOOL_BLOCKS_H
#define AUTOPOOL_BLOCKS_H

#include "entries.h"
#include "store.h"

enum { AUTOPOOL_BLOCK_FOOTER_BYTES = 64 };

/* A block's footer, its last 64 bytes, begins with this. The rest is the backend's. */
typedef struct autopool_block {
    autopool_link link;
} autopool_block;

typedef struct autopool_block_client {
    size_t used;
} autopool_block_client;

typedef struct autopool_blocks {
    autopool_store store;
    autopool_list used;
    size_t counted_bytes; /* in the pool's bytes held */
} autopool_blocks;

static inline void *autopool_block_of(const void *address) {
    return autopool_block_start(address) + AUTOPOOL_BLOCK_BYTES - AUTOPOOL_BLOCK_FOOTER_BYTES;
}

static inline void autopool_blocks_recount(autopool *pool, autopool_blocks *blocks) {
    pool->bytes_held += autopool_store_bytes(&blocks->store) - blocks->counted_bytes;
    blocks->counted_bytes = autopool_store_bytes(&blocks->store);
}

/* Returns the footer, or NULL when out of memory. All before the footer is poisoned. */
static inline void *autopool_blocks_take(autopool *pool, autopool_blocks *blocks,
                                         autopool_block_client *client) {
    const char *const start = autopool_store_take(&blocks->store);
    if (start == NULL) {
        return NULL;
    }
    autopool_block *const block = autopool_block_of(start);
    AUTOPOOL_UNPOISON(block, AUTOPOOL_BLOCK_FOOTER_BYTES);
    autopool_list_prepend(&blocks->used, &block->link);
    autopool_blocks_recount(pool, blocks);
    client->used += 1;
    return block;
}

static inline void autopool_blocks_give(autopool_blocks *blocks, autopool_block_client *client,
                                        autopool_block *block) {
    autopool_list_remove(&blocks->used, &block->link);
    autopool_store_give(&blocks->store, autopool_block_start(block));
    client->used -= 1;
}

/* As the blocks go back, so does the part of an empty array level that they could no longer fill. Freeing a
 * spike's array is then quick. */
static inline void autopool_blocks_discard_arrays(const autopool *pool, const autopool_blocks *blocks) {
    for (autopool_level *level = pool->top; level != NULL; level = level->child) {
        const autopool_entries *const entries = autopool_array_of(level);
        const char *const items = (const char *)entries->items;
        const size_t kept = blocks->counted_bytes / 8 + AUTOPOOL_BLOCK_BYTES;
        if (entries->count == 0 && entries->capacity * sizeof(void *) > kept + AUTOPOOL_BLOCK_BYTES) {
            char *const start = autopool_block_start(items + kept);
            autopool_system_discard(
                start, (size_t)(autopool_block_start(items + entries->capacity * sizeof(void *)) - start));
        }
    }
}

/* For a backend's `drained`. True at the end of a period. */
static inline bool autopool_blocks_tick(autopool *pool, autopool_blocks *blocks, bool end_of_frame) {
    const bool ends_period = autopool_store_drained(&blocks->store, end_of_frame, pool->top->depth);
    autopool_blocks_recount(pool, blocks);
    return ends_period;
}

/* For the end of a period, with array levels that a drain leaves empty: frees the arrays that are larger than
 * all the blocks, as only a past spike makes them. */
static inline void autopool_blocks_trim_arrays(autopool *pool, const autopool_blocks *blocks) {
    for (autopool_level *level = pool->top; level != NULL; level = level->child) {
        autopool_entries *const entries = autopool_array_of(level);
        if (entries->capacity * sizeof(void *) > blocks->counted_bytes + AUTOPOOL_BLOCK_BYTES) {
            autopool_entries_free(pool, entries);
        }
    }
}

/* Frees everything, and returns the sum of `alive` over the footers of the blocks in use. */
static inline size_t autopool_blocks_close(autopool *pool, autopool_blocks *blocks,
                                           size_t (*alive)(void *footer)) {
    size_t total = 0;
    autopool_block_client anyone = {0};
    while (blocks->used.first != NULL) {
        total += alive(blocks->used.first);
        autopool_blocks_give(blocks, &anyone, (autopool_block *)blocks->used.first);
    }
    autopool_store_shrink(&blocks->store, SIZE_MAX);
    autopool_blocks_recount(pool, blocks);
    return total;
}

#endif
