/* Reference counts. Nearly all are 1 or 2, so they are bits, and a drain lowers 64 of them at once. */
#ifndef SLAB_COUNTS_H
#define SLAB_COUNTS_H

#include "pages.h"

AUTOPOOL_SLOW_PATH static void raise_extra(slab_slot slot) {
    uint32_t *const extra = &rare_of(slot.group)->extra[slot.number % GROUP_SLOTS];
    *extra = is_among(slot, slot.group->more) ? *extra + 1 : 1;
    slot.group->more |= bit_of(slot);
}

AUTOPOOL_SLOW_PATH static void lower_extras(slab_group *group, slot_mask slots) {
    uint32_t *const extra = rare_of(group)->extra;
    for (; slots != 0; slots &= slots - 1) {
        const uint32_t index = first_slot(slots);
        group->more ^= (slot_mask)(--extra[index] == 0) << index;
    }
}

/* Takes a reference from each of `slots` that has one to spare, and returns the others. */
static inline slot_mask lower_counts(slab_group *group, slot_mask slots) {
    const slot_mask last = slots & ~group->twice;
    const slot_mask many = slots & group->more;
    group->twice &= ~slots | many;
    if (AUTOPOOL_UNLIKELY(many != 0)) {
        lower_extras(group, many);
    }
    return last;
}

static inline void retain(void *object) {
    const slab_slot slot = slot_of(object);
    if (AUTOPOOL_LIKELY(!is_among(slot, slot.group->twice))) {
        slot.group->twice |= bit_of(slot);
    } else {
        raise_extra(slot);
    }
}

/* True if that was the last reference. */
static inline bool drop_slot(slab_slot slot) {
    if (!is_among(slot, slot.group->twice)) {
        return true;
    }
    if (AUTOPOOL_UNLIKELY(is_among(slot, slot.group->more))) {
        lower_extras(slot.group, bit_of(slot));
    } else {
        slot.group->twice ^= bit_of(slot);
    }
    return false;
}

static inline bool drop(void *object) {
    return drop_slot(slot_of(object));
}

static inline size_t count(const void *object) {
    const slab_slot slot = slot_of(object);
    /* A queued object's first reference is the queue's. */
    const size_t first = !is_among(slot, slot.group->queued);
    if (is_among(slot, slot.group->more)) {
        return first + 1 + (size_t)rare_of(slot.group)->extra[slot.number % GROUP_SLOTS];
    }
    return first + (is_among(slot, slot.group->twice));
}

#endif
