/* Whether a change is worth making. "Change" needs evidence of a gain that is worth having. "Keep" and "too
 * small" need evidence that there is none. All else is "unsure". */
#include "harness/stats/advice_steps.h"

typedef struct open_question {
    doubt doubt;
    gain gain;
} open_question;

static size_t rival_count(const advice *given) {
    return given->ranking.count - 1;
}

static gain direct_gain(const advice *given, size_t position, setup from, setup to, metric_id id) {
    return gain_in_case(given->run, given->mix.cases[position].index, from, to, to, id);
}

static gain overall_gain(const advice *given, setup which) {
    return gain_over(&given->mix, given->today, which, which, given->metric);
}

static bool spikes_count(const advice *given) {
    return given->goal != GOAL_MEMORY;
}

static double least_spike(const advice *given) {
    return fmax(LEAST_SPIKE_BUDGET_SHARE * given->budget_ns, INTERRUPT_NS);
}

static double least_spike_saving(const advice *given, gain slowest) {
    return fmax(least_spike(given), LEAST_SPIKE_OWN_SHARE * slowest.today);
}

/* `tries` is how many setups could have been tested in place of `to`. */
static gain spike_cut(const advice *given, setup from, setup to, size_t tries) {
    size_t spikes = 0;
    for (size_t position = 0; position < given->mix.count; ++position) {
        const run_cell *const cell = run_cell_at(given->run, given->mix.cases[position].index, from);
        spikes += cell_figure(cell, METRIC_FRAME_SLOWEST).value >= least_spike(given);
    }
    gain greatest = {.case_index = RUN_NONE};
    for (size_t position = 0; spikes > 0 && position < given->mix.count; ++position) {
        const gain cut = direct_gain(given, position, from, to, METRIC_FRAME_SLOWEST);
        if (cut.saving.value >= fmax(least_spike_saving(given, cut), greatest.saving.value) &&
            is_surely_greater(cut.log_speedup, spikes * tries)) {
            greatest = cut;
        }
    }
    return greatest;
}

gain advice_spike_cut(const advice *given, setup which) {
    /* A leader by the mean frame was not picked for its spikes. */
    const bool is_only_try = given->goal == GOAL_FRAME && setup_equals(which, given->ranking.places[0].setup);
    return spike_cut(given, given->today, which, is_only_try ? 1 : rival_count(given));
}

size_t advice_worsened_spike(const advice *given, setup which) {
    return spikes_count(given) && !given->today_is_excluded
               ? spike_cut(given, which, given->today, 1).case_index
               : RUN_NONE;
}

static bool saves_enough(const advice *given, setup which) {
    if (!is_surely_greater(overall_gain(given, which).log_speedup, rival_count(given))) {
        return false;
    }
    for (size_t position = 0; position < given->mix.count; ++position) {
        const figure saving = direct_gain(given, position, given->today, which, given->metric).saving;
        if (saving.value >= given->least_saving && saving.low > 0) {
            return true;
        }
    }
    return false;
}

/* A cut spike does not make up for a loss in every frame. */
static bool loses_too_much(const advice *given, setup which) {
    const bool is_worse = overall_gain(given, which).speedup.value < 1 / (1 + TIE_MARGIN);
    for (size_t position = 0; is_worse && position < given->mix.count; ++position) {
        if (direct_gain(given, position, given->today, which, given->metric).saving.value <=
            -given->least_saving) {
            return true;
        }
    }
    return false;
}

static bool cuts_spike(const advice *given, setup which) {
    return spikes_count(given) && advice_spike_cut(given, which).case_index != RUN_NONE &&
           !loses_too_much(given, which);
}

/* A gain worth having that the intervals do not rule out. */
static open_question possible_gain(const advice *given, setup which) {
    const gain overall = overall_gain(given, which);
    if (!figure_has_interval(overall.speedup)) {
        return (open_question){given->run->disturbed > 0 ? DOUBT_DISTURBED : DOUBT_FEW_ROUNDS, overall};
    }
    const bool is_sure = is_surely_greater(overall.log_speedup, rival_count(given));
    for (size_t position = 0; overall.speedup.high > 1 + TIE_MARGIN && position < given->mix.count;
         ++position) {
        const gain in_case = direct_gain(given, position, given->today, which, given->metric);
        if (in_case.saving.high >= given->least_saving) {
            return (open_question){is_sure ? DOUBT_NEAR_THRESHOLD : DOUBT_NOISE, in_case};
        }
    }
    const bool may_cut_spike = spikes_count(given) && !loses_too_much(given, which);
    for (size_t position = 0; may_cut_spike && position < given->mix.count; ++position) {
        const gain cut = direct_gain(given, position, given->today, which, METRIC_FRAME_SLOWEST);
        if (cut.saving.high >= least_spike_saving(given, cut)) {
            return (open_question){DOUBT_SPIKE, cut};
        }
    }
    return (open_question){DOUBT_NONE, overall};
}

