#include "harness/stats/metrics.h"

#include "workloads/input_limits.h"

constexpr double TAIL_SHARE = 0.01;
/* A drain can be too short for the clock. */
constexpr double LEAST_NUMBER = 1e-3;
/* A small workload may add nothing, as it fits in the gaps of the heap. */
constexpr double LEAST_ADDED_BYTES = (MEGABYTE / 4);

/* The time that a share of the frames exceed, as far as the list, which is slowest first, reaches. */
static double exceeded_by(const number_list *slowest, double frames, double share) {
    return slowest->count == 0 ? NAN
                               : slowest->values[(size_t)fmin(frames * share, (double)(slowest->count - 1))];
}

static double frame_of(const run_sample *sample) {
    return sample->frame_ns;
}

static double frame_p99_of(const run_sample *sample) {
    return exceeded_by(&sample->frame_tail_ns, sample->frames, TAIL_SHARE);
}

static double tail_of(const run_sample *sample) {
    const size_t count = (size_t)fmin(ceil(sample->frames * TAIL_SHARE), (double)sample->frame_tail_ns.count);
    double sum = 0;
    for (size_t index = 0; index < count; ++index) {
        sum += sample->frame_tail_ns.values[index];
    }
    return sum / (double)count;
}

static double slowest_frame_of(const run_sample *sample) {
    return fmax(exceeded_by(&sample->frame_tail_ns, 0, 0), sample->warmup_max_ns);
}

static double drain_of(const run_sample *sample) {
    return sample->drain_ns;
}

static double drain_p99_of(const run_sample *sample) {
    return exceeded_by(&sample->drain_tail_ns, sample->frames, TAIL_SHARE);
}

static double slowest_drain_of(const run_sample *sample) {
    return isnan(sample->drain_ns)
               ? NAN
               : fmax(exceeded_by(&sample->drain_tail_ns, 0, 0), sample->warmup_drain_max_ns);
}

static double throughput_of(const run_sample *sample) {
    return sample->creates > 0 ? sample->creates / (sample->frames * sample->frame_ns) * 1e9 : NAN;
}

static double added_of(const run_sample *sample) {
    return sample->added_bytes;
}

static double growth_of(const run_sample *sample) {
    return sample->growth_bytes;
}

static double peak_of(const run_sample *sample) {
    return sample->peak_rss_bytes;
}

static double faults_of(const run_sample *sample) {
    return sample->page_faults;
}

const metric metrics[METRIC_COUNT] = {
    [METRIC_FRAME] = {"frame_ns", "frame", UNIT_NS, SUMMARY_TYPICAL, frame_of, LEAST_NUMBER},
    [METRIC_FRAME_P99] = {"frame_p99_ns", "frame p99", UNIT_NS, SUMMARY_PERCENTILE, frame_p99_of,
                          LEAST_NUMBER},
    [METRIC_FRAME_TAIL] = {"frame_tail_ns", "slowest 1%", UNIT_NS, SUMMARY_TYPICAL, tail_of, LEAST_NUMBER},
    [METRIC_FRAME_SLOWEST] = {"frame_slowest_ns", "slowest frame", UNIT_NS, SUMMARY_TYPICAL, slowest_frame_of,
                              LEAST_NUMBER},
    [METRIC_FRAME_MAX] = {"frame_max_ns", "frame max", UNIT_NS, SUMMARY_GREATEST, slowest_frame_of,
                          LEAST_NUMBER},
    [METRIC_DRAIN] = {"drain_ns", "drain", UNIT_NS, SUMMARY_TYPICAL, drain_of, LEAST_NUMBER},
    [METRIC_DRAIN_P99] = {"drain_p99_ns", "drain p99", UNIT_NS, SUMMARY_PERCENTILE, drain_p99_of,
                          LEAST_NUMBER},
    [METRIC_DRAIN_MAX] = {"drain_max_ns", "drain max", UNIT_NS, SUMMARY_GREATEST, slowest_drain_of,
                          LEAST_NUMBER},
    [METRIC_THROUGHPUT] = {"creates_per_s", "creates", UNIT_RATE, SUMMARY_TYPICAL, throughput_of,
                           LEAST_NUMBER},
    [METRIC_MEMORY_ADDED] = {"added_bytes", "added memory", UNIT_BYTES, SUMMARY_TYPICAL, added_of,
                             LEAST_ADDED_BYTES},
    [METRIC_MEMORY_GROWTH] = {"growth_bytes", "memory growth", UNIT_BYTES, SUMMARY_TYPICAL, growth_of,
                              LEAST_ADDED_BYTES},
    [METRIC_MEMORY] = {"peak_rss_bytes", "peak memory", UNIT_BYTES, SUMMARY_TYPICAL, peak_of, LEAST_NUMBER},
    [METRIC_FAULTS] = {"page_faults", "page faults", UNIT_COUNT, SUMMARY_TYPICAL, faults_of, LEAST_NUMBER},
};

