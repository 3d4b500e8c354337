/* Turns the log's events into the trace's steps.
 *
 * The recorder counts references as a replay will. Whatever the format cannot say falls back on two moves,
 * which keep the trace valid and every death in its frame:
 *  - an autorelease is left out or cancelled, and the drain's release is written as a plain one;
 *  - a destructor is inlined: its steps are written where they happen, not as its finally lines. In a drain,
 *    that is at the end of the last finalizer, or before the drain if none has run. */
#ifndef APREC_CONVERT_H
#define APREC_CONVERT_H

#include "containers.h"

static inline aprec_scope aprec_current_scope(void) {
    static const aprec_scope outermost = {{0, 0}, 0, false};
    return aprec.scopes.count != 0 ? *APREC_LAST(aprec_scope, aprec.scopes) : outermost;
}

/* Returns the step's number, from 1. */
static inline uint32_t aprec_add_step(aprec_verb verb, uint32_t id) {
    aprec_step *const step = APREC_APPEND(aprec_step, aprec.steps);
    if (step != NULL) {
        step->place = aprec_current_scope().place;
        step->verb = verb;
        step->id = id;
        aprec.outer_steps += step->place.owner == 0;
    }
    return aprec.steps_written + (uint32_t)aprec.steps.count;
}

/* False if the step is already in the file. */
static bool aprec_remove_step(uint32_t step) {
    if (step > aprec.steps_written) {
        APREC_ITEMS(aprec_step, aprec.steps)[step - aprec.steps_written - 1].verb = APREC_REMOVED;
    }
    return step > aprec.steps_written;
}

static inline aprec_object *aprec_object_at(uintptr_t address) {
    return (aprec_object *)aprec_find(&aprec.objects, sizeof(aprec_object), address);
}

static inline aprec_entry *aprec_entry_at(uint32_t number) {
    return APREC_ITEMS(aprec_entry, aprec.entries) + number - 1;
}

static inline uint32_t aprec_first_entry_of_top(void) {
    return APREC_LAST(aprec_level, aprec.levels)->first_entry;
}

static inline bool aprec_top_is_in_trace(void) {
    return aprec.levels_popped == 0 && aprec.levels_pushed == 0;
}

static inline void aprec_name(const aprec_object *object, uintptr_t name) {
    if (object->id > aprec.ids_written && name != 0) {
        APREC_ITEMS(aprec_new_object, aprec.new_objects)
        [object->id - aprec.ids_written - 1].name = (const char *)name;
    }
}

/* Turns the object's newest entry back into an owned reference. True if the trace never shows the entry. */
static bool aprec_cancel_entry(aprec_object *object) {
    aprec_entry *const entry = aprec_entry_at(object->last_entry);
    entry->address = 0;
    object->last_entry = entry->previous;
    object->owned += 1;
    object->inlined = true;
    if (aprec_remove_step(entry->step)) {
        return true;
    }
    aprec_add_step(APREC_RETAIN, object->id);
    return false;
}

static void aprec_cancel_entries_from(uint32_t first_entry) {
    for (uint32_t number = (uint32_t)aprec.entries.count; number >= first_entry && !aprec.failed; --number) {
        if (aprec_entry_at(number)->address != 0) {
            aprec_cancel_entry(aprec_object_at(aprec_entry_at(number)->address));
        }
    }
}

/* For an object that ends with references left, as in a plain delete. */
static void aprec_end_object(aprec_object *object) {
    while (object->last_entry != 0) {
        aprec_cancel_entry(object);
    }
    for (; object->owned != 0; object->owned -= 1) {
        aprec_add_step(APREC_RELEASE, object->id);
    }
    aprec_erase(&aprec.objects, sizeof *object, object);
}

static inline void aprec_on_allocated(const aprec_event *event) {
    if (event->address == 0) {
        return;
    }
    if (aprec.fresh_count == APREC_FRESH_ALLOCATIONS) {
        memmove(aprec.fresh, aprec.fresh + 1, --aprec.fresh_count * sizeof aprec.fresh[0]);
    }
    aprec.fresh[aprec.fresh_count].start = event->address;
    aprec.fresh[aprec.fresh_count++].bytes = event->detail != 0 ? event->detail : 1;
}

/* Returns the size of the fresh allocation that holds the address, or 0. */
static inline uintptr_t aprec_claim_allocation(uintptr_t address) {
    for (size_t i = aprec.fresh_count; i-- > 0;) {
        const aprec_allocation found = aprec.fresh[i];
        if (address - found.start < found.bytes) {
            for (aprec.fresh_count -= 1; i < aprec.fresh_count; ++i) {
                aprec.fresh[i] = aprec.fresh[i + 1];
            }
            return found.bytes;
        }
    }
    return 0;
}

