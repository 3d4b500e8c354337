#include "harness/stats/changes.h"

#include "harness/stats/matching.h"
#include "harness/stats/ranking.h"
#include "workloads/input_limits.h"

#include <string.h>

/* A backend's mean frame as a whole is tested at the usual risk. Each other kind of test shares this much. */
constexpr double NARROW_RISK = 0.005;
/* A machine that changes does not change the floor and a backend quite alike. */
constexpr double FLOOR_ERROR_SHARE = 0.25;
/* The kernel counts resident memory about this roughly. */
constexpr double LEAST_MEMORY_GROWTH_BYTES = (MEGABYTE / 2);

typedef struct watched_metric {
    metric_id id;
    bool is_tail;
    double threshold;
    double least_difference; /* in its own unit */
} watched_metric;

typedef enum side { SIDE_OLD, SIDE_NEW } side;

static const run_cell *cell_on(const comparison *made, side of, size_t case_index, setup which) {
    return of == SIDE_NEW ? run_cell_at(made->after, case_index, which)
                          : comparison_old_cell(made, case_index, which);
}

static bool covers(size_t wanted, size_t index) {
    return wanted == RUN_NONE || wanted == index;
}

/* The logarithm of one case's level in one run. Allocators are averaged within a round, because they share
 * that round's floor. */
static estimate level_in(const comparison *made, side of, scope cells, metric_id id, bool over_floor) {
    const size_t rounds = (of == SIDE_NEW ? made->after : made->before)->rounds;
    const size_t at = cells.case_index;
    double values[LIMIT_ROUNDS];
    for (size_t round = 0; round < rounds; ++round) {
        double sum = 0;
        double count = 0;
        for (setup which = {cells.backend, 0}; which.allocator < made->after->allocator_count;
             ++which.allocator) {
            if (covers(cells.allocator, which.allocator) && comparison_has_cell(made, at, which)) {
                sum += cell_log(cell_on(made, of, at, which), round, id);
                count += 1;
            }
        }
        const double floor_level =
            over_floor && made->uses_floor[at]
                ? cell_log(cell_on(made, of, at, made->after->floor), round, METRIC_FRAME)
                : 0;
        values[round] = count > 0 ? sum / count - floor_level : NAN;
    }
    return estimate_trimmed(values, rounds);
}

typedef struct measured_change {
    estimate log_ratio; /* of new over old, as a mean over the scope's cases */
    double difference;  /* new less old, in the metric's unit; it means nothing over the floor */
} measured_change;

static measured_change measure_change(const comparison *made, scope cells, metric_id id, bool over_floor) {
    const size_t end = cells.case_index == RUN_NONE ? made->after->case_count : cells.case_index + 1;
    estimate sum = {0};
    double differences = 0;
    double count = 0;
    for (size_t at = cells.case_index == RUN_NONE ? 0 : cells.case_index; at < end; ++at) {
        const scope one = {cells.backend, cells.allocator, at};
        const estimate old = level_in(made, SIDE_OLD, one, id, over_floor);
        const estimate now = level_in(made, SIDE_NEW, one, id, over_floor);
        if (!isnan(now.mean - old.mean)) {
            estimate_add(&sum, now, 1);
            estimate_add(&sum, old, -1);
            differences += exp(now.mean) - exp(old.mean);
            count += 1;
        }
    }
    measured_change found = {.difference = count > 0 ? differences / count : NAN};
    estimate_add(&found.log_ratio, sum, count > 0 ? 1 / count : NAN);
    return found;
}

static estimate floor_change(const comparison *made, size_t case_index, metric_id id, bool over_floor) {
    const setup floor = made->after->floor;
    return measure_change(made, (scope){floor.backend, floor.allocator, case_index}, id, over_floor)
        .log_ratio;
}

/* The floor's change is the machine's only if the backends went with it. */
static bool backends_follow_floor(const comparison *made, size_t case_index) {
    const run_data *const run = made->after;
    double *const changes = NEW_ARRAY(double, run->backend_count);
    for (size_t backend = 0; backend < run->backend_count; ++backend) {
        const scope cells = {backend, RUN_NONE, case_index};
        changes[backend] = backend != run->floor.backend
                               ? measure_change(made, cells, METRIC_FRAME, false).log_ratio.mean
                               : NAN;
    }
    const double typical = median(changes, run->backend_count);
    free(changes);
    return fabs(typical - floor_change(made, case_index, METRIC_FRAME, false).mean) <= fabs(typical);
}