/* The best-ranked setup that makes no spike worse. */
static const ranked_setup *find_favourite(advice *given) {
    const ranked_setup *const leader = given->ranking.places;
    const size_t worsened = advice_worsened_spike(given, leader->setup);
    if (worsened == RUN_NONE) {
        return leader;
    }
    given->leader_worsens_spike = true;
    given->worsened_spike =
        gain_in_case(given->run, worsened, given->today, leader->setup, leader->setup, METRIC_FRAME_SLOWEST);
    const ranked_setup *place = leader + 1;
    while (advice_worsened_spike(given, place->setup) != RUN_NONE) { /* today's own place ends this */
        ++place;
    }
    return place;
}

static bool is_candidate(const advice *given, const ranked_setup *place) {
    return !setup_equals(place->setup, given->today) &&
           advice_worsened_spike(given, place->setup) == RUN_NONE;
}

/* A setup that is surely behind the favourite is taken only if the favourite surely has too little to offer.
 */
static bool find_sure_gain(advice *given) {
    const ranked_setup *const favourite = given->winner.place;
    const bool favourite_is_open = !setup_equals(favourite->setup, given->today) &&
                                   possible_gain(given, favourite->setup).doubt != DOUBT_NONE;
    for (const ranked_setup *place = favourite; place < given->ranking.places + given->ranking.count;
         ++place) {
        if ((place == favourite || place->tied || !favourite_is_open) && is_candidate(given, place)) {
            given->saves_enough = saves_enough(given, place->setup);
            given->cuts_spike = cuts_spike(given, place->setup);
            if (given->saves_enough || given->cuts_spike) {
                given->winner.place = place;
                return true;
            }
        }
    }
    return false;
}

static void find_doubt(advice *given, bool winner_is_better) {
    for (size_t index = 0; given->doubt == DOUBT_NONE && index < given->ranking.count; ++index) {
        const ranked_setup *const place = &given->ranking.places[index];
        if (is_candidate(given, place)) {
            open_question found = possible_gain(given, place->setup);
            if (found.doubt == DOUBT_NONE && !winner_is_better && found.gain.speedup.high > 1 + WIDEST_TIE) {
                found.doubt = DOUBT_NOISE;
            }
            given->doubt = found.doubt;
            given->doubtful = place->setup;
            given->doubtful_gain = found.gain;
        }
    }
    if (given->doubt == DOUBT_NONE && given->run->unmeasured > 0 && advice_has_role(given, CASE_UNMEASURED)) {
        given->doubt = DOUBT_UNFINISHED;
    }
    if (given->doubt == DOUBT_NONE && given->run->rounds < FEWEST_ROUNDS) {
        given->doubt = DOUBT_FEW_ROUNDS;
    }
}

void advice_judge(advice *given) {
    if (advice_has_role(given, CASE_DISTURBED) || given->run->disturbed_kept > 0) {
        given->doubt = DOUBT_DISTURBED;
    }
    if (given->ranking.count == 0) {
        given->verdict = VERDICT_NONE;
        return;
    }
    given->winner.place = find_favourite(given);
    if (given->doubt != DOUBT_NONE) {
        given->verdict = VERDICT_UNSURE;
    } else if (given->today_is_excluded || find_sure_gain(given)) {
        given->verdict = VERDICT_CHANGE;
    } else {
        const bool is_better = is_surely_greater(overall_gain(given, given->winner.place->setup).log_speedup,
                                                 rival_count(given));
        find_doubt(given, is_better);
        given->verdict = given->doubt != DOUBT_NONE ? VERDICT_UNSURE
                         : is_better                ? VERDICT_TOO_SMALL
                                                    : VERDICT_KEEP;
    }
}
