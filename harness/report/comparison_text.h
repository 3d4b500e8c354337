/* What `compare` prints. */
#ifndef HARNESS_REPORT_COMPARISON_TEXT_H
#define HARNESS_REPORT_COMPARISON_TEXT_H

#include "harness/stats/changes.h"

#include <stdio.h>

/* The verdict first, then the changes and what could not be compared. */
void print_comparison(FILE *out, const comparison *made);

#endif