static inline void aprec_on_constructed(uintptr_t address) {
    aprec_object *object = aprec_object_at(address);
    if (object != NULL) {
        aprec_end_object(object); /* its memory was reused without a destructor */
    }
    const uintptr_t bytes = aprec_claim_allocation(address);
    aprec_new_object *const birth = bytes != 0 ? APREC_APPEND(aprec_new_object, aprec.new_objects) : NULL;
    object = birth != NULL ? (aprec_object *)aprec_insert(&aprec.objects, sizeof *object, address) : NULL;
    if (object == NULL) {
        return;
    }
    const aprec_place place = aprec_current_scope().place;
    birth->name = NULL;
    birth->bytes = bytes < APREC_MAX_OBJECT_BYTES ? (uint32_t)bytes : (uint32_t)APREC_MAX_OBJECT_BYTES;
    object->id = aprec.ids_written + (uint32_t)aprec.new_objects.count;
    object->owned = 1;
    object->maker = place.owner;
    object->born_in = aprec.outer_steps;
    object->inlined = place.maker != 0;
    aprec_add_step(APREC_NEW, object->id);
}

static inline void aprec_add_entry(aprec_object *object, uint32_t step) {
    aprec_entry *const entry = APREC_APPEND(aprec_entry, aprec.entries);
    if (entry != NULL) {
        entry->address = (uintptr_t)object->address;
        entry->step = step;
        entry->previous = object->last_entry;
        object->last_entry = (uint32_t)aprec.entries.count;
    }
}

static inline void aprec_on_autoreleased(aprec_object *object) {
    if (object->owned == 0 || !aprec_top_is_in_trace() || aprec_current_scope().moved) {
        object->inlined = true;
        return;
    }
    object->owned -= 1;
    aprec_add_entry(object, aprec_add_step(APREC_AUTORELEASE, object->id));
}

/* Crosses off one of the object's entries in the pool being drained, sparing those added in this drain. */
static inline bool aprec_take_entry(aprec_object *object) {
    const uint32_t first = aprec_first_entry_of_top();
    uint32_t *link = &object->last_entry;
    if (*link < first) {
        return false;
    }
    while (*link >= aprec.first_entry_of_drain && aprec_entry_at(*link)->previous >= first) {
        link = &aprec_entry_at(*link)->previous;
    }
    aprec_entry_at(*link)->address = 0;
    *link = aprec_entry_at(*link)->previous;
    return true;
}

static inline void aprec_open_scope(aprec_place place, uint32_t release_at_end, bool moved) {
    aprec_scope *const scope = APREC_APPEND(aprec_scope, aprec.scopes);
    if (scope != NULL) {
        scope->place = place;
        scope->release_at_end = release_at_end;
        scope->moved = moved;
    }
}

static inline void aprec_open_inlined_scope(void) {
    const aprec_scope outer = aprec_current_scope();
    aprec_open_scope(outer.place, 0, outer.moved);
}

/* `deletion` is the next event if that begins this object's delete. True if a scope was opened for it. */
static inline bool aprec_on_released(aprec_object *object, bool from_other_thread,
                                     const aprec_event *deletion) {
    const bool by_drain =
        aprec.draining && aprec.scopes.count == 1 && !from_other_thread && aprec_take_entry(object);
    if (!by_drain) {
        if (object->owned == 0) {
            /* Create, then release: 2.x takes the object out of its pool again. */
            const bool exact = !object->inlined && !aprec.draining;
            object->inlined = !(aprec_cancel_entry(object) && exact && object->last_entry == 0);
        }
        object->owned -= 1;
    }
    const bool dies = object->owned == 0 && object->last_entry == 0;
    const bool finalizes = dies && deletion != NULL && !object->inlined &&
                           (by_drain || !aprec_current_scope().moved) &&
                           aprec.scopes.count < APREC_MAX_FINALLY_DEPTH;
    if (finalizes) {
        const aprec_place place = {object->id, object->born_in == aprec.outer_steps ? object->maker : 0};
        if (by_drain) {
            APREC_LAST(aprec_scope, aprec.scopes)->place = place;
        }
        aprec_open_scope(place, by_drain ? 0 : object->id, false);
    } else if (!by_drain) {
        aprec_add_step(APREC_RELEASE, object->id);
    }
    if (dies) {
        aprec_name(object, deletion != NULL ? deletion->detail : 0);
        aprec_erase(&aprec.objects, sizeof *object, object);
    }
    return finalizes;
}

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

