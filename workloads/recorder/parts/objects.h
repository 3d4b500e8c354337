/* Follows each object's references, and its entries in pools. */
#ifndef APREC_OBJECTS_H
#define APREC_OBJECTS_H

#include "blocks.h"
#include "visits.h"

static inline aprec_entry *aprec_entry_at(uint32_t number) {
    return APREC_ITEMS(aprec_entry, aprec.entries) + number - 1;
}

static inline uint32_t aprec_first_entry_of_top(void) {
    return APREC_LAST(aprec_level, aprec.levels)->first_entry;
}

static inline bool aprec_top_is_in_trace(void) {
    return aprec.levels_popped == 0 && aprec.levels_pushed == 0;
}

static inline void aprec_name(aprec_object *object, uintptr_t name) {
    if (object->type.name != NULL || object->id == 0 || name == 0) {
        return;
    }
    aprec_add_object_visits(object, object->visits, APREC_SUBTRACT);
    object->type.name = (const char *)name;
    aprec_add_object_visits(object, object->visits, 1);
    if (object->id > aprec.ids_written) {
        aprec_new_object_of(object->id)->name = (const char *)name;
        return;
    }
    aprec_rename *const rename = APREC_APPEND(aprec_rename, aprec.renames);
    if (rename != NULL) {
        rename->type = object->type;
        rename->id = object->id;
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
    const aprec_block *const block = aprec_block_at(event->address);
    if (block != NULL && !event->from_other_thread && block->id != 0 && aprec_remove_step(block->step)) {
        aprec_new_object_of(block->id)->bytes = 0; /* other events came between the two hooks */
        aprec_erase(&aprec.blocks, sizeof *block, block);
    }
    if (aprec.fresh_count == APREC_FRESH_ALLOCATIONS) {
        memmove(aprec.fresh, aprec.fresh + 1, --aprec.fresh_count * sizeof aprec.fresh[0]);
    }
    aprec.fresh[aprec.fresh_count].start = event->address;
    aprec.fresh[aprec.fresh_count++].bytes = event->detail != 0 ? event->detail : 1;
}

/* The fresh allocation that holds the address, or one of 0 bytes. */
static inline aprec_allocation aprec_claim_allocation(uintptr_t address) {
    const aprec_allocation none = {0, 0};
    for (size_t i = aprec.fresh_count; i-- > 0;) {
        const aprec_allocation found = aprec.fresh[i];
        if (address - found.start < found.bytes) {
            for (aprec.fresh_count -= 1; i < aprec.fresh_count; ++i) {
                aprec.fresh[i] = aprec.fresh[i + 1];
            }
            return found;
        }
    }
    return none;
}

/* Gives the object an ID and one reference. False when out of memory. */
static inline bool aprec_start_counting(aprec_object *object, uintptr_t bytes) {
    object->id = aprec_take_id(bytes);
    if (object->id == 0) {
        return false;
    }
    object->type = *aprec_new_object_of(object->id);
    object->owned = 1;
    object->is_counted = true;
    return true;
}

static inline void aprec_on_constructed(uintptr_t address) {
    aprec_object *object = aprec_object_at(address);
    if (object != NULL) {
        aprec_end_object(object); /* its memory was reused without a destructor */
    }
    const aprec_allocation memory = aprec_claim_allocation(address);
    object = (aprec_object *)aprec_insert(&aprec.objects, sizeof *object, address);
    if (object == NULL || memory.bytes == 0 || !aprec_start_counting(object, memory.bytes)) {
        return;
    }
    const aprec_place place = aprec_current_scope().place;
    object->maker = place.owner;
    object->born_in = aprec.outer_steps;
    object->inlined = place.maker != 0;
    aprec_add_step(APREC_NEW, object->id);
}

/* For an object that was made before the start, and whose size is therefore unknown. A replay makes it before
 * the first frame, so its line belongs to no finalizer. */
static aprec_object *aprec_add_old_object(uintptr_t address) {
    aprec_object *const object = (aprec_object *)aprec_insert(&aprec.objects, sizeof *object, address);
    aprec_step *const step =
        object != NULL && aprec_start_counting(object, 0) ? APREC_APPEND(aprec_step, aprec.steps) : NULL;
    if (step == NULL) {
        return NULL;
    }
    const aprec_step old = {{0, 0}, APREC_OLD, object->id};
    *step = old;
    object->is_old = true;
    return object;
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
    if (object->owned == (object->is_old ? 1U : 0U) || !aprec_top_is_in_trace() ||
        aprec_current_scope().moved) {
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
        if (object->is_old && object->owned == 1 && deletion == NULL) {
            return false; /* one of the references from before the start, and not the last */
        }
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
        object->is_counted = false;
    }
    return finalizes;
}

#endif
