#include "harness/cli/commands.h"
#include "harness/cli/result_commands.h"
#include "workloads/support/text.h"

#include <argp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

typedef struct command {
    const char *name;
    exit_status (*run)(int argc, char **argv);
    const char *help;
} command;

static const command commands[] = {
    {"list", command_list, "Show the backends, allocators, workloads and keys"},
    {"sweep", command_sweep, "Measure, rank, plot and report"},
    {"report", command_report, "Make a run's statistics, plots and report again"},
    {"recommend", command_recommend, "Say which backend and allocator to take"},
    {"compare", command_compare, "List the real changes between two runs"},
    {"speedup", command_speedup, "Give one backend's ratios to the best of its rivals"},
    {"replay", command_replay, "Play a trace once on one backend"},
    {"inspect", command_inspect, "Summarise a trace, or write a workload like it"},
};
enum { COMMAND_COUNT = sizeof commands / sizeof commands[0] };

const char *argp_program_version = "poolbench " POOLBENCH_VERSION;

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    if (key == ARGP_KEY_NO_ARGS) {
        argp_state_help(state, stderr, (ARGP_HELP_STD_HELP & ~ARGP_HELP_EXIT_OK) | ARGP_HELP_EXIT_ERR);
    }
    if (key != ARGP_KEY_ARG) {
        return ARGP_ERR_UNKNOWN;
    }
    const char *names[COMMAND_COUNT];
    for (size_t i = 0; i < COMMAND_COUNT; ++i) {
        names[i] = commands[i].name;
    }
    problem why;
    const size_t chosen = text_choose("command", argument, names, COMMAND_COUNT, &why);
    if (chosen == COMMAND_COUNT) {
        exit((int)problem_print(&why, STATUS_BAD_INPUT));
    }
    char **const rest = state->argv + state->next - 1;
    char *const name = text_format("poolbench %s", names[chosen]);
    rest[0] = name;
    *(exit_status *)state->input = commands[chosen].run(state->argc - state->next + 1, rest);
    free(name);
    state->next = state->argc;
    return 0;
}

int main(int argc, char **argv) {
    struct argp_option options[COMMAND_COUNT + 3] = {{.doc = "Commands (each has its own --help):"}};
    for (size_t i = 0; i < COMMAND_COUNT; ++i) {
        options[i + 1] = (struct argp_option){.name = commands[i].name,
                                              .flags = OPTION_DOC | OPTION_NO_USAGE,
                                              .doc = commands[i].help,
                                              .group = 1};
    }
    options[COMMAND_COUNT + 1] = (struct argp_option){.doc = "", .group = -1};
    const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "COMMAND [ARGUMENT...]",
        .doc = "Measures autorelease pool backends on several allocators, and says which to take.\v"
               "Examples:\n"
               "  poolbench sweep --workload sprite-churn-v3\n"
               "  poolbench sweep --workload game.trace --out results/game\n"
               "  poolbench recommend results/game\n\n"
               "Exit status: 0 done, 1 a measurement or check failed, 2 bad usage or input."};
    argp_err_exit_status = STATUS_BAD_INPUT;
    /* Past a limit on file size, a write should fail as it does on a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    exit_status status = STATUS_DONE;
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, nullptr, &status);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_DONE) {
        perror("poolbench: standard output");
        return STATUS_FAILED;
    }
    return (int)status;
}
