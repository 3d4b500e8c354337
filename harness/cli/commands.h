/* The subcommands that start workers. Each parses its own options; argv[0] names it. */
#ifndef HARNESS_CLI_COMMANDS_H
#define HARNESS_CLI_COMMANDS_H

#include "workloads/support/problem.h"

exit_status command_list(int argc, char **argv);
exit_status command_sweep(int argc, char **argv);
exit_status command_replay(int argc, char **argv);
exit_status command_inspect(int argc, char **argv);

#endif
