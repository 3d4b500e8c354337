/* poolbench compare */
#include "harness/cli/arguments.h"
#include "harness/cli/result_commands.h"
#include "harness/report/comparison_json.h"
#include "harness/report/comparison_text.h"
#include "workloads/support/quantity.h"

#include <string.h>

static bool read_threshold(const char *text, double *threshold, problem *why) {
    if (!quantity_share(text, threshold, why)) {
        return problem_set(why, "--threshold: %s", why->text);
    }
    return *threshold < 1 || strchr(text, '%') != nullptr ||
           problem_set(why, "--threshold: write %s%% or a share below 1, such as 0.05", text);
}

static exit_status compare(const invocation *call, problem *why) {
    static const exit_status statuses[COMPARISON_VERDICT_COUNT] = {STATUS_DONE, STATUS_FAILED, STATUS_UNSURE};
    double threshold = DEFAULT_THRESHOLD;
    bool as_json = false;
    for (size_t index = 0; index < call->option_count; ++index) {
        const given_option option = call->options[index];
        as_json = as_json || option.key == 'j';
        if (option.key == 't' && !read_threshold(option.text, &threshold, why)) {
            return STATUS_BAD_INPUT;
        }
    }
    comparison made = compare_runs(&call->runs[0], &call->runs[1], threshold);
    (as_json ? print_comparison_json : print_comparison)(stdout, &made);
    exit_status status = statuses[made.verdict];
    if (!made.shares_cells) {
        problem_set(why, "%s and %s have no cell in common", made.before->folder, made.after->folder);
        status = STATUS_BAD_INPUT;
    }
    comparison_free(&made);
    return status;
}

exit_status command_compare(int argc, char **argv) {
    static const struct argp_option options[] = {
        {"threshold", 't', "SHARE", 0,
         "A sure change for the worse past this is a regression. The default is 5%. For slow frames it is at "
         "least 25%",
         0},
        {"json", 'j', nullptr, 0, "Print JSON, for scripts", 0},
        {0},
    };
    static const command self = {
        options,
        "OLD NEW",
        "List the changes in the mean frame, the slow frames and memory between two runs. "
        "Exit 1 on a regression, and 3 if the runs cannot tell.\v"
        "Examples:\n"
        "  poolbench compare results/before results/after\n"
        "  poolbench compare results/before results/after --threshold 10% --json",
        2,
        2,
        compare};
    return command_run(&self, argc, argv);
}
