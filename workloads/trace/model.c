/* Plays a trace on a model of a pool, to refuse misuse and to take the census. */
#include "workloads/trace/census.h"
#include "workloads/trace/machine.h"

#include <autopool.h>

#include <setjmp.h>
#include <string.h>

/* The two choices that the interface leaves to a backend, and that the engines differ in. */
typedef struct drain_order {
    bool is_last_to_first;
    bool takes_additions; /* what a finalizer autoreleases goes in the same drain */
} drain_order;

static const drain_order orders[] = {{false, false}, {true, true}, {false, true}, {true, false}};

/* Known by its index, which is not 0. */
typedef struct model_object {
    uint32_t count; /* in a free one, the next free one */
    uint32_t step;  /* that made it; NO_STEP in a free one */
} model_object;

enum { FIRST_OBJECT = 1 };

/* Like a real pointer, it leaves the bit SLOT_DEAD free. */
static void *pointer_for(uint32_t index) {
    return (void *)((uintptr_t)index * 2);
}

static uint32_t index_of(const void *pointer) {
    return (uint32_t)((uintptr_t)pointer / 2);
}

typedef struct model {
    machine base;
    drain_order order;
    mapped objects; /* of model_object */
    uint32_t free_object;
    mapped entries;     /* of uint32_t: all pools, the root first */
    mapped outer_pools; /* of uint32_t: where each begins in `entries` */
    uint32_t top_pool;  /* likewise */
    mapped queue;       /* of uint32_t: behind the depth guard */
    uint32_t finalizer_depth;
    uint32_t owner_step; /* that made the object whose finalizer is releasing, or NO_STEP */

    census tally;
    jmp_buf out_of_memory;
} model;

static void *extend(model *self, mapped *array, size_t bytes) {
    void *const added = mapped_extend(array, bytes);
    if (added == nullptr) {
        longjmp(self->out_of_memory, 1);
    }
    return added;
}

static uint32_t length_of(const mapped *list) {
    return (uint32_t)(list->bytes / sizeof(uint32_t));
}

static void put(model *self, mapped *list, uint32_t item) {
    *(uint32_t *)extend(self, list, sizeof item) = item;
}

static uint32_t take_last(mapped *list) {
    list->bytes -= sizeof(uint32_t);
    return ((const uint32_t *)list->data)[length_of(list)];
}

static model_object *object_at(const model *self, uint32_t index) {
    return (model_object *)self->objects.data + index;
}

static void destroy(model *self, uint32_t index) {
    const uint32_t step = object_at(self, index)->step;
    const uint32_t outer_owner = self->owner_step;
    object_slot *const slot = &self->base.slots[self->base.steps[step].operand];
    census_death(&self->tally, step, self->owner_step);
    if (slot->object == pointer_for(index)) {
        self->owner_step = step;
        self->finalizer_depth += 1;
        machine_finalize(&self->base, slot);
        self->finalizer_depth -= 1;
        self->owner_step = outer_owner;
    }
    *object_at(self, index) = (model_object){self->free_object, NO_STEP};
    self->free_object = index;
}

static void release(model *self, uint32_t index) {
    model_object *const object = object_at(self, index);
    if (--object->count != 0) {
        return;
    }
    if (self->finalizer_depth == AUTOPOOL_MAX_FINALIZER_DEPTH &&
        !class_made_by(self->base.loaded, object->step)->is_plain) {
        /* The queue holds a reference, so that a finalizer may still retain it. */
        object->count = 1;
        put(self, &self->queue, index);
        return;
    }
    destroy(self, index);
    while (self->finalizer_depth == AUTOPOOL_MAX_FINALIZER_DEPTH - 1 && self->queue.bytes != 0) {
        const uint32_t queued = take_last(&self->queue);
        if (--object_at(self, queued)->count == 0) {
            destroy(self, queued);
        }
    }
}

static void *target_make(machine *base, trace_step step, uint32_t at) {
    model *const self = (model *)base;
    uint32_t index = self->free_object;
    if (index != 0) {
        self->free_object = object_at(self, index)->count;
    } else {
        index = (uint32_t)(self->objects.bytes / sizeof(model_object));
        extend(self, &self->objects, sizeof(model_object));
    }
    *object_at(self, index) = (model_object){1, at};
    if (step.kind == STEP_CREATE) {
        target_autorelease(base, pointer_for(index));
    }
    census_birth(&self->tally, at);
    return pointer_for(index);
}

