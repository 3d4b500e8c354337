/* What happens along the varied keys, in words. */
#ifndef HARNESS_REPORT_CURVE_TEXT_H
#define HARNESS_REPORT_CURVE_TEXT_H

#include "harness/report/words.h"
#include "harness/stats/curves.h"

/* "sprite-churn-v3 by size, with retained=10%" */
label show_curve(const run_data *run, const curve *along);

/* From how many objects a frame the advised setup pays. */
void describe_break_evens(document *doc, const advice *given, const curve_list *curves);
/* Where the winner changes along each key, and what each winner costs in memory. */
void describe_winners(document *doc, const advice *given, const curve_list *curves, detail level);
/* What the key means, and the saving at each point. */
void describe_curve(document *doc, const advice *given, const curve *along);
/* Who wins, for each grid of two keys. */
void describe_winner_maps(document *doc, const run_data *run);

#endif
