/* The tables that have a row for each workload, and each case's own figures. */
#ifndef HARNESS_REPORT_CASE_TEXT_H
#define HARNESS_REPORT_CASE_TEXT_H

#include "harness/report/words.h"

/* Each sets the advised setup against today's, and needs a verdict other than VERDICT_NONE. */
void describe_usual_frames(document *doc, const advice *given);
void describe_slowest_frames(document *doc, const advice *given);
void describe_memory(document *doc, const advice *given);

/* What each workload is, and whether it counts.  */
void describe_workloads(document *doc, const advice *given);

/* What the columns of describe_case_figures mean. */
void describe_case_columns(document *doc);
void describe_case(document *doc, const run_data *run, size_t case_index);
void describe_case_figures(document *doc, const advice *given, size_t case_index);

/* "3 of 360" */
label show_late_frames(late_frames counted);
/* The cases that do not stand for their workload. */
size_t count_varied_points(const run_data *run);

#endif
