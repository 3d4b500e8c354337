#include "workloads/trace/renames.h"

bool renames_apply(trace *self, const mapped *renames, problem *why) {
    const trace_rename *const all = renames->data;
    const uint32_t count = (uint32_t)(renames->bytes / sizeof *all);
    if (count == 0) {
        return true;
    }
    mapped memory = {0};
    uint32_t *const latest = mapped_extend(&memory, self->ids.count * sizeof *latest); /* by ID, plus 1 */
    if (latest == nullptr) {
        return trace_out_of_memory(self, why);
    }
    for (uint32_t i = 0; i < count; ++i) {
        latest[all[i].index] = i + 1;
    }
    bool applied = true;
    trace_step *const steps = self->steps.data;
    for (uint32_t at = 0; applied && at < trace_step_count(self); ++at) {
        if (step_makes(steps[at]) && latest[steps[at].operand] != 0) {
            const trace_rename *const rename = &all[latest[steps[at].operand] - 1];
            steps[at].type = rename->type;
            applied = step_makes_object(steps[at]) ||
                      problem_at(why, self->path, rename->line,
                                 "rename: the ID is from 'malloc', so it has no class");
        }
    }
    mapped_free(&memory);
    return applied;
}
