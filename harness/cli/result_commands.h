/* The subcommands that work from runs' folders alone. Each parses its own options; argv[0] names it, as in
 * "poolbench report". */
#ifndef HARNESS_CLI_RESULT_COMMANDS_H
#define HARNESS_CLI_RESULT_COMMANDS_H

#include "workloads/support/problem.h"

exit_status command_report(int argc, char **argv);
exit_status command_recommend(int argc, char **argv);
exit_status command_compare(int argc, char **argv);
exit_status command_speedup(int argc, char **argv);

/* Writes the folder's summary.csv, benchmark.json, plots and report.html, and prints the ranking and the
 * short recommendation. STATUS_FAILED if a cell failed or a file could not be written. */
exit_status report_finished_sweep(const char *folder);

#endif
