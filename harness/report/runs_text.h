/* Several runs side by side, each ranked on its own. */
#ifndef HARNESS_REPORT_RUNS_TEXT_H
#define HARNESS_REPORT_RUNS_TEXT_H

#include "harness/report/words.h"

/* What to take, by each run. */
void describe_run_answers(document *doc, const advice *each, size_t count);
void describe_runs(document *doc, const advice *each, size_t count);

#endif
