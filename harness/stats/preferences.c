#include "harness/stats/preferences.h"

#include <string.h>

const char *const goal_names[GOAL_COUNT] = {"frame", "tail", "memory"};

static setup planned_today(const run_data *run) {
    char *const names = text_format("%s", run->plan.today);
    char *allocator = names;
    const char *const backend = strsep(&allocator, ":");
    const setup found = {run_find_backend(run, backend),
                         allocator != nullptr ? run_find_allocator(run, allocator) : RUN_NONE};
    free(names);
    return found.allocator != RUN_NONE && found.backend != run->floor.backend ? found : (setup){RUN_NONE, 0};
}

preferences preferences_default(const run_data *run) {
    preferences wanted = {.goal = GOAL_FRAME,
                          .budget_ns = run->plan.budget_ns > 0 ? run->plan.budget_ns : USUAL_BUDGET_NS,
                          .weights = NEW_ARRAY(double, run->case_count),
                          .barred = NEW_ARRAY(bool, run->allocator_count),
                          .memory_cap_bytes = INFINITY,
                          .memory_cap_ratio = INFINITY,
                          .today = planned_today(run)};
    for (size_t index = 0; index < run->case_count; ++index) {
        wanted.weights[index] = NAN;
    }
    return wanted;
}

void preferences_free(preferences *wanted) {
    free(wanted->weights);
    free(wanted->barred);
}
