/* poolbench inspect */
#include "harness/cli/arguments.h"
#include "harness/cli/commands.h"
#include "workloads/trace/trace.h"

static const struct argp_option options[] = {
    {"write-workload", 'w', "FILE", 0, "Write a workload that approximates the trace. FILE must not exist.",
     0},
    {0},
};

static exit_status inspect(const invocation *call, problem *why) {
    const char *const workload_path =
        call->option_count != 0 ? call->options[call->option_count - 1].text : nullptr;
    return trace_inspect(call->arguments[0], workload_path, why) ? STATUS_DONE : STATUS_BAD_INPUT;
}

exit_status command_inspect(int argc, char **argv) {
    static const command self = {
        .options = options,
        .usage = "TRACE",
        .help = "Check a trace, and summarise what it creates and how long that lives.\v"
                "Examples:\n"
                "  poolbench inspect game.trace.gz\n"
                "  poolbench inspect game.trace --write-workload game.ini\n"
                "  poolbench sweep --workload game.ini --vary creates_per_frame=500,5000",
        .fewest_arguments = 1,
        .most_arguments = 1,
        .act = inspect};
    return command_run_without_runs(&self, argc, argv);
}
