/* The tables that set the setups against each other. */
#ifndef HARNESS_REPORT_RANKING_TEXT_H
#define HARNESS_REPORT_RANKING_TEXT_H

#include "harness/report/words.h"

/* Nothing with VERDICT_NONE. */
void describe_ranking(document *doc, const advice *given);
void describe_exclusions(document *doc, const advice *given);
/* How each backend works, or each program's command, and the allocators with their versions. */
void describe_setups(document *doc, const run_data *run);
/* The cases in which the advised setup is surely beaten. */
void describe_losses(document *doc, const advice *given);
/* Workloads by backends. */
void describe_heat_map(document *doc, const run_data *run);
/* Colours the last cell by its ratio to the best. */
void doc_fill_by_ratio(document *doc, double ratio);

#endif
