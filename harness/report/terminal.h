/* What the commands print. */
#ifndef HARNESS_REPORT_TERMINAL_H
#define HARNESS_REPORT_TERMINAL_H

#include "harness/stats/curves.h"

#include <stdio.h>

/* After a sweep: the answer, its reasons and the ranking. The page has the rest. */
void print_summary(FILE *out, const advice *given, const curve_list *curves);
/* For `recommend`: the same, with each workload's figures. */
void print_advice(FILE *out, const advice *given);
/* Several runs side by side. */
void print_runs(FILE *out, const advice *each, size_t count);

#endif
