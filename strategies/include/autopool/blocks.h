/* Aligned 64 KB blocks, for backends that place objects themselves. Include it after backend.h.
 *
 * Blocks are cut from chunks, and only a whole chunk can be given back. So the oldest chunks' blocks go out
 * first, and a client that takes many keeps a chunk to itself while it fills it: what dies together then lies
 * together. Zeroed, a store is empty and a client has nothing. */
#ifndef AUTOPOOL_BLOCKS_H
#define AUTOPOOL_BLOCKS_H

#include "entries.h"

enum {
    AUTOPOOL_BLOCK_BYTES = 1 << 16,
    AUTOPOOL_BLOCK_FOOTER_BYTES = 64,

    /* Blocks that a whole period did not need are given back. Pops count too, for programs without frames. */
    AUTOPOOL_POPS_PER_FRAME = 4096,
    AUTOPOOL_PERIOD_POPS = 32 * AUTOPOOL_POPS_PER_FRAME
};

/* A block's footer, its last 64 bytes, begins with this. The rest is the backend's. */
typedef struct autopool_block {
    uint32_t chunk;
} autopool_block;

typedef struct autopool_block_client {
    size_t used;
    uint32_t chunk; /* that it took from last */
} autopool_block_client;

typedef struct autopool_chunk {
    char *start;                         /* NULL once given back */
    uint32_t all;                        /* a bit for each block */
    uint32_t spare;                      /* those not in use */
    const autopool_block_client *filler; /* NULL if anyone may take from it */
} autopool_chunk;

typedef struct autopool_blocks {
    autopool_chunk *chunks;
    uint32_t chunk_count;
    uint32_t first_spare; /* no chunk before this has a spare block */
    size_t held;
    size_t used;
    size_t most_used; /* in this period */
    size_t surplus;   /* still to be given back */
    uint32_t pops;
} autopool_blocks;

static inline void *autopool_block_of(const void *address) {
    return (void *)(((uintptr_t)address | (AUTOPOOL_BLOCK_BYTES - 1)) - (AUTOPOOL_BLOCK_FOOTER_BYTES - 1));
}

static inline char *autopool_block_start(const void *address) {
    return (char *)((uintptr_t)address & ~(uintptr_t)(AUTOPOOL_BLOCK_BYTES - 1));
}

static inline size_t autopool_chunk_blocks(const autopool_chunk *chunk) {
    return (size_t)__builtin_ctz(~chunk->all);
}

AUTOPOOL_SLOW_PATH static bool autopool_blocks_grow(autopool *pool, autopool_blocks *blocks,
                                                    autopool_block_client *client) {
    uint32_t index = 0;
    while (index < blocks->chunk_count && blocks->chunks[index].start != NULL) {
        index += 1;
    }
    if (index == blocks->chunk_count) {
        const uint32_t count = 2 * index + 8;
        autopool_chunk *const chunks =
            autopool_memory_resize(pool, blocks->chunks, index * sizeof *chunks, count * sizeof *chunks);
        if (chunks == NULL) {
            return false;
        }
        memset(chunks + index, 0, (count - index) * sizeof *chunks);
        blocks->chunks = chunks;
        blocks->chunk_count = count;
    }
    /* An allocator adds a block to align the chunk, which then just fits one of its size classes. */
    const size_t count = client->used < 8 ? 1 : client->used < 256 ? 7 : 31;
    char *const start = aligned_alloc(AUTOPOOL_BLOCK_BYTES, count * AUTOPOOL_BLOCK_BYTES);
    if (start == NULL) {
        return false;
    }
    AUTOPOOL_POISON(start, count * AUTOPOOL_BLOCK_BYTES);
    const uint32_t all = (UINT32_C(1) << count) - 1;
    blocks->chunks[index] = (autopool_chunk){start, all, all, NULL};
    blocks->first_spare = index < blocks->first_spare ? index : blocks->first_spare;
    client->chunk = index;
    blocks->held += count;
    blocks->surplus = 0;
    pool->bytes_held += count * AUTOPOOL_BLOCK_BYTES;
    return true;
}

static inline bool autopool_blocks_choose(autopool *pool, autopool_blocks *blocks,
                                          autopool_block_client *client) {
    if (client->chunk < blocks->chunk_count && blocks->chunks[client->chunk].filler == client) {
        return true;
    }
    for (uint32_t i = blocks->first_spare; i < blocks->chunk_count; ++i) {
        if (blocks->chunks[i].spare == 0) {
            blocks->first_spare += i == blocks->first_spare;
        } else if (blocks->chunks[i].filler == NULL) {
            client->chunk = i;
            return true;
        }
    }
    return autopool_blocks_grow(pool, blocks, client);
}

