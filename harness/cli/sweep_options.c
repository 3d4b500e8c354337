#include "harness/cli/sweep_options.h"

#include "harness/cli/preferences.h"
#include "workloads/input_limits.h"
#include "workloads/support/quantity.h"
#include "workloads/support/text.h"

#include <inttypes.h>
#include <sched.h>

enum { LONGEST_TIMEOUT = 1000000 };
enum { GROUP_WHAT = 1, GROUP_HOW, GROUP_REPORT, GROUP_FOLDER };

typedef enum sweep_option {
    OPTION_PRESET = OPTION_WITHOUT_LETTER,
    OPTION_BACKEND,
    OPTION_PROGRAM,
    OPTION_ALLOCATOR,
    OPTION_TUNE,
    OPTION_WORKLOAD,
    OPTION_VARY,
    OPTION_WARMUP,
    OPTION_ROUNDS,
    OPTION_SEED,
    OPTION_ON,
    OPTION_BUILD,
    OPTION_CPU,
    OPTION_TIMEOUT,
    OPTION_KEEP_DISTURBED,
    OPTION_TODAY,
    OPTION_BUDGET,
    OPTION_OUT,
    OPTION_RESUME
} sweep_option;

/* In the order of sweep_option. */
const struct argp_option sweep_option_table[] = {
    {"preset", OPTION_PRESET, "quick|full", 0,
     "quick (the default) measures each workload as it is; full also varies creates, size, survival and more",
     GROUP_WHAT},
    {"backend", OPTION_BACKEND, "A,B", 0, "Backends (all). The floor always runs", GROUP_WHAT},
    {"program", OPTION_PROGRAM, "LABEL=COMMAND", 0,
     "Measure your own program, which writes its frame times to the file $POOLBENCH_FRAMES. Give today's "
     "first",
     GROUP_WHAT},
    {"allocator", OPTION_ALLOCATOR, "A,LABEL=LIB", 0,
     "Allocators (mimalloc,jemalloc,glibc). LIB is a path or a known name", GROUP_WHAT},
    {"tune", OPTION_TUNE, "LABEL:VAR=VALUE", 0,
     "Set a variable, such as MALLOC_CONF, for one labelled allocator", GROUP_WHAT},
    {"workload", OPTION_WORKLOAD, "NAME,FILE", 0,
     "Built-in workloads (all), workload files, or traces (.trace, .trace.gz). For a program: the names that "
     "replace {workload} in its command",
     GROUP_WHAT},
    {"vary", OPTION_VARY, "KEY=V1,V2", 0,
     "Measure at each value; CLASS.KEY for one class. Several make a grid. For a program: the values that "
     "replace {KEY}",
     GROUP_WHAT},
    {"warmup", OPTION_WARMUP, "FRAMES", 0, "A program's warm-up (the first tenth of its frames)", GROUP_WHAT},
    {"rounds", OPTION_ROUNDS, "N", 0,
     "Processes for each figure (10; 6 for all the built-in workloads in quick)", GROUP_WHAT},
    {"seed", OPTION_SEED, "N", 0, "Seed of the workloads and of the shuffling (1)", GROUP_WHAT},
    {"on", OPTION_ON, "COMMAND", 0, "Measure on another machine, through 'ssh HOST' or 'adb shell'",
     GROUP_HOW},
    {"build", OPTION_BUILD, "DIR", 0,
     "The build whose workers are measured (the one for the machine's processor)", GROUP_HOW},
    {"cpu", OPTION_CPU, "N", 0, "The processor to measure on (one of the fastest)", GROUP_HOW},
    {"timeout", OPTION_TIMEOUT, "SECONDS", 0,
     "When a process counts as hung (a worker: a minute, or more for a large case; a program: 300)",
     GROUP_HOW},
    {"keep-disturbed", OPTION_KEEP_DISTURBED, nullptr, 0,
     "Keep samples that shared their core with other work. Their figures cannot be trusted", GROUP_HOW},
    {"today", OPTION_TODAY, "BACKEND[:ALLOCATOR]", 0, "What you use now (vector:glibc, or the first program)",
     GROUP_REPORT},
    {"budget", OPTION_BUDGET, "TIME", 0, "The time that a frame may take, such as 4ms (16.7ms)",
     GROUP_REPORT},
    {"out", OPTION_OUT, "DIR", 0, "The run's folder (results/DATE-TIME). Results are never overwritten",
     GROUP_FOLDER},
    {"resume", OPTION_RESUME, nullptr, 0, "Complete the run in --out, or the newest in results/",
     GROUP_FOLDER},
    {0}};

