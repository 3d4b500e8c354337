/* Turns --allocator and --tune into the allocators of run.json. */
#ifndef HARNESS_SWEEP_ALLOCATORS_H
#define HARNESS_SWEEP_ALLOCATORS_H

#include "harness/sweep/lists.h"

/* `asked` has NAME, LABEL=NAME or LABEL=PATH, or nothing for the default set; `tunings` has
 * LABEL:VARIABLE=VALUE. `worker` is started on each, to prove that it serves malloc. */
bool allocators_choose(json_t *chosen, const json_t *asked, const json_t *tunings, const char *worker,
                       problem *why);

void allocators_print(FILE *out);

#endif
