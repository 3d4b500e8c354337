#include "workloads/trace/survivors.h"

#include "workloads/object.h"

typedef struct visit {
    void *object;
    visit_pattern pattern;
} visit;

/* Empty, with resident room for `bytes`. */
static mapped room_for(size_t bytes) {
    mapped array = mapped_resident(bytes);
    array.bytes = 0;
    return array;
}

void survivors_open(survivors *self, const trace *loaded, uint64_t reads, uint64_t writes) {
    const size_t most = (size_t)loaded->facts.peak_live_objects;
    *self = (survivors){.loaded = loaded,
                        .patterns = mapped_resident(loaded->classes.count * sizeof(visit_pattern)),
                        .makers = mapped_resident(loaded->slot_count * sizeof(uint32_t)),
                        .steps = room_for(2 * most * sizeof(uint32_t)),
                        .visits = room_for(most * sizeof(visit))};
    for (uint32_t index = 0; index < loaded->classes.count; ++index) {
        const trace_class *const type = classes_at(&loaded->classes, index);
        ((visit_pattern *)self->patterns.data)[index] =
            visit_pattern_of(object_body_bytes(type->size), reads != TRACE_AUTO ? reads : type->reads,
                             writes != TRACE_AUTO ? writes : type->writes);
    }
}

void survivors_close(survivors *self) {
    mapped_free(&self->patterns);
    mapped_free(&self->makers);
    mapped_free(&self->steps);
    mapped_free(&self->visits);
}

void survivors_clear(survivors *self) {
    self->steps.bytes = self->visits.bytes = self->next_step = 0;
}

static bool is_held(const survivors *self, const object_slot *slots, uint32_t made_at) {
    const uint32_t slot = ((const trace_step *)self->loaded->steps.data)[made_at].operand;
    return slots[slot].owned != 0 && ((const uint32_t *)self->makers.data)[slot] == made_at;
}

static void add_new_objects(survivors *self, const object_slot *slots, uint32_t end) {
    const trace_step *const steps = self->loaded->steps.data;
    for (uint32_t at = self->next_step; at < end; ++at) {
        if (step_makes(steps[at])) {
            ((uint32_t *)self->makers.data)[steps[at].operand] = at;
        }
    }
    for (uint32_t at = self->next_step; at < end; ++at) {
        if (step_makes_new_object(steps[at]) && is_held(self, slots, at)) {
            *(uint32_t *)or_exit(mapped_extend(&self->steps, sizeof at)) = at;
        }
    }
    self->next_step = end;
}

void survivors_update(survivors *self, const object_slot *slots, uint32_t at) {
    add_new_objects(self, slots, at);
    const trace_step *const steps = self->loaded->steps.data;
    uint32_t *const list = self->steps.data;
    size_t kept = 0;
    self->visits.bytes = 0;
    for (size_t i = 0; i < self->steps.bytes / sizeof *list; ++i) {
        const trace_step made = steps[list[i]];
        const visit_pattern pattern = ((const visit_pattern *)self->patterns.data)[made.type];
        if (pattern.words != 0 && is_held(self, slots, list[i])) {
            list[kept++] = list[i];
            *(visit *)or_exit(mapped_extend(&self->visits, sizeof(visit))) =
                (visit){slots[made.operand].object, pattern};
        }
    }
    self->steps.bytes = kept * sizeof *list;
}

void survivors_visit(const survivors *self) {
    const visit *const visits = self->visits.data;
    const size_t count = self->visits.bytes / sizeof *visits;
    visit_chain chain = visit_chain_start();
    for (size_t i = 0; i < count; ++i) {
        object_visit(&chain, visits[i].object, visits[i].pattern);
    }
}
