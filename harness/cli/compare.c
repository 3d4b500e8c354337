/* poolbench compare */
#include "harness/cli/arguments.h"
#include "harness/cli/result_commands.h"
#include "harness/report/describe.h"
#include "harness/stats/changes.h"
#include "workloads/support/quantity.h"

#include <string.h>

static const char *verdict_of(const change *found) {
    if (!found->is_real) {
        return figure_has_interval(found->ratio) ? "no change shown" : "no interval";
    }
    if (found->is_regression) {
        return "REGRESSION";
    }
    return found->ratio.value < 1 ? "better" : "worse, within the threshold";
}

static void describe_changes(document *doc, const comparison *made) {
    const run_data *const run = made->after;
    doc_heading(doc, "Changes from %s to %s, over %zu cells", made->before->folder, run->folder,
                made->cell_count);
    describe_shortfall(doc, made->before);
    describe_shortfall(doc, run);
    if (strcmp(show_machine(made->before).text, show_machine(run).text) != 0) {
        doc_notice(doc, "The machines differ, which the floor makes up for only in part: %s, then %s.",
                   show_machine(made->before).text, show_machine(run).text);
    }
    if (!isnan(made->machine.value)) {
        doc_line(doc, "The floor changed by %s. That is the machine, and is taken out of the times below.",
                 show_figure(made->machine, UNIT_CHANGE).text);
    }
    if (made->unfloored_cases > 0) {
        doc_notice(doc,
                   "Cases without a floor in both runs: %zu. There a slower machine looks like a regression.",
                   made->unfloored_cases);
    }
    doc_columns(doc, "backend", "allocator", "workload", "metric", "change (95%)", "", NULL);
    for (const change *found = made->changes; found < made->changes + made->change_count; ++found) {
        const scope cells = found->scope;
        doc_cell(doc, "%s", run->backends[cells.backend].name);
        doc_cell(doc, "%s", cells.allocator == RUN_NONE ? "all" : run->allocators[cells.allocator]);
        doc_cell(doc, "%s", cells.case_index == RUN_NONE ? "all" : run->cases[cells.case_index].label);
        doc_cell(doc, "%s", metrics[found->metric].title);
        doc_figure(doc, found->ratio, UNIT_CHANGE);
        doc_cell(doc, "%s", verdict_of(found));
    }
    doc_table_end(doc);
}

static void add_only_in(document *doc, const run_data *run, const char *kind, const char *name) {
    doc_cell(doc, "%s %s", kind, name);
    doc_cell(doc, "only in %s", run->folder);
}

static void add_unmatched(document *doc, const run_data *run, const run_data *other) {
    for (size_t index = 0; index < run->backend_count; ++index) {
        if (run_find_backend(other, run->backends[index].name) == RUN_NONE) {
            add_only_in(doc, run, "backend", run->backends[index].name);
        }
    }
    for (size_t index = 0; index < run->allocator_count; ++index) {
        if (run_find_allocator(other, run->allocators[index]) == RUN_NONE) {
            add_only_in(doc, run, "allocator", run->allocators[index]);
        }
    }
    for (size_t index = 0; index < run->case_count; ++index) {
        if (run_find_case(other, &run->cases[index]) == RUN_NONE) {
            add_only_in(doc, run, "workload", run->cases[index].label);
        }
    }
}

static void add_lost_cells(document *doc, const comparison *made, size_t case_index) {
    const run_data *const run = made->after;
    for (size_t number = 0; number < run_setup_count(run); ++number) {
        const setup which = run_setup(run, number);
        const run_cell *const old = comparison_old_cell(made, case_index, which);
        const run_cell *const now = run_cell_at(run, case_index, which);
        const run_cell *const lost = now->outcome != OUTCOME_OK ? now : old;
        const bool is_planned =
            which.backend != run->floor.backend || which.allocator == run->floor.allocator;
        if (old->rounds > 0 && lost->outcome != OUTCOME_OK && is_planned) {
            doc_cell(doc, "%s, %s", run->cases[case_index].label, show_setup(run, which).text);
            doc_cell(doc, "%s in %s%s%s", outcome_names[lost->outcome],
                     (lost == now ? run : made->before)->folder, lost->reason != NULL ? ": " : "",
                     lost->reason != NULL ? lost->reason : "");
        }
    }
}

static void describe_incomparable(document *doc, const comparison *made) {
    const run_data *const run = made->after;
    doc_columns(doc, "not comparable", "why", NULL);
    add_unmatched(doc, made->before, run);
    add_unmatched(doc, run, made->before);
    for (size_t index = 0; index < run->case_count; ++index) {
        if (made->old_cases[index] != RUN_NONE) {
            add_lost_cells(doc, made, index);
        } else if (run_find_case(made->before, &run->cases[index]) != RUN_NONE) {
            doc_cell(doc, "workload %s", run->cases[index].label);
            doc_cell(doc, "its definition differs");
        }
    }
    fputs(doc->cell_count > doc->columns ? "\n" : "", doc->out);
    doc_table_end(doc);
}

static exit_status conclude(document *doc, const comparison *made, double threshold, problem *why) {
    if (made->regression_count > 0 || made->new_failures > 0) {
        doc_heading(doc, "Regressions past %g%%: %zu. Cells that newly fail: %zu.", threshold * 100,
                    made->regression_count, made->new_failures);
        return STATUS_FAILED;
    }
    if (made->cell_count == 0) {
        problem_set(why, "%s and %s have no cell in common", made->before->folder, made->after->folder);
        return STATUS_BAD_INPUT;
    }
    doc_heading(doc, "No regression past %g%% is shown.", threshold * 100);
    for (const change *found = made->changes; found < made->changes + made->change_count; ++found) {
        if (!found->is_real && found->ratio.high > 1 + 3 * fmax(threshold, DEFAULT_THRESHOLD)) {
            doc_notice(
                doc,
                "These runs are noisy: %s could be as much as %s. Close other programs, or raise --rounds.",
                made->after->backends[found->scope.backend].name,
                show_value(found->ratio.high, UNIT_CHANGE).text);
        }
    }
    return STATUS_DONE;
}

static exit_status compare(const invocation *call, problem *why) {
    double threshold = DEFAULT_THRESHOLD;
    for (size_t index = 0; index < call->option_count; ++index) {
        const char *const text = call->options[index].text;
        if (!quantity_share(text, &threshold, why)) {
            problem_set(why, "--threshold: %s", why->text);
            return STATUS_BAD_INPUT;
        }
        if (threshold >= 1 && strchr(text, '%') == NULL) {
            problem_set(why, "--threshold: write %s%% or a share below 1, such as 0.05", text);
            return STATUS_BAD_INPUT;
        }
    }
    comparison made = compare_runs(&call->runs[0], &call->runs[1], threshold);
    document doc = {.out = stdout};
    describe_changes(&doc, &made);
    describe_incomparable(&doc, &made);
    const exit_status status = conclude(&doc, &made, threshold, why);
    comparison_free(&made);
    return status;
}

exit_status command_compare(int argc, char **argv) {
    static const struct argp_option options[] = {
        {"threshold", 't', "SHARE", 0,
         "A sure change for the worse past this is a regression. The default is 5%", 0},
        {0},
    };
    static const command self = {
        options,
        "OLD NEW",
        "List the real changes in frame time and peak memory between two runs, and exit 1 on a regression. "
        "Times are taken against each run's floor, so a machine that is slower today is no regression.\v"
        "Examples:\n"
        "  poolbench compare results/before results/after\n"
        "  poolbench compare results/before results/after --threshold 10%",
        2,
        2,
        compare};
    return command_run(&self, argc, argv);
}
