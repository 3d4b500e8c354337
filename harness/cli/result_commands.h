/* The subcommands that work from runs' folders alone. Each parses its own options; argv[0] names it, as in
 * "poolbench report". */
#ifndef HARNESS_CLI_RESULT_COMMANDS_H
#define HARNESS_CLI_RESULT_COMMANDS_H

#include "workloads/support/problem.h"

exit_status command_report(int argc, char **argv);
exit_status command_recommend(int argc, char **argv);
exit_status command_compare(int argc, char **argv);
exit_status command_speedup(int argc, char **argv);

#endif
