#include "harness/stats/advice.h"

#include <string.h>

#define NOISY_REACH 0.10
#define CLEAR_MEMORY_GAP 0.10

const goal goals[GOAL_COUNT] = {
    {"frame", "whole frame time", METRIC_FRAME, UNIT_MICROSECONDS, FRAME_BUDGET_NS / 100},
    {"tail", "the slowest 1% of frames", METRIC_FRAME_TAIL, UNIT_MICROSECONDS, FRAME_BUDGET_NS / 100},
    {"memory", "peak memory", METRIC_MEMORY, UNIT_BYTES, MEGABYTE},
};

preferences preferences_default(const run_data *run) {
    preferences wanted = {.goal = &goals[0],
                          .weights = NEW_ARRAY(double, run->case_count),
                          .barred = NEW_ARRAY(bool, run->allocator_count),
                          .most_bytes = INFINITY,
                          .most_growth = INFINITY,
                          .today = {RUN_NONE, 0}};
    for (size_t index = 0; index < run->case_count; ++index) {
        wanted.weights[index] = NAN;
    }
    return wanted;
}

void preferences_free(preferences *wanted) {
    free(wanted->weights);
    free(wanted->barred);
}

/* A workload's weight goes to its plain case, or is shared among its points: sweeping it gives it no more
 * say. */
static void weigh_cases(advice *given, const preferences *wanted) {
    const run_data *const run = given->run;
    double *const sharers = NEW_ARRAY(double, run->case_count);
    for (size_t index = 0; index < run->case_count; ++index) {
        sharers[run->cases[index].first_of_workload] += run->cases[index].is_headline;
    }
    for (size_t index = 0; index < run->case_count; ++index) {
        const run_case *const item = &run->cases[index];
        const double stated = wanted->weights[item->first_of_workload];
        const double usual = item->has_finalizers || given->counts_plain_objects;
        if (item->is_headline) {
            mix_add(&given->mix, index, (isnan(stated) ? usual : stated) / sharers[item->first_of_workload]);
        }
    }
    free(sharers);
}

static void settle_today(advice *given, const preferences *wanted) {
    const run_data *const run = given->run;
    given->today = wanted->today;
    if (given->today.backend != RUN_NONE) {
        return;
    }
    const setup usual = {run_find_backend(run, USUAL_BACKEND), run_find_allocator(run, USUAL_ALLOCATOR)};
    int best_likeness = -1;
    for (size_t number = 0; number < run_setup_count(run); ++number) {
        const setup which = run_setup(run, number);
        const int likeness = 2 * (which.backend == usual.backend) + (which.allocator == usual.allocator);
        if (likeness > best_likeness && which.backend != run->floor.backend &&
            mix_gap(&given->mix, which) == RUN_NONE) {
            best_likeness = likeness;
            given->today = which;
        }
    }
    given->today_stands_in = !setup_equals(given->today, usual);
}

static estimate in_case(const advice *given, size_t case_index, setup one, setup other, metric_id id,
                        contrast how) {
    return cells_contrast(run_cell_at(given->run, case_index, one),
                          run_cell_at(given->run, case_index, other), id, how);
}

static exclusion find_exclusion(const advice *given, const preferences *wanted, setup which) {
    const run_data *const run = given->run;
    if (wanted->barred[which.allocator]) {
        return (exclusion){.kind = EXCLUDED_ALLOCATOR};
    }
    const size_t gap = mix_gap(&given->mix, which);
    if (gap != RUN_NONE) {
        return (exclusion){.kind = EXCLUDED_NO_RESULT, .case_index = gap};
    }
    for (size_t index = 0; index < given->mix.count; ++index) {
        const size_t case_index = given->mix.cases[index].index;
        const double bytes = cell_figure(run_cell_at(run, case_index, which), METRIC_MEMORY).value;
        const double today = cell_figure(run_cell_at(run, case_index, given->today), METRIC_MEMORY).value;
        if (bytes > wanted->most_bytes || bytes > today * wanted->most_growth) {
            return (exclusion){EXCLUDED_MEMORY, case_index, bytes};
        }
    }
    return (exclusion){.kind = EXCLUDED_NOT};
}

