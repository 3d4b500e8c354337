#include "harness/report/warnings.h"

#include "harness/shell.h"
#include "harness/stats/slowdown.h"

#include <string.h>

enum { MOST_LOST_CELLS_IN_SHORT = 12 };

static const outcome lost_outcomes[] = {OUTCOME_FAILED, OUTCOME_DISTURBED, OUTCOME_SKIPPED};
#define LOST_OUTCOME_COUNT (sizeof lost_outcomes / sizeof *lost_outcomes)

static size_t count_cells(const run_data *run, outcome with) {
    size_t count = 0;
    for (size_t index = 0; index < run->case_count * run_setup_count(run); ++index) {
        count += run->cells[index].outcome == with;
    }
    return count;
}

bool run_has_failure(const run_data *run) {
    return count_cells(run, OUTCOME_FAILED) > 0;
}

void describe_shortfall(document *doc, const run_data *run) {
    if (run->unmeasured > 0) {
        char *const folder = shell_quote(run->folder);
        doc_notice(doc,
                   "The run is unfinished: %zu of %zu measurements are missing. To complete it: poolbench "
                   "sweep --resume --out %s",
                   run->unmeasured, run->planned, folder);
        free(folder);
    }
    if (run->rounds < FEWEST_ROUNDS) {
        doc_notice(doc, "%s has %zu round%s, so it has no intervals, and any difference may be chance.",
                   run->folder, run->rounds, plural(run->rounds));
    }
}

static void describe_failures(document *doc, const run_data *run) {
    const size_t count = count_cells(run, OUTCOME_FAILED);
    for (size_t index = 0; count > 0 && index < run->case_count * run_setup_count(run); ++index) {
        const size_t case_index = index / run_setup_count(run);
        const setup which = run_setup(run, index % run_setup_count(run));
        const run_cell *const cell = run_cell_at(run, case_index, which);
        if (cell->outcome == OUTCOME_FAILED) {
            const label more =
                count > 1 ? label_format(" \"Missing results\" lists all %zu failures.", count) : (label){""};
            doc_notice(doc, "%s failed in %s: %s.%s", show_setup(run, which).text,
                       run->cases[case_index].label, cell->reason, more.text);
            return;
        }
    }
}

static void describe_disturbance(document *doc, const run_data *run) {
    const size_t lost = count_cells(run, OUTCOME_DISTURBED);
    if (run->disturbed_kept > 0) {
        doc_notice(doc, "This run counts its disturbed measurements too, so other programs may have made any "
                        "figure wrong.");
    } else if (lost > 0) {
        doc_notice(
            doc,
            "Other programs took the core during %zu measurement%s, which do not count. That leaves %zu "
            "result%s without a figure; see \"Missing results\".",
            run->disturbed, plural(run->disturbed), lost, plural(lost));
    } else if (run->disturbed > 0) {
        doc_note(doc, "Other programs took the core during %zu of %zu measurements. Those do not count.",
                 run->disturbed, run->planned);
    }
}

static void describe_slowdown(document *doc, const run_data *run) {
    const figure slowdown = run_slowdown(run);
    if (!isnan(slowdown.value)) {
        doc_notice(doc,
                   "The machine slowed down during this run, as one does when it gets hot: the last rounds "
                   "took %s longer than the first. The ranking still holds, but the times and savings mix a "
                   "fast machine and a slow one.",
                   show_share(slowdown.value - 1).text);
    }
}

static void describe_builds(document *doc, const run_data *run) {
    for (const run_backend *backend = run->backends; backend < run->backends + run->backend_count;
         ++backend) {
        if (backend->lacks_link_time_optimisation) {
            doc_notice(
                doc,
                "%s was built without link-time optimisation, so its place in the ranking may be too low. "
                "Build it with poolbench_add_backend in a Release build, and measure again.",
                backend->name);
        }
    }
}

void describe_warnings(document *doc, const advice *given) {
    const run_data *const run = given->run;
    describe_shortfall(doc, run);
    describe_failures(doc, run);
    describe_disturbance(doc, run);
    describe_slowdown(doc, run);
    describe_builds(doc, run);
    if (given->verdict == VERDICT_NONE) {
        return;
    }
    if (given->is_noisy) {
        doc_notice(
            doc,
            "This run is noisy: a typical interval in one workload reaches %.0f%% each way. Close other "
            "programs, or halve that with --rounds %zu.",
            given->noise * 100, run->rounds * 3);
    }
    if (given->today_stands_in) {
        doc_notice(doc, "There is no result for %s, so %s stands for today's setup. Name yours with --today.",
                   *run->plan.today != '\0' ? run->plan.today : USUAL_BACKEND " on " USUAL_ALLOCATOR,
                   show_setup(run, given->today).text);
    }
}

/* True if every setup of the case, the floor aside, was lost for the same cause. */
static bool shares_cause(const run_data *run, size_t case_index, const run_cell *with) {
    size_t count = 0;
    for (size_t number = 0; number < run_setup_count(run); ++number) {
        const run_cell *const cell = run_cell_at(run, case_index, run_setup(run, number));
        if (run_setup(run, number).backend != run->floor.backend) {
            if (cell->outcome != with->outcome || strcmp(cell->reason, with->reason) != 0) {
                return false;
            }
            ++count;
        }
    }
    return count > 1;
}

/* Counts the rows in `count`, and adds only the first `most`. */
static void add_lost_cells(document *doc, const run_data *run, outcome with, size_t most, size_t *count) {
    for (size_t case_index = 0; case_index < run->case_count; ++case_index) {
        bool is_whole_case = false;
        for (size_t number = 0; number < run_setup_count(run) && !is_whole_case; ++number) {
            const run_cell *const cell = run_cell_at(run, case_index, run_setup(run, number));
            is_whole_case = cell->outcome == with && shares_cause(run, case_index, cell);
            if (cell->outcome == with && ++*count <= most) {
                doc_case(doc, run, case_index);
                doc_cell(doc, "%s",
                         is_whole_case ? "every setup" : show_setup(run, run_setup(run, number)).text);
                doc_cell(doc, "%s", outcome_names[cell->outcome]);
                doc_cell(doc, "%s", cell->reason);
            }
        }
    }
}

void describe_lost_cells(document *doc, const run_data *run, detail level) {
    size_t count = 0;
    for (size_t index = 0; index < LOST_OUTCOME_COUNT; ++index) {
        count += count_cells(run, lost_outcomes[index]);
    }
    if (count == 0) {
        return;
    }
    doc_section(doc, "missing", "Missing results");
    doc_note(doc,
             "These have no figures. A setup is ranked only if it has a result in every case that counts.");
    doc_columns(doc, "workload", "setup", "outcome", "cause", nullptr);
    const size_t most = level == DETAIL_SHORT ? MOST_LOST_CELLS_IN_SHORT : SIZE_MAX;
    size_t rows = 0;
    for (size_t index = 0; index < LOST_OUTCOME_COUNT; ++index) {
        add_lost_cells(doc, run, lost_outcomes[index], most, &rows);
    }
    doc_table_end(doc);
    if (rows > most) {
        doc_line(doc, "The report lists %zu more.", rows - most);
    }
}
