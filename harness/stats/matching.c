#include "harness/stats/matching.h"

#include <string.h>

static setup old_setup(const comparison *made, setup which) {
    return which.backend == made->after->floor.backend
               ? made->before->floor
               : (setup){made->old_backends[which.backend], made->old_allocators[which.allocator]};
}

const run_cell *comparison_old_cell(const comparison *made, size_t case_index, setup which) {
    return run_cell_at(made->before, made->old_cases[case_index], old_setup(made, which));
}

bool comparison_has_cell(const comparison *made, size_t case_index, setup which) {
    return run_cell_at(made->after, case_index, which)->outcome == OUTCOME_OK &&
           comparison_old_cell(made, case_index, which)->outcome == OUTCOME_OK;
}

static void add_mismatch(comparison *made, mismatch_kind kind, const run_data *run, size_t case_index,
                         setup which) {
    LIST_APPEND(made->mismatches, made->mismatch_count, ((mismatch){kind, run, case_index, which}));
}

static void list_only_in(comparison *made, const run_data *run, const run_data *other) {
    for (size_t index = 0; index < run->backend_count; ++index) {
        if (run_find_backend(other, run->backends[index].name) == RUN_NONE) {
            add_mismatch(made, MISMATCH_BACKEND, run, RUN_NONE, (setup){index, RUN_NONE});
        }
    }
    for (size_t index = 0; index < run->allocator_count; ++index) {
        if (run_find_allocator(other, run->allocators[index]) == RUN_NONE) {
            add_mismatch(made, MISMATCH_ALLOCATOR, run, RUN_NONE, (setup){RUN_NONE, index});
        }
    }
    for (size_t index = 0; index < run->case_count; ++index) {
        if (run_find_case(other, &run->cases[index]) == RUN_NONE) {
            add_mismatch(made, MISMATCH_CASE, run, index, (setup){RUN_NONE, RUN_NONE});
        }
    }
}

/* A cell that both runs skip is no gap: its trace cannot be played on that backend. */
static void match_cells(comparison *made, size_t at) {
    const run_data *const run = made->after;
    for (size_t number = 0; number < run_setup_count(run); ++number) {
        const setup which = run_setup(run, number);
        const bool is_floor = which.backend == run->floor.backend;
        const run_cell *const old = comparison_old_cell(made, at, which);
        const outcome now = run_cell_at(run, at, which)->outcome;
        made->shares_cells = made->shares_cells || (old->rounds > 0 && !is_floor);
        if (old->rounds == 0 || (is_floor && !setup_equals(which, run->floor)) ||
            (now == OUTCOME_SKIPPED && old->outcome == OUTCOME_SKIPPED)) {
            continue;
        }
        if (now != OUTCOME_OK) {
            made->new_failures += now == OUTCOME_FAILED && old->outcome == OUTCOME_OK;
            add_mismatch(made, MISMATCH_CELL, run, at, which);
        } else if (old->outcome != OUTCOME_OK) {
            add_mismatch(made, MISMATCH_CELL, made->before, made->old_cases[at], old_setup(made, which));
        } else {
            made->cell_count += !is_floor;
        }
    }
}

void comparison_match(comparison *made) {
    const run_data *const run = made->after;
    list_only_in(made, made->before, run);
    list_only_in(made, run, made->before);
    made->old_backends = NEW_ARRAY(size_t, run->backend_count);
    made->old_allocators = NEW_ARRAY(size_t, run->allocator_count);
    made->old_cases = NEW_ARRAY(size_t, run->case_count);
    for (size_t index = 0; index < run->backend_count; ++index) {
        made->old_backends[index] = run_find_backend(made->before, run->backends[index].name);
    }
    for (size_t index = 0; index < run->allocator_count; ++index) {
        made->old_allocators[index] = run_find_allocator(made->before, run->allocators[index]);
    }
    for (size_t index = 0; index < run->case_count; ++index) {
        size_t old = run_find_case(made->before, &run->cases[index]);
        if (old != RUN_NONE &&
            strcmp(made->before->cases[old].fingerprint, run->cases[index].fingerprint) != 0) {
            add_mismatch(made, MISMATCH_DEFINITION, run, index, (setup){RUN_NONE, RUN_NONE});
            old = RUN_NONE;
        }
        made->old_cases[index] = old;
        match_cells(made, index);
    }
}
