#include "harness/worker/floor/slots.h"

#include "workloads/support/mapped.h"
#include "workloads/support/problem.h"

#include <autopool.h>
#include <stdlib.h>

/* A block has the least size, or that times a power of two. */
enum { LEAST_BLOCK_BYTES = 64 << 10, BLOCK_SIZES = 32, LIFETIME_GROUPS = 17 };

typedef struct slot_block {
    size_t offset;
    size_t used_bytes;
    size_t alive;
    size_t number; /* among the blocks of its size */
    unsigned size_number;
    bool is_open; /* new objects still go into it */
} slot_block;

typedef struct block_list {
    mapped blocks;      /* pointers, by address */
    size_t first_empty; /* none before this is empty and closed */
    slot_block *open[LIFETIME_GROUPS];
} block_list;

static struct {
    block_list by_size[BLOCK_SIZES];
    size_t memory_bytes;
} layout;

static size_t block_bytes(unsigned size_number) {
    return (size_t)LEAST_BLOCK_BYTES << size_number;
}

/* Lifetimes in one group are within a factor of four. */
static unsigned group_of(uint32_t lifetime) {
    unsigned group = 0;
    for (; lifetime != 0; lifetime /= 4) {
        group += 1;
    }
    return group;
}

/* The lowest empty one, so that addresses rise from block to block as they do within one. */
static slot_block *open_block(unsigned size_number) {
    block_list *const list = &layout.by_size[size_number];
    for (;; list->first_empty += 1) {
        if (list->first_empty == list->blocks.bytes / sizeof(void *)) {
            slot_block *const added = or_exit(malloc(sizeof *added));
            *added = (slot_block){
                .offset = layout.memory_bytes, .number = list->first_empty, .size_number = size_number};
            *(void **)or_exit(mapped_extend(&list->blocks, sizeof(void *))) = added;
            layout.memory_bytes += block_bytes(size_number);
        }
        slot_block *const block = ((void **)list->blocks.data)[list->first_empty];
        if (!block->is_open && block->alive == 0) {
            block->is_open = true;
            return block;
        }
    }
}

floor_slot slots_take(size_t bytes, uint32_t lifetime) {
    const size_t aligned = (bytes + AUTOPOOL_ALIGNMENT - 1) / AUTOPOOL_ALIGNMENT * AUTOPOOL_ALIGNMENT;
    unsigned size_number = 0;
    while (block_bytes(size_number) < aligned) {
        size_number += 1;
    }
    slot_block **const open = &layout.by_size[size_number].open[group_of(lifetime)];
    if (*open != nullptr && (*open)->used_bytes + aligned > block_bytes(size_number)) {
        (*open)->is_open = false;
        *open = nullptr;
    }
    slot_block *const block = *open != nullptr ? *open : (*open = open_block(size_number));
    const floor_slot slot = {block, block->offset + block->used_bytes};
    block->used_bytes += aligned;
    block->alive += 1;
    return slot;
}

void slots_free(floor_slot slot) {
    slot_block *const block = slot.block;
    if (--block->alive != 0) {
        return;
    }
    block->used_bytes = 0;
    block_list *const list = &layout.by_size[block->size_number];
    if (!block->is_open && block->number < list->first_empty) {
        list->first_empty = block->number;
    }
}

size_t slots_memory_bytes(void) {
    return layout.memory_bytes;
}
