/* A run's figures for other programs. */
#ifndef HARNESS_REPORT_EXPORTS_H
#define HARNESS_REPORT_EXPORTS_H

#include "harness/stats/advice.h"

#include <stdio.h>

void write_summary_csv(FILE *out, const advice *given);
/* Google Benchmark's format, with one repetition for each round. */
void write_benchmark_json(FILE *out, const advice *given);

#endif
