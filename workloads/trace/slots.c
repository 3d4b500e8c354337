/* Gives each object a slot, and decides whose deaths the player must hear of.
 *
 * An object that no `finally` names lives the same life in every drain order. The model's verdict on it holds
 * for all backends, and its slot is free again after its last line. When a `finally` runs depends on the
 * backend, so the objects that it names keep their slots. So does whatever a `use` names, and the player
 * must hear of its death. */
#include "workloads/support/random.h"
#include "workloads/trace/misuse.h"
#include "workloads/trace/visits.h"

#include <inttypes.h>

typedef struct object_notes {
    uint32_t slot;  /* plus 1, or 0 before it has one */
    uint16_t bytes; /* or as many as a pattern can reach */
    bool is_touched : 1;
    bool is_made : 1;
    bool is_plain : 1;
    bool is_block : 1;
    bool is_freed : 1;
    bool waits_for_lines : 1;
    bool is_retained : 1;
    bool keeps_slot : 1;
    bool is_watched : 1;
    bool is_named_later : 1;
} object_notes;

typedef struct assignment {
    trace *loaded;
    trace_step *steps;
    object_notes *objects;
    bool finalizer_drains; /* then any pool may be drained sooner on one backend than on another */
    mapped owned;          /* of uint32_t, by slot; in a free slot, the next free one plus 1 */
    uint32_t free_slot;    /* plus 1 */
} assignment;

static bool refuse(const assignment *self, uint32_t at, misuse_kind kind, problem *why) {
    return misuse_explain(self->loaded, (misuse){kind, at, at},
                          ids_at(&self->loaded->ids, self->steps[at].operand), why);
}

static bool note_object(assignment *self, uint32_t at, bool is_deferred, problem *why) {
    const trace_step step = self->steps[at];
    object_notes *const object = &self->objects[step.operand];
    object->keeps_slot |= is_deferred || step.kind == STEP_FINALLY || step.kind == STEP_OLD;
    object->waits_for_lines |= is_deferred && step.kind == STEP_FINALLY;
    object->is_retained |= step.kind == STEP_RETAIN;
    /* A release is safe if the trace holds a reference, which the player counts. Only these need more. */
    object->is_watched |= step.kind == STEP_FINALLY || (step.kind == STEP_RETAIN && object->keeps_slot);
    if (step.kind == STEP_FREE && object->is_freed) {
        return refuse(self, at, MISUSE_FREED_TWICE, why);
    }
    object->is_freed |= step.kind == STEP_FREE;
    if (!step_makes(step)) {
        return object->is_made || is_deferred || step.kind == STEP_FINALLY ||
               refuse(self, at, MISUSE_UNKNOWN_ID, why);
    }
    if (object->is_made) {
        return refuse(self, at, MISUSE_MADE_TWICE, why);
    }
    object->is_made = true;
    object->is_block = step.kind == STEP_MALLOC;
    object->is_plain = !object->is_block && classes_at(&self->loaded->classes, step.type)->is_plain;
    const size_t bytes =
        object->is_block ? step_block_bytes(step) : classes_at(&self->loaded->classes, step.type)->size;
    object->bytes = bytes < LIMIT_VISITED_BLOCK_BYTES ? (uint16_t)bytes : (uint16_t)LIMIT_VISITED_BLOCK_BYTES;
    if (step.kind == STEP_OLD) {
        uint32_t *const listed = mapped_extend(&self->loaded->old_steps, sizeof at);
        if (listed == nullptr) {
            return trace_out_of_memory(self->loaded, why);
        }
        *listed = at;
    }
    return true;
}

static uint64_t fingerprint_of(const assignment *self, trace_step step) {
    uint64_t bits = (uint64_t)step.operand << 32 | step.kind;
    if (step_makes_object(step)) {
        const trace_class *const type = classes_at(&self->loaded->classes, step.type);
        bits = random_mix(bits | (uint64_t)step.type << 4) + 2 * (uint64_t)type->size + type->is_plain;
    } else if (step.kind == STEP_MALLOC) {
        bits |= (uint64_t)step.is_zeroed << 20 | (uint64_t)step.type << 4;
    }
    if (step_makes(step)) {
        const visit_rule rule = visit_rule_of(self->loaded, step);
        bits ^= random_mix((rule.reads << 32 ^ rule.writes) + ((uint64_t)(rule.share * UINT16_MAX) << 48));
    }
    return bits;
}

static bool note_objects(assignment *self, problem *why) {
    trace *const loaded = self->loaded;
    bool is_deferred = false;
    uint32_t line_start = 0;
    uint64_t fingerprint = 1;
    for (uint32_t at = 0; at < trace_step_count(loaded); ++at) {
        const trace_step step = self->steps[at];
        if (step_names_object(step) && !note_object(self, at, is_deferred, why)) {
            return false;
        }
        if (step.kind != STEP_GAP) {
            fingerprint = random_mix(fingerprint + fingerprint_of(self, step)) + 1;
        }
        line_start = is_deferred ? line_start : at;
        if (at - line_start == UINT16_MAX) { /* too long for step_early_run */
            self->objects[self->steps[line_start].operand].waits_for_lines = true;
        }
        loaded->counts[step.kind] += 1;
        self->finalizer_drains |= is_deferred && step.kind == STEP_DRAIN;
        is_deferred = step.kind == STEP_FINALLY;
    }
    loaded->facts.fingerprint = fingerprint;
    return true;
}

