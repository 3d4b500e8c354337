#include "harness/report/case_text.h"

#include "harness/report/answer.h"

#include <string.h>

enum { COLOUR_WORTH_IT = 0xBFE0F5, COLOUR_LATE = 0xF8D7BC };

label show_late_frames(late_frames counted) {
    return isnan(counted.late) ? label_format("-")
                               : label_format("%s%s of %s", counted.is_lower_bound ? "at least " : "",
                                              show_count(counted.late).text, show_count(counted.total).text);
}

static void doc_late_frames(document *doc, late_frames counted) {
    doc_number(doc, counted.late, "%s", show_late_frames(counted).text);
    doc_fill(doc, counted.late > 0 ? COLOUR_LATE : 0);
}

size_t count_varied_points(const run_data *run) {
    size_t count = 0;
    for (size_t index = 0; index < run->case_count; ++index) {
        count += !run->cases[index].is_headline;
    }
    return count;
}

/* ---- The advised setup against today's ---- */

static void add_gain_columns(document *doc, const advice *given, const char *difference) {
    doc_columns(doc, "workload", "today", nullptr);
    if (has_rival(given)) {
        doc_columns(doc, show_setup(given->run, given->winner.place->setup).text, difference, nullptr);
    }
}

static void add_gain_cells(document *doc, const advice *given, size_t case_index, gain of, unit in) {
    doc_cell(doc, "%s%s", given->run->cases[case_index].label,
             given->cases[case_index].role == CASE_COUNTED ? "" : " (not counted)");
    doc_link(doc, case_index);
    if (has_rival(given)) {
        doc_gain(doc, of, in);
    } else {
        doc_value(doc, of.today, in);
    }
}

static label show_table_basis(const advice *given) {
    return label_format("Today is %s.%s", show_setup(given->run, given->today).text,
                        has_rival(given) && !isnan(given->noise) ? " Brackets hold 95% intervals." : "");
}

void describe_usual_frames(document *doc, const advice *given) {
    const run_data *const run = given->run;
    const bool marks_savings = has_rival(given) && given->goal == GOAL_FRAME;
    doc_note(doc, "The mean %s. %s%s", metric_name(run, METRIC_FRAME), show_table_basis(given).text,
             marks_savings && doc->is_html
                 ? label_format(" A blue saving is at least %s.", show_threshold(given).text).text
                 : "");
    add_gain_columns(doc, given, "saving");
    doc_columns(doc, has_rival(given) ? "saving, of the budget" : "of the budget",
                run->plan.of_programs ? nullptr : "objects a frame", nullptr);
    for (size_t index = 0; index < run->case_count; ++index) {
        if (run->cases[index].is_headline) {
            const gain frame = given->cases[index].frame;
            const double share = (has_rival(given) ? frame.saving.value : frame.today) / given->budget_ns;
            add_gain_cells(doc, given, index, frame, UNIT_NS);
            doc_fill(doc, marks_savings && frame.saving.value >= given->least_saving ? COLOUR_WORTH_IT : 0);
            doc_number(doc, share, "%s", isnan(share) ? "-" : show_share(share).text);
            if (!run->plan.of_programs) {
                doc_value(doc, cell_objects(run_cell_at(run, index, given->today)), UNIT_COUNT);
            }
        }
    }
    doc_table_end(doc);
}

void describe_slowest_frames(document *doc, const advice *given) {
    const run_data *const run = given->run;
    doc_note(doc,
             "The %s of a typical round's slowest frame, and how many of its frames are over the budget of "
             "%s. Warm-up frames count here too. %s",
             time_name(run), show_value(given->budget_ns, UNIT_NS).text, show_table_basis(given).text);
    add_gain_columns(doc, given, "saving");
    doc_columns(doc, "over budget today", has_rival(given) ? "over budget after" : nullptr, nullptr);
    for (size_t index = 0; index < run->case_count; ++index) {
        if (run->cases[index].is_headline) {
            add_gain_cells(doc, given, index, given->cases[index].slowest, UNIT_NS);
            doc_late_frames(doc, given->cases[index].today_late);
            if (has_rival(given)) {
                doc_late_frames(doc, given->cases[index].winner_late);
            }
        }
    }
    doc_table_end(doc);
}

void describe_memory(document *doc, const advice *given) {
    const run_data *const run = given->run;
    const bool has_added = given->memory_metric == METRIC_MEMORY_ADDED;
    doc_note(
        doc, "%s %s",
        has_added
            ? "Added memory is the most that the workload adds to the process. Growth is how much more the "
              "process holds at the last frame than at the first; if that goes on, a long game runs out of "
              "memory."
            : "Peak memory is that of the whole process, with all that it holds besides the objects.",
        show_table_basis(given).text);
    add_gain_columns(doc, given, "extra memory");
    doc_columns(doc, has_added ? "growth today" : nullptr, has_rival(given) ? "growth after" : nullptr,
                nullptr);
    const setup grown[] = {given->today, given->winner.place->setup};
    const size_t growth_columns = has_added ? 1U + has_rival(given) : 0;
    for (size_t index = 0; index < run->case_count; ++index) {
        if (run->cases[index].is_headline) {
            add_gain_cells(doc, given, index, given->cases[index].memory, UNIT_BYTES);
            for (size_t column = 0; column < growth_columns; ++column) {
                doc_value(doc,
                          cell_figure(run_cell_at(run, index, grown[column]), METRIC_MEMORY_GROWTH).value,
                          UNIT_BYTES);
            }
        }
    }
    doc_table_end(doc);
}

/* ---- The workloads ---- */

