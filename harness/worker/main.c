/* A worker: one process, one backend, and whichever allocator was preloaded. */
#include "harness/worker/code_pages.h"
#include "harness/worker/counting.h"
#include "harness/worker/floor/floor.h"
#include "harness/worker/process.h"
#include "harness/worker/sample.h"
#include "harness/worker/timed/calls.h"
#include "workloads/support/allocator.h"
#include "workloads/support/quantity.h"
#include "workloads/synthetic/play.h"
#include "workloads/trace/play.h"

#include <argp.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Only the floor's worker has it. */
#pragma weak floor_learn

typedef enum worker_option {
    OPTION_SET = 256,
    OPTION_SEED,
    OPTION_MALLOC,
    OPTION_FINGERPRINT,
    OPTION_SAMPLE,
    OPTION_NO_TIMELINE,
    OPTION_DESCRIBE,
    OPTION_REPLAY,
    OPTION_EVENTS
} worker_option;

typedef struct request {
    const char *path;
    workload_setting *settings;
    size_t setting_count;
    uint64_t seed;
    const char *library;
    const char *fingerprint;
    uint64_t tail; /* not 0: print a sample */
    bool no_timeline, describe, replay, events;
} request;

static const struct argp_option options[] = {
    {"set", OPTION_SET, "KEY=VALUE", 0, "Change a key of the workload", 0},
    {"seed", OPTION_SEED, "N", 0, "Seed of the random choices (1)", 0},
    {"malloc", OPTION_MALLOC, "LIBRARY", 0, "Fail unless this file serves malloc; empty for the C library",
     0},
    {"fingerprint", OPTION_FINGERPRINT, "HEX", 0, "Fail unless the workload has this fingerprint", 0},
    {"sample", OPTION_SAMPLE, "N", 0, "Print one sample as JSON, with the N slowest frames", 0},
    {"no-timeline", OPTION_NO_TIMELINE, nullptr, 0,
     "Leave out the timeline, and the untimed play that it needs", 0},
    {"describe", OPTION_DESCRIBE, nullptr, 0, "Describe the backend as JSON", 0},
    {"replay", OPTION_REPLAY, nullptr, 0, "Play the trace FILE once, untimed", 0},
    {"events", OPTION_EVENTS, nullptr, 0, "With --replay, list what each line finalizes", 0},
    {0}};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    request *const asked = state->input;
    problem why;
    switch (key) {
    case OPTION_SET: {
        const char *const name = strsep(&argument, "=");
        asked->settings[asked->setting_count++] =
            (workload_setting){name, argument != nullptr ? argument : ""};
        return 0;
    }
    case OPTION_SEED:
    case OPTION_SAMPLE:
        if (!quantity_count(argument, key == OPTION_SEED ? &asked->seed : &asked->tail, &why)) {
            argp_error(state, "%s", why.text);
        }
        return 0;
    case OPTION_MALLOC:
        asked->library = argument;
        return 0;
    case OPTION_FINGERPRINT:
        asked->fingerprint = argument;
        return 0;
    case OPTION_NO_TIMELINE:
        asked->no_timeline = true;
        return 0;
    case OPTION_DESCRIBE:
        asked->describe = true;
        return 0;
    case OPTION_REPLAY:
        asked->replay = true;
        return 0;
    case OPTION_EVENTS:
        asked->events = true;
        return 0;
    case ARGP_KEY_ARG:
        asked->path = argument;
        return state->arg_num == 0 ? 0 : ARGP_ERR_UNKNOWN;
    case ARGP_KEY_END:
        if (asked->path == nullptr && !asked->describe) {
            argp_error(state, "name a workload file or a trace");
        }
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "FILE",
    .doc =
        "Measures a workload file or a trace on one backend. `poolbench sweep` starts one of these for each "
        "measurement.\vExample:\n  LD_PRELOAD=libmimalloc.so.2 build/workers/slab workloads/particles.ini "
        "\\\n"
        "      --set size=96 --benchmark_repetitions=5\n\nGoogle Benchmark's flags:"};

static void print_help(void) {
    argp_help(&parser, stdout, ARGP_HELP_STD_HELP & ~ARGP_HELP_EXIT_OK, program_invocation_name);
}

static exit_status print_json(json_t *value) {
    enum { DIGITS = 8 };
    const int failed = json_dumpf(value, stdout, JSON_COMPACT | JSON_REAL_PRECISION(DIGITS));
    json_decref(value);
    return failed == 0 && puts("") >= 0 && fflush(stdout) == 0 ? STATUS_DONE : STATUS_FAILED;
}

static bool check_trace(const void *loaded, mapped *result, problem *why) {
    (void)result;
    return trace_check(loaded, why);
}

static void skip(const problem *why) {
    exit((int)print_json(json_pack("{ss ss}", "status", "skipped", "reason", why->text)));
}

