/* The steps of advise(), in their order. */
#ifndef HARNESS_STATS_ADVICE_STEPS_H
#define HARNESS_STATS_ADVICE_STEPS_H

#include "harness/stats/advice.h"

/* Settles which cases count, which setup is today's, and which setups may be taken. Then ranks those. */
void advice_rank(advice *given, const preferences *wanted);
/* Settles the verdict, its reasons, and the winner's place. */
void advice_judge(advice *given);

/* The setup's gain in the counted case whose spike it cuts most. The case is RUN_NONE if it surely cuts none.
 */
gain advice_spike_cut(const advice *given, setup which);
/* The case in which the setup surely has a spike that today's has not, or RUN_NONE. */
size_t advice_worsened_spike(const advice *given, setup which);

#endif
