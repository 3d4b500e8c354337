#include "harness/stats/gain.h"

/* In one case, a level that is too small for a ratio is still given as it is. */
static gain with_true_levels(gain found, const case_mix *mix, setup today, setup other, metric_id id) {
    const run_cell *const today_cell = run_cell_at(mix->run, found.case_index, today);
    const run_cell *const other_cell = run_cell_at(mix->run, found.case_index, other);
    const double today_level = cell_figure(today_cell, id).value;
    const double other_level = cell_figure(other_cell, id).value;
    if (!isnan(found.speedup.value) && fmin(today_level, other_level) < metrics[id].least) {
        estimate saving = cells_contrast(today_cell, other_cell, id, CONTRAST_DIFFERENCE);
        saving.mean = today_level - other_level;
        found.today = today_level;
        found.other = other_level;
        found.saving = estimate_figure(saving, RISK);
    }
    return found;
}

/* Both today's level and the share of it that is saved are uncertain. Each end of the interval takes the
 * worse of both. */
static figure saving_at(figure level, figure speedup) {
    const figure share = {1 - 1 / speedup.value, 1 - 1 / speedup.low, 1 - 1 / speedup.high};
    return (figure){share.value * level.value, fmin(share.low * level.low, share.low * level.high),
                    fmax(share.high * level.low, share.high * level.high)};
}

gain gain_over(const case_mix *mix, setup today, setup other, setup leader, metric_id id) {
    estimate log_speedup = mix_contrast(mix, today, other, id, CONTRAST_LOG_RATIO);
    const double through_leader = mix_contrast(mix, today, leader, id, CONTRAST_LOG_RATIO).mean -
                                  mix_contrast(mix, other, leader, id, CONTRAST_LOG_RATIO).mean;
    const figure level = mix_level(mix, today, id);
    if (!isnan(through_leader)) {
        log_speedup.mean = through_leader;
    } else if (isnan(log_speedup.mean)) { /* they share no round */
        log_speedup.mean = log(level.value / mix_level(mix, other, id).value);
    }
    figure speedup = estimate_exp(log_speedup, RISK);
    if (setup_equals(today, other)) {
        speedup.low = speedup.high = NAN;
    }
    const gain found = {
        .case_index = mix->count == 1 ? mix->cases[0].index : RUN_NONE,
        .today = level.value,
        .other = level.value / speedup.value,
        .saving = saving_at(level, speedup),
        .speedup = speedup,
        .log_speedup = log_speedup,
    };
    return with_true_levels(found, mix, today, other, id);
}

gain gain_in_case(const run_data *run, size_t case_index, setup today, setup other, setup leader,
                  metric_id id) {
    weighted_case only = {case_index, 1};
    return gain_over(&(case_mix){run, &only, 1}, today, other, leader, id);
}
