/* A run's figures for other programs. */
#ifndef HARNESS_REPORT_EXPORTS_H
#define HARNESS_REPORT_EXPORTS_H

#include "harness/run/run.h"

#include <stdio.h>

void write_summary_csv(FILE *out, const run_data *run);
/* Google Benchmark's format, with one repetition for each round. */
void write_benchmark_json(FILE *out, const run_data *run);

#endif
