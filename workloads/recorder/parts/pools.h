/* Follows the stack of pools, and their drains. */
#ifndef APREC_POOLS_H
#define APREC_POOLS_H

#include "objects.h"

static void aprec_open_level(uint32_t reopened_by) {
    aprec_level *const level = APREC_APPEND(aprec_level, aprec.levels);
    if (level != NULL) {
        level->first_entry = (uint32_t)aprec.entries.count + 1;
        level->reopened_by = reopened_by;
    }
}

static void aprec_empty_top_level(void) {
    aprec_cancel_entries_from(aprec_first_entry_of_top());
    aprec.entries.count = aprec_first_entry_of_top() - 1;
}

/* A finalizer's pushes and pops must match, and a destructor's need not: so they wait for it to end. The
 * trace's root stands for whichever pool was open before the recording began. */
static void aprec_write_pushes_and_pops(void) {
    for (; aprec.levels_popped != 0; aprec.levels_popped -= 1) {
        aprec_empty_top_level();
        if (aprec.levels.count > 1) {
            aprec.levels.count -= 1;
            if (!aprec_remove_step(APREC_ITEMS(aprec_level, aprec.levels)[aprec.levels.count].reopened_by)) {
                aprec_add_step(APREC_POP, 0);
            }
        }
    }
    for (; aprec.levels_pushed != 0 && aprec.levels.count < APREC_MAX_POOL_DEPTH; aprec.levels_pushed -= 1) {
        aprec_add_step(APREC_PUSH, 0);
        aprec_open_level(0);
    }
}

static void aprec_on_drain_begin(bool is_top_pool) {
    aprec.first_entry_of_drain =
        aprec.draining ? aprec.first_entry_of_drain : (uint32_t)aprec.entries.count + 1;
    if (is_top_pool && aprec.scopes.count == 0 && aprec_top_is_in_trace()) {
        aprec.draining = true;
        aprec_open_scope(aprec_current_scope().place, 0, true);
        return;
    }
    if (!is_top_pool || aprec.levels_pushed == 0) {
        aprec_cancel_entries_from(is_top_pool && aprec.levels_popped == 0 ? aprec_first_entry_of_top() : 1);
    }
    aprec_open_inlined_scope();
}

/* What finalizers autoreleased, and this engine left for the next frame, stays in the pool. */
static void aprec_keep_entries_for_next_drain(void) {
    const uint32_t first = aprec_first_entry_of_top();
    const uint32_t last = (uint32_t)aprec.entries.count;
    for (uint32_t number = last; number >= first && !aprec.failed; --number) {
        const aprec_entry *const entry = aprec_entry_at(number);
        if (entry->address != 0 && number >= aprec.first_entry_of_drain) {
            aprec_object_at(entry->address)->last_entry = entry->previous;
        } else if (entry->address != 0) {
            aprec_cancel_entry(aprec_object_at(entry->address));
        }
    }
    aprec.entries.count = first - 1;
    for (uint32_t number = aprec.first_entry_of_drain; number <= last && !aprec.failed; ++number) {
        const aprec_entry entry = *aprec_entry_at(number);
        if (entry.address != 0) {
            aprec_object *const object = aprec_object_at(entry.address);
            object->inlined = true; /* some backends release it a frame sooner */
            aprec_add_entry(object, entry.step);
        }
    }
}

/* `drain` ends a frame, so any other drain is written as a pop and a push. */
static void aprec_end_drain(bool ends_frame) {
    aprec.draining = false;
    if (ends_frame) {
        aprec_keep_entries_for_next_drain();
        aprec_add_step(APREC_DRAIN, 0);
        return;
    }
    aprec_empty_top_level();
    aprec_add_step(APREC_POP, 0);
    if (aprec.levels.count > 1) {
        APREC_LAST(aprec_level, aprec.levels)->reopened_by = aprec_add_step(APREC_PUSH, 0);
    }
}

static inline void aprec_on_scope_end(aprec_hook hook, bool ends_frame) {
    if (aprec.scopes.count == 0) {
        if (hook == APREC_DRAIN_END) {
            aprec_cancel_entries_from(1); /* the recording began inside this drain */
        }
        return;
    }
    const uint32_t released = APREC_LAST(aprec_scope, aprec.scopes)->release_at_end;
    aprec.scopes.count -= 1;
    if (released != 0) {
        aprec_add_step(APREC_RELEASE, released);
    } else if (aprec.draining && aprec.scopes.count == 0) {
        aprec_end_drain(ends_frame);
    }
}

#endif
