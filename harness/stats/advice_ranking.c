/* Which cases count, and which setups are ranked. */
#include "harness/stats/advice_steps.h"

static case_role role_of_uncounted(const advice *given, size_t case_index, double stated, double weight) {
    if (!given->run->cases[case_index].is_headline) {
        return CASE_VARIED_POINT;
    }
    if (weight == 0) {
        return isnan(stated) ? CASE_NO_FINALIZERS : CASE_NO_WEIGHT;
    }
    return case_count_outcome(given->run, case_index, OUTCOME_DISTURBED) > 0 ? CASE_DISTURBED
                                                                             : CASE_UNMEASURED;
}

/* A workload's weight goes to its plain case, or is shared among its points: varying it gives it no more say.
 */
static void weigh_cases(advice *given, const preferences *wanted) {
    const run_data *const run = given->run;
    double *const sharers = NEW_ARRAY(double, run->case_count);
    for (size_t index = 0; index < run->case_count; ++index) {
        sharers[run->cases[index].first_of_workload] += run->cases[index].is_headline;
    }
    for (size_t index = 0; index < run->case_count; ++index) {
        const run_case *const item = &run->cases[index];
        const double stated = wanted->weights[item->first_of_workload];
        const double usual = item->has_finalizers || given->counts_plain_objects || run->plan.of_programs;
        const double weight = isnan(stated) ? usual : stated;
        const size_t earlier = given->mix.count;
        if (item->is_headline) {
            mix_add(&given->mix, index, weight / sharers[item->first_of_workload]);
        }
        if (given->mix.count > earlier) {
            given->cases[index].role = CASE_COUNTED;
            given->counts_points = given->counts_points || sharers[item->first_of_workload] > 1;
            given->counts_trace = given->counts_trace || item->is_trace;
            given->counts_trace_without_uses =
                given->counts_trace_without_uses || (item->is_trace && !item->plays_uses);
        } else {
            given->cases[index].role = role_of_uncounted(given, index, stated, weight);
        }
    }
    free(sharers);
}

/* The stated setup or the usual one, or else the one most like it that has a result. */
static void settle_today(advice *given, const preferences *wanted) {
    const run_data *const run = given->run;
    const setup usual = wanted->today.backend != RUN_NONE ? wanted->today
                                                          : (setup){run_find_backend(run, USUAL_BACKEND),
                                                                    run_find_allocator(run, USUAL_ALLOCATOR)};
    int best_likeness = -1;
    given->today = usual;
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

static exclusion find_exclusion(const advice *given, const preferences *wanted, setup which) {
    if (wanted->barred[which.allocator]) {
        return (exclusion){.kind = EXCLUDED_ALLOCATOR};
    }
    const size_t gap = mix_gap(&given->mix, which);
    if (gap != RUN_NONE) {
        return (exclusion){.kind = EXCLUDED_NO_RESULT, .case_index = gap};
    }
    const metric_id id = given->memory_metric;
    for (size_t index = 0; index < given->mix.count; ++index) {
        const size_t at = given->mix.cases[index].index;
        const double bytes = cell_figure(run_cell_at(given->run, at, which), id).value;
        const double today = cell_figure(run_cell_at(given->run, at, given->today), id).value;
        if (bytes > wanted->memory_cap_bytes ||
            bytes > fmax(today, LEAST_MEMORY_SAVING_BYTES) * wanted->memory_cap_ratio) {
            return (exclusion){EXCLUDED_MEMORY, at, bytes};
        }
    }
    return (exclusion){.kind = EXCLUDED_NOT};
}

void advice_rank(advice *given, const preferences *wanted) {
    const run_data *const run = given->run;
    weigh_cases(given, wanted);
    if (given->mix.count == 0 && !advice_has_role(given, CASE_DISTURBED)) {
        given->counts_plain_objects = true;
        weigh_cases(given, wanted);
    }
    settle_today(given, wanted);
    bool *const admitted = NEW_ARRAY(bool, run_setup_count(run));
    for (size_t number = 0; number < run_setup_count(run); ++number) {
        const setup which = run_setup(run, number);
        if (which.backend != run->floor.backend) {
            given->exclusions[number] = find_exclusion(given, wanted, which);
            admitted[number] = given->exclusions[number].kind == EXCLUDED_NOT;
            given->today_is_excluded =
                given->today_is_excluded || (!admitted[number] && setup_equals(which, given->today));
        }
    }
    given->ranking = rank_setups(&given->mix, given->metric, admitted);
    free(admitted);
}
