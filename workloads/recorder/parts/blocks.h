/* Follows the allocations that are not counted objects. */
#ifndef APREC_BLOCKS_H
#define APREC_BLOCKS_H

#include "steps.h"

static inline void aprec_on_block_freed(uintptr_t address) {
    const aprec_block *const block = aprec_block_at(address);
    if (block != NULL) {
        aprec_add_step(APREC_FREE, block->id);
        aprec_erase(&aprec.blocks, sizeof *block, block);
    }
}

static inline void aprec_on_block_allocated(const aprec_event *event, size_t following) {
    aprec_on_block_freed(event->address); /* resized in place, or freed where no hook saw it */
    const bool is_object =
        following != 0 && event[1].hook == APREC_ALLOCATED && event[1].address == event->address;
    if (event->address == 0 || is_object || aprec.is_adding_to_pool) {
        return;
    }
    aprec_block *const block = (aprec_block *)aprec_insert(&aprec.blocks, sizeof *block, event->address);
    if (block != NULL) {
        block->id = aprec_take_id(event->detail);
        block->bytes = block->id != 0 ? aprec_new_object_of(block->id)->bytes : 0;
        block->step =
            aprec_add_step(event->hook == APREC_BLOCK_ZEROED ? APREC_CALLOC : APREC_MALLOC, block->id);
    }
}

#endif
