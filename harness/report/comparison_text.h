#ifndef HARNESS_REPORT_COMPARISON_TEXT_H
#define HARNESS_REPORT_COMPARISON_TEXT_H

#include "harness/stats/changes.h"

#include <stdio.h>

void print_comparison(FILE *out, const comparison *made);

#endif