effort advice_effort(const advice *given, setup which) {
    return which.backend == given->today.backend ? EFFORT_ALLOCATOR
                                                 : given->run->backends[which.backend].adoption;
}

static figure difference(const advice *given, setup one, setup other, metric_id id) {
    const figure found =
        estimate_figure(mix_contrast(&given->mix, one, other, id, CONTRAST_DIFFERENCE), RISK);
    return setup_equals(one, other) ? (figure){0, NAN, NAN} : found;
}

static choice weigh_choice(const advice *given, const ranked_setup *place) {
    const setup which = place->setup;
    return (choice){
        .place = place,
        .speedup = mix_ratio(&given->mix, given->today, which, given->goal->metric),
        .saving = difference(given, given->today, which, given->goal->metric),
        .frame_saving_ns = difference(given, given->today, which, METRIC_FRAME),
        .memory_ratio = mix_ratio(&given->mix, which, given->today, METRIC_MEMORY),
        .memory_price_bytes = difference(given, which, given->today, METRIC_MEMORY),
    };
}

static choice best_within(const advice *given, effort most) {
    for (size_t place = 0; place < given->ranking.count; ++place) {
        if (advice_effort(given, given->ranking.places[place].setup) <= most) {
            return weigh_choice(given, &given->ranking.places[place]);
        }
    }
    return (choice){0};
}

/* Less effort first, then clearly less memory, then keeping today's allocator. */
static bool is_cheaper(const advice *given, setup one, setup other) {
    if (advice_effort(given, one) != advice_effort(given, other)) {
        return advice_effort(given, one) < advice_effort(given, other);
    }
    const double memory = mix_contrast(&given->mix, one, other, METRIC_MEMORY, CONTRAST_LOG_RATIO).mean;
    if (fabs(memory) > log1p(CLEAR_MEMORY_GAP)) {
        return memory < 0;
    }
    return one.allocator == given->today.allocator && other.allocator != given->today.allocator;
}

static choice cheapest_tie(const advice *given) {
    const ranked_setup *const places = given->ranking.places;
    size_t cheapest = 0;
    for (size_t place = 1; place < given->ranking.count; ++place) {
        if (places[place].tied && is_cheaper(given, places[place].setup, places[cheapest].setup)) {
            cheapest = place;
        }
    }
    return cheapest > 0 ? weigh_choice(given, &places[cheapest]) : (choice){0};
}

static void find_extremes(advice *given, setup winner) {
    for (size_t index = 0; index < given->mix.count; ++index) {
        const size_t at = given->mix.cases[index].index;
        const figure saving = estimate_figure(
            in_case(given, at, given->today, winner, given->goal->metric, CONTRAST_DIFFERENCE), RISK);
        const figure memory =
            estimate_exp(in_case(given, at, winner, given->today, METRIC_MEMORY, CONTRAST_LOG_RATIO), RISK);
        if (index == 0 || saving.value > given->best_saving.value) {
            given->best_case = at;
            given->best_saving = saving;
        }
        if (index == 0 || memory.value > given->highest_memory_ratio.value) {
            given->highest_memory_case = at;
            given->highest_memory_ratio = memory;
        }
    }
}

/* Looks in every case, with weight or without, at the ranked setups and today's. */
static void find_losses(advice *given, setup winner) {
    given->losses = NEW_ARRAY(loss, given->run->case_count);
    for (size_t at = 0; at < given->run->case_count; ++at) {
        loss worst = {at, winner, {1, NAN, NAN}};
        for (size_t place = 0; place < given->ranking.count; ++place) {
            const setup rival = place == 0 ? given->today : given->ranking.places[place].setup;
            const estimate behind =
                in_case(given, at, winner, rival, given->goal->metric, CONTRAST_LOG_RATIO);
            if (exp(behind.mean) > worst.ratio.value && is_surely_greater(behind, given->ranking.count - 1)) {
                worst = (loss){at, rival, estimate_exp(behind, RISK)};
            }
        }
        if (!setup_equals(worst.to, winner)) {
            given->losses[given->loss_count++] = worst;
        }
    }
}

