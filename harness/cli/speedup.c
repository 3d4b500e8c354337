/* poolbench speedup. The best of several noisy setups looks better than it is, so the choosing is done in one
 * run and the measuring in another. */
#include "harness/cli/arguments.h"
#include "harness/cli/result_commands.h"
#include "harness/report/text.h"
#include "harness/report/units.h"
#include "harness/stats/ranking.h"
#include "workloads/input_limits.h"

#include <string.h>

typedef struct measure {
    metric_id metric;
    metric_id picked_by;
    bool is_above_floor;
} measure;

static const measure measures[] = {
    {METRIC_FRAME, METRIC_FRAME, false},         {METRIC_FRAME, METRIC_FRAME, true},
    {METRIC_DRAIN, METRIC_DRAIN, false},         {METRIC_THROUGHPUT, METRIC_FRAME, false},
    {METRIC_MEMORY, METRIC_MEMORY, false},       {METRIC_MEMORY_ADDED, METRIC_MEMORY_ADDED, false},
    {METRIC_FRAME_SLOWEST, METRIC_FRAME, false},
};

typedef struct speedup_runs {
    const run_data *pick, *measured;
    bool *ours, *rivals; /* by the first run's setup numbers */
} speedup_runs;

/* The best in the first run, by the second run's indexes. */
static setup pick_best(const speedup_runs *runs, size_t case_index, const bool *admitted, metric_id id) {
    weighted_case only = {run_find_case(runs->pick, &runs->measured->cases[case_index]), 1};
    const ranking order = rank_setups(&(case_mix){runs->pick, &only, 1}, id, admitted);
    setup best = {RUN_NONE, RUN_NONE};
    if (order.count > 0 && strcmp(runs->pick->cases[only.index].fingerprint,
                                  runs->measured->cases[case_index].fingerprint) == 0) {
        best.backend =
            run_find_backend(runs->measured, runs->pick->backends[order.places[0].setup.backend].name);
        best.allocator =
            run_find_allocator(runs->measured, runs->pick->allocators[order.places[0].setup.allocator]);
    }
    free(order.places);
    return best;
}

/* (rival - floor) - guess * (ours - floor), as a share of the round's floor. */
static figure excess(const run_cell *rival, const run_cell *ours, const run_cell *floor_cell, double guess) {
    double values[LIMIT_ROUNDS];
    for (size_t round = 0; round < ours->rounds; ++round) {
        const double floor_ns = cell_value(floor_cell, round, METRIC_FRAME);
        values[round] = cell_value(rival, round, METRIC_FRAME) / floor_ns - 1 -
                        guess * (cell_value(ours, round, METRIC_FRAME) / floor_ns - 1);
    }
    return estimate_figure(estimate_trimmed(values, ours->rounds), RISK);
}

/* The divisor can be within noise of zero, so the interval is Fieller's: every ratio that the data do not
 * rule out. Ratios are tried in steps of 0.5% from 0.05 to 100; past those ends they are 0 and infinity. */
static figure ratio_above_floor(const run_cell *rival, const run_cell *ours, const run_cell *floor_cell) {
    enum { STEPS = 1524 };
    figure ratio = {INFINITY, INFINITY, 0};
    for (int step = 0; step <= STEPS; ++step) {
        const double guess = 0.05 * pow(1.005, step);
        const double shown = step == 0 ? 0 : step == STEPS ? INFINITY : guess;
        const figure left = excess(rival, ours, floor_cell, guess);
        if (isnan(left.value)) {
            return NO_FIGURE;
        }
        ratio.value = left.value <= 0 ? fmin(ratio.value, shown) : ratio.value;
        ratio.low = isnan(left.low) ? NAN : left.low <= 0 ? fmin(ratio.low, shown) : ratio.low;
        ratio.high = isnan(left.low) ? NAN : left.high >= 0 ? shown : ratio.high;
    }
    ratio.high = ratio.high < ratio.value ? ratio.value : ratio.high;
    return ratio;
}

static void print_figure(const char *workload, const char *point, const measure *what, figure ratio) {
    write_csv_text(stdout, workload);
    write_csv_text(stdout, point);
    printf("%s,%s,%s,%s,", what->is_above_floor ? "frame_above_floor" : metrics[what->metric].name,
           show_exact(ratio.value).text, show_exact(ratio.low).text, show_exact(ratio.high).text);
}

/* Prints one row, and gives its ratio. */
static figure measure_case(const speedup_runs *runs, size_t case_index, const measure *what,
                           estimate *logarithm) {
    const run_data *const run = runs->measured;
    const setup ours = pick_best(runs, case_index, runs->ours, what->picked_by);
    const setup rival = pick_best(runs, case_index, runs->rivals, what->picked_by);
    const run_cell *const our_cell = run_cell_at(run, case_index, ours);
    const run_cell *const rival_cell = run_cell_at(run, case_index, rival);
    if (our_cell->outcome != OUTCOME_OK || rival_cell->outcome != OUTCOME_OK) {
        return NO_FIGURE;
    }
    *logarithm = metrics[what->metric].unit == UNIT_RATE
                     ? cells_contrast(our_cell, rival_cell, what->metric, CONTRAST_LOG_RATIO)
                     : cells_contrast(rival_cell, our_cell, what->metric, CONTRAST_LOG_RATIO);
    const figure ratio = what->is_above_floor ? ratio_above_floor(rival_cell, our_cell,
                                                                  run_cell_at(run, case_index, run->floor))
                                              : estimate_exp(*logarithm, RISK);
    print_figure(run->cases[case_index].workload, run->cases[case_index].point, what, ratio);
    write_csv_text(stdout, run->allocators[ours.allocator]);
    write_csv_text(stdout, run->backends[rival.backend].name);
    write_csv_text(stdout, run->allocators[rival.allocator]);
    printf("%s,%s\n", show_exact(cell_figure(our_cell, what->metric).value).text,
           show_exact(cell_figure(rival_cell, what->metric).value).text);
    return ratio;
}

