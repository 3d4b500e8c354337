/* Which setup to take, given what the user cares about. It knows no backend by name but the default for
 * today. */
#ifndef HARNESS_STATS_ADVICE_H
#define HARNESS_STATS_ADVICE_H

#include "harness/stats/ranking.h"

#define USUAL_BACKEND "vector"
#define USUAL_ALLOCATOR "glibc"
#define FRAME_BUDGET_NS (1e9 / 60)

typedef struct goal {
    const char *name, *title;
    metric_id metric;
    unit saving_unit;
    double least_saving; /* that is worth a change */
} goal;

enum { GOAL_COUNT = 3 };
extern const goal goals[GOAL_COUNT];

typedef struct preferences {
    const goal *goal;
    double *weights;    /* at each workload's first case; NaN for its default */
    bool *barred;       /* by allocator */
    double most_bytes;  /* of peak memory, in any case that has weight */
    double most_growth; /* the same, as a ratio to today's */
    setup today;        /* its backend is RUN_NONE for the default */
} preferences;

preferences preferences_default(const run_data *run);
void preferences_free(preferences *wanted);

/* A setup, set against today's. */
typedef struct choice {
    const ranked_setup *place; /* NULL if there is none */
    figure speedup;            /* today's over this, by the goal */
    figure saving;             /* today's less this, by the goal */
    figure frame_saving_ns;
    figure memory_ratio, memory_price_bytes;
} choice;

/* A case in which another setup surely beats the winner. */
typedef struct loss {
    size_t case_index;
    setup to;
    figure ratio;
} loss;

typedef enum exclusion_kind {
    EXCLUDED_NOT,
    EXCLUDED_ALLOCATOR,
    EXCLUDED_NO_RESULT,
    EXCLUDED_MEMORY
} exclusion_kind;

/* Why a setup is not ranked. */
typedef struct exclusion {
    exclusion_kind kind;
    size_t case_index; /* where it has no result, or is past the memory cap */
    double bytes;      /* its memory there */
} exclusion;

typedef enum verdict {
    VERDICT_NONE,      /* nothing could be ranked */
    VERDICT_UNSURE,    /* there are too few rounds to tell */
    VERDICT_KEEP,      /* today's setup wins or ties */
    VERDICT_TOO_SMALL, /* the winner is surely better, but not by much */
    VERDICT_CHANGE,
    VERDICT_COUNT
} verdict;

typedef struct advice {
    const run_data *run;
    const goal *goal;
    case_mix mix;
    exclusion *exclusions; /* by setup number */
    ranking ranking;
    verdict verdict;
    bool counts_plain_objects; /* no workload has finalizers, so those without have weight after all */
    /* The rest is set unless the verdict is VERDICT_NONE. */
    bool changes_order;
    bool is_noisy;
    bool today_stands_in; /* for the default, which has no result */
    setup today;
    choice winner;
    choice cheapest_tie;            /* none if the winner is the cheapest */
    choice by_effort[EFFORT_COUNT]; /* the best that takes no more than each */
    size_t best_case;               /* where the winner saves most */
    figure best_saving;
    size_t highest_memory_case; /* where its memory price is highest */
    figure highest_memory_ratio;
    loss *losses;
    size_t loss_count;
    double noise; /* how far a typical interval in one case reaches, as a share; NaN without intervals */
} advice;

advice advise(const run_data *run, const preferences *wanted);
advice advise_by_default(const run_data *run);
void advice_free(advice *given);
effort advice_effort(const advice *given, setup which);

#endif
