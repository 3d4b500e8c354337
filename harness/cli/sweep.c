#include "harness/cli/commands.h"
#include "harness/cli/result_commands.h"
#include "harness/sweep/folder.h"
#include "harness/sweep/rounds.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char resume_hint[] =
    "\nStopped. The finished samples are saved; add --resume to complete the run.\n";

/* Each sample is on the disk already, and the worker ends with this process. */
static void stop(int signal_number) {
    const ssize_t written = write(STDERR_FILENO, resume_hint, sizeof resume_hint - 1);
    (void)written;
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static exit_status plan_new_run(sweep_plan *plan, const sweep_options *options, const char *folder,
                                problem *why) {
    return plan_choose(plan, options, why) ? folder_create(folder, plan->run, why) : STATUS_BAD_INPUT;
}

static exit_status plan_resumed_run(sweep_plan *plan, sweep_options *options, const char *folder,
                                    problem *why) {
    run_data stored;
    if (!run_load(&stored, folder, why)) {
        problem_set(why, "cannot resume: %s", why->text);
        return STATUS_BAD_INPUT;
    }
    char *const path = text_format("%s/" RUN_PLAN_FILE, folder);
    json_t *const stored_json = json_load_file(path, 0, NULL);
    free(path);
    if (json_array_size(options->command) == 1) {
        options_recall(options, json_object_get(stored_json, "command"));
    }
    const bool same =
        plan_choose(plan, options, why) && (sweep_plan_matches(plan, stored_json, why) ||
                                            problem_at(why, folder, 0, "cannot resume: %s", why->text));
    json_decref(stored_json);
    run_free(&stored);
    return same ? STATUS_DONE : STATUS_BAD_INPUT;
}

static exit_status measure_the_rest(const sweep_plan *plan, const sweep_options *options, const char *folder,
                                    problem *why) {
    const int samples = folder_open_samples(folder, why);
    run_data so_far;
    if (samples < 0 || !run_load(&so_far, folder, why)) {
        close(samples);
        return STATUS_BAD_INPUT;
    }
    fprintf(stderr, "Measuring %zu processes in %zu rounds, into %s\n", so_far.unmeasured, so_far.rounds,
            folder);
    void (*const before)(int) = signal(SIGINT, stop);
    const bool complete = rounds_measure(plan, options, &so_far, samples, why);
    signal(SIGINT, before);
    if (!complete) {
        problem_append(why, ". The finished samples are saved; add --resume to complete the run");
    }
    run_free(&so_far);
    close(samples);
    return complete ? STATUS_DONE : STATUS_FAILED;
}

exit_status command_sweep(int argc, char **argv) {
    sweep_options options = options_parse(argc, argv);
    char *const folder = options.out != NULL ? or_exit(strdup(options.out))
                         : options.resume    ? folder_newest()
                                             : folder_new_name();
    sweep_plan plan = {0};
    problem why = {"cannot resume: results/ has no dated run; name one with --out"};
    exit_status status = STATUS_BAD_INPUT;
    if (folder != NULL) {
        status = options.resume ? plan_resumed_run(&plan, &options, folder, &why)
                                : plan_new_run(&plan, &options, folder, &why);
    }
    if (status == STATUS_DONE) {
        status = measure_the_rest(&plan, &options, folder, &why);
    }
    status = status == STATUS_DONE ? report_finished_sweep(folder) : problem_print(&why, status);
    sweep_plan_free(&plan);
    free(folder);
    options_free(&options);
    return status;
}