/* Returns the footer, or NULL when out of memory. All before the footer is poisoned. */
static inline void *autopool_blocks_take(autopool *pool, autopool_blocks *blocks,
                                         autopool_block_client *client) {
    if (!autopool_blocks_choose(pool, blocks, client)) {
        return NULL;
    }
    autopool_chunk *const chunk = &blocks->chunks[client->chunk];
    autopool_block *const block =
        autopool_block_of(chunk->start + (size_t)__builtin_ctz(chunk->spare) * AUTOPOOL_BLOCK_BYTES);
    chunk->spare &= chunk->spare - 1;
    chunk->filler = chunk->spare != 0 && autopool_chunk_blocks(chunk) <= client->used ? client : NULL;
    client->used += 1;
    blocks->used += 1;
    blocks->most_used = blocks->used > blocks->most_used ? blocks->used : blocks->most_used;
    AUTOPOOL_UNPOISON(block, AUTOPOOL_BLOCK_FOOTER_BYTES);
    block->chunk = client->chunk;
    return block;
}

static inline void autopool_blocks_give(autopool_blocks *blocks, autopool_block_client *client,
                                        autopool_block *block) {
    autopool_chunk *const chunk = &blocks->chunks[block->chunk];
    chunk->spare |= UINT32_C(1) << (size_t)((char *)block - chunk->start) / AUTOPOOL_BLOCK_BYTES;
    blocks->first_spare = block->chunk < blocks->first_spare ? block->chunk : blocks->first_spare;
    if (chunk->spare == chunk->all || chunk->filler == client) {
        chunk->filler = NULL;
    }
    client->used -= 1;
    blocks->used -= 1;
    AUTOPOOL_POISON(autopool_block_start(block), AUTOPOOL_BLOCK_BYTES);
}

static inline void autopool_chunk_free(autopool *pool, autopool_blocks *blocks, autopool_chunk *chunk) {
    const size_t count = autopool_chunk_blocks(chunk);
    AUTOPOOL_UNPOISON(chunk->start, count * AUTOPOOL_BLOCK_BYTES);
    autopool_memory_free(pool, chunk->start, count * AUTOPOOL_BLOCK_BYTES);
    blocks->held -= count;
    *chunk = (autopool_chunk){0};
}

/* An eighth at a time, newest first, so that no one frame pays for a whole spike. */
AUTOPOOL_SLOW_PATH static void autopool_blocks_shrink(autopool *pool, autopool_blocks *blocks) {
    const size_t goal = blocks->surplus - blocks->surplus / 8 - 1;
    for (uint32_t i = blocks->chunk_count; i-- > 0 && blocks->surplus > goal;) {
        autopool_chunk *const chunk = &blocks->chunks[i];
        if (chunk->start != NULL && chunk->spare == chunk->all &&
            autopool_chunk_blocks(chunk) <= blocks->surplus) {
            blocks->surplus -= autopool_chunk_blocks(chunk);
            autopool_chunk_free(pool, blocks, chunk);
        }
    }
    if (blocks->surplus > goal) {
        blocks->surplus = 0;
    }
}

/* For a backend's `drained`. True at the end of a period. */
static inline bool autopool_blocks_tick(autopool *pool, autopool_blocks *blocks, bool end_of_frame) {
    if (AUTOPOOL_UNLIKELY(blocks->surplus != 0)) {
        autopool_blocks_shrink(pool, blocks);
    }
    blocks->pops += end_of_frame ? AUTOPOOL_POPS_PER_FRAME : 1;
    if (AUTOPOOL_LIKELY(blocks->pops < AUTOPOOL_PERIOD_POPS)) {
        return false;
    }
    /* The margin lets frames of uneven size pass without a call to the allocator. */
    const size_t kept = blocks->most_used + blocks->most_used / 8 + 1;
    blocks->surplus = blocks->held > kept ? blocks->held - kept : 0;
    blocks->most_used = blocks->used;
    blocks->pops = 0;
    return true;
}

/* For the end of a period, with array levels that a drain leaves empty: frees the arrays that are larger than
 * all the blocks, as only a past spike makes them. */
static inline void autopool_blocks_trim_arrays(autopool *pool, const autopool_blocks *blocks) {
    for (autopool_level *level = pool->top; level != NULL; level = level->child) {
        autopool_entries *const entries = autopool_array_of(level);
        if (entries->capacity * sizeof(void *) > (blocks->held + 1) * AUTOPOOL_BLOCK_BYTES) {
            autopool_entries_free(pool, entries);
        }
    }
}

/* Frees everything, and returns the sum of `alive` over the footers of the blocks in use. */
static inline size_t autopool_blocks_close(autopool *pool, autopool_blocks *blocks,
                                           size_t (*alive)(void *footer)) {
    size_t total = 0;
    for (uint32_t i = 0; i < blocks->chunk_count; ++i) {
        autopool_chunk *const chunk = &blocks->chunks[i];
        for (uint32_t used = chunk->all & ~chunk->spare; used != 0; used &= used - 1) {
            total +=
                alive(autopool_block_of(chunk->start + (size_t)__builtin_ctz(used) * AUTOPOOL_BLOCK_BYTES));
        }
        autopool_chunk_free(pool, blocks, chunk);
    }
    free(blocks->chunks);
    return total;
}

#endif
