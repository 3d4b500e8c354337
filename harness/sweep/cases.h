/* Turns --workload, --vary and --preset into cases: a workload at a point. */
#ifndef HARNESS_SWEEP_CASES_H
#define HARNESS_SWEEP_CASES_H

#include "harness/cli/options.h"

/* Appends to `cases` as run.json has them, each with its "launch" besides: the worker's "arguments", and the
 * "seconds" that it may take. Each is loaded, so that bad input is refused before anything runs. */
bool cases_choose(json_t *cases, const sweep_options *options, size_t most, problem *why);

#endif
