/* The report's tables. */
#ifndef HARNESS_REPORT_TABLES_H
#define HARNESS_REPORT_TABLES_H

#include "harness/report/advice_text.h"

/* Workloads by backends. */
void describe_heat_map(document *doc, const run_data *run);
/* Who wins, for each series that varies two keys or more. */
void describe_winner_maps(document *doc, const run_data *run);
/* Every metric of every cell of one case. */
void describe_case(document *doc, const run_data *run, size_t case_index);
/* The machine, the versions, the workloads and the command that repeats the run. */
void describe_provenance(document *doc, const run_data *run);
/* Several runs side by side, each ranked on its own. */
void describe_machines(document *doc, const advice *each, size_t count);

#endif