static void refuse(const problem *why) {
    exit((int)problem_print(why, STATUS_BAD_INPUT));
}

static const scenario *scenario_of(const request *asked, const workload *loaded) {
    if (loaded->trace == nullptr) {
        return synthetic_scenario(loaded, asked->seed);
    }
    const uint64_t fill = loaded->defaults.fill;
    const trace_options how = {.fill = fill < SIZE_MAX ? (size_t)fill : SIZE_MAX,
                               .warmup_frames = (uint32_t)loaded->warmup_frames,
                               .frames = (uint32_t)loaded->frames,
                               .on_misuse = asked->tail != 0 ? skip : refuse,
                               .visit =
                                   &(trace_visit_bytes){loaded->defaults.reads, loaded->defaults.writes}};
    return trace_scenario(loaded->trace, how);
}

static void run_out_of_memory(void) {
    or_exit(nullptr);
}

typedef struct counting_job {
    const request *asked;
    workload *loaded;
} counting_job;

/* In a copy of the process. Visits take most of a play's time, and change no count. */
static bool count_without_visits(const void *context, mapped *result, problem *why) {
    const counting_job *const job = context;
    for (size_t i = 0; i < job->loaded->phase_count; ++i) {
        job->loaded->phases[i].update = TOGGLE_OFF;
    }
    return counting_play(scenario_of(job->asked, job->loaded), result, why);
}

/* A trace does not tell which call made an allocation, so it stays with malloc. */
static bool choose_allocation(const request *asked, workload *loaded, mapped *counted, problem *why) {
    if (loaded->language != LANGUAGE_CPP || loaded->trace != nullptr) {
        return true;
    }
    shim_allocate_as_cpp(run_out_of_memory);
    return asked->no_timeline || floor_learn != nullptr || autopool_describe().through_ref ||
           process_in_copy(count_without_visits, &(counting_job){asked, loaded}, counted, why);
}

static exit_status measure(const request *asked, workload *loaded) {
    problem why;
    if (asked->fingerprint != nullptr && strtoull(asked->fingerprint, nullptr, 16) != loaded->fingerprint) {
        problem_at(&why, asked->path, 0, "the file has changed since the sweep began");
        return problem_print(&why, STATUS_FAILED);
    }
    if (loaded->language == LANGUAGE_CPP) {
        played_as_cpp();
    }
    code_pages_renew();
    if (loaded->trace != nullptr && !process_in_copy(check_trace, loaded->trace, &(mapped){0}, &why)) {
        (asked->tail != 0 ? skip : refuse)(&why);
    }
    if (floor_learn != nullptr && !floor_learn(scenario_of(asked, loaded), &why)) {
        return problem_print(&why, STATUS_FAILED);
    }
    mapped counted = {0};
    if (!choose_allocation(asked, loaded, &counted, &why)) {
        return problem_print(&why, STATUS_FAILED);
    }
    /* It is made anew after those forks, or its arrays would fault again in the timed frames. */
    const scenario *const played = scenario_of(asked, loaded);
    static measurement result;
    const shim_benchmark benchmark = measure_prepare(&result, loaded, played, asked->seed);
    result.uncounted_bytes = counted.data;
    double cpu_ns = 0;
    if (asked->tail != 0 ? !shim_run_quietly(&benchmark, &cpu_ns) : !shim_run(&benchmark)) {
        problem_set(&why, "Google Benchmark did not run the measurement");
        return problem_print(&why, STATUS_FAILED);
    }
    return asked->tail != 0 ? print_json(sample_of(&result, cpu_ns, asked->tail, !asked->no_timeline))
                            : STATUS_DONE;
}

static exit_status replay(const request *asked) {
    problem why;
    trace *const loaded = trace_load(asked->path, &why);
    const exit_status status =
        loaded != nullptr ? trace_replay(loaded, asked->events) : problem_print(&why, STATUS_BAD_INPUT);
    trace_free(loaded);
    return status;
}

static exit_status work(int argc, char **argv) {
    static request asked = {.seed = 1};
    static workload loaded;
    problem why;
    asked.settings = or_exit(calloc((size_t)argc, sizeof *asked.settings));
    argp_err_exit_status = STATUS_BAD_INPUT;
    shim_initialize(&argc, argv, print_help);
    argp_parse(&parser, argc, argv, 0, nullptr, &asked);

    if (asked.library != nullptr && !allocator_is(asked.library, &why)) {
        return problem_print(&why, STATUS_FAILED);
    }
    if (asked.describe) {
        return print_json(sample_describe_backend());
    }
    if (asked.replay) {
        return replay(&asked);
    }
    if (!workload_load(&loaded, asked.path, asked.settings, asked.setting_count, &why)) {
        return problem_print(&why, STATUS_BAD_INPUT);
    }
    return measure(&asked, &loaded);
}

int main(int argc, char **argv) {
    return (int)work(argc, argv);
}
