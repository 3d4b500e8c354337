#include "harness/cli/options.h"

#include "workloads/input_limits.h"
#include "workloads/support/quantity.h"
#include "workloads/support/text.h"

#include <argp.h>
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>

enum { DEFAULT_ROUNDS = 10, LONGEST_TIMEOUT = 1000000 };

const char *const preset_names[PRESET_COUNT] = {"quick", "full"};

/* Those before OPTION_OUT say what is measured. */
typedef enum sweep_option {
    OPTION_PRESET = 256,
    OPTION_BACKEND,
    OPTION_ALLOCATOR,
    OPTION_TUNE,
    OPTION_WORKLOAD,
    OPTION_VARY,
    OPTION_ROUNDS,
    OPTION_SEED,
    OPTION_OUT,
    OPTION_RESUME,
    OPTION_CPU,
    OPTION_TIMEOUT,
    OPTION_END
} sweep_option;

/* In the order of sweep_option. */
static const struct argp_option known[] = {
    {"preset", OPTION_PRESET, "quick|full", 0,
     "quick (the default) measures each workload as it is; full also varies creates, size, survival and more",
     1},
    {"backend", OPTION_BACKEND, "A,B", 0, "Backends (all). The floor always runs", 1},
    {"allocator", OPTION_ALLOCATOR, "A,LABEL=LIB", 0,
     "Allocators (mimalloc,jemalloc,glibc). LIB is a path or a known name", 1},
    {"tune", OPTION_TUNE, "LABEL:VAR=VALUE", 0,
     "Set a variable, such as MALLOC_CONF, for one labelled allocator", 1},
    {"workload", OPTION_WORKLOAD, "NAME,FILE", 0,
     "Built-in workloads (all), workload files, or traces (.trace, .trace.gz)", 1},
    {"vary", OPTION_VARY, "KEY=V1,V2", 0,
     "Measure at each value; CLASS.KEY for one class. Several make a grid", 1},
    {"rounds", OPTION_ROUNDS, "N", 0, "Processes for each figure (10)", 1},
    {"seed", OPTION_SEED, "N", 0, "Seed of the workloads and of the shuffling (1)", 1},
    {"out", OPTION_OUT, "DIR", 0, "The run's folder (results/DATE-TIME). Results are never overwritten", 2},
    {"resume", OPTION_RESUME, NULL, 0, "Complete the run in --out, or the newest in results/", 2},
    {"cpu", OPTION_CPU, "N", 0, "The processor to pin workers to (the last)", 2},
    {"timeout", OPTION_TIMEOUT, "SECONDS", 0,
     "When a worker counts as hung (a minute, or more for a large case)", 2},
    {0}};

static bool read_count(const char *text, uint64_t least, uint64_t most, uint64_t *count, problem *why) {
    return quantity_count(text, count, why) &&
           ((*count >= least && *count <= most) ||
            problem_set(why, "%s is outside the limits, %" PRIu64 " to %" PRIu64, text, least, most));
}

static bool may_use_cpu(uint64_t cpu) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_ISSET(cpu, &allowed);
}

static bool read_cpu(const char *text, int *cpu, problem *why) {
    uint64_t number = 0;
    const bool read = read_count(text, 0, CPU_SETSIZE - 1, &number, why);
    *cpu = (int)number;
    return read && (may_use_cpu(number) || problem_set(why, "processor %s is not available", text));
}

static bool take(sweep_options *options, sweep_option key, const char *text, problem *why) {
    if (key < OPTION_OUT) {
        if (!text_is_printable(text, why)) {
            return false;
        }
        json_array_append_new(options->command, json_sprintf("--%s", known[key - OPTION_PRESET].name));
        json_array_append_new(options->command, json_string(text));
    }
    switch (key) {
    case OPTION_PRESET:
        options->preset = (preset)text_choose("preset", text, preset_names, PRESET_COUNT, why);
        return options->preset != PRESET_COUNT;
    case OPTION_BACKEND:
    case OPTION_ALLOCATOR:
    case OPTION_WORKLOAD:
        list_split(key == OPTION_BACKEND     ? options->backends
                   : key == OPTION_ALLOCATOR ? options->allocators
                                             : options->workloads,
                   text);
        return true;
    case OPTION_TUNE:
    case OPTION_VARY:
        return json_array_append_new(key == OPTION_TUNE ? options->tunings : options->varied,
                                     json_string(text)) == 0;
    case OPTION_ROUNDS:
        return read_count(text, 1, LIMIT_ROUNDS, &options->rounds, why);
    case OPTION_SEED:
        return quantity_count(text, &options->seed, why);
    case OPTION_OUT:
        options->out = text;
        return text[0] != '\0' || problem_set(why, "name a folder");
    case OPTION_CPU:
        return read_cpu(text, &options->cpu, why);
    case OPTION_TIMEOUT:
        return read_count(text, 1, LONGEST_TIMEOUT, &options->timeout_seconds, why);
    default:
        options->resume = true;
        return true;
    }
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    if (key < OPTION_PRESET || key >= OPTION_END) {
        return ARGP_ERR_UNKNOWN;
    }
    problem why;
    if (!take(state->input, (sweep_option)key, argument, &why)) {
        argp_failure(state, STATUS_BAD_INPUT, 0, "--%s: %s", known[key - OPTION_PRESET].name, why.text);
    }
    return 0;
}

static const struct argp parser = {
    .options = known,
    .parser = parse_option,
    .doc = "Measures each backend on each allocator and workload, a fresh process each time, and then ranks, "
           "plots "
           "and reports. `poolbench list` shows the names and keys.\v"
           "Examples:\n"
           "  poolbench sweep --workload sprite-churn-v3\n"
           "  poolbench sweep --workload particles --vary size=32,96 --vary retained=0,20%\n"
           "  poolbench sweep --workload game.trace --allocator glibc,scudo\n"
           "  poolbench sweep --allocator jemalloc,lazy=jemalloc \\\n"
           "      --tune lazy:MALLOC_CONF=dirty_decay_ms:-1\n"
           "  poolbench sweep --resume --out results/night"};

sweep_options options_parse(int argc, char **argv) {
    sweep_options options = {.command = json_pack("[s]", "sweep"),
                             .backends = json_array(),
                             .allocators = json_array(),
                             .tunings = json_array(),
                             .workloads = json_array(),
                             .varied = json_array(),
                             .rounds = DEFAULT_ROUNDS,
                             .seed = 1,
                             .cpu = CPU_SETSIZE - 1};
    /* The first processor takes most interrupts. */
    while (options.cpu > 0 && !may_use_cpu((uint64_t)options.cpu)) {
        options.cpu -= 1;
    }
    argp_parse(&parser, argc, argv, 0, NULL, &options);
    return options;
}

void options_recall(sweep_options *options, const json_t *command) {
    char **const arguments = list_as_arguments(command);
    int count = 0;
    while (arguments[count] != NULL) {
        count += 1;
    }
    if (count != 0) {
        argp_parse(&parser, count, arguments, 0, NULL, options);
    }
    free(arguments);
}

void options_free(sweep_options *options) {
    json_t *const lists[] = {options->command, options->backends,  options->allocators,
                             options->tunings, options->workloads, options->varied};
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; ++i) {
        json_decref(lists[i]);
    }
}
