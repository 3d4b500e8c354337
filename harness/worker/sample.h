/* What a worker tells the driver, as JSON. docs/results.md gives the keys. */
#ifndef HARNESS_WORKER_SAMPLE_H
#define HARNESS_WORKER_SAMPLE_H

#include "harness/worker/measure.h"

#include <jansson.h>

json_t *sample_describe_backend(void);
/* Keeps the `tail` slowest frames. Sorts the measurement's times. */
json_t *sample_of(measurement *done, double cpu_ns, size_t tail, bool with_timeline);

#endif
