#include "harness/stats/metrics.h"

#include "workloads/input_limits.h"

#include <string.h>

#define TAIL_SHARE 0.01

static double frame_of(const run_sample *sample) {
    return sample->frame_ns;
}

static double drain_of(const run_sample *sample) {
    return sample->drain_ns;
}

static double throughput_of(const run_sample *sample) {
    return sample->creates / (sample->frames * sample->frame_ns) * 1e9;
}

static double memory_of(const run_sample *sample) {
    return sample->peak_rss_bytes;
}

static double faults_of(const run_sample *sample) {
    return sample->page_faults;
}

static double tail_of(const run_sample *sample) {
    const size_t count = (size_t)fmin(ceil(sample->frames * TAIL_SHARE), (double)sample->frame_tail_ns.count);
    double sum = 0;
    for (size_t index = 0; index < count; ++index) {
        sum += sample->frame_tail_ns.values[index];
    }
    return sum / (double)count;
}

static const number_list *slowest_frames(const run_sample *sample) {
    return &sample->frame_tail_ns;
}

static const number_list *slowest_drains(const run_sample *sample) {
    return &sample->drain_tail_ns;
}

static bool has_round(const run_cell *cell, size_t round) {
    return cell->outcome == OUTCOME_OK && round < cell->rounds && cell->samples[round].outcome == OUTCOME_OK;
}

double cell_value(const run_cell *cell, size_t round, metric_id id) {
    return has_round(cell, round) ? metrics[id].of_process(&cell->samples[round]) : NAN;
}

double cell_log(const run_cell *cell, size_t round, metric_id id) {
    const double value = cell_value(cell, round, id);
    return log(value < 1e-3 ? 1e-3 : value); /* a drain can be too short for the clock */
}

estimate cells_contrast(const run_cell *one, const run_cell *other, metric_id id, contrast how) {
    double (*const read)(const run_cell *, size_t, metric_id) =
        how == CONTRAST_LOG_RATIO ? cell_log : cell_value;
    double values[LIMIT_ROUNDS];
    for (size_t round = 0; round < one->rounds; ++round) {
        values[round] = read(one, round, id) - read(other, round, id);
    }
    return estimate_trimmed(values, one->rounds);
}

/* Noise multiplies, so the mean is of logarithms, unless there is a zero among the values. */
static figure typical(const metric *self, const run_cell *cell) {
    double values[LIMIT_ROUNDS];
    bool has_zero = false;
    for (size_t round = 0; round < cell->rounds; ++round) {
        values[round] = cell_value(cell, round, (metric_id)(self - metrics));
        has_zero = has_zero || values[round] <= 0;
    }
    if (has_zero) {
        figure plain = estimate_figure(estimate_trimmed(values, cell->rounds), RISK);
        plain.low = plain.low < 0 ? 0 : plain.low;
        return plain;
    }
    for (size_t round = 0; round < cell->rounds; ++round) {
        values[round] = log(values[round]);
    }
    return estimate_exp(estimate_trimmed(values, cell->rounds), RISK);
}

/* The time that `slower` frames exceed, as far as the list, which is slowest first, reaches. */
static double exceeded_by(const number_list *slowest, double slower) {
    return slowest->values[(size_t)fmin(slower, (double)(slowest->count - 1))];
}

/* The time that a share of all frames of all rounds exceed. It lies between the processes' own least and
 * greatest, and that range is its interval: with n processes it misses their median with probability 2 / 2^n.
 */
static figure pooled_quantile(const metric *self, const run_cell *cell, double share, double fewest_frames) {
    number_list all = {NULL, 0};
    figure found = {NAN, INFINITY, 0};
    double frames = 0;
    double miss = 2;
    for (size_t round = 0; round < cell->rounds; ++round) {
        if (has_round(cell, round)) {
            const run_sample *const sample = &cell->samples[round];
            const number_list *const slowest = self->slowest(sample);
            all.values = or_exit(realloc(all.values, (all.count + slowest->count) * sizeof(double)));
            memcpy(all.values + all.count, slowest->values, slowest->count * sizeof(double));
            all.count += slowest->count;
            found.low = fmin(found.low, exceeded_by(slowest, sample->frames * share));
            found.high = fmax(found.high, exceeded_by(slowest, sample->frames * share));
            frames += sample->frames;
            miss /= 2;
        }
    }
    if (all.values != NULL && frames >= fewest_frames) {
        sort_descending(all.values, all.count);
        found.value = exceeded_by(&all, frames * share);
    }
    free(all.values);
    return miss <= RISK && !isnan(found.value) ? found : (figure){found.value, NAN, NAN};
}

static figure percentile_99(const metric *self, const run_cell *cell) {
    return pooled_quantile(self, cell, TAIL_SHARE, P99_FEWEST_FRAMES);
}

static figure maximum(const metric *self, const run_cell *cell) {
    return pooled_quantile(self, cell, 0, 1);
}

const metric metrics[METRIC_COUNT] = {
    [METRIC_FRAME] = {"frame_ns", "frame", UNIT_NS, typical, frame_of, NULL},
    [METRIC_FRAME_TAIL] = {"frame_tail_ns", "slowest 1%", UNIT_NS, typical, tail_of, NULL},
    [METRIC_FRAME_P99] = {"frame_p99_ns", "frame p99", UNIT_NS, percentile_99, NULL, slowest_frames},
    [METRIC_FRAME_MAX] = {"frame_max_ns", "frame max", UNIT_NS, maximum, NULL, slowest_frames},
    [METRIC_DRAIN] = {"drain_ns", "drain", UNIT_NS, typical, drain_of, NULL},
    [METRIC_DRAIN_P99] = {"drain_p99_ns", "drain p99", UNIT_NS, percentile_99, NULL, slowest_drains},
    [METRIC_DRAIN_MAX] = {"drain_max_ns", "drain max", UNIT_NS, maximum, NULL, slowest_drains},
    [METRIC_THROUGHPUT] = {"creates_per_s", "creates", UNIT_RATE, typical, throughput_of, NULL},
    [METRIC_MEMORY] = {"peak_rss_bytes", "peak memory", UNIT_BYTES, typical, memory_of, NULL},
    [METRIC_FAULTS] = {"page_faults", "page faults", UNIT_COUNT, typical, faults_of, NULL},
};

figure cell_figure(const run_cell *cell, metric_id id) {
    return cell->outcome == OUTCOME_OK ? metrics[id].summarise(&metrics[id], cell) : NO_FIGURE;
}
