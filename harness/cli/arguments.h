/* What the commands' option parsers share. */
#ifndef HARNESS_CLI_ARGUMENTS_H
#define HARNESS_CLI_ARGUMENTS_H

#include "harness/run/run.h"

#include <argp.h>

typedef struct given_option {
    int key;
    char *text;
} given_option;

/* Options name backends and workloads, so they can be read only once the runs are loaded. */
typedef struct invocation {
    run_data *runs;
    char **folders;
    size_t run_count;
    given_option *options;
    size_t option_count;
} invocation;

typedef struct command {
    const struct argp_option *options; /* their keys are letters */
    const char *usage, *help;
    size_t fewest_runs, most_runs;
    exit_status (*act)(const invocation *call, problem *why); /* sets `why`, or leaves it empty */
} command;

/* Parses, loads the folders, acts, and prints the problem if there was one. */
exit_status command_run(const command *which, int argc, char **argv);

/* Each fails with the valid names. The floor is not a valid backend. */
bool argument_backend(const run_data *run, const char *name, size_t *index, problem *why);
bool argument_allocator(const run_data *run, const char *name, size_t *index, problem *why);
/* Gives the workload's first case. */
bool argument_workload(const run_data *run, const char *name, size_t *index, problem *why);

/* Cuts the next item off a list with commas, without the spaces around it. NULL at the end. */
char *argument_next_item(char **list);

#endif
