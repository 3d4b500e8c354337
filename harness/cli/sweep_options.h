/* The command line of `poolbench sweep`. */
#ifndef HARNESS_CLI_SWEEP_OPTIONS_H
#define HARNESS_CLI_SWEEP_OPTIONS_H

#include "harness/cli/arguments.h"
#include "harness/sweep/options.h"

extern const struct argp_option sweep_option_table[];

/* Needs freeing, also on failure. */
bool sweep_options_read(sweep_options *options, const invocation *call, problem *why);
/* The same, but the call's options come after those of a run's stored command. */
bool sweep_options_recall(sweep_options *options, const text_list *stored, const invocation *call,
                          problem *why);
void sweep_options_free(sweep_options *options);

#endif
