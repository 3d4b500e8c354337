#include "harness/run/plan.h"

#include <search.h>
#include <string.h>

static int by_label(const void *one, const void *other) {
    return strcmp(((const run_case *)one)->label, ((const run_case *)other)->label);
}

static int by_workload(const void *one, const void *other) {
    return strcmp(((const run_case *)one)->workload, ((const run_case *)other)->workload);
}

static void leave_case(void *item) {
    (void)item;
}

size_t plan_find_case(const run_plan *plan, const char *label) {
    const run_case *const *const found = tfind(&(run_case){.label = label}, &plan->labelled_cases, by_label);
    return found != nullptr ? (size_t)(*found - plan->cases) : RUN_NONE;
}

void plan_index_cases(run_plan *plan) {
    void *firsts = nullptr;
    for (run_case *item = plan->cases; item < plan->cases + plan->case_count; ++item) {
        item->label = item->point[0] == '\0'
                          ? item->workload
                          : texts_add(&plan->texts, "%s [%s]", item->workload, item->point);
        or_exit(tsearch(item, &plan->labelled_cases, by_label));
        const run_case *const *const first = or_exit(tsearch(item, &firsts, by_workload));
        item->first_of_workload = (size_t)(*first - plan->cases);
    }
    tdestroy(firsts, leave_case);
    for (run_case *item = plan->cases; item < plan->cases + plan->case_count; ++item) {
        item->is_headline = item->point[0] == '\0' || plan_find_case(plan, item->workload) == RUN_NONE;
    }
}

void plan_free(run_plan *plan) {
    for (size_t index = 0; index < plan->allocator_count; ++index) {
        texts_free(&plan->allocators[index].tuning);
    }
    for (size_t index = 0; index < plan->case_count; ++index) {
        texts_free(&plan->cases[index].keys);
        texts_free(&plan->cases[index].values);
    }
    tdestroy(plan->labelled_cases, leave_case);
    free(plan->backends);
    free(plan->allocators);
    free(plan->cases);
    texts_free(&plan->command);
    texts_free(&plan->texts);
    *plan = (run_plan){0};
}