static bool read_count(const char *text, uint64_t least, uint64_t most, uint64_t *count, problem *why) {
    return quantity_count(text, count, why) &&
           ((*count >= least && *count <= most) ||
            problem_set(why, "%s is outside the limits, %" PRIu64 " to %" PRIu64, text, least, most));
}

static bool read_text(const char *text, const char **kept, problem *why) {
    *kept = text;
    return text[0] != '\0' || problem_set(why, "it must not be empty");
}

static bool take(sweep_options *options, sweep_option key, const char *text, problem *why) {
    switch (key) {
    case OPTION_PRESET:
        options->preset = (preset)text_choose("preset", text, preset_names, PRESET_COUNT, why);
        return options->preset != PRESET_COUNT;
    case OPTION_BACKEND:
        texts_add_split(&options->backends, text);
        return true;
    case OPTION_PROGRAM:
        texts_add(&options->programs, "%s", text);
        return true;
    case OPTION_ALLOCATOR:
        texts_add_split(&options->allocators, text);
        return true;
    case OPTION_TUNE:
        texts_add(&options->tunings, "%s", text);
        return true;
    case OPTION_WORKLOAD:
        texts_add_split(&options->workloads, text);
        return true;
    case OPTION_VARY:
        texts_add(&options->varied, "%s", text);
        return true;
    case OPTION_WARMUP:
        return read_count(text, 0, LIMIT_FRAMES, &options->warmup_frames, why);
    case OPTION_ROUNDS:
        return read_count(text, 1, LIMIT_ROUNDS, &options->rounds, why);
    case OPTION_SEED:
        return quantity_count(text, &options->seed, why);
    case OPTION_ON:
        return read_text(text, &options->on, why);
    case OPTION_BUILD:
        return read_text(text, &options->build, why);
    case OPTION_CPU:
        return read_count(text, 0, CPU_SETSIZE - 1, &options->cpu, why);
    case OPTION_TIMEOUT:
        return read_count(text, 1, LONGEST_TIMEOUT, &options->timeout_seconds, why);
    case OPTION_KEEP_DISTURBED:
        options->keep_disturbed = true;
        return true;
    case OPTION_TODAY:
        return read_text(text, &options->today, why);
    case OPTION_BUDGET:
        return argument_budget(text, &options->budget_ns, why);
    case OPTION_OUT:
        return read_text(text, &options->out, why);
    default:
        options->resume = true;
        return true;
    }
}

static bool take_all(sweep_options *options, const invocation *call, problem *why) {
    for (size_t index = 0; index < call->option_count; ++index) {
        const given_option *const given = &call->options[index];
        const struct argp_option *const row = &sweep_option_table[given->key - OPTION_PRESET];
        const bool is_stored = row->group != GROUP_FOLDER;
        const char *const text = given->text != nullptr ? given->text : "";
        if ((is_stored && !text_is_printable(text, why)) ||
            !take(options, (sweep_option)given->key, text, why)) {
            return problem_set(why, "--%s: %s", row->name, why->text);
        }
        if (is_stored) {
            texts_add(&options->command, "--%s", row->name);
        }
        if (is_stored && given->text != nullptr) {
            texts_add(&options->command, "%s", text);
        }
        options->names_what_to_measure = options->names_what_to_measure || row->group == GROUP_WHAT;
    }
    return true;
}

static sweep_options default_options(void) {
    sweep_options options = {.rounds = NOT_GIVEN,
                             .seed = 1,
                             .warmup_frames = NOT_GIVEN,
                             .cpu = NOT_GIVEN,
                             .timeout_seconds = NOT_GIVEN};
    texts_add(&options.command, "sweep");
    return options;
}

bool sweep_options_read(sweep_options *options, const invocation *call, problem *why) {
    *options = default_options();
    return take_all(options, call, why);
}

bool sweep_options_recall(sweep_options *options, const text_list *stored, const invocation *call,
                          problem *why) {
    *options = default_options();
    if (stored->count == 0) {
        return problem_set(why, "the run does not say which command made it");
    }
    invocation recalled =
        command_parse(&(command){.options = sweep_option_table}, (int)stored->count, stored->items);
    const bool good = take_all(options, &recalled, why) && take_all(options, call, why);
    invocation_free(&recalled);
    return good;
}

void sweep_options_free(sweep_options *options) {
    text_list *const lists[] = {&options->command,    &options->backends, &options->programs,
                                &options->allocators, &options->tunings,  &options->workloads,
                                &options->varied};
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; ++i) {
        texts_free(lists[i]);
    }
}
