#ifndef HARNESS_SWEEP_MACHINE_H
#define HARNESS_SWEEP_MACHINE_H

#include <jansson.h>

/* The "machine" of run.json. */
json_t *machine_describe(void);

/* The memory that a worker can count on: the least of what is available, its control group's limit and
 * ulimit. */
double machine_usable_bytes(void);

#endif
