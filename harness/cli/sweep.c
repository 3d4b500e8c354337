/* poolbench sweep */
#include "harness/cli/commands.h"
#include "harness/cli/result_commands.h"
#include "harness/cli/sweep_options.h"
#include "harness/report/text.h"
#include "harness/sweep/folder.h"
#include "harness/sweep/rounds.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#define RESUME_HINT "The finished samples are saved; add --resume to complete the run"

typedef struct sweep {
    sweep_options options;
    char *folder;
    run_data stored; /* of a run that is resumed; the options may point into it */
    sweep_plan plan;
    int samples;
    bool has_begun;
} sweep;

static exit_status begin_new_run(sweep *self, problem *why) {
    if (!sweep_plan_make(&self->plan, &self->options, nullptr, why)) {
        return STATUS_BAD_INPUT;
    }
    const exit_status status = folder_create(self->folder, &self->plan.run, why);
    self->samples = status == STATUS_DONE ? folder_open_samples(self->folder, why) : -1;
    return status == STATUS_DONE && self->samples < 0 ? STATUS_BAD_INPUT : status;
}

static bool plan_as_stored(sweep *self, const invocation *call, problem *why) {
    const run_plan *const stored = &self->stored.plan;
    if (stored->format != RUN_FORMAT_VERSION) {
        return problem_at(why, self->folder, 0,
                          "cannot resume a run that an older poolbench began, as it measured in another way; "
                          "`poolbench report` still opens it");
    }
    if (!self->options.names_what_to_measure) {
        sweep_options_free(&self->options);
        if (!sweep_options_recall(&self->options, &stored->command, call, why)) {
            return false;
        }
    }
    return sweep_plan_make(&self->plan, &self->options, stored->id, why) &&
           (plan_matches(&self->plan.run, stored, why) ||
            problem_at(why, self->folder, 0, "cannot resume: %s", why->text));
}

static exit_status begin_resumed_run(sweep *self, const invocation *call, problem *why) {
    if (!run_load(&self->stored, self->folder, why)) {
        problem_set(why, "cannot resume: %s", why->text);
        return STATUS_BAD_INPUT;
    }
    /* The lock comes first, since planning replaces what another sweep of this run has sent elsewhere. */
    self->samples = folder_open_samples(self->folder, why);
    return self->samples >= 0 && plan_as_stored(self, call, why) ? STATUS_DONE : STATUS_BAD_INPUT;
}

static exit_status measure_the_rest(sweep *self, problem *why) {
    run_data so_far;
    if (!run_load(&so_far, self->folder, why)) {
        return STATUS_BAD_INPUT;
    }
    fprintf(stderr, "Measuring %zu processes in %zu round%s, into %s\n", so_far.unmeasured + so_far.disturbed,
            so_far.rounds, plural(so_far.rounds), self->folder);
    self->has_begun = true;
    process_catch_signals();
    const bool complete = rounds_measure(&self->plan, &so_far, self->samples, why);
    if (!complete) {
        problem_append(why, "%s " RESUME_HINT,
                       why->text[0] != '\0' && strchr(why->text, '\0')[-1] == '.' ? "" : ".");
    }
    run_free(&so_far);
    return complete ? STATUS_DONE : STATUS_FAILED;
}

/* What was sent elsewhere is removed even after Ctrl-C. The signal then has its usual effect. */
static void finish_measuring(sweep *self) {
    const int signal_number = process_take_signal();
    if (signal_number != 0) {
        fprintf(stderr, "\nStopped.%s\n", self->has_begun ? " " RESUME_HINT "." : "");
    }
    sweep_plan_close(&self->plan);
    close(self->samples);
    process_release_signals();
    if (signal_number != 0) {
        raise(signal_number);
    }
}

/* run.json has the preferences of the first sweep, and one that resumes it may have others. */
static exit_status report(const sweep *self) {
    text_list words = {0};
    texts_add(&words, "poolbench report");
    if (self->options.resume && self->options.today != nullptr) {
        texts_add(&words, "--today=%s", self->options.today);
    }
    if (self->options.resume && self->options.budget_ns > 0) {
        texts_add(&words, "--budget=%.0fns", self->options.budget_ns);
    }
    texts_add(&words, "--");
    texts_add(&words, "%s", self->folder);
    const exit_status status = command_report((int)words.count, words.items);
    texts_free(&words);
    return status;
}

static exit_status begin(sweep *self, const invocation *call, problem *why) {
    if (!sweep_options_read(&self->options, call, why)) {
        return STATUS_BAD_INPUT;
    }
    const sweep_options *const options = &self->options;
    self->folder = options->out != nullptr ? text_format("%s", options->out)
                   : options->resume       ? folder_newest()
                                           : folder_new_name();
    if (self->folder == nullptr) {
        problem_set(why, "cannot resume: results/ has no dated run; name one with --out");
        return STATUS_BAD_INPUT;
    }
    return options->resume ? begin_resumed_run(self, call, why) : begin_new_run(self, why);
}

static exit_status sweep_and_report(const invocation *call, problem *why) {
    sweep self = {.samples = -1};
    exit_status status = begin(&self, call, why);
    if (status == STATUS_DONE) {
        status = measure_the_rest(&self, why);
    }
    finish_measuring(&self);
    if (status == STATUS_DONE) {
        why->text[0] = '\0';
        status = report(&self);
    }
    sweep_options_free(&self.options);
    run_free(&self.stored);
    free(self.folder);
    return status;
}

exit_status command_sweep(int argc, char **argv) {
    static const command self = {
        sweep_option_table,
        nullptr,
        "Measures each backend on each allocator and workload, a fresh process each time, and then ranks, "
        "plots and reports. `poolbench list` shows the names and keys.\v"
        "Examples:\n"
        "  poolbench sweep --workload sprite-churn-v3\n"
        "  poolbench sweep --workload particles --vary size=32,96 --vary retained=0,20%\n"
        "  poolbench sweep --workload game.trace --allocator glibc,scudo\n"
        "  poolbench sweep --program stock=./game --program heap=./game-heap\n"
        "  poolbench sweep --on 'ssh pi' --budget 4ms\n"
        "  poolbench sweep --allocator jemalloc,lazy=jemalloc \\\n"
        "      --tune lazy:MALLOC_CONF=dirty_decay_ms:-1\n"
        "  poolbench sweep --resume --out results/night",
        0,
        0,
        sweep_and_report};
    return command_run_without_runs(&self, argc, argv);
}