static double measure_noise(const advice *given, setup winner) {
    const size_t rivals = given->ranking.count - 1;
    double *const reaches = NEW_ARRAY(double, given->mix.count *rivals);
    for (size_t index = 0; index < given->mix.count * rivals; ++index) {
        const setup rival = given->ranking.places[1 + index % rivals].setup;
        const figure ratio = estimate_exp(in_case(given, given->mix.cases[index / rivals].index, rival,
                                                  winner, given->goal->metric, CONTRAST_LOG_RATIO),
                                          RISK);
        reaches[index] = ratio.high / ratio.value - 1;
    }
    const double typical = median(reaches, given->mix.count * rivals);
    free(reaches);
    return typical;
}

static verdict judge(const advice *given, setup winner) {
    const run_data *const run = given->run;
    const estimate gain =
        mix_contrast(&given->mix, given->today, winner, given->goal->metric, CONTRAST_LOG_RATIO);
    if (given->exclusions[given->today.backend * run->allocator_count + given->today.allocator].kind !=
        EXCLUDED_NOT) {
        return VERDICT_CHANGE;
    }
    if (isnan(gain.variance)) {
        return VERDICT_UNSURE;
    }
    if (!is_surely_greater(gain, given->ranking.count - 1)) {
        return VERDICT_KEEP;
    }
    return given->winner.saving.value < given->goal->least_saving ? VERDICT_TOO_SMALL : VERDICT_CHANGE;
}

advice advise(const run_data *run, const preferences *wanted) {
    advice given = {.run = run, .goal = wanted->goal, .mix = {.run = run}};
    weigh_cases(&given, wanted);
    if (given.mix.count == 0) {
        given.counts_plain_objects = true;
        weigh_cases(&given, wanted);
    }
    settle_today(&given, wanted);
    given.exclusions = NEW_ARRAY(exclusion, run_setup_count(run));
    bool *const admitted = NEW_ARRAY(bool, run_setup_count(run));
    for (size_t number = 0; number < run_setup_count(run); ++number) {
        if (run_setup(run, number).backend != run->floor.backend) {
            given.exclusions[number] = find_exclusion(&given, wanted, run_setup(run, number));
            admitted[number] = given.exclusions[number].kind == EXCLUDED_NOT;
        }
    }
    given.ranking = rank_setups(&given.mix, given.goal->metric, admitted);
    free(admitted);
    if (given.ranking.count == 0) {
        return given;
    }
    const setup winner = given.ranking.places[0].setup;
    for (effort level = EFFORT_ALLOCATOR; level < EFFORT_COUNT; ++level) {
        given.by_effort[level] = best_within(&given, level);
    }
    given.winner = given.by_effort[EFFORT_COUNT - 1];
    given.cheapest_tie = cheapest_tie(&given);
    find_extremes(&given, winner);
    find_losses(&given, winner);
    given.changes_order = strcmp(run->backends[winner.backend].drain_order,
                                 run->backends[given.today.backend].drain_order) != 0;
    given.noise = measure_noise(&given, winner);
    given.is_noisy = given.noise > NOISY_REACH;
    given.verdict = judge(&given, winner);
    return given;
}

advice advise_by_default(const run_data *run) {
    preferences wanted = preferences_default(run);
    const advice given = advise(run, &wanted);
    preferences_free(&wanted);
    return given;
}

void advice_free(advice *given) {
    free(given->exclusions);
    free(given->losses);
    free(given->ranking.places);
    free(given->mix.cases);
}
