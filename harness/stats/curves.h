/* What happens along a varied key: where the winner changes, and where a change starts to pay. */
#ifndef HARNESS_STATS_CURVES_H
#define HARNESS_STATS_CURVES_H

#include "harness/stats/advice.h"

/* Neighbouring points at which one setup is the best by the goal, or tied with it. */
typedef struct stretch {
    size_t first, last; /* positions in the curve */
    setup winner;
    gain memory; /* against today's, at the point where the ratio is highest */
} stretch;

typedef enum break_even_kind {
    BREAK_EVEN_NONE, /* the objects a frame hardly differ along this key, or there is nothing to change to */
    BREAK_EVEN_BETWEEN, /* at about `objects`, on the line between two measured points */
    BREAK_EVEN_BELOW,   /* every point saves enough; `objects` is the fewest measured */
    BREAK_EVEN_ABOVE,   /* the point with the most objects does not save enough; `objects` is that number */
} break_even_kind;

/* From how many objects a frame the advice's winner saves LEAST_SAVING_SHARE of the budget. */
typedef struct break_even {
    break_even_kind kind;
    double objects;
    double fewer, more; /* for BREAK_EVEN_BETWEEN, the objects a frame of the two points */
} break_even;

typedef struct curve_point {
    size_t case_index;
    const char *value; /* of the key */
    double objects;    /* made in a mean frame */
} curve_point;

/* Two or more points of one workload that differ in one key alone, in the order given. A grid has a curve for
 * each of its rows and columns. Points that cannot be ranked are left out. */
typedef struct curve {
    const char *key;
    curve_point *points;
    stretch *stretches; /* as few as can be: the winner changes from each to the next */
    size_t point_count, stretch_count;
    break_even break_even;
} curve;

typedef struct curve_list {
    curve *items;
    size_t count;
} curve_list;

/* Empty with VERDICT_NONE. Only the setups that the advice ranks can win. */
curve_list curves_find(const advice *given);
void curves_free(curve_list *list);

#endif
