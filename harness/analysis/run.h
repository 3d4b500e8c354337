/* A run's folder, read into memory. docs/results.md gives the format. */
#ifndef HARNESS_ANALYSIS_RUN_H
#define HARNESS_ANALYSIS_RUN_H

#define RUN_PLAN_FILE "run.json"
#define RUN_SAMPLES_FILE "samples.jsonl"
#define RUN_FLOOR "floor"

enum { RUN_FORMAT_VERSION = 1 };

#endif
