#include "harness/stats/changes.h"

#include "harness/stats/ranking.h"
#include "workloads/input_limits.h"

#include <string.h>

/* A backend as a whole is tested at the usual risk. The many narrower tests of each kind share this much. */
#define NARROW_RISK 0.005

const run_cell *comparison_old_cell(const comparison *made, size_t case_index, setup which) {
    if (setup_equals(which, made->after->floor)) { /* its allocator is whichever came first */
        return run_cell_at(made->before, made->old_cases[case_index], made->before->floor);
    }
    return run_cell_at(made->before, made->old_cases[case_index],
                       (setup){made->old_backends[which.backend], made->old_allocators[which.allocator]});
}

static bool in_both(const comparison *made, size_t case_index, setup which) {
    return run_cell_at(made->after, case_index, which)->outcome == OUTCOME_OK &&
           comparison_old_cell(made, case_index, which)->outcome == OUTCOME_OK;
}

typedef enum side { SIDE_OLD, SIDE_NEW } side;

static const run_cell *floor_cell(const comparison *made, side of, size_t case_index) {
    return of == SIDE_NEW ? run_cell_at(made->after, case_index, made->after->floor)
                          : comparison_old_cell(made, case_index, made->after->floor);
}

static bool has_floors(const comparison *made, size_t case_index) {
    return floor_cell(made, SIDE_OLD, case_index)->outcome == OUTCOME_OK &&
           floor_cell(made, SIDE_NEW, case_index)->outcome == OUTCOME_OK;
}

static bool covers(size_t wanted, size_t index) {
    return wanted == RUN_NONE || wanted == index;
}

/* One case in one run. Allocators are averaged within a round, because they share that round's floor. */
static estimate level_in(const comparison *made, side of, scope cells, metric_id id) {
    const size_t rounds = (of == SIDE_NEW ? made->after : made->before)->rounds;
    const bool floored = metrics[id].unit == UNIT_NS && has_floors(made, cells.case_index);
    double values[LIMIT_ROUNDS];
    for (size_t round = 0; round < rounds; ++round) {
        double sum = 0;
        double count = 0;
        for (setup which = {cells.backend, 0}; which.allocator < made->after->allocator_count;
             ++which.allocator) {
            if (covers(cells.allocator, which.allocator) && in_both(made, cells.case_index, which)) {
                sum += cell_log(of == SIDE_NEW ? run_cell_at(made->after, cells.case_index, which)
                                               : comparison_old_cell(made, cells.case_index, which),
                                round, id);
                count += 1;
            }
        }
        const double floor_level = floored ? cell_log(floor_cell(made, of, cells.case_index), round, id) : 0;
        values[round] = count > 0 ? sum / count - floor_level : NAN;
    }
    return estimate_trimmed(values, rounds);
}

static estimate floor_in(const comparison *made, side of, scope cells, metric_id id) {
    const run_cell *const cell = floor_cell(made, of, cells.case_index);
    double values[LIMIT_ROUNDS];
    for (size_t round = 0; round < cell->rounds; ++round) {
        values[round] = cell_log(cell, round, id);
    }
    return estimate_trimmed(values, cell->rounds);
}

typedef estimate level_function(const comparison *made, side of, scope cells, metric_id id);

/* The logarithm of new over old, as a mean over the scope's cases. */
static estimate log_change(const comparison *made, level_function *level, scope cells, metric_id id) {
    const size_t end = cells.case_index == RUN_NONE ? made->after->case_count : cells.case_index + 1;
    estimate sum = {0};
    double count = 0;
    for (size_t at = cells.case_index == RUN_NONE ? 0 : cells.case_index; at < end; ++at) {
        const scope one = {cells.backend, cells.allocator, at};
        estimate term = level(made, SIDE_NEW, one, id);
        estimate_add(&term, level(made, SIDE_OLD, one, id), -1);
        if (!isnan(term.mean)) {
            estimate_add(&sum, term, 1);
            count += 1;
        }
    }
    estimate mean = {0};
    estimate_add(&mean, sum, count > 0 ? 1 / count : NAN);
    return mean;
}

/* True if a wider change, of those from `first` on, says as much as this one would. */
static bool is_explained(const comparison *made, size_t first, const change *found) {
    for (const change *wider = made->changes + first; wider < made->changes + made->change_count; ++wider) {
        if (wider->is_real && wider->is_regression >= found->is_regression &&
            covers(wider->scope.allocator, found->scope.allocator) &&
            covers(wider->scope.case_index, found->scope.case_index) &&
            (wider->ratio.value > 1) == (found->ratio.value > 1) &&
            fabs(log(found->ratio.value / wider->ratio.value)) <=
                fmax(log(found->ratio.high / found->ratio.value), log1p(TIE_MARGIN))) {
            return true;
        }
    }
    return false;
}

