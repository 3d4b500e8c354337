/* What the steps of a trace mean, and which of them are misuses. A misuse is noted and never carried out.
 *
 * The loader runs this on a model of a pool and the player on a real one. Each includes it once and defines
 * the target_ functions, so that the timed loop has no indirect call. */
#ifndef WORKLOADS_TRACE_MACHINE_H
#define WORKLOADS_TRACE_MACHINE_H

#include "workloads/trace/misuse.h"

typedef struct machine machine;

/* Makes the object of step `at`. If the step is watched, the target calls machine_finalize at its death. */
static void *target_make(machine *base, trace_step step, uint32_t at);
static void target_retain(machine *base, void *object);
static void target_release(machine *base, void *object);
static void target_autorelease(machine *base, void *object);
static void *target_malloc(machine *base, size_t bytes, uint32_t at);
static void target_free(machine *base, void *block);
static void target_use(machine *base, trace_step step);
static void target_push(machine *base);
static void target_pop(machine *base);
static void target_drain(machine *base);

#define MACHINE_HOT [[gnu::always_inline]] static inline

typedef struct machine_deferred {
    uint32_t step;
    uint32_t next;
} machine_deferred;

typedef enum machine_phase {
    MACHINE_PLAYING,
    MACHINE_PAST_THE_END, /* finalizers still do their steps, but a misuse is not the trace's fault */
    MACHINE_STOPPED       /* finalizers do nothing */
} machine_phase;

struct machine {
    const trace_step *steps;
    object_slot *slots;
    machine_deferred *deferred; /* [0] is unused */
    uint32_t deferred_count;
    uint32_t overdue;   /* a ring of steps whose object died before their line came */
    uint32_t at;        /* the step outside any finalizer that is being done */
    uint32_t early_end; /* machine_take_up_early has dealt with the lines before this step */
    uint32_t skip_end;  /* the same, or 0 once an object has died before one of those lines */
    uint32_t pushed;
    uint32_t draining; /* `pushed` plus 1 of the innermost pool that is being drained, or 0 */
    machine_phase phase;
    misuse found;
    const trace *loaded;
    mapped memory;
};

/* False when out of memory. The caller frees `memory`. */
static inline bool machine_open(machine *self, const trace *loaded) {
    *self = (machine){.steps = loaded->steps.data, .loaded = loaded};
    /* In a recording, a line that was taken up early may be added again as overdue. */
    const size_t most_deferred = (size_t)loaded->counts[STEP_FINALLY] * (loaded->is_recording ? 2 : 1) + 1;
    self->slots = mapped_extend(&self->memory, loaded->slot_count * sizeof(object_slot) +
                                                   most_deferred * sizeof(machine_deferred));
    if (self->slots == nullptr) {
        return false;
    }
    self->deferred = (machine_deferred *)(void *)(self->slots + loaded->slot_count);
    return true;
}

[[gnu::cold]] static bool machine_refuse(machine *self, misuse_kind kind, uint32_t at) {
    if (self->phase == MACHINE_PLAYING) {
        self->found = (misuse){kind, at, self->at};
        self->phase = MACHINE_STOPPED;
    }
    return false;
}

[[gnu::cold]] static bool machine_refuse_use(machine *self, uint32_t at) {
    const void *const object = self->slots[self->steps[at].operand].object;
    return machine_refuse(self,
                          object == nullptr ? MISUSE_NOT_MADE_YET
                                            : (slot_is_dead(object) ? MISUSE_DEAD : MISUSE_NOT_OWNED),
                          at);
}

MACHINE_HOT void machine_append(machine *self, uint32_t *ring, uint32_t at) {
    const uint32_t added = ++self->deferred_count;
    self->deferred[added] = (machine_deferred){at + 1, added};
    if (*ring != 0) {
        self->deferred[added].next = self->deferred[*ring].next;
        self->deferred[*ring].next = added;
    }
    *ring = added;
}

