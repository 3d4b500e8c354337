#include "workloads/trace/misuse.h"

#include <inttypes.h>

static const char *const explanations[] = {
    [MISUSE_UNKNOWN_ID] = "unknown ID: no line has made it",
    [MISUSE_MADE_TWICE] = "the ID is taken: an ID names one object only, even after its death",
    [MISUSE_PLAIN] = "the object's class is plain, so it has no finalizer",
    [MISUSE_NOT_A_BLOCK] = "the ID is a counted object; 'free' takes only what 'malloc' made",
    [MISUSE_NOT_AN_OBJECT] = "the ID is from 'malloc', so it has no count and no finalizer",
    [MISUSE_FREED_TWICE] = "another line frees it already",
    [MISUSE_NOT_MADE_YET] = "the object has not been made yet",
    [MISUSE_DEAD] = "the object is already dead, or being finalized",
    [MISUSE_NOT_OWNED] = "one too many: every reference is already released or belongs to a pool",
    [MISUSE_POPS_OTHERS_POOL] = "a finalizer may pop only a pool that it pushed",
    [MISUSE_DRAINS_DRAINING_POOL] = "a finalizer may not drain the pool that is being drained",
    [MISUSE_LEAVES_POOL] = "the finalizer ends without popping this pool",
    [MISUSE_TOO_DEEP] = "the pools are nested too deep",
};

size_t trace_line_of(const trace *self, uint32_t at) {
    const trace_step *const steps = self->steps.data;
    size_t line = 0;
    for (uint32_t i = 0; i <= at && i < trace_step_count(self); ++i) {
        line += step_lines(steps[i]);
    }
    return line;
}

bool trace_out_of_memory(const trace *self, problem *why) {
    return problem_at(why, self->path, 0, "out of memory");
}

bool misuse_explain(const trace *loaded, misuse found, uint64_t id, problem *why) {
    const trace_step step = ((const trace_step *)loaded->steps.data)[found.step];
    const size_t line = trace_line_of(loaded, found.step);
    problem_at(why, loaded->path, line, "%s", step_word(step));
    if (step_names_object(step)) {
        problem_append(why, " %" PRIu64, id);
    }
    problem_append(why, ": %s", explanations[found.kind]);
    if (found.kind == MISUSE_TOO_DEEP) {
        problem_append(why, "; the limit is %d", LIMIT_POOL_DEPTH);
    }
    if (found.cause != found.step) {
        problem_append(why, " (in a finalizer that line %zu sets off)", trace_line_of(loaded, found.cause));
    }
    return false;
}

bool misuse_report(const trace *loaded, misuse found, problem *why) {
    uint64_t id = 0;
    if (step_names_object(((const trace_step *)loaded->steps.data)[found.step])) {
        object_names names = trace_object_names(loaded);
        id = ids_at(&loaded->ids, ((const uint32_t *)names.by_step.data)[found.step]);
        object_names_free(&names);
    }
    return misuse_explain(loaded, found, id, why);
}

object_names trace_object_names(const trace *loaded) {
    object_names names = {0};
    const trace_step *const steps = loaded->steps.data;
    uint32_t *const by_step =
        or_exit(mapped_extend(&names.by_step, trace_step_count(loaded) * sizeof *by_step));
    uint32_t *const by_slot = or_exit(mapped_extend(&names.by_slot, loaded->slot_count * sizeof *by_slot));
    uint32_t named = 0;
    for (uint32_t at = 0; at < trace_step_count(loaded); ++at) {
        if (steps[at].is_first) {
            by_slot[steps[at].operand] = named++;
        }
        if (step_names_object(steps[at])) {
            by_step[at] = by_slot[steps[at].operand];
        }
    }
    return names;
}

void object_names_free(object_names *names) {
    mapped_free(&names->by_step);
    mapped_free(&names->by_slot);
}
