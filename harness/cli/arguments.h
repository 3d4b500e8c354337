/* How every command reads its command line. */
#ifndef HARNESS_CLI_ARGUMENTS_H
#define HARNESS_CLI_ARGUMENTS_H

#include "harness/run/run.h"

#include <argp.h>

typedef struct given_option {
    int key;
    char *text;
} given_option;

/* Options may name backends and workloads, so a command reads them only once its runs are loaded. */
typedef struct invocation {
    char **arguments; /* those that are not options */
    size_t argument_count;
    given_option *options;
    size_t option_count;

    /* From command_run alone: each argument is a run's folder. */
    run_data *runs;
    char **folders;
    size_t run_count;
} invocation;

typedef struct command {
    const struct argp_option *options; /* a key is a letter, or from OPTION_WITHOUT_LETTER up */
    const char *usage, *help;
    size_t fewest_arguments, most_arguments;
    exit_status (*act)(const invocation *call, problem *why); /* sets `why`, or leaves it empty */
} command;

enum { OPTION_WITHOUT_LETTER = 256 };

/* Parses, loads the runs, acts, and prints the problem if there was one. */
exit_status command_run(const command *which, int argc, char **argv);
exit_status command_run_without_runs(const command *which, int argc, char **argv);

/* The first step of both. It ends the program on bad usage. */
invocation command_parse(const command *which, int argc, char **argv);
void invocation_free(invocation *call);

/* Each fails with the valid names. The floor is not a valid backend. */
bool argument_backend(const run_data *run, const char *name, size_t *index, problem *why);
bool argument_allocator(const run_data *run, const char *name, size_t *index, problem *why);
/* Gives the workload's first case. */
bool argument_workload(const run_data *run, const char *name, size_t *index, problem *why);

/* Cuts the next item off a list with commas, without the spaces around it. NULL at the end. */
char *argument_next_item(char **list);

#endif
