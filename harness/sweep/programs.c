#include "harness/sweep/programs.h"

#include "harness/launcher/probe/probe.h"
#include "harness/launcher/protocol.h"
#include "harness/shell.h"
#include "harness/sweep/allocators.h"
#include "harness/sweep/grid.h"
#include "workloads/input_limits.h"
#include "workloads/support/text.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define WORKLOAD_KEY "workload"
#define ONLY_WORKLOAD "program"

enum { PROGRAM_SECONDS = 300 };

/* ---- Commands ---- */

/* True if {KEY} starts at `at`. ${KEY} is the shell's. */
static bool is_placeholder(const char *command, const char *at, const char *key) {
    return at[0] == '{' && (at == command || at[-1] != '$') && strncasecmp(at + 1, key, strlen(key)) == 0 &&
           at[1 + strlen(key)] == '}';
}

static bool has_placeholder(const char *command, const char *key) {
    const char *at = command;
    while (*at != '\0' && !is_placeholder(command, at, key)) {
        ++at;
    }
    return *at != '\0';
}

/* The caller frees the result. */
static char *command_for(const char *command, const run_case *item) {
    char *filled = nullptr;
    size_t length = 0;
    FILE *const out = or_exit(open_memstream(&filled, &length));
    for (const char *at = command; *at != '\0'; ++at) {
        const char *value = is_placeholder(command, at, WORKLOAD_KEY) ? item->workload : nullptr;
        for (size_t i = 0; i < item->keys.count; ++i) {
            value = is_placeholder(command, at, item->keys.items[i]) ? item->values.items[i] : value;
        }
        if (value != nullptr) {
            fputs(value, out);
            at = strchr(at, '}');
        } else {
            fputc(*at, out);
        }
    }
    return or_exit(fclose(out) == 0 ? filled : nullptr);
}

static bool add_program(run_plan *run, const char *asked, problem *why) {
    char *command = texts_add(&run->texts, "%s", asked);
    const char *const name = text_trim(strsep(&command, "="));
    char label[LIMIT_NAME_BYTES + 1];
    if (command == nullptr || name[0] == '\0' || strchr(name, '/') != nullptr ||
        text_trim(command)[0] == '\0') {
        return problem_set(why, "--program takes LABEL=COMMAND, as in stock=./game, not '%s'", asked);
    }
    if (strpbrk(name, ":,") != nullptr || strcasecmp(name, RUN_FLOOR) == 0) {
        return problem_set(
            why, "--program: the label '%s' must have no colon or comma, and not be " RUN_FLOOR, name);
    }
    if (LIST_CHOOSE(run->backends, run->backend_count, "program", name, why) < run->backend_count) {
        return problem_set(why, "program '%s' is given twice", name);
    }
    const run_backend program = {.name = name,
                                 .summary = "your own program",
                                 .drain_order = "not stated",
                                 .command = text_trim(command),
                                 .adoption = EFFORT_PROGRAM};
    LIST_APPEND(run->backends, run->backend_count, program);
    return text_copy_label(label, LIMIT_NAME_BYTES, name, why);
}

static bool take_fingerprint(sweep_plan *plan, run_backend *program, problem *why) {
    char *const command = command_for(program->command, &plan->run.cases[0]);
    launch request = {0};
    texts_add(&request.options, "--fingerprint-of=%s", command);
    free(command);
    char *text = nullptr;
    if (target_launch(&plan->target, &request, &text, why) != ANSWER_GIVEN) {
        return false;
    }
    program->fingerprint = texts_add(&plan->run.texts, "%s", text);
    free(text);
    return true;
}

/* ---- Cases ---- */

/* Only plain words, since a placeholder may stand inside quotes or outside them. */
static bool check_values(const run_plan *run, const char *key, const text_list *values, problem *why) {
    for (size_t i = 0; i < run->backend_count; ++i) {
        const bool is_used = has_placeholder(run->backends[i].command, key);
        if (is_used && values->count == 0) {
            return problem_set(why, "the command of '%s' has {%s}, so name the workloads with --workload",
                               run->backends[i].name, key);
        }
        if (!is_used && values->count != 0) {
            return problem_set(why, "the command of '%s' needs {%s} where each %s goes",
                               run->backends[i].name, key,
                               strcmp(key, WORKLOAD_KEY) == 0 ? "name of --workload" : "value of --vary");
        }
    }
    char label[LIMIT_NAME_BYTES + 1];
    for (size_t i = 0; i < values->count; ++i) {
        if (!text_copy_label(label, LIMIT_NAME_BYTES, values->items[i], why)) {
            return false;
        }
        if (!shell_is_plain(label)) {
            return problem_set(
                why, "'%s' goes into a command, so it may have only letters, digits and _-+=./:%%@", label);
        }
    }
    return true;
}

