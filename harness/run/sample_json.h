/* The parts of a line of samples.jsonl. */
#ifndef HARNESS_RUN_SAMPLE_JSON_H
#define HARNESS_RUN_SAMPLE_JSON_H

#include "harness/run/sample.h"

#include <jansson.h>

/* NULL on failure. */
json_t *sample_load_json(const char *text, size_t length, problem *why);

/* Each replaces what its second argument held. */
bool sample_from_json(const json_t *line, run_sample *sample, problem *why);
bool timeline_from_json(const json_t *object, run_timeline *timeline, problem *why);
void timeline_free(run_timeline *timeline);

#endif