/* `following` events come after this one, in the same array. Returns how many of those it has dealt with. */
static inline size_t aprec_on_object_event(const aprec_event *event, size_t following) {
    aprec_object *const object = aprec_object_at(event->address);
    if (object == NULL) {
        return 0; /* on the stack, a member, born before the recording, or dying */
    }
    const aprec_event *const next = following >= 1 && event[1].address == event->address ? event + 1 : NULL;
    if (event->hook == APREC_RELEASED) {
        return aprec_on_released(object, event->from_other_thread,
                                 next != NULL && next->hook == APREC_DELETE_BEGIN ? next : NULL);
    }
    if (event->hook == APREC_AUTORELEASED) {
        aprec_name(object, event->detail);
        aprec_on_autoreleased(object);
    } else if (event->hook == APREC_DESTROYED) {
        aprec_end_object(object);
    } else if (next != NULL && next->hook == APREC_RELEASED && following >= 2 &&
               event[2].hook == APREC_AUTORELEASED && event[2].address == event->address) {
        return 1; /* 2.x retains and releases as it adds to a pool, and so does the ccarray backend */
    } else {
        object->owned += 1;
        aprec_add_step(APREC_RETAIN, object->id);
    }
    return 0;
}

__attribute__((always_inline)) static inline size_t aprec_on_event(const aprec_event *event,
                                                                   size_t following) {
    switch (event->hook) {
    case APREC_ALLOCATED:
        aprec_on_allocated(event);
        return 0;
    case APREC_CONSTRUCTED:
        aprec_on_constructed(event->address);
        return 0;
    case APREC_DELETE_BEGIN:
        aprec_open_inlined_scope();
        return 0;
    case APREC_DRAIN_BEGIN:
        aprec_on_drain_begin(event->detail != 0);
        return 0;
    case APREC_DELETE_END:
    case APREC_DRAIN_END:
        aprec_on_scope_end(event->hook, event->detail != 0);
        return 0;
    case APREC_PUSHED:
        aprec.levels_pushed += 1;
        return 0;
    case APREC_POPPED:
        aprec.levels_popped += aprec.levels_pushed == 0;
        aprec.levels_pushed -= aprec.levels_pushed != 0;
        return 0;
    default:
        return aprec_on_object_event(event, following);
    }
}

/* As finally lines, another thread's steps would tie the trace to one drain order. So they wait until no
 * scope is open, or the frame thread touches one of their objects. */
static void aprec_delay(const aprec_event *event) {
    aprec_event *const held = APREC_APPEND(aprec_event, aprec.delayed_events);
    if (held != NULL && event->address != 0) {
        aprec_insert(&aprec.delayed_addresses, sizeof(uint64_t), event->address);
    }
    if (held != NULL) {
        *held = *event;
    }
}

static void aprec_convert_delayed_events(void) {
    for (size_t i = 0; i < aprec.delayed_events.count && !aprec.failed; ++i) {
        const aprec_event *const event = APREC_ITEMS(aprec_event, aprec.delayed_events) + i;
        const void *const slot = aprec_find(&aprec.delayed_addresses, sizeof(uint64_t), event->address);
        if (slot != NULL) {
            aprec_erase(&aprec.delayed_addresses, sizeof(uint64_t), slot);
        }
        aprec_on_event(event, 0);
    }
    aprec.delayed_events.count = 0;
}

static void aprec_convert_log(void) {
    const aprec_event *const log = APREC_ITEMS(aprec_event, aprec.log);
    const size_t count = aprec.log.count;
    for (size_t i = 0; i < count && !aprec.failed; ++i) {
        if (i + APREC_PREFETCH_DISTANCE < count) {
            const size_t home = aprec_first_index(&aprec.objects, log[i + APREC_PREFETCH_DISTANCE].address);
            __builtin_prefetch((const void *)((uintptr_t)aprec.objects.slots + home * sizeof(aprec_object)));
        }
        if (aprec.scopes.count == 0 && !aprec_top_is_in_trace()) {
            aprec_write_pushes_and_pops();
        }
        if (log[i].from_other_thread) {
            aprec_delay(log + i);
            continue;
        }
        if (aprec.delayed_events.count != 0 &&
            (aprec.scopes.count == 0 ||
             aprec_find(&aprec.delayed_addresses, sizeof(uint64_t), log[i].address))) {
            aprec_convert_delayed_events();
        }
        i += aprec.failed ? 0 : aprec_on_event(log + i, count - i - 1);
    }
    aprec.log.count = 0;
}

#endif
