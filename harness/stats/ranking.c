#include "harness/stats/ranking.h"

/* Picking the best of many does not explain an interval that lies wholly past this. */
constexpr double CLEAR_RATIO = 1.5;

size_t case_count_outcome(const run_data *run, size_t case_index, outcome wanted) {
    size_t count = 0;
    for (size_t number = 0; number < run_setup_count(run); ++number) {
        const setup which = run_setup(run, number);
        count +=
            which.backend != run->floor.backend && run_cell_at(run, case_index, which)->outcome == wanted;
    }
    return count;
}

void mix_add(case_mix *mix, size_t case_index, double weight) {
    if (weight > 0 && case_count_outcome(mix->run, case_index, OUTCOME_OK) > 0 &&
        case_count_outcome(mix->run, case_index, OUTCOME_MISSING) == 0 &&
        case_count_outcome(mix->run, case_index, OUTCOME_DISTURBED) == 0) {
        LIST_APPEND(mix->cases, mix->count, ((weighted_case){case_index, weight}));
    }
}

size_t mix_gap(const case_mix *mix, setup which) {
    for (size_t index = 0; index < mix->count; ++index) {
        if (run_cell_at(mix->run, mix->cases[index].index, which)->outcome != OUTCOME_OK) {
            return mix->cases[index].index;
        }
    }
    return RUN_NONE;
}

static double total_weight(const case_mix *mix) {
    double total = 0;
    for (size_t index = 0; index < mix->count; ++index) {
        total += mix->cases[index].weight;
    }
    return total;
}

estimate mix_contrast(const case_mix *mix, setup one, setup other, metric_id id, contrast how) {
    const double total = total_weight(mix);
    estimate sum = {0};
    for (size_t index = 0; index < mix->count; ++index) {
        const weighted_case item = mix->cases[index];
        const estimate term = cells_contrast(run_cell_at(mix->run, item.index, one),
                                             run_cell_at(mix->run, item.index, other), id, how);
        estimate_add(&sum, term, item.weight / total);
    }
    return sum;
}

figure mix_ratio(const case_mix *mix, setup one, setup other, metric_id id) {
    const figure ratio = estimate_exp(mix_contrast(mix, one, other, id, CONTRAST_LOG_RATIO), RISK);
    return setup_equals(one, other) ? (figure){ratio.value, NAN, NAN} : ratio;
}

figure mix_level(const case_mix *mix, setup which, metric_id id) {
    const double total = total_weight(mix);
    estimate sum = {0};
    for (size_t index = 0; index < mix->count; ++index) {
        const weighted_case item = mix->cases[index];
        estimate_add(&sum, cell_log_level(run_cell_at(mix->run, item.index, which), id), item.weight / total);
    }
    return estimate_exp(sum, RISK);
}

bool is_surely_greater(estimate log_ratio, size_t comparisons) {
    return log_ratio.mean > log1p(TIE_MARGIN) &&
           (estimate_figure(log_ratio, RISK / fmax((double)comparisons, 1)).low > 0 ||
            estimate_figure(log_ratio, RISK).low > log(CLEAR_RATIO));
}

static int compare_places(const void *left, const void *right) {
    const ranked_setup *const one = left;
    const ranked_setup *const other = right;
    if (one->ratio.value != other->ratio.value) {
        return one->ratio.value < other->ratio.value ? -1 : 1;
    }
    return one->setup.backend != other->setup.backend
               ? (one->setup.backend < other->setup.backend ? -1 : 1)
               : (one->setup.allocator < other->setup.allocator ? -1 : 1);
}

/* Measures all against the first, and sorts the rest. Returns true if one of them beats the first. */
static bool measure_against_first(ranking *result, const case_mix *mix, metric_id id) {
    const setup first = result->places[0].setup;
    result->places[0] = (ranked_setup){first, {1, NAN, NAN}, true};
    for (size_t place = 1; place < result->count; ++place) {
        ranked_setup *const entry = &result->places[place];
        const estimate log_ratio = mix_contrast(mix, entry->setup, first, id, CONTRAST_LOG_RATIO);
        entry->ratio = estimate_exp(log_ratio, RISK);
        entry->tied = !is_surely_greater(log_ratio, result->count - 1);
        if (isnan(entry->ratio.value)) { /* they share no round */
            entry->ratio.value = mix_level(mix, entry->setup, id).value / mix_level(mix, first, id).value;
        }
    }
    qsort(result->places + 1, result->count - 1, sizeof *result->places, compare_places);
    return result->count > 1 && result->places[1].ratio.value < 1;
}

ranking rank_setups(const case_mix *mix, metric_id id, const bool *admitted) {
    const run_data *const run = mix->run;
    ranking result = {NEW_ARRAY(ranked_setup, run_setup_count(run)), 0};
    for (size_t number = 0; mix->count > 0 && number < run_setup_count(run); ++number) {
        const setup which = run_setup(run, number);
        if (which.backend != run->floor.backend && (admitted == nullptr || admitted[number]) &&
            mix_gap(mix, which) == RUN_NONE) {
            result.places[result.count++].setup = which;
        }
    }
    /* Trimmed ratios are not quite transitive: near-equal setups can beat each other in a ring. */
    enum { MOST_CHANGES_OF_LEADER = 4 };
    for (int changes = 0;
         result.count > 0 && measure_against_first(&result, mix, id) && changes < MOST_CHANGES_OF_LEADER;
         ++changes) {
        const ranked_setup beaten = result.places[0];
        result.places[0] = result.places[1];
        result.places[1] = beaten;
    }
    return result;
}

ranking rank_case(const run_data *run, size_t case_index) {
    weighted_case only = {case_index, 1};
    return rank_setups(&(case_mix){run, &only, 1}, METRIC_FRAME, nullptr);
}

const ranked_setup *ranking_find_backend(const ranking *of, size_t backend) {
    for (size_t place = 0; place < of->count; ++place) {
        if (of->places[place].setup.backend == backend) {
            return &of->places[place];
        }
    }
    return nullptr;
}
