/* Words and table cells for the parts of a run, which every command shows alike. */
#ifndef HARNESS_REPORT_DESCRIBE_H
#define HARNESS_REPORT_DESCRIBE_H

#include "harness/report/document.h"
#include "harness/report/units.h"
#include "harness/run/run.h"

/* Returned by value, like a phrase. Names within the stated limit fit whole. */
typedef struct label {
    char text[512];
} label;

/* "vector on glibc" */
label show_setup(const run_data *run, setup which);
label show_machine(const run_data *run);
/* A string or number of run.json, or the items of a list with spaces between; "unknown" for all else. */
label show_json(const json_t *value);

void doc_figure(document *doc, figure of, unit in);

/* Says if the run is unfinished or too short for intervals. */
void describe_shortfall(document *doc, const run_data *run);
/* Lists the failed and skipped cells with their reasons. */
void describe_lost_cells(document *doc, const run_data *run);
bool run_has_failure(const run_data *run);

#endif
