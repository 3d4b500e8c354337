/* Plays a scenario on an ordinary pool: once to learn how long each object lives, and once more to
 * give each a slot and note where it dies. */
#include "harness/worker/floor/slots.h"
#include "harness/worker/floor/steps.h"
#include "workloads/object.h"

#include <autopool/wrapped.h>

typedef enum pass { PASS_NONE, PASS_LIFETIMES, PASS_STEPS } pass;

/* Stands before each object. */
typedef struct object_record {
    alignas(AUTOPOOL_ALIGNMENT) const autopool_class *type;
    size_t serial;
    floor_slot slot;
} object_record;

static struct {
    pass pass;
    size_t made;
    mapped lifetimes; /* a uint32_t for each object: how many were made while it lived */
    mapped steps;
} learning;

static void add_step(floor_step step) {
    *(floor_step *)or_exit(mapped_extend(&learning.steps, sizeof step)) = step;
}

static floor_step step_of(floor_slot slot) {
    return (floor_step)((slot.offset + OBJECT_HEADER_BYTES) / AUTOPOOL_ALIGNMENT);
}

static void note_death(const object_record *dead) {
    if (learning.pass == PASS_LIFETIMES) {
        const size_t lifetime = learning.made - dead->serial;
        ((uint32_t *)learning.lifetimes.data)[dead->serial] =
            lifetime < UINT32_MAX ? (uint32_t)lifetime : UINT32_MAX;
    } else if (learning.pass == PASS_STEPS) {
        slots_free(dead->slot);
    }
}

static void finalize(autopool *pool, void *inner) {
    object_record *const dying = inner;
    if (dying->type->finalize != nullptr) {
        if (learning.pass == PASS_STEPS) {
            add_step(step_of(dying->slot));
        }
        dying->type->finalize(pool, dying + 1);
    }
    note_death(dying);
}

void *learning_new(autopool *pool, const autopool_class *type, size_t size) {
    static const autopool_class inner_class = {.name = "record", .finalize = finalize};
    object_record *const made = or_exit(autopool_wrapped.new_sized(pool, &inner_class, sizeof *made + size));
    *made = (object_record){.type = type, .serial = learning.made++};
    if (learning.pass == PASS_LIFETIMES) {
        or_exit(mapped_extend(&learning.lifetimes, sizeof(uint32_t)));
    } else if (learning.pass == PASS_STEPS) {
        made->slot =
            slots_take(OBJECT_HEADER_BYTES + size, ((const uint32_t *)learning.lifetimes.data)[made->serial]);
        add_step(step_of(made->slot));
    }
    return made + 1;
}

void *learning_inner(void *object) {
    return (object_record *)object - 1;
}

void learning_end_call(void) {
    if (learning.pass == PASS_STEPS) {
        add_step(FLOOR_STEP_END);
    }
}

void learning_discard(autopool *pool, void *object) {
    note_death(learning_inner(object));
    autopool_wrapped.discard(pool, learning_inner(object));
}

static void play(const scenario *played, pass which) {
    learning.pass = which;
    learning.made = 0;
    scenario_play(played);
}

bool learning_write_steps(const void *played, mapped *result, problem *why) {
    or_exit(mapped_extend(&learning.steps, sizeof(floor_steps)));
    play(played, PASS_LIFETIMES);
    play(played, PASS_STEPS);
    or_exit(mapped_extend(&learning.steps, FLOOR_LOOKAHEAD * sizeof(floor_step)));
    *result = learning.steps;
    ((floor_steps *)result->data)->memory_bytes = slots_memory_bytes();
    return (uint64_t)slots_memory_bytes() / AUTOPOOL_ALIGNMENT < UINT32_MAX ||
           problem_set(why, "the floor plays at most 64 GB of live objects");
}
