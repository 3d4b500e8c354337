/* A comparison for scripts. docs/statistics.md lists the keys. */
#ifndef HARNESS_REPORT_COMPARISON_JSON_H
#define HARNESS_REPORT_COMPARISON_JSON_H

#include "harness/stats/changes.h"

#include <stdio.h>

void print_comparison_json(FILE *out, const comparison *made);

#endif
