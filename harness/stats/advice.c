/* The figures that go with a verdict. */
#include "harness/stats/advice_steps.h"

#include <string.h>

constexpr double NOISY_REACH = 0.10;
constexpr double CLEAR_MEMORY_GAP = 0.10;

effort advice_effort(const advice *given, setup which) {
    return which.backend == given->today.backend ? EFFORT_ALLOCATOR
                                                 : given->run->backends[which.backend].adoption;
}

bool advice_has_role(const advice *given, case_role role) {
    for (size_t index = 0; index < given->run->case_count; ++index) {
        if (given->cases[index].role == role) {
            return true;
        }
    }
    return false;
}

gain advice_gain(const advice *given, size_t case_index, setup which, metric_id id) {
    const setup leader = given->ranking.places[0].setup;
    return case_index == RUN_NONE ? gain_over(&given->mix, given->today, which, leader, id)
                                  : gain_in_case(given->run, case_index, given->today, which, leader, id);
}

double advice_level(const advice *given, setup which, metric_id id) {
    return advice_gain(given, RUN_NONE, which, id).other;
}

typedef double gain_measure(gain of);

static double saving_of(gain of) {
    return of.saving.value;
}

static double price_of(gain of) {
    return gain_price(of).value;
}

static double today_of(gain of) {
    return of.today;
}

/* The gain in the counted case where it measures most. */
static gain greatest_gain(const advice *given, setup which, metric_id id, gain_measure *measure) {
    gain greatest = advice_gain(given, given->mix.cases[0].index, which, id);
    for (size_t position = 1; position < given->mix.count; ++position) {
        const gain found = advice_gain(given, given->mix.cases[position].index, which, id);
        greatest = measure(found) > measure(greatest) ? found : greatest;
    }
    return greatest;
}

static choice weigh_choice(const advice *given, const ranked_setup *place) {
    const setup which = place->setup;
    const size_t at =
        given->counts_points ? greatest_gain(given, which, given->metric, saving_of).case_index : RUN_NONE;
    const size_t spike = advice_spike_cut(given, which).case_index;
    return (choice){
        .place = place,
        .by_goal = advice_gain(given, at, which, given->metric),
        .frame = advice_gain(given, at, which, METRIC_FRAME),
        .slowest = spike != RUN_NONE ? advice_gain(given, spike, which, METRIC_FRAME_SLOWEST)
                                     : greatest_gain(given, which, METRIC_FRAME_SLOWEST, today_of),
        .memory = advice_gain(given, at, which, given->memory_metric),
    };
}

static choice best_within(const advice *given, effort most) {
    if (advice_effort(given, given->winner.place->setup) <= most) {
        return given->winner;
    }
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
    const double memory =
        mix_contrast(&given->mix, one, other, given->memory_metric, CONTRAST_LOG_RATIO).mean;
    if (fabs(memory) > log1p(CLEAR_MEMORY_GAP)) {
        return memory < 0;
    }
    return one.allocator == given->today.allocator && other.allocator != given->today.allocator;
}

/* Where a spike is a reason to change, a tie must cut one too. */
static choice cheapest_tie(const advice *given) {
    const ranked_setup *cheapest = given->winner.place;
    for (size_t index = 0; index < given->ranking.count; ++index) {
        const ranked_setup *const place = &given->ranking.places[index];
        if (place->tied && is_cheaper(given, place->setup, cheapest->setup) &&
            advice_worsened_spike(given, place->setup) == RUN_NONE &&
            (!given->cuts_spike || advice_spike_cut(given, place->setup).case_index != RUN_NONE)) {
            cheapest = place;
        }
    }
    return cheapest != given->winner.place ? weigh_choice(given, cheapest) : (choice){0};
}

static void find_case_figures(advice *given, setup winner) {
    for (size_t at = 0; at < given->run->case_count; ++at) {
        case_finding *const found = &given->cases[at];
        found->frame = advice_gain(given, at, winner, METRIC_FRAME);
        found->slowest = advice_gain(given, at, winner, METRIC_FRAME_SLOWEST);
        found->memory = advice_gain(given, at, winner, given->memory_metric);
        found->today_late = cell_late_frames(run_cell_at(given->run, at, given->today), given->budget_ns);
        found->winner_late = cell_late_frames(run_cell_at(given->run, at, winner), given->budget_ns);
    }
}

