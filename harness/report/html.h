/* report.html: one file that opens offline. */
#ifndef HARNESS_REPORT_HTML_H
#define HARNESS_REPORT_HTML_H

#include "harness/report/plots.h"

/* One advice and one gallery for each run. */
void write_report_html(FILE *out, const advice *each, const gallery *galleries, size_t count);

#endif