static floor_use choose_floor_use(comparison *made) {
    const run_data *const old = made->before;
    const run_data *const now = made->after;
    if (old->floor.backend == RUN_NONE || now->floor.backend == RUN_NONE) {
        return FLOOR_ABSENT;
    }
    if (made->old_allocators[now->floor.allocator] != old->floor.allocator) {
        return FLOOR_OTHER_ALLOCATOR;
    }
    made->floor_change = estimate_exp(floor_change(made, RUN_NONE, METRIC_FRAME, false), RISK);
    if (isnan(made->floor_change.value)) {
        return FLOOR_ABSENT;
    }
    size_t followed = 0;
    size_t floored = 0;
    for (size_t at = 0; at < now->case_count; ++at) {
        made->uses_floor[at] = backends_follow_floor(made, at);
        followed += made->uses_floor[at];
        floored += comparison_has_cell(made, at, now->floor);
    }
    const bool has_moved = fabs(log(made->floor_change.value)) > log1p(TIE_MARGIN);
    return has_moved && 2 * followed < floored ? FLOOR_MOVED_ALONE : FLOOR_USED;
}

/* The least change of another backend's mean frame, as a logarithm. NaN if there is no other. */
static double least_other_change(const comparison *made, scope cells) {
    double least = NAN;
    for (scope other = {0, RUN_NONE, cells.case_index}; other.backend < made->after->backend_count;
         ++other.backend) {
        if (other.backend != cells.backend && other.backend != made->after->floor.backend) {
            least = fmin(least, measure_change(made, other, METRIC_FRAME, false).log_ratio.mean);
        }
    }
    return least;
}

/* True if the machine, and not the code, may be why a time is worse by this much. */
static bool may_be_machine(const comparison *made, const watched_metric *watched, scope cells,
                           double log_ratio) {
    if (metrics[watched->id].unit != UNIT_NS) {
        return false;
    }
    if (made->machines_differ || made->counts_disturbed) {
        return true;
    }
    if (isnan(made->floor_change.value)) {
        /* A single program has nothing to be held against, so it is taken as measured. */
        const double shared = least_other_change(made, cells);
        return isnan(shared) ? !made->after->plan.of_programs
                             : log_ratio - shared <= log1p(watched->threshold);
    }
    const double floor_error =
        made->floor_use == FLOOR_USED ? FLOOR_ERROR_SHARE * fabs(log(made->floor_change.value)) : 0;
    return log_ratio <= log1p(watched->threshold) + floor_error ||
           (watched->is_tail && floor_change(made, cells.case_index, watched->id, true).mean > log_ratio / 2);
}

static bool is_whole_frame(const change *found) {
    return found->metric == METRIC_FRAME && found->scope.allocator == RUN_NONE &&
           found->scope.case_index == RUN_NONE;
}

/* A backend as a whole must be shown to be near its old time. Among the many narrower scopes some interval is
 * always wide, so there it takes a sign of a large change. */
static bool may_be_regression(const change *found, double threshold) {
    const double twice = threshold + fmax(threshold, DEFAULT_THRESHOLD);
    if (is_whole_frame(found)) {
        return !(found->ratio.high <= 1 + twice);
    }
    return found->ratio.low > 1 + twice || found->ratio.value > 1 + fmax(2 * twice, LEAST_TAIL_THRESHOLD);
}

static change_kind classify(const comparison *made, const watched_metric *watched, const change *found,
                            figure strict) {
    const double log_ratio = log(strict.value);
    const double margin = watched->is_tail ? watched->threshold : fmin(TIE_MARGIN, watched->threshold);
    if ((strict.low > 1 || strict.high < 1) && fabs(log_ratio) > log1p(margin)) {
        if (strict.value <= 1 + watched->threshold) {
            return log_ratio < 0 ? CHANGE_BETTER : CHANGE_WORSE;
        }
        return may_be_machine(made, watched, found->scope, log_ratio) ? CHANGE_UNSURE : CHANGE_REGRESSION;
    }
    return may_be_regression(found, watched->threshold) ? CHANGE_UNSURE : CHANGE_NOT_SHOWN;
}

