/* Which setup to take, given what the user cares about. docs/statistics.md gives the rules. */
#ifndef HARNESS_STATS_ADVICE_H
#define HARNESS_STATS_ADVICE_H

#include "harness/stats/gain.h"
#include "harness/stats/preferences.h"

/* The least saving that is worth a change, as a share of the budget. */
constexpr double LEAST_SAVING_SHARE = 0.01;
constexpr double LEAST_MEMORY_SAVING_BYTES = MEGABYTE;
/* A spike is one frame, so cutting it must save more: this share of the budget, and this share of itself. */
constexpr double LEAST_SPIKE_BUDGET_SHARE = 0.10;
constexpr double LEAST_SPIKE_OWN_SHARE = 0.20;

/* A setup, set against today's. Its gains are means over the counted cases, unless they name a case. Where
 * points of a varied key are counted, `frame` and `memory` are of the point that saves most. */
typedef struct choice {
    const ranked_setup *place; /* NULL if there is none */
    gain by_goal;              /* the same as `frame` or `memory`, or by the slowest frame */
    gain frame;                /* the mean frame */
    gain slowest; /* in the counted case whose spike it cuts most, else in the one with today's slowest frame
                   */
    gain memory;  /* by advice.memory_metric */
} choice;

typedef enum case_role {
    CASE_COUNTED,
    CASE_VARIED_POINT,  /* its workload's plain case stands for it */
    CASE_NO_FINALIZERS, /* unlike the objects of a C++ engine */
    CASE_NO_WEIGHT,     /* as the user asked */
    CASE_DISTURBED,     /* it would count, but some setup has too few samples that were not disturbed */
    CASE_UNMEASURED,    /* it would count, but some setup has had no round yet, or none has a result */
    CASE_ROLE_COUNT
} case_role;

/* The winner against today's setup, in one case. */
typedef struct case_finding {
    case_role role;
    gain frame, slowest, memory;
    late_frames today_late, winner_late; /* frames over the budget */
} case_finding;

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
    VERDICT_UNSURE,    /* `doubt` says why */
    VERDICT_KEEP,      /* the run shows that no gain worth having is left */
    VERDICT_TOO_SMALL, /* the winner is surely better, and surely not by enough */
    VERDICT_CHANGE,    /* one or more of the three reasons below holds */
    VERDICT_COUNT
} verdict;

typedef enum doubt {
    DOUBT_NONE,
    DOUBT_FEW_ROUNDS,     /* too few for an interval */
    DOUBT_DISTURBED,      /* a case is CASE_DISTURBED, or disturbed samples were kept */
    DOUBT_UNFINISHED,     /* a case that would count has not been measured yet */
    DOUBT_NOISE,          /* `doubtful` may or may not be better than today's setup */
    DOUBT_NEAR_THRESHOLD, /* `doubtful` is surely better, but its saving may or may not be enough */
    DOUBT_SPIKE,          /* `doubtful` may or may not cut a spike */
    DOUBT_COUNT
} doubt;

typedef struct advice {
    const run_data *run;
    double budget_ns;
    double least_saving;   /* that is worth a change, by the goal: nanoseconds or bytes */
    case_mix mix;          /* the counted cases */
    case_finding *cases;   /* by case index. With VERDICT_NONE only the roles are set. */
    exclusion *exclusions; /* by setup number */
    ranking ranking;
    goal goal;
    metric_id metric;        /* that the goal ranks by */
    metric_id memory_metric; /* what the workload adds; the whole peak for programs and for format 1 */
    verdict verdict;
    doubt doubt;               /* also set with VERDICT_NONE, if that is why */
    bool counts_plain_objects; /* no workload has finalizers, so those without have weight after all */
    bool counts_points;        /* two or more points of one workload are counted */
    bool counts_trace;
    bool counts_trace_without_uses;

    /* The rest is set unless the verdict is VERDICT_NONE. The first three are the reasons for VERDICT_CHANGE.
     */
    bool saves_enough; /* by the goal, in `best.case_index` */
    bool cuts_spike;   /* in `winner.slowest.case_index` */
    bool today_is_excluded;
    bool today_stands_in;      /* for the default or the stated one, which has no result */
    bool leader_worsens_spike; /* which is why it is not the winner; `worsened_spike` says where */
    bool changes_order;        /* of finalizers */
    bool is_noisy;
    double noise; /* how far a typical interval in one case reaches, as a share; NaN without intervals */
    setup today;
    choice winner;                  /* the ranking's leader, unless a gain or a spike speaks for another */
    choice cheapest_tie;            /* none if the winner is the cheapest */
    choice by_effort[EFFORT_COUNT]; /* the best that takes no more than each */
    gain best;                      /* the winner by the goal, in the counted case where it saves most */
    gain highest_price; /* the winner's memory, in the counted case where its ratio to today's is highest */
    gain worsened_spike;
    setup doubtful; /* for DOUBT_NOISE, DOUBT_NEAR_THRESHOLD and DOUBT_SPIKE */
    gain doubtful_gain;
    loss *losses;
    size_t loss_count;
} advice;

advice advise(const run_data *run, const preferences *wanted);
advice advise_by_default(const run_data *run);
void advice_free(advice *given);

effort advice_effort(const advice *given, setup which);
bool advice_has_role(const advice *given, case_role role);
/* Against today's setup, in one case, or over the counted ones if that is RUN_NONE. */
gain advice_gain(const advice *given, size_t case_index, setup which, metric_id id);
/* A setup's figure over the counted cases, for a ranking's table. It agrees with the ranking's ratios and
 * with the gains. The setup may be the floor. */
double advice_level(const advice *given, setup which, metric_id id);

#endif
