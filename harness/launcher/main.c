/* The launcher does all that must happen on the machine that is measured. The driver starts one for each
 * measurement, here or through --on. */
#include "harness/cli/arguments.h"
#include "harness/launcher/cores.h"
#include "harness/launcher/executables.h"
#include "harness/launcher/machine.h"
#include "harness/launcher/program.h"
#include "harness/launcher/protocol.h"

#include <inttypes.h>
#include <string.h>

enum { DEFAULT_SECONDS = 60, JSON_DIGITS = 8 };

typedef enum launcher_option {
    OPTION_CPU = OPTION_WITHOUT_LETTER,
    OPTION_SECONDS,
    OPTION_PRELOAD,
    OPTION_SET,
    OPTION_PROGRAM,
    OPTION_PROBE,
    OPTION_SCRATCH,
    OPTION_WARMUP,
    OPTION_ROUNDS,
    OPTION_MACHINE,
    OPTION_FINGERPRINT_OF,
    OPTION_EXPECT
} launcher_option;

static const struct argp_option options[] = {
    {"cpu", OPTION_CPU, "N", 0, "Pin to this processor", 0},
    {"seconds", OPTION_SECONDS, "N", 0, "The time limit", 0},
    {"preload", OPTION_PRELOAD, "LIBRARY", 0, "The allocator", 0},
    {"set", OPTION_SET, "VARIABLE=VALUE", 0, "Add to the environment", 0},
    {"program", OPTION_PROGRAM, "COMMAND", 0, "Measure this shell command, in place of a worker", 0},
    {"probe", OPTION_PROBE, "LIBRARY", 0, "Prove the program's allocator with this", 0},
    {"scratch", OPTION_SCRATCH, "DIR", 0, "Where the program's frames go", 0},
    {"warmup", OPTION_WARMUP, "N", 0, "The program's warm-up frames", 0},
    {"rounds", OPTION_ROUNDS, "N", 0, "The run's rounds", 0},
    {"machine", OPTION_MACHINE, nullptr, 0, "Only describe this machine", 0},
    {"fingerprint-of", OPTION_FINGERPRINT_OF, "COMMAND", 0, "Only give the fingerprint of its executables",
     0},
    {"expect", OPTION_EXPECT, "FINGERPRINT", 0, "Measure, but give no answer unless the fingerprint is this",
     0},
    {0}};

typedef struct request {
    job job;
    program_options program;
    bool wants_machine;
    const char *fingerprinted, *expected;
} request;

static void take(request *asked, given_option option) {
    const uint64_t number = option.text != nullptr ? strtoull(option.text, nullptr, 10) : 0;
    switch ((launcher_option)option.key) {
    case OPTION_CPU:
        asked->job.core = (int)number;
        break;
    case OPTION_SECONDS:
        asked->job.seconds = (double)number;
        break;
    case OPTION_PRELOAD:
    case OPTION_SET:
        texts_add(option.key == OPTION_SET ? &asked->job.variables : &asked->job.preloaded, "%s",
                  option.text);
        break;
    case OPTION_PROGRAM:
        asked->program.command = option.text;
        break;
    case OPTION_PROBE:
        asked->program.probe = option.text;
        break;
    case OPTION_SCRATCH:
        asked->program.scratch = option.text;
        break;
    case OPTION_WARMUP:
        asked->program.frames.warmup_frames = number;
        break;
    case OPTION_ROUNDS:
        asked->program.frames.rounds = number;
        break;
    case OPTION_MACHINE:
        asked->wants_machine = true;
        break;
    case OPTION_FINGERPRINT_OF:
        asked->fingerprinted = option.text;
        break;
    case OPTION_EXPECT:
        asked->expected = option.text;
        break;
    }
}

static cpu_set_t allowed_cores(void) {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    return allowed;
}

static char *describe_machine(int core, problem *why) {
    const cpu_set_t allowed = allowed_cores();
    if (core != ANY_CORE && !CPU_ISSET((size_t)core, &allowed)) {
        problem_set(why, "--cpu: processor %d is not available", core);
        return nullptr;
    }
    text_list texts = {0};
    const run_machine machine =
        machine_describe("", core != ANY_CORE ? core : core_fastest("", &allowed), &texts);
    char *const text = machine_text(&machine);
    texts_free(&texts);
    return text;
}

/* The launcher wakes now and then, and should not do so on the measured core. */
static void leave_core(int core) {
    cpu_set_t others = allowed_cores();
    CPU_CLR((size_t)core, &others);
    sched_setaffinity(0, sizeof others, &others);
}

static char *measure(request *asked, problem *why) {
    leave_core(asked->job.core);
    json_t *const result = asked->program.command != nullptr
                               ? program_measure(&asked->job, &asked->program, why)
                               : job_run_worker(&asked->job, why);
    const uint64_t khz = fact_number(core_frequency_fact("", asked->job.core, "scaling_cur_freq"));
    if (khz != 0) {
        json_object_set_new(result, "core_khz", json_integer((json_int_t)khz));
    }
    char *const text = json_dumps(result, JSON_COMPACT | JSON_REAL_PRECISION(JSON_DIGITS));
    json_decref(result);
    return text;
}

static char *fingerprint_text(const char *line) {
    return text_format("%016" PRIx64, executables_fingerprint(line));
}

static bool is_as_expected(const request *asked, problem *why) {
    char *const found = asked->expected != nullptr ? fingerprint_text(asked->fingerprinted) : nullptr;
    const bool same = found == nullptr || strcmp(found, asked->expected) == 0;
    free(found);
    return same || problem_set(why, "%s: the program was rebuilt during the sweep", asked->fingerprinted);
}

static exit_status launch(const invocation *call, problem *why) {
    const char *const temporary = getenv("TMPDIR");
    request asked = {.job = {.core = ANY_CORE, .seconds = DEFAULT_SECONDS},
                     .program = {.scratch = temporary != nullptr && temporary[0] != '\0' ? temporary : "/tmp",
                                 .frames = {WARMUP_A_TENTH, 1}}};
    for (size_t i = 0; i < call->option_count; ++i) {
        take(&asked, call->options[i]);
    }
    for (size_t i = 0; i < call->argument_count; ++i) {
        texts_add(&asked.job.arguments, "%s", call->arguments[i]);
    }
    process_catch_signals();
    problem failure = {""};
    char *const result = asked.wants_machine ? describe_machine(asked.job.core, &failure)
                         : asked.program.command != nullptr || call->argument_count != 0
                             ? measure(&asked, &failure)
                         : asked.fingerprinted != nullptr ? fingerprint_text(asked.fingerprinted)
                                                          : nullptr;
    const bool answers =
        (result != nullptr || failure.text[0] != '\0' || problem_set(why, "the launcher stopped")) &&
        is_as_expected(&asked, why);
    if (answers) {
        printf("\n%s%s\n", result != nullptr ? ANSWER_RESULT : ANSWER_FAILURE,
               result != nullptr ? result : failure.text);
    }
    free(result);
    texts_free(&asked.job.arguments);
    texts_free(&asked.job.preloaded);
    texts_free(&asked.job.variables);
    return answers ? STATUS_DONE : STATUS_FAILED;
}

int main(int argc, char **argv) {
    static const command self = {
        options,
        "[-- WORKER ARGUMENT...]",
        "Makes one measurement for `poolbench sweep`. Its options may change in any release.",
        0,
        SIZE_MAX,
        launch};
    return (int)command_run_without_runs(&self, argc, argv);
}