static void mark_last_steps(assignment *self) {
    for (uint32_t at = trace_step_count(self->loaded); at-- > 0;) {
        trace_step *const step = &self->steps[at];
        if (step_names_object(*step)) {
            step->is_last = !self->objects[step->operand].is_named_later;
            self->objects[step->operand].is_named_later = true;
        }
    }
}

/* See step_early_run. A nested `finally` joins its object's list when it runs, so the other lines of that
 * object must wait for their turn too. */
static void mark_early_lines(assignment *self) {
    uint32_t run = 0;
    uint32_t line_end = trace_step_count(self->loaded);
    for (uint32_t at = line_end; at-- > 0;) {
        trace_step *const step = &self->steps[at];
        if (at != 0 && step[-1].kind == STEP_FINALLY) {
            continue;
        }
        const uint32_t length = line_end - at;
        line_end = at;
        if (step->kind != STEP_FINALLY || self->objects[step->operand].waits_for_lines) {
            run = 0;
            continue;
        }
        run = run + length <= UINT16_MAX ? run + length : length;
        step->type = (uint16_t)run;
    }
}

/* Returns the slot plus 1, or 0 when out of memory. A slot that is kept must also have had no user before. */
static uint32_t take_slot(assignment *self, bool is_kept) {
    const uint32_t slot = self->free_slot;
    if (slot == 0 || is_kept) {
        return mapped_extend(&self->owned, sizeof(uint32_t)) != nullptr ? ++self->loaded->slot_count : 0;
    }
    uint32_t *const owned = (uint32_t *)self->owned.data + slot - 1;
    self->free_slot = *owned;
    *owned = 0;
    return slot;
}

static bool place_step(assignment *self, uint32_t at, problem *why) {
    trace_step *const step = &self->steps[at];
    object_notes *const object = &self->objects[step->operand];
    if (!object->is_made || (step->kind == STEP_FINALLY && object->is_plain)) {
        return refuse(self, at, object->is_made ? MISUSE_PLAIN : MISUSE_UNKNOWN_ID, why);
    }
    if (!step_makes(*step) && (step->kind == STEP_FREE) != object->is_block) {
        return refuse(self, at, object->is_block ? MISUSE_NOT_AN_OBJECT : MISUSE_NOT_A_BLOCK, why);
    }
    const bool is_watched =
        object->is_watched || object->is_touched || (object->is_retained && self->finalizer_drains);
    const bool is_kept = is_watched || object->keeps_slot;
    step->is_first = object->slot == 0;
    step->is_touched = object->is_touched;
    step->is_watched = object->is_block ? is_kept : is_watched;
    if (step->is_first && (object->slot = take_slot(self, is_kept)) == 0) {
        return trace_out_of_memory(self->loaded, why);
    }
    step->operand = object->slot - 1;

    /* An object that the trace never lets go of stays in its slot, for the player to release at the end. */
    uint32_t *const owned = (uint32_t *)self->owned.data + step->operand;
    *owned += step->kind == STEP_NEW || step->kind == STEP_RETAIN || step->kind == STEP_MALLOC;
    *owned -= step->kind == STEP_RELEASE || step->kind == STEP_AUTORELEASE || step->kind == STEP_FREE;
    if (step->is_last && !is_kept && *owned == 0) {
        *owned = self->free_slot;
        self->free_slot = object->slot;
    }
    return true;
}

static bool mark_touched(assignment *self, trace_use *use, use_line line, problem *why) {
    (void)line, (void)why;
    self->objects[use->slot].is_touched = true;
    return true;
}

static bool place_use(assignment *self, trace_use *use, use_line line, problem *why) {
    const trace *const loaded = self->loaded;
    const object_notes object = self->objects[use->slot];
    const trace_pattern pattern = ((const trace_pattern *)loaded->uses.patterns.data)[use->pattern];
    if (pattern.bytes > object.bytes) {
        return problem_at(why, loaded->path, line.number,
                          "use %" PRIu64 ": it has %u bytes, but pattern %u touches offset %u",
                          ids_at(&loaded->ids, use->slot), object.bytes, use->pattern + 1, pattern.bytes - 1);
    }
    *use = (trace_use){object.slot - 1, use_pattern_of(&loaded->uses, pattern, object.is_block)};
    return true;
}

static bool for_each_use(assignment *self, bool (*action)(assignment *, trace_use *, use_line, problem *),
                         problem *why) {
    const use_table *const uses = &self->loaded->uses;
    for (uint32_t i = 0; i < uses_line_count(uses); ++i) {
        const use_line line = ((const use_line *)uses->lines.data)[i];
        for (uint32_t use = 0; line.kind != USES_REPEATED && use < line.count; ++use) {
            if (!action(self, (trace_use *)uses->listed.data + line.first + use, line, why)) {
                return false;
            }
        }
    }
    return true;
}

bool trace_assign_slots(trace *self, problem *why) {
    mapped objects = {0};
    assignment state = {.loaded = self,
                        .steps = self->steps.data,
                        .objects = mapped_extend(&objects, self->ids.count * sizeof(object_notes))};
    if (state.objects == nullptr) {
        return trace_out_of_memory(self, why);
    }
    bool placed = note_objects(&state, why) && for_each_use(&state, mark_touched, why);
    mark_last_steps(&state);
    mark_early_lines(&state);
    for (uint32_t at = 0; placed && at < trace_step_count(self); ++at) {
        placed = !step_names_object(state.steps[at]) || place_step(&state, at, why);
    }
    placed = placed && for_each_use(&state, place_use, why);
    mapped_free(&objects);
    mapped_free(&state.owned);
    return placed;
}