static label show_role(const advice *given, size_t case_index) {
    static const char *const roles[CASE_ROLE_COUNT] = {
        [CASE_COUNTED] = "yes",
        [CASE_VARIED_POINT] = "no: its plain workload counts for it",
        [CASE_NO_FINALIZERS] = "no: unlike a C++ engine's, its objects have no destructors",
        [CASE_NO_WEIGHT] = "no: you gave it no weight",
        [CASE_DISTURBED] = "no: too many of its measurements were disturbed",
        [CASE_UNMEASURED] = "no: it lacks results",
    };
    label shown = label_format("%s", roles[given->cases[case_index].role]);
    for (size_t index = 0; index < given->mix.count; ++index) {
        if (given->mix.cases[index].index == case_index && given->mix.cases[index].weight != 1) {
            label_append(&shown, ", with weight %.3g", given->mix.cases[index].weight);
        }
    }
    return shown;
}

void describe_workloads(document *doc, const advice *given) {
    const run_data *const run = given->run;
    if (run->plan.of_programs && run->case_count == 1) {
        return;
    }
    doc_section(doc, "workloads", "Workloads");
    const size_t points = count_varied_points(run);
    label text =
        label_format("A case is a workload at one point of its varied keys. The advice rests on %zu of this "
                     "run's %zu case%s.",
                     given->mix.count, run->case_count, plural(run->case_count));
    if (points > 0) {
        label_append(&text,
                     " %zu cases only vary a key of a workload below. They do not count, so that varying a "
                     "workload gives it no more weight.",
                     points);
    }
    if (given->counts_plain_objects && given->mix.count > 0 && !run->plan.of_programs) {
        label_append(&text, " No object here has a destructor, though every object of a C++ engine has one.");
    }
    doc_note(doc, "%s", text.text);
    doc_columns(doc, "workload", "what it is", "counts", nullptr);
    for (size_t index = 0; index < run->case_count; ++index) {
        if (run->cases[index].is_headline) {
            doc_case(doc, run, index);
            doc_cell(doc, "%s", show_description(run, index).text);
            doc_cell(doc, "%s", show_role(given, index).text);
        }
    }
    doc_table_end(doc);
}

/* ---- One case ---- */

void describe_case_columns(document *doc) {
    doc_note(doc,
             "Open a case for its plots and figures. Times are for one frame of a typical round. 1 frame "
             "in 100 "
             "is slower than p99, and \"slowest 1%%\" is the mean of those frames. A run of under %d frames "
             "has no p99.  A page fault is a stop "
             "while the system supplies memory. Each figure here is "
             "the setup's own, while savings are worked out round by round, so the two can differ a little. "
             "summary.csv has every interval.",
             P99_FEWEST_FRAMES);
}

void describe_case(document *doc, const run_data *run, size_t case_index) {
    const run_case *const item = &run->cases[case_index];
    const label description = show_description(run, case_index);
    if (*description.text != '\0') {
        const char last = description.text[strlen(description.text) - 1];
        doc_line(doc, "%s%s", sentence_case(description.text).text, last == '.' ? "" : ".");
    }
    if (item->frames > 0) {
        doc_note(doc, "Each round measures %s frames, after %s to warm up.",
                 show_count((double)item->frames).text, show_count((double)item->warmup_frames).text);
    }
    if (item->recorded_frame_ns > 0) {
        doc_line(doc, "When it was recorded, the game's own frame took %s and its drain %s.",
                 show_value(item->recorded_frame_ns, UNIT_NS).text,
                 show_value(item->recorded_drain_ns, UNIT_NS).text);
    }
}

static void add_figures_row(document *doc, const advice *given, size_t case_index, setup which,
                            const bool *is_shown) {
    const run_cell *const cell = run_cell_at(given->run, case_index, which);
    const bool is_today = given->verdict != VERDICT_NONE && setup_equals(which, given->today);
    doc_cell(doc, "%s%s", show_setup(given->run, which).text, is_today ? " (today)" : "");
    for (metric_id id = 0; id < METRIC_COUNT; ++id) {
        if (id == METRIC_FRAME) {
            doc_figure(doc, cell_figure(cell, id), metrics[id].unit);
        } else if (is_shown[id]) {
            doc_value(doc, cell_figure(cell, id).value, metrics[id].unit);
        }
        if (id == METRIC_FRAME_MAX) {
            doc_late_frames(doc, cell_late_frames(cell, given->budget_ns));
        }
    }
}

void describe_case_figures(document *doc, const advice *given, size_t case_index) {
    const run_data *const run = given->run;
    const ranking order = rank_case(run, case_index);
    bool is_shown[METRIC_COUNT] = {false};
    doc_column(doc, "setup");
    for (metric_id id = 0; id < METRIC_COUNT; ++id) {
        for (size_t place = 0; place < order.count && !is_shown[id]; ++place) {
            is_shown[id] =
                !isnan(cell_figure(run_cell_at(run, case_index, order.places[place].setup), id).value);
        }
        if (is_shown[id] || id == METRIC_FRAME) {
            doc_column(doc, "%s", metric_name(run, id));
        }
        if (id == METRIC_FRAME_MAX) {
            doc_column(doc, "over budget");
        }
    }
    for (size_t place = 0; place < order.count; ++place) {
        add_figures_row(doc, given, case_index, order.places[place].setup, is_shown);
    }
    if (run_cell_at(run, case_index, run->floor)->outcome == OUTCOME_OK) {
        add_figures_row(doc, given, case_index, run->floor, is_shown);
    }
    free(order.places);
    doc_table_end(doc);
}
