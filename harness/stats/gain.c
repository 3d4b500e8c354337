#include "harness/stats/gain.h"

gain gain_over(const case_mix *mix, setup today, setup other, setup leader, metric_id id) {
    estimate log_speedup = mix_contrast(mix, today, other, id, CONTRAST_LOG_RATIO);
    const double through_leader = mix_contrast(mix, today, leader, id, CONTRAST_LOG_RATIO).mean -
                                  mix_contrast(mix, other, leader, id, CONTRAST_LOG_RATIO).mean;
    const double level = mix_level(mix, today, id);
    if (!isnan(through_leader)) {
        log_speedup.mean = through_leader;
    } else if (isnan(log_speedup.mean)) { /* they share no round */
        log_speedup.mean = log(level / mix_level(mix, other, id));
    }
    figure speedup = estimate_exp(log_speedup, RISK);
    if (setup_equals(today, other)) {
        speedup.low = speedup.high = NAN;
    }
    return (gain){
        .case_index = mix->count == 1 ? mix->cases[0].index : RUN_NONE,
        .today = level,
        .other = level / speedup.value,
        .saving = {level - level / speedup.value, level - level / speedup.low, level - level / speedup.high},
        .speedup = speedup,
        .log_speedup = log_speedup,
    };
}

gain gain_in_case(const run_data *run, size_t case_index, setup today, setup other, setup leader,
                  metric_id id) {
    weighted_case only = {case_index, 1};
    return gain_over(&(case_mix){run, &only, 1}, today, other, leader, id);
}
