/* report.html: one file, which opens offline. */
#ifndef HARNESS_REPORT_PAGE_H
#define HARNESS_REPORT_PAGE_H

#include "harness/report/plots.h"

/* All that the page shows of one run. */
typedef struct run_report {
    const advice *given;
    curve_list curves;
    gallery plots;
} run_report;

/* The advice of several reports must be one array, in their order. */
void write_page(FILE *out, const run_report *reports, size_t count);

#endif
