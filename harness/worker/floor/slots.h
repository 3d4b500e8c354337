/* The floor's layout. Objects that live about equally long lie one after another, in order of arrival, in
 * blocks that are reused once they are empty. Only foresight allows that without wasting memory. */
#ifndef HARNESS_WORKER_FLOOR_SLOTS_H
#define HARNESS_WORKER_FLOOR_SLOTS_H

#include <stddef.h>
#include <stdint.h>

typedef struct floor_slot {
    struct slot_block *block;
    size_t offset; /* in the floor's memory */
} floor_slot;

/* `lifetime` is how many objects are made while this one lives. */
floor_slot slots_take(size_t bytes, uint32_t lifetime);
void slots_free(floor_slot slot);
size_t slots_memory_bytes(void);

#endif
