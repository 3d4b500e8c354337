/* The floor's layout: objects of one size and kind lie in runs, and each takes the lowest free slot. */
#ifndef HARNESS_WORKER_FLOOR_SLOTS_H
#define HARNESS_WORKER_FLOOR_SLOTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct floor_slot {
    struct slot_bin *bin;
    size_t number;
    size_t offset; /* in the region */
} floor_slot;

/* Survivors of a drain are kept apart from temporaries, as only foresight allows. */
floor_slot slots_take(size_t size, bool survives);
void slots_free(floor_slot slot);
size_t slots_region_bytes(void);

#endif