static void target_retain(machine *base, void *object) {
    object_at((model *)base, index_of(object))->count += 1;
}

static void target_release(machine *base, void *object) {
    release((model *)base, index_of(object));
}

static void target_autorelease(machine *base, void *object) {
    model *const self = (model *)base;
    const uint32_t index = index_of(object);
    class_made_by(self->base.loaded, object_at(self, index)->step)->census.autoreleases += 1;
    put(self, &self->entries, index);
}

/* A block is known by the step that made it. */
static void *target_malloc(machine *base, size_t bytes, uint32_t at) {
    (void)bytes;
    census_malloc(&((model *)base)->tally, at);
    return pointer_for(at + FIRST_OBJECT);
}

static void target_free(machine *base, void *block) {
    census_free(&((model *)base)->tally, index_of(block) - FIRST_OBJECT);
}

static void target_use(machine *base, trace_step step) {
    (void)base, (void)step;
}

static void target_push(machine *base) {
    model *const self = (model *)base;
    put(self, &self->outer_pools, self->top_pool);
    self->top_pool = length_of(&self->entries);
}

/* Releases the entries that the top pool has now, and moves down what finalizers add meanwhile. */
static void release_batch(model *self) {
    const uint32_t start = self->top_pool;
    const uint32_t end = length_of(&self->entries);
    for (uint32_t i = start; i < end; ++i) {
        const uint32_t at = self->order.is_last_to_first ? end - 1 - (i - start) : i;
        release(self, ((const uint32_t *)self->entries.data)[at]);
    }
    uint32_t *const entries = self->entries.data;
    memmove(entries + start, entries + end, (length_of(&self->entries) - end) * sizeof *entries);
    self->entries.bytes -= (end - start) * sizeof *entries;
}

static void drain(model *self, bool until_empty) {
    bool goes_on = true;
    while (goes_on && length_of(&self->entries) != self->top_pool) {
        if (self->order.is_last_to_first && self->order.takes_additions) {
            release(self, take_last(&self->entries));
        } else {
            release_batch(self);
        }
        goes_on = until_empty || self->order.takes_additions;
    }
}

static void target_drain(machine *base) {
    drain((model *)base, false);
}

static void target_pop(machine *base) {
    model *const self = (model *)base;
    drain(self, true);
    if (self->outer_pools.bytes != 0) {
        self->top_pool = take_last(&self->outer_pools);
    }
}

/* False when out of memory. */
static bool play(model *self) {
    if (setjmp(self->out_of_memory) != 0) {
        return false;
    }
    const trace_frame *const frames = self->base.loaded->frames.data;
    const uint32_t step_count = trace_step_count(self->base.loaded);
    extend(self, &self->objects, FIRST_OBJECT * sizeof(model_object));
    machine_make_old_objects(&self->base);
    for (; self->tally.frame < self->base.loaded->facts.trace_frames; ++self->tally.frame) {
        const uint32_t end = frames[self->tally.frame].end;
        machine_run(&self->base, self->base.at, end + (end < step_count));
    }
    machine_run(&self->base, self->base.at, step_count);

    for (uint32_t index = FIRST_OBJECT; index < self->objects.bytes / sizeof(model_object); ++index) {
        const uint32_t step = object_at(self, index)->step;
        if (step != NO_STEP) {
            census_alive_at_end(&self->tally, step);
        }
    }
    return true;
}

bool trace_run_model(trace *self, problem *why) {
    const size_t order_count = self->counts[STEP_FINALLY] != 0 ? sizeof orders / sizeof *orders : 1;
    misuse latest = {0};
    for (size_t order = 0; order < order_count; ++order) {
        model state = {.tally = census_begin(self), .order = orders[order], .owner_step = NO_STEP};
        const bool played = machine_open(&state.base, self) && play(&state);
        mapped *const arrays[] = {&state.base.memory, &state.objects, &state.entries, &state.outer_pools,
                                  &state.queue};
        for (size_t i = 0; i < sizeof arrays / sizeof(mapped *); ++i) {
            mapped_free(arrays[i]);
        }
        if (!played) {
            return trace_out_of_memory(self, why);
        }
        if (state.base.found.kind == MISUSE_NONE) {
            return census_is_within_limits(&state.tally, why);
        }
        /* The order that got furthest is the one that the author had in mind. */
        latest = order == 0 || state.base.found.cause > latest.cause ? state.base.found : latest;
    }
    return misuse_report(self, latest, why);
}
