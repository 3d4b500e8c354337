#include "harness/stats/slowdown.h"

#include "workloads/input_limits.h"

enum { FEWEST_LEVELS = 4 };

/* For each round that has samples, the logarithm of how much slower than usual a typical cell was in it.
 * Returns how many there are. */
static size_t round_levels(const run_data *run, double *levels) {
    const size_t cells = run->case_count * run_setup_count(run);
    double *const usual = NEW_ARRAY(double, cells);
    double *const excess = NEW_ARRAY(double, cells);
    for (size_t index = 0; index < cells; ++index) {
        usual[index] = log(cell_figure(&run->cells[index], METRIC_FRAME).value);
    }
    size_t count = 0;
    for (size_t round = 0; round < run->rounds; ++round) {
        for (size_t index = 0; index < cells; ++index) {
            excess[index] = cell_log(&run->cells[index], round, METRIC_FRAME) - usual[index];
        }
        levels[count] = median(excess, cells);
        count += isnan(levels[count]) ? 0 : 1;
    }
    free(excess);
    free(usual);
    return count;
}

/* From 0 in the first round to 1 in the last: evenly if `step` is 0, and else all at that round. */
static double shape_at(size_t step, size_t round, size_t count) {
    return step == 0 ? (double)round / (double)(count - 1) : (double)(round >= step);
}

/* The rise from the first round to the last, by least squares. */
static estimate fit_rise(const double *levels, size_t count, size_t step) {
    double mean_shape = 0;
    double mean_level = 0;
    for (size_t round = 0; round < count; ++round) {
        mean_shape += shape_at(step, round, count) / (double)count;
        mean_level += levels[round] / (double)count;
    }
    double shape_squares = 0;
    double level_squares = 0;
    double products = 0;
    for (size_t round = 0; round < count; ++round) {
        const double shape = shape_at(step, round, count) - mean_shape;
        const double level = levels[round] - mean_level;
        shape_squares += shape * shape;
        level_squares += level * level;
        products += shape * level;
    }
    const double rise = products / shape_squares;
    const double degrees = (double)(count - 2);
    const double variance = fmax(level_squares - rise * products, 0) / degrees / shape_squares;
    return (estimate){rise, variance, variance * variance / degrees};
}

/* A machine may slow down little by little, or at once when it reaches its limit. So each shape is tried, and
 * they share the risk. One slow round at the end shows nothing. */
figure run_slowdown(const run_data *run) {
    double levels[LIMIT_ROUNDS];
    const size_t count = round_levels(run, levels);
    if (count < FEWEST_LEVELS) {
        return NO_FIGURE;
    }
    estimate best = fit_rise(levels, count, 0);
    for (size_t step = 1; step + 1 < count; ++step) {
        const estimate rise = fit_rise(levels, count, step);
        best = rise.mean * sqrt(best.variance) > best.mean * sqrt(rise.variance) ? rise : best;
    }
    const bool is_sure = estimate_figure(best, RISK / (double)(count - 1)).low > 0;
    return is_sure && best.mean > log1p(LEAST_SLOWDOWN) ? estimate_exp(best, RISK) : NO_FIGURE;
}