/* True if a wider change, of those from `first` on, says as much as this one would. */
static bool is_explained(const comparison *made, size_t first, const change *found, figure strict) {
    for (size_t index = first; index < made->change_count; ++index) {
        const change *const wider = &made->changes[index];
        const bool is_alike = (wider->ratio.value > 1) == (found->ratio.value > 1) &&
                              fabs(log(found->ratio.value / wider->ratio.value)) <=
                                  fmax(log(strict.high / strict.value), log1p(TIE_MARGIN));
        if (wider->kind >= found->kind && covers(wider->scope.allocator, found->scope.allocator) &&
            covers(wider->scope.case_index, found->scope.case_index) &&
            (is_alike || (found->kind == CHANGE_UNSURE && wider->kind == CHANGE_UNSURE))) {
            return true;
        }
    }
    return false;
}

static void test_scope(comparison *made, size_t first, scope cells, const watched_metric *watched,
                       double risk) {
    const metric_id id = watched->id;
    const estimate log_ratio = measure_change(made, cells, id, metrics[id].unit == UNIT_NS).log_ratio;
    if (isnan(log_ratio.mean) ||
        (watched->least_difference > 0 &&
         fabs(measure_change(made, cells, id, false).difference) < watched->least_difference)) {
        return;
    }
    const figure strict = estimate_exp(log_ratio, risk);
    change found = {.scope = cells, .metric = id, .ratio = estimate_exp(log_ratio, RISK)};
    found.kind = classify(made, watched, &found, strict);
    if (is_whole_frame(&found) ||
        (found.kind != CHANGE_NOT_SHOWN && !is_explained(made, first, &found, strict))) {
        LIST_APPEND(made->changes, made->change_count, found);
        made->regression_count += found.kind == CHANGE_REGRESSION;
        made->unsure_count += found.kind == CHANGE_UNSURE;
    }
}

/* From the widest scope to the narrowest. Splitting by what there is only one of would repeat a test. */
static void test_backend(comparison *made, size_t backend, const watched_metric *watched) {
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
        const double risk = split == 0 && watched->id == METRIC_FRAME ? RISK : NARROW_RISK;
        for (size_t index = 0; index < allocators * cases; ++index) {
            const scope cells = {backend, by_allocator ? index % allocators : RUN_NONE,
                                 by_case ? index / allocators : RUN_NONE};
            test_scope(made, first, cells, watched, risk / (backends * (double)(allocators * cases)));
        }
    }
}

static bool machines_differ(const run_machine *one, const run_machine *other) {
    return strcmp(one->cpu, other->cpu) != 0 || strcmp(one->architecture, other->architecture) != 0 ||
           (*one->core_kind != '\0' && *other->core_kind != '\0' &&
            strcmp(one->core_kind, other->core_kind) != 0);
}

static comparison_verdict judge(const comparison *made) {
    if (made->regression_count > 0 || made->new_failures > 0) {
        return COMPARISON_REGRESSION;
    }
    const bool has_gap = made->unsure_count > 0 || made->mismatch_count > 0 || made->change_count == 0;
    return has_gap || made->machines_differ || made->counts_disturbed ? COMPARISON_UNSURE
                                                                      : COMPARISON_NO_REGRESSION;
}

comparison compare_runs(const run_data *before, const run_data *after, double threshold) {
    const double tail_threshold = fmax(threshold, LEAST_TAIL_THRESHOLD);
    const metric_id memory =
        run_memory_metric(before) == METRIC_MEMORY ? METRIC_MEMORY : run_memory_metric(after);
    const watched_metric watched[] = {
        {METRIC_FRAME, false, threshold, 0},
        {METRIC_FRAME_P99, true, tail_threshold, INTERRUPT_NS},
        {METRIC_FRAME_SLOWEST, true, tail_threshold, INTERRUPT_NS},
        {memory, false, threshold, LEAST_MEMORY_GROWTH_BYTES},
    };
    comparison made = {.before = before,
                       .after = after,
                       .threshold = threshold,
                       .machines_differ = machines_differ(&before->plan.machine, &after->plan.machine),
                       .counts_disturbed = before->disturbed_kept + after->disturbed_kept > 0,
                       .uses_floor = NEW_ARRAY(bool, after->case_count),
                       .floor_change = NO_FIGURE};
    comparison_match(&made);
    made.floor_use = choose_floor_use(&made);
    for (size_t index = 0; index < sizeof watched / sizeof *watched; ++index) {
        for (size_t backend = 0; backend < after->backend_count; ++backend) {
            if (backend != after->floor.backend) {
                test_backend(&made, backend, &watched[index]);
            }
        }
    }
    made.verdict = judge(&made);
    return made;
}

void comparison_free(comparison *made) {
    free(made->old_backends);
    free(made->old_allocators);
    free(made->old_cases);
    free(made->uses_floor);
    free(made->changes);
    free(made->mismatches);
}
