/* Turns the log's events into the trace's steps.
 *
 * The recorder counts references as a replay will. Whatever the format cannot say falls back on two moves,
 * which keep the trace valid and every death in its frame:
 *  - an autorelease is left out or cancelled, and the drain's release is written as a plain one;
 *  - a destructor is inlined: its steps are written where they happen, not as its finally lines. In a drain,
 *    that is at the end of the last finalizer, or before the drain if none has run. */
#ifndef APREC_CONVERT_H
#define APREC_CONVERT_H

#include "frames.h"
#include "pools.h"

/* `following` events come after this one, in the same array. Returns how many of those it has dealt with. */
static inline size_t aprec_on_object_event(const aprec_event *event, size_t following) {
    const aprec_event *const next = following >= 1 && event[1].address == event->address ? event + 1 : NULL;
    const aprec_event *const deletion = next != NULL && next->hook == APREC_DELETE_BEGIN ? next : NULL;
    aprec_object *object = aprec_object_at(event->address);
    if (object == NULL && event->address != 0 &&
        (event->hook == APREC_RETAINED || (event->hook == APREC_RELEASED && deletion != NULL))) {
        object = aprec_add_old_object(event->address);
    }
    if (object == NULL) {
        return 0;
    }
    aprec_name(object, event->detail);
    if (event->hook == APREC_DESTROYED) {
        aprec_end_object(object);
    } else if (!object->is_counted || event->hook == APREC_NAMED || event->hook == APREC_DELETE_BEGIN) {
        return 0;
    } else if (event->hook == APREC_RELEASED) {
        return aprec_on_released(object, event->from_other_thread, deletion);
    } else if (event->hook == APREC_AUTORELEASED) {
        aprec_on_autoreleased(object);
    } else if (next != NULL && next->hook == APREC_RELEASED && following >= 2 &&
               event[2].hook == APREC_AUTORELEASED && event[2].address == event->address) {
        return 1; /* 2.x retains and releases as it adds to a pool, and so does the ccarray backend */
    } else {
        object->owned += 1;
        aprec_add_step(APREC_RETAIN, object->id);
    }
    return 0;
}

static APREC_ALWAYS_INLINE size_t aprec_on_event(const aprec_event *event, size_t following) {
    switch (event->hook) {
    case APREC_ALLOCATED:
        aprec_on_allocated(event);
        return 0;
    case APREC_CONSTRUCTED:
        aprec_on_constructed(event->address);
        return 0;
    case APREC_BLOCK_ALLOCATED:
    case APREC_BLOCK_ZEROED:
        aprec_on_block_allocated(event, following);
        return 0;
    case APREC_BLOCK_FREED:
        aprec_on_block_freed(event->address);
        return 0;
    case APREC_AUTORELEASE_BEGIN:
        aprec.is_adding_to_pool = true;
        return 0;
    case APREC_AUTORELEASED:
        aprec.is_adding_to_pool = false;
        return aprec_on_object_event(event, following);
    case APREC_DELETE_BEGIN:
        aprec_open_inlined_scope();
        return aprec_on_object_event(event, following);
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
            APREC_PREFETCH((const void *)((uintptr_t)aprec.objects.slots + home * sizeof(aprec_object)));
        }
        if (APREC_WATCHES_MEMORY) {
            aprec_convert_uses(i);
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
    aprec_convert_uses(count);
    aprec.log.count = aprec.logged_uses.count = aprec.converted_uses = 0;
}

#endif