static bool add_workload(sweep_plan *plan, const char *name, problem *why) {
    run_plan *const run = &plan->run;
    const uint64_t warmup = plan->options->warmup_frames;
    grid points;
    bool good = grid_read(&points, &plan->options->varied, run, why);
    for (size_t i = 0; good && i < points.keys.count; ++i) {
        const char *const key = points.keys.items[i];
        good = shell_is_plain(key) && strcasecmp(key, WORKLOAD_KEY) != 0
                   ? check_values(run, key, &points.values[i], why)
                   : problem_set(why, "--vary: '%s' cannot be a key; name workloads with --workload", key);
    }
    for (size_t point = 0; good && point < points.point_count; ++point) {
        run_case *const made = grid_add_case(&points, point, run);
        made->workload = name;
        made->has_finalizers = true;
        made->warmup_frames = warmup != NOT_GIVEN ? warmup : 0;
        made->description =
            warmup != NOT_GIVEN
                ? texts_add(&run->texts, "your own program, whose first %" PRIu64 " frames are its warm-up",
                            warmup)
                : "your own program, whose first tenth of frames is its warm-up";
        made->fingerprint =
            warmup != NOT_GIVEN ? texts_add(&run->texts, "program-%" PRIu64, warmup) : "program";
    }
    grid_free(&points);
    return good;
}

static bool choose_cases(sweep_plan *plan, problem *why) {
    const text_list *const names = &plan->options->workloads;
    bool good = check_values(&plan->run, WORKLOAD_KEY, names, why) &&
                (names->count != 0 || add_workload(plan, ONLY_WORKLOAD, why));
    for (size_t i = 0; good && i < names->count; ++i) {
        good = add_workload(plan, names->items[i], why);
    }
    return good;
}

/* ---- Allocators ---- */

static answer launch_program(sweep_plan *plan, launch *request, const char *command, char **text,
                             problem *why) {
    texts_add(&request->options, "--program=%s", command);
    if (allocator_can_be_proved(request->allocator)) {
        char *const probe = text_format("%s/" PROBE_FILE, plan->target.build);
        char *const whole = realpath(probe, nullptr); /* the program may change its folder */
        const char *const there = target_file(&plan->target, whole != nullptr ? whole : probe, why);
        free(whole);
        free(probe);
        if (there == nullptr) {
            texts_free(&request->options);
            return ANSWER_NONE;
        }
        texts_add(&request->options, "--probe=%s", there);
    }
    return target_launch(&plan->target, request, text, why);
}

/* On the machine's own shell, which is the first process of every command. */
static answer prove_allocators(sweep_plan *plan, problem *why) {
    for (size_t i = 0; i < plan->run.allocator_count; ++i) {
        run_allocator *const allocator = &plan->run.allocators[i];
        char *text = nullptr;
        const answer given = launch_program(plan, &(launch){.allocator = allocator},
                                            "echo 1 >\"$" FRAMES_VARIABLE "\"", &text, why);
        if (given != ANSWER_GIVEN) {
            problem_set(why, "allocator '%s': %s", allocator->name, why->text);
            return given;
        }
        allocator_note_version(allocator, text, &plan->run.texts);
        free(text);
    }
    return ANSWER_GIVEN;
}

static bool choose_allocators(sweep_plan *plan, problem *why) {
    const sweep_options *const options = plan->options;
    run_plan *const run = &plan->run;
    if (!allocators_choose(run, &options->allocators, &options->tunings, &plan->target, why)) {
        return false;
    }
    const answer given = prove_allocators(plan, why);
    if (given != ANSWER_FAILED || !plan->target.is_remote || options->allocators.count != 0) {
        return given == ANSWER_GIVEN;
    }
    /* Android, say, has another C library, in whose programs none of ours can be loaded. */
    problem_set(why,
                "the default allocators do not load in the far machine's programs, so each program keeps "
                "the malloc that it has (" ALLOCATOR_SYSTEM ")");
    problem_print(why, STATUS_DONE);
    text_list system = {0};
    texts_add(&system, ALLOCATOR_SYSTEM);
    run->allocator_count = 0;
    run->floor_allocator = 0;
    const bool chosen = allocators_choose(run, &system, &options->tunings, &plan->target, why);
    texts_free(&system);
    return chosen && prove_allocators(plan, why) == ANSWER_GIVEN;
}

bool programs_plan(sweep_plan *plan, problem *why) {
    const sweep_options *const options = plan->options;
    if (options->backends.count != 0 || options->preset != PRESET_QUICK) {
        return problem_set(why, "--program cannot go with --backend or --preset full: a program takes the "
                                "place of the backends and of the built-in workloads");
    }
    bool good = true;
    for (size_t i = 0; good && i < options->programs.count; ++i) {
        good = add_program(&plan->run, options->programs.items[i], why);
    }
    good = good && choose_allocators(plan, why) && choose_cases(plan, why);
    for (size_t i = 0; good && i < plan->run.backend_count; ++i) {
        good = take_fingerprint(plan, &plan->run.backends[i], why);
    }
    return good;
}

answer programs_measure(sweep_plan *plan, launch *request, size_t case_index, size_t backend, char **text,
                        problem *why) {
    const run_backend *const program = &plan->run.backends[backend];
    char *const first = command_for(program->command, &plan->run.cases[0]);
    char *const command = command_for(program->command, &plan->run.cases[case_index]);
    request->seconds = request->seconds > 0 ? request->seconds : PROGRAM_SECONDS;
    texts_add(&request->options, "--fingerprint-of=%s", first);
    texts_add(&request->options, "--expect=%s", program->fingerprint);
    texts_add(&request->options, "--rounds=%" PRIu64, plan->run.rounds);
    if (plan->options->warmup_frames != NOT_GIVEN) {
        texts_add(&request->options, "--warmup=%" PRIu64, plan->options->warmup_frames);
    }
    const answer given = launch_program(plan, request, command, text, why);
    free(command);
    free(first);
    return given;
}