static bool measure_all(const speedup_runs *runs, const measure *what, problem *why) {
    const run_data *const run = runs->measured;
    double *const values = NEW_ARRAY(double, 3 * run->case_count);
    double *const lows = values + run->case_count;
    double *const highs = lows + run->case_count;
    estimate sum = {0};
    size_t count = 0;
    bool good = true;
    for (size_t index = 0; index < run->case_count; ++index) {
        estimate logarithm = {0};
        const figure ratio = measure_case(runs, index, what, &logarithm);
        if (isnan(ratio.value)) {
            good = problem_set(
                why, "%s is left out: it needs results of the same definition in both runs, and a floor",
                run->cases[index].label);
        } else if (run->cases[index].is_headline) {
            values[count] = ratio.value;
            lows[count] = ratio.low;
            highs[count++] = ratio.high;
            estimate_add(&sum, logarithm, 1);
        }
    }
    if (count > 0) {
        print_figure("(median)", "", what,
                     (figure){median(values, count), median(lows, count), median(highs, count)});
        puts(",,,,");
    }
    if (count > 0 && !what->is_above_floor) {
        estimate mean = {0};
        estimate_add(&mean, sum, 1 / (double)count);
        print_figure("(geometric mean)", "", what, estimate_exp(mean, RISK));
        puts(",,,,");
    }
    free(values);
    return good;
}

/* Each name is BACKEND, for all its allocators, or BACKEND:ALLOCATOR. */
static bool admit(const run_data *run, char *names, bool *admitted, problem *why) {
    for (char *name = argument_next_item(&names); name != nullptr; name = argument_next_item(&names)) {
        setup which = {0, 0};
        if (!argument_backend(run, strsep(&name, ":"), &which.backend, why) ||
            (name != nullptr && !argument_allocator(run, name, &which.allocator, why))) {
            return false;
        }
        memset(admitted + run_setup_number(run, which), true, name != nullptr ? 1 : run->allocator_count);
    }
    return true;
}

/* Programs have no floor and may have no drain times, and format 1 has no added memory. */
static bool has_measure(const run_data *run, const measure *what) {
    if (what->is_above_floor) {
        return run->floor.backend != RUN_NONE;
    }
    for (size_t index = 0; index < run->case_count * run_setup_count(run); ++index) {
        if (!isnan(cell_figure(&run->cells[index], what->metric).value)) {
            return true;
        }
    }
    return what->metric == METRIC_FRAME;
}

static bool read_options(const invocation *call, speedup_runs *runs, problem *why) {
    const size_t setups = run_setup_count(runs->pick);
    size_t backends = 0;
    for (size_t index = 0; index < call->option_count; ++index) {
        const given_option option = call->options[index];
        backends += option.key != 'b' ? 0 : strchr(option.text, ',') == nullptr ? 1 : 2;
        if (!admit(runs->pick, option.text, option.key == 'b' ? runs->ours : runs->rivals, why)) {
            return false;
        }
    }
    const bool names_rivals = memchr(runs->rivals, true, setups) != nullptr;
    for (size_t number = 0; !names_rivals && number < setups; ++number) {
        runs->rivals[number] = !runs->ours[number];
    }
    return backends == 1 || problem_set(why, "name one backend with --backend");
}

static exit_status speedup(const invocation *call, problem *why) {
    const size_t setups = run_setup_count(&call->runs[0]);
    speedup_runs runs = {&call->runs[0], &call->runs[1], NEW_ARRAY(bool, setups), NEW_ARRAY(bool, setups)};
    exit_status status = STATUS_BAD_INPUT;
    if (read_options(call, &runs, why)) {
        status = STATUS_DONE;
        puts("workload,point,metric,speedup,low,high,allocator,rival,rival_allocator,value,rival_value");
        for (size_t index = 0; index < sizeof measures / sizeof *measures; ++index) {
            const measure *const what = &measures[index];
            if (has_measure(runs.pick, what) && has_measure(runs.measured, what) &&
                !measure_all(&runs, what, why)) {
                status = STATUS_FAILED;
            }
        }
    }
    free(runs.ours);
    free(runs.rivals);
    return status;
}

exit_status command_speedup(int argc, char **argv) {
    static const struct argp_option options[] = {
        {"backend", 'b', "BACKEND[:ALLOCATOR]", 0, "The backend to judge", 0},
        {"rivals", 'r', "A,B", 0,
         "The backends to set against it, each with or without :ALLOCATOR. The default is all others", 0},
        {0},
    };
    static const command self = {
        options,
        "PICK_RUN MEASURE_RUN",
        "For each workload and metric, pick the best rival and both allocators in the first run, and print "
        "as CSV "
        "how many times better the backend is in the second.\v"
        "Example:\n"
        "  poolbench speedup results/a results/b --backend slab --rivals vector,ccarray",
        2,
        2,
        speedup};
    return command_run(&self, argc, argv);
}
