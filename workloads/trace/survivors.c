#include "workloads/trace/survivors.h"

#include "workloads/object.h"
#include "workloads/support/random.h"
#include "workloads/trace/visits.h"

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
    const size_t most = (size_t)(loaded->facts.peak_live_objects + loaded->facts.peak_live_blocks);
    *self = (survivors){.loaded = loaded,
                        .reads = reads,
                        .writes = writes,
                        .makers = mapped_resident(loaded->slot_count * sizeof(uint32_t)),
                        .list = room_for(most * sizeof(survivor)),
                        .visits = room_for(most * sizeof(visit))};
}

void survivors_close(survivors *self) {
    mapped_free(&self->makers);
    mapped_free(&self->list);
    mapped_free(&self->visits);
}

void survivors_clear(survivors *self) {
    self->list.bytes = self->visits.bytes = self->next_step = 0;
}

static trace_step step_at(const survivors *self, uint32_t at) {
    return ((const trace_step *)self->loaded->steps.data)[at];
}

/* An object that only a pool holds is left out: it may be dead already on another backend. */
static bool is_held(const survivors *self, const object_slot *slots, survivor one) {
    return (slots[one.slot].owned != 0 || slots[one.slot].deferred == SLOT_BLOCK) &&
           ((const uint32_t *)self->makers.data)[one.slot] == one.made_at;
}

/* It has no words for what is never visited. The choice is the same on every backend. */
static visit_pattern pattern_of(const survivors *self, uint32_t made_at) {
    const trace_step step = step_at(self, made_at);
    visit_rule rule = visit_rule_of(self->loaded, step);
    const size_t bytes = step.kind == STEP_MALLOC
                             ? step_block_bytes(step)
                             : object_body_bytes(classes_at(&self->loaded->classes, step.type)->size);
    if (step.kind == STEP_OLD || bytes < OBJECT_WORD_BYTES ||
        (double)(uint32_t)random_mix(made_at) >= rule.share * 0x1p32) {
        return (visit_pattern){0};
    }
    if (self->reads != VISIT_AUTO || self->writes != VISIT_AUTO) {
        rule.reads = self->reads != VISIT_AUTO ? self->reads : rule.reads;
        rule.writes = self->writes;
    }
    return visit_pattern_of(bytes, rule.reads, rule.writes);
}

static void remove_the_dead(survivors *self, const object_slot *slots) {
    survivor *const list = self->list.data;
    visit *const visits = self->visits.data;
    size_t kept = 0;
    for (size_t i = 0; i < self->list.bytes / sizeof *list; ++i) {
        if (is_held(self, slots, list[i])) {
            list[kept] = list[i];
            visits[kept++] = visits[i];
        }
    }
    self->list.bytes = kept * sizeof *list;
    self->visits.bytes = kept * sizeof *visits;
}

void survivors_update(survivors *self, const object_slot *slots, uint32_t at) {
    for (uint32_t played = self->next_step; played < at; ++played) {
        if (step_makes(step_at(self, played))) {
            ((uint32_t *)self->makers.data)[step_at(self, played).operand] = played;
        }
    }
    remove_the_dead(self, slots);
    for (uint32_t played = self->next_step; played < at; ++played) {
        const survivor one = {played, step_at(self, played).operand};
        if (!step_makes(step_at(self, played)) || !is_held(self, slots, one)) {
            continue;
        }
        const visit added = {slots[one.slot].object, pattern_of(self, played)};
        if (added.pattern.words != 0) {
            *(survivor *)or_exit(mapped_extend(&self->list, sizeof one)) = one;
            *(visit *)or_exit(mapped_extend(&self->visits, sizeof added)) = added;
        }
    }
    self->next_step = at;
}

void survivors_visit(const survivors *self) {
    const visit *const visits = self->visits.data;
    const size_t count = self->visits.bytes / sizeof *visits;
    visit_chain chain = visit_chain_start();
    for (size_t i = 0; i < count; ++i) {
        object_visit(&chain, visits[i].object, visits[i].pattern);
    }
}