static bool has_round(const run_cell *cell, size_t round) {
    return cell->outcome == OUTCOME_OK && round < cell->rounds && cell->samples[round].outcome == OUTCOME_OK;
}

double cell_value(const run_cell *cell, size_t round, metric_id id) {
    return has_round(cell, round) ? metrics[id].of_process(&cell->samples[round]) : NAN;
}

double cell_log(const run_cell *cell, size_t round, metric_id id) {
    const double value = cell_value(cell, round, id);
    return log(value < metrics[id].least ? metrics[id].least : value);
}

estimate cell_log_level(const run_cell *cell, metric_id id) {
    double values[LIMIT_ROUNDS];
    for (size_t round = 0; round < cell->rounds; ++round) {
        values[round] = cell_log(cell, round, id);
    }
    return estimate_trimmed(values, cell->rounds);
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

/* Noise multiplies, so the mean is of logarithms, unless a value is not above zero. */
static figure typical(const run_cell *cell, metric_id id) {
    double values[LIMIT_ROUNDS];
    bool is_positive = true;
    for (size_t round = 0; round < cell->rounds; ++round) {
        values[round] = cell_value(cell, round, id);
        is_positive = is_positive && !(values[round] <= 0);
    }
    if (!is_positive) {
        figure plain = estimate_figure(estimate_trimmed(values, cell->rounds), RISK);
        plain.low = plain.low < 0 && id != METRIC_MEMORY_GROWTH ? 0 : plain.low;
        return plain;
    }
    for (size_t round = 0; round < cell->rounds; ++round) {
        values[round] = log(values[round]);
    }
    return estimate_exp(estimate_trimmed(values, cell->rounds), RISK);
}

/* Its interval is the range of the processes' own: with n of them, that misses their median with probability
 * 2 / 2^n. */
static figure greatest(const run_cell *cell, metric_id id) {
    double least = NAN;
    double most = NAN;
    double miss = 2;
    for (size_t round = 0; round < cell->rounds; ++round) {
        const double value = cell_value(cell, round, id);
        least = fmin(least, value);
        most = fmax(most, value);
        miss /= isnan(value) ? 1 : 2;
    }
    return miss <= RISK ? (figure){most, least, most} : (figure){most, NAN, NAN};
}

static double frames_in_all_rounds(const run_cell *cell) {
    double frames = 0;
    for (size_t round = 0; round < cell->rounds; ++round) {
        frames += has_round(cell, round) ? cell->samples[round].frames : 0;
    }
    return frames;
}

figure cell_figure(const run_cell *cell, metric_id id) {
    if (metrics[id].summary == SUMMARY_PERCENTILE && frames_in_all_rounds(cell) < P99_FEWEST_FRAMES) {
        return NO_FIGURE;
    }
    return metrics[id].summary == SUMMARY_GREATEST ? greatest(cell, id) : typical(cell, id);
}

/* NULL if the cell has no result. */
static const run_sample *first_sample(const run_cell *cell) {
    for (size_t round = 0; round < cell->rounds; ++round) {
        if (has_round(cell, round)) {
            return &cell->samples[round];
        }
    }
    return nullptr;
}

metric_id run_memory_metric(const run_data *run) {
    for (size_t index = 0; index < run->case_count * run_setup_count(run); ++index) {
        const run_sample *const sample = first_sample(&run->cells[index]);
        if (sample != nullptr) {
            return isnan(sample->added_bytes) ? METRIC_MEMORY : METRIC_MEMORY_ADDED;
        }
    }
    return METRIC_MEMORY;
}

double cell_objects(const run_cell *cell) {
    const run_sample *const sample = first_sample(cell);
    return sample != nullptr ? fmax(sample->creates, 0) / sample->frames : NAN;
}

static late_frames sample_late_frames(const run_sample *sample, double budget_ns) {
    late_frames found = {0};
    const number_list *const counts = &sample->frame_counts;
    for (size_t index = 0; index < counts->count; index += 2) {
        found.total += counts->values[index + 1];
        found.late += counts->values[index] > budget_ns ? counts->values[index + 1] : 0;
    }
    if (counts->count == 0) {
        for (size_t index = 0; index < sample->frame_tail_ns.count; ++index) {
            found.late += sample->frame_tail_ns.values[index] > budget_ns;
        }
        found.total = sample->frames;
        found.is_lower_bound = found.late == (double)sample->frame_tail_ns.count && found.late < found.total;
    }
    return found;
}

late_frames cell_late_frames(const run_cell *cell, double budget_ns) {
    double late[LIMIT_ROUNDS];
    double totals[LIMIT_ROUNDS];
    size_t count = 0;
    size_t bounds = 0;
    for (size_t round = 0; round < cell->rounds; ++round) {
        if (has_round(cell, round)) {
            const late_frames found = sample_late_frames(&cell->samples[round], budget_ns);
            late[count] = found.late;
            totals[count++] = found.total;
            bounds += found.is_lower_bound;
        }
    }
    return (late_frames){floor(median(late, count)), floor(median(totals, count)),
                         count > 0 && 2 * bounds >= count};
}