MACHINE_HOT bool machine_defer(machine *self, object_slot *slot, uint32_t at) {
    if (slot_is_dead(slot->object)) {
        /* A recorder writes a destructor's steps when it runs, which may be a frame later than here. */
        if (!self->loaded->is_recording || at != self->at) {
            return machine_refuse_use(self, at);
        }
        self->skip_end = 0;
        machine_append(self, &self->overdue, at);
    } else if (at >= self->early_end || step_early_run(self->steps[at]) == 0) {
        machine_append(self, &slot->deferred, at);
    }
    return true;
}

/* A `finally` line is the player's own work, and an engine has none like it. So this adds the lines from step
 * `at` up to `end` to their objects' lists beforehand, and machine_run then skips them. It also brings the
 * slots that the steps use into the cache. */
static inline void machine_take_up_early(machine *self, uint32_t at, uint32_t end) {
    self->early_end = self->skip_end = end;
    for (; at < end; ++at) {
        const trace_step step = self->steps[at];
        if (!step_names_object(step)) {
            continue;
        }
        object_slot *const slot = &self->slots[step.operand];
        const bool is_dead = slot_is_dead(((const volatile object_slot *)slot)->object);
        if (step.kind == STEP_FINALLY && step_early_run(step) != 0) {
            if (is_dead) {
                self->skip_end = 0;
            } else {
                machine_append(self, &slot->deferred, at);
            }
        }
    }
}

/* Was it taken up early, from a line that has not come yet? */
static inline bool machine_is_ahead(const machine *self, uint32_t link) {
    const uint32_t line = self->deferred[link].step - 1;
    return line > self->at && step_early_run(self->steps[line]) != 0;
}

/* For an object that dies before some of its lines. They are dealt with when they come, as if never taken up.
 */
[[gnu::cold]] static void machine_drop_lines_ahead(machine *self, uint32_t *ring) {
    const uint32_t first = self->deferred[*ring].next;
    *ring = 0;
    for (uint32_t link = first; !machine_is_ahead(self, link); link = self->deferred[link].next) {
        *ring = link;
    }
    self->deferred[*ring].next = first;
    self->skip_end = 0;
}

static inline void machine_make_old_objects(machine *self) {
    const uint32_t *const old_steps = self->loaded->old_steps.data;
    for (uint32_t i = 0; i < self->loaded->counts[STEP_OLD]; ++i) {
        const trace_step step = self->steps[old_steps[i]];
        self->slots[step.operand].owned = 1;
        self->slots[step.operand].object = target_make(self, step, old_steps[i]);
    }
}

MACHINE_HOT void machine_free(machine *self, object_slot *slot) {
    if (slot->deferred == SLOT_BLOCK) {
        target_free(self, slot->object);
    }
    *slot = (object_slot){SLOT_DEAD, 0, 0};
}

/* One finalizer may free what another allocates, and a backend may run the two in the other order. Then the
 * block is freed at once. */
MACHINE_HOT void machine_malloc(machine *self, object_slot *slot, uint32_t at) {
    const trace_step step = self->steps[at];
    const bool is_freed = step.is_watched && slot->object == SLOT_DEAD;
    *slot = (object_slot){target_malloc(self, step_block_bytes(step), at), 0, SLOT_BLOCK};
    if (is_freed) {
        machine_free(self, slot);
    }
}

/* Drains the top pool, and if `pops` removes it. */
static inline void machine_drain(machine *self, bool pops) {
    const uint32_t outer = self->draining;
    self->draining = self->pushed + 1;
    if (pops) {
        target_pop(self);
        self->pushed -= self->pushed != 0;
    } else {
        target_drain(self);
    }
    self->draining = outer;
}

