/* Orders setups over a weighted set of cases, and says which the data cannot separate from the best. */
#ifndef HARNESS_STATS_RANKING_H
#define HARNESS_STATS_RANKING_H

#include "harness/stats/metrics.h"

constexpr double TIE_MARGIN = 0.03;
/* While a setup may still be this much better, today's is not shown to be as good, however light the load. */
constexpr double WIDEST_TIE = 0.10;

typedef struct weighted_case {
    size_t index;
    double weight;
} weighted_case;

/* The cases that a question is about. Only the ratios of the weights matter. */
typedef struct case_mix {
    const run_data *run;
    weighted_case *cases;
    size_t count;
} case_mix;

/* How many of a case's cells, the floor's aside, have this outcome. */
size_t case_count_outcome(const run_data *run, size_t case_index, outcome wanted);

/* Leaves out a case that has no weight, no result, or a setup that was disturbed or has not had its first
 * round. Free `cases` when done. */
void mix_add(case_mix *mix, size_t case_index, double weight);
/* The first case in which the setup has no result, or RUN_NONE. */
size_t mix_gap(const case_mix *mix, setup which);
/* The weighted mean over the cases. */
estimate mix_contrast(const case_mix *mix, setup one, setup other, metric_id id, contrast how);
figure mix_ratio(const case_mix *mix, setup one, setup other, metric_id id);
/* The weighted geometric mean of the setup's own figures. */
figure mix_level(const case_mix *mix, setup which, metric_id id);

/* True if a ratio, given by its logarithm, is past the margin and surely above 1, as one of `comparisons`. */
bool is_surely_greater(estimate log_ratio, size_t comparisons);

typedef struct ranked_setup {
    setup setup;
    figure ratio; /* to the winner */
    bool tied;    /* true of the winner too */
} ranked_setup;

/* Best first. Free `places` when done. */
typedef struct ranking {
    ranked_setup *places;
    size_t count;
} ranking;

/* Ranks, lowest first, the setups that have a result in every case. `admitted` is by setup number; NULL
 * admits all. The floor is never ranked. */
ranking rank_setups(const case_mix *mix, metric_id id, const bool *admitted);
/* By the whole frame, in one case. */
ranking rank_case(const run_data *run, size_t case_index);
/* The backend's best place, or NULL. */
const ranked_setup *ranking_find_backend(const ranking *of, size_t backend);

#endif
