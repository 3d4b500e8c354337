#include "harness/report/comparison_json.h"

#include "harness/report/json_parts.h"

static const char *const verdict_names[COMPARISON_VERDICT_COUNT] = {"no regression", "regression", "unsure"};
static const char *const change_names[CHANGE_KIND_COUNT] = {"no change shown", "better", "worse", "unsure",
                                                            "regression"};
static const char *const floor_use_names[FLOOR_USE_COUNT] = {"used", "absent", "other allocator",
                                                             "moved alone"};

static json_t *change_json(const run_data *run, const change *found) {
    json_t *const rest = json_pack("{s:s, s:o, s:s}", "metric", metrics[found->metric].name, "ratio",
                                   figure_json(found->ratio), "verdict", change_names[found->kind]);
    return setup_json(run, (setup){found->scope.backend, found->scope.allocator},
                      case_json(run, found->scope.case_index, rest));
}

static json_t *mismatch_json(const comparison *made, const mismatch *found) {
    const run_cell *const cell = run_cell_at(found->run, found->case_index, found->setup);
    const char *const cause = found->kind == MISMATCH_CELL         ? outcome_names[cell->outcome]
                              : found->kind == MISMATCH_DEFINITION ? "other definition"
                                                                   : "in one run only";
    json_t *const rest = json_pack("{s:s, s:s, s:s?}", "run", found->run == made->before ? "old" : "new",
                                   "cause", cause, "reason", cell->reason);
    return setup_json(found->run, found->setup, case_json(found->run, found->case_index, rest));
}

void print_comparison_json(FILE *out, const comparison *made) {
    json_t *const changes = json_array();
    json_t *const mismatches = json_array();
    for (size_t index = 0; index < made->change_count; ++index) {
        json_array_append_new(changes, change_json(made->after, &made->changes[index]));
    }
    for (size_t index = 0; index < made->mismatch_count; ++index) {
        json_array_append_new(mismatches, mismatch_json(made, &made->mismatches[index]));
    }
    print_json(out,
               json_pack("{s:s, s:f, s:I, s:I, s:I, s:b, s:b, s:s, s:o, s:o, s:o}", "verdict",
                         verdict_names[made->verdict], "threshold", made->threshold, "cells",
                         (json_int_t)made->cell_count, "regressions", (json_int_t)made->regression_count,
                         "new_failures", (json_int_t)made->new_failures, "machines_differ",
                         made->machines_differ, "counts_disturbed", made->counts_disturbed, "floor",
                         floor_use_names[made->floor_use], "floor_change", figure_json(made->floor_change),
                         "changes", changes, "not_comparable", mismatches));
}