static void test_scope(comparison *made, size_t first, scope cells, metric_id id, double risk,
                       double threshold) {
    const estimate logarithm = log_change(made, level_in, cells, id);
    const figure strict = estimate_exp(logarithm, risk);
    change found = {.scope = cells, .metric = id, .ratio = strict};
    found.is_real =
        (strict.low > 1 || strict.high < 1) && fabs(logarithm.mean) > log1p(fmin(TIE_MARGIN, threshold));
    found.is_regression = found.is_real && strict.value > 1 + threshold;
    const bool is_whole_frame =
        id == METRIC_FRAME && cells.allocator == RUN_NONE && cells.case_index == RUN_NONE;
    if (is_whole_frame ? !isnan(strict.value) : found.is_real && !is_explained(made, first, &found)) {
        found.ratio = estimate_exp(logarithm, RISK);
        made->changes[made->change_count++] = found;
        made->regression_count += found.is_regression;
    }
}

/* From the widest scope to the narrowest. Splitting by what there is only one of would repeat a test. */
static void test_backend(comparison *made, size_t backend, metric_id id, double threshold) {
    const run_data *const run = made->after;
    const size_t first = made->change_count;
    const double backends = (double)(run->backend_count - (run->floor.backend != RUN_NONE));
    for (int split = 0; split < 4; ++split) {
        const bool by_allocator = (split & 1) != 0;
        const bool by_case = (split & 2) != 0;
        const size_t allocators = by_allocator ? run->allocator_count : 1;
        const size_t cases = by_case ? run->case_count : 1;
        if ((by_allocator && allocators == 1) || (by_case && cases == 1)) {
            continue;
        }
        const double risk = (split == 0 ? RISK : NARROW_RISK) / (backends * (double)(allocators * cases));
        for (size_t index = 0; index < allocators * cases; ++index) {
            const scope cells = {backend, by_allocator ? index % allocators : RUN_NONE,
                                 by_case ? index / allocators : RUN_NONE};
            test_scope(made, first, cells, id, risk, threshold);
        }
    }
}

static void match_names(comparison *made) {
    const run_data *const run = made->after;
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
        const size_t old = run_find_case(made->before, &run->cases[index]);
        const bool same = old != RUN_NONE &&
                          strcmp(made->before->cases[old].fingerprint, run->cases[index].fingerprint) == 0;
        made->old_cases[index] = same ? old : RUN_NONE;
    }
}

static void count_cells(comparison *made) {
    const run_data *const run = made->after;
    for (size_t at = 0; at < run->case_count; ++at) {
        const size_t earlier = made->cell_count;
        for (size_t number = 0; number < run_setup_count(run); ++number) {
            const setup which = run_setup(run, number);
            made->cell_count += which.backend != run->floor.backend && in_both(made, at, which);
            made->new_failures += run_cell_at(run, at, which)->outcome == OUTCOME_FAILED &&
                                  comparison_old_cell(made, at, which)->outcome == OUTCOME_OK;
        }
        made->unfloored_cases += made->cell_count > earlier && !has_floors(made, at);
    }
}

comparison compare_runs(const run_data *before, const run_data *after, double threshold) {
    const metric_id watched[] = {METRIC_FRAME, METRIC_MEMORY};
    const size_t watched_count = sizeof watched / sizeof *watched;
    const size_t scopes = after->backend_count * (after->allocator_count + 1) * (after->case_count + 1);
    comparison made = {
        .before = before, .after = after, .changes = NEW_ARRAY(change, watched_count * scopes)};
    match_names(&made);
    count_cells(&made);
    made.machine =
        estimate_exp(log_change(&made, floor_in, (scope){RUN_NONE, RUN_NONE, RUN_NONE}, METRIC_FRAME), RISK);
    for (size_t index = 0; index < watched_count; ++index) {
        for (size_t backend = 0; backend < after->backend_count; ++backend) {
            if (backend != after->floor.backend) {
                test_backend(&made, backend, watched[index], threshold);
            }
        }
    }
    return made;
}

void comparison_free(comparison *made) {
    free(made->old_backends);
    free(made->old_allocators);
    free(made->old_cases);
    free(made->changes);
}