/* False for a misuse. */
MACHINE_HOT bool machine_step(machine *self, uint32_t at) {
    const trace_step step = self->steps[at];
    object_slot *const slots = self->slots;
    switch ((step_kind)step.kind) {
    case STEP_NEW:
    case STEP_CREATE:
        slots[step.operand].owned = step.kind == STEP_NEW;
        slots[step.operand].object = target_make(self, step, at);
        return true;
    case STEP_MALLOC:
        machine_malloc(self, &slots[step.operand], at);
        return true;
    case STEP_FREE:
        machine_free(self, &slots[step.operand]);
        return true;
    case STEP_RETAIN:
        if (slots[step.operand].object == nullptr || slot_is_dead(slots[step.operand].object)) {
            return machine_refuse_use(self, at);
        }
        slots[step.operand].owned += 1;
        target_retain(self, slots[step.operand].object);
        return true;
    case STEP_RELEASE:
    case STEP_AUTORELEASE:
        if (slots[step.operand].owned == 0) {
            return machine_refuse_use(self, at);
        }
        slots[step.operand].owned -= 1;
        if (step.kind == STEP_RELEASE) {
            target_release(self, slots[step.operand].object);
        } else {
            target_autorelease(self, slots[step.operand].object);
        }
        return true;
    case STEP_FINALLY:
        return machine_defer(self, &slots[step.operand], at);
    case STEP_PUSH:
        if (self->pushed == LIMIT_POOL_DEPTH) {
            return machine_refuse(self, MISUSE_TOO_DEEP, at);
        }
        self->pushed += 1;
        target_push(self);
        return true;
    case STEP_POP:
    case STEP_DRAIN:
        if (self->draining == self->pushed + 1) {
            return machine_refuse(self, MISUSE_DRAINS_DRAINING_POOL, at);
        }
        machine_drain(self, step.kind == STEP_POP);
        return true;
    case STEP_USE:
    case STEP_FRAME_USES:
        target_use(self, step);
        return true;
    case STEP_OLD:
    case STEP_GAP:
        break;
    }
    return true;
}

/* Does a ring of steps as one finalizer, and empties it. */
static void machine_run_deferred(machine *self, uint32_t *ring) {
    const uint32_t last = *ring;
    const uint32_t pushed = self->pushed;
    uint32_t first_push = 0;
    uint32_t link = last;
    *ring = 0;
    bool goes_on = true;
    while (goes_on && self->phase != MACHINE_STOPPED) {
        link = self->deferred[link].next;
        const uint32_t at = self->deferred[link].step;
        first_push = self->pushed == pushed ? at : first_push;
        goes_on = self->steps[at].kind == STEP_POP && self->pushed == pushed
                      ? machine_refuse(self, MISUSE_POPS_OTHERS_POOL, at)
                      : machine_step(self, at) && link != last;
    }
    while (self->pushed != pushed) {
        machine_refuse(self, MISUSE_LEAVES_POOL, first_push);
        machine_drain(self, true);
    }
}

static inline void machine_finalize(machine *self, object_slot *slot) {
    slot->object = (void *)((uintptr_t)slot->object | (uintptr_t)SLOT_DEAD);
    if (slot->deferred != 0 && machine_is_ahead(self, slot->deferred)) {
        machine_drop_lines_ahead(self, &slot->deferred);
    }
    if (slot->deferred != 0) {
        machine_run_deferred(self, &slot->deferred);
    }
    slot->object = SLOT_DEAD;
}

/* Does the lines from step `at` up to `end`, or up to a misuse. */
static inline void machine_run(machine *self, uint32_t at, uint32_t end) {
    const trace_step *const steps = self->steps;
    for (; at < end && self->phase == MACHINE_PLAYING; ++at) {
        if (steps[at].kind == STEP_FINALLY && at < self->skip_end && step_early_run(steps[at]) != 0) {
            at += step_early_run(steps[at]) - 1;
            continue;
        }
        self->at = at;
        machine_step(self, at);
        if (steps[at].kind == STEP_FINALLY) {
            while (steps[at].kind == STEP_FINALLY) {
                ++at;
            }
            if (self->overdue != 0 && (at + 1 == end || steps[at + 1].kind != STEP_FINALLY)) {
                machine_run_deferred(self, &self->overdue);
            }
        }
    }
    self->at = end;
}

#endif