static estimate log_ratio_in_case(const advice *given, size_t case_index, setup one, setup other) {
    return cells_contrast(run_cell_at(given->run, case_index, one),
                          run_cell_at(given->run, case_index, other), given->metric, CONTRAST_LOG_RATIO);
}

/* Looks in every case, counted or not, at the ranked setups and today's. */
static void find_losses(advice *given, setup winner) {
    for (size_t at = 0; at < given->run->case_count; ++at) {
        loss worst = {at, winner, {1, NAN, NAN}};
        for (size_t index = 0; index < given->ranking.count; ++index) {
            const ranked_setup *const place = &given->ranking.places[index];
            const setup rival = place == given->winner.place ? given->today : place->setup;
            const estimate behind = log_ratio_in_case(given, at, winner, rival);
            if (exp(behind.mean) > worst.ratio.value && is_surely_greater(behind, given->ranking.count - 1)) {
                worst = (loss){at, rival, estimate_exp(behind, RISK)};
            }
        }
        if (!setup_equals(worst.to, winner)) {
            LIST_APPEND(given->losses, given->loss_count, worst);
        }
    }
}

static double measure_noise(const advice *given) {
    const ranked_setup *const places = given->ranking.places;
    const size_t rivals = given->ranking.count - 1;
    const size_t count = given->mix.count * rivals;
    double *const reaches = NEW_ARRAY(double, count);
    for (size_t index = 0; index < count; ++index) {
        const figure ratio =
            estimate_exp(log_ratio_in_case(given, given->mix.cases[index / rivals].index,
                                           places[1 + index % rivals].setup, places[0].setup),
                         RISK);
        reaches[index] = ratio.high / ratio.value - 1;
    }
    const double typical = median(reaches, count);
    free(reaches);
    return typical;
}

static void add_figures(advice *given) {
    const run_backend *const backends = given->run->backends;
    const setup winner = given->winner.place->setup;
    given->winner = weigh_choice(given, given->winner.place);
    for (effort level = EFFORT_ALLOCATOR; level < EFFORT_COUNT; ++level) {
        given->by_effort[level] = best_within(given, level);
    }
    given->cheapest_tie = cheapest_tie(given);
    given->best = greatest_gain(given, winner, given->metric, saving_of);
    given->highest_price = greatest_gain(given, winner, given->memory_metric, price_of);
    find_case_figures(given, winner);
    find_losses(given, winner);
    given->changes_order =
        strcmp(backends[winner.backend].drain_order, backends[given->today.backend].drain_order) != 0;
    given->noise = measure_noise(given);
    given->is_noisy = given->noise > NOISY_REACH;
}

advice advise(const run_data *run, const preferences *wanted) {
    const metric_id by_goal[GOAL_COUNT] = {METRIC_FRAME, METRIC_FRAME_SLOWEST, run_memory_metric(run)};
    advice given = {
        .run = run,
        .goal = wanted->goal,
        .metric = by_goal[wanted->goal],
        .memory_metric = by_goal[GOAL_MEMORY],
        .budget_ns = wanted->budget_ns,
        .least_saving =
            wanted->goal == GOAL_MEMORY ? LEAST_MEMORY_SAVING_BYTES : LEAST_SAVING_SHARE * wanted->budget_ns,
        .mix = {.run = run},
        .cases = NEW_ARRAY(case_finding, run->case_count),
        .exclusions = NEW_ARRAY(exclusion, run_setup_count(run)),
    };
    advice_rank(&given, wanted);
    advice_judge(&given);
    if (given.verdict != VERDICT_NONE) {
        add_figures(&given);
    }
    return given;
}

advice advise_by_default(const run_data *run) {
    preferences wanted = preferences_default(run);
    const advice given = advise(run, &wanted);
    preferences_free(&wanted);
    return given;
}

void advice_free(advice *given) {
    free(given->cases);
    free(given->exclusions);
    free(given->losses);
    free(given->ranking.places);
    free(given->mix.cases);
}
