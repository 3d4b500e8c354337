/* What is wrong with a run, and what to do about it. */
#ifndef HARNESS_REPORT_WARNINGS_H
#define HARNESS_REPORT_WARNINGS_H

#include "harness/report/words.h"

/* Says if the run is unfinished or too short for intervals. */
void describe_shortfall(document *doc, const run_data *run);
/* That, and all else that a reader must know before trusting the advice. */
void describe_warnings(document *doc, const advice *given);
/* Lists the failed, disturbed and skipped cells with their causes. */
void describe_lost_cells(document *doc, const run_data *run, detail level);
bool run_has_failure(const run_data *run);

#endif
