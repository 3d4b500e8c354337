#include "harness/report/advice_text.h"

#include "harness/report/answer.h"
#include "harness/report/case_text.h"
#include "harness/report/curve_text.h"

label show_exclusion(const advice *given, size_t setup_number) {
    const run_data *const run = given->run;
    const exclusion *const why = &given->exclusions[setup_number];
    if (why->kind == EXCLUDED_ALLOCATOR) {
        return label_format("you cannot ship its allocator");
    }
    const char *const place = run->cases[why->case_index].label;
    if (why->kind == EXCLUDED_MEMORY) {
        return label_format("past the memory cap: %s on %s", show_value(why->bytes, UNIT_BYTES).text, place);
    }
    const run_cell *const cell = run_cell_at(run, why->case_index, run_setup(run, setup_number));
    return label_format("%s on %s", outcome_names[cell->outcome], place);
}

static void describe_basis(document *doc, const advice *given) {
    const run_data *const run = given->run;
    label text =
        run->plan.of_programs
            ? label_format("Frame time is the whole frame of your own program.")
            : label_format("Object time is the part of a frame that makes, uses and frees objects, so "
                           "halving it need not halve your frame. %s",
                           object_time_scope(run));
    label_append(&text, " A usual frame is the mean of all frames, spikes included");
    if (given->winner.frame.case_index == RUN_NONE && given->mix.count > 1) {
        label_append(&text, ". Here it is a geometric mean over the %zu workloads that count",
                     given->mix.count);
    } else if (given->counts_points) {
        label_append(&text, ". Here it is given for the case that saves most, since a mean over a key's "
                            "values would mislead");
    }
    doc_topic(doc, "Time", "%s.", text.text);
}

static void describe_rule(document *doc, const advice *given) {
    const run_data *const run = given->run;
    const unit in = metrics[given->metric].unit;
    label text = label_format("A change is worth making if it saves %s of %s in a workload that counts",
                              show_threshold(given).text,
                              given->goal == GOAL_TAIL     ? "the slowest frame"
                              : given->goal == GOAL_MEMORY ? "memory"
                                                           : "a usual frame");
    if (given->goal == GOAL_FRAME) {
        label_append(&text, ", or if it cuts a slowest frame by %.0f%% and by at least %s",
                     LEAST_SPIKE_OWN_SHARE * 100,
                     show_value(LEAST_SPIKE_BUDGET_SHARE * given->budget_ns, UNIT_NS).text);
    }
    label_append(&text, ".");
    if (has_rival(given) && given->best.saving.value > 0) {
        label_append(&text, " Here the %ssaving%s is %s%s", given->mix.count > 1 ? "greatest " : "",
                     given->goal == GOAL_FRAME ? " in a usual frame" : "",
                     show_gain(given->best, in).size.text, show_place(run, given->best).text);
        if (given->goal != GOAL_MEMORY) {
            label_append(&text, ", or %s of the budget",
                         show_share(given->best.saving.value / given->budget_ns).text);
        }
        label_append(&text, ".");
    }
    if (given->verdict == VERDICT_CHANGE && given->cuts_spike && given->goal == GOAL_FRAME) {
        label_append(&text, " %s",
                     given->saves_enough ? "The slowest frame is a reason to change as well."
                                         : "The reason to change is the slowest frame.");
    }
    doc_topic(doc, "Threshold", "%s", text.text);
}

/* Cases that do not count may save more than any that does. */
static void describe_greatest_saving(document *doc, const advice *given) {
    const gain *greatest = nullptr;
    for (size_t index = 0; index < given->run->case_count; ++index) {
        const gain *const frame = &given->cases[index].frame;
        if (frame->saving.value > (greatest != nullptr ? greatest->saving.value : 0)) {
            greatest = frame;
        }
    }
    if (greatest != nullptr && given->goal == GOAL_FRAME &&
        given->cases[greatest->case_index].role != CASE_COUNTED) {
        doc_topic(doc, "Other cases",
                  "Over all %zu cases, also those that do not count, the greatest saving is %s%s.",
                  given->run->case_count, show_gain(*greatest, UNIT_NS).size.text,
                  show_place(given->run, *greatest).text);
    }
}

static void describe_late_frames(document *doc, const advice *given) {
    size_t worst = RUN_NONE;
    size_t late_cases = 0;
    double most = 0;
    for (size_t index = 0; index < given->mix.count; ++index) {
        const case_finding *const found = &given->cases[given->mix.cases[index].index];
        const double late = fmax(found->today_late.late, found->winner_late.late);
        late_cases += late > 0;
        if (late > most) {
            most = late;
            worst = given->mix.cases[index].index;
        }
    }
    const run_data *const run = given->run;
    const phrase budget = show_value(given->budget_ns, UNIT_NS);
    if (worst == RUN_NONE) {
        doc_topic(doc, "Budget",
                  "In a typical round, no frame's %s is over the budget of %s. Set your own with --budget.",
                  run->plan.of_programs ? "time" : "object time", budget.text);
        return;
    }
    label text = label_format("Frames over the budget of %s%s: %s today", budget.text,
                              show_place(run, (gain){.case_index = worst}).text,
                              show_late_frames(given->cases[worst].today_late).text);
    if (has_rival(given)) {
        label_append(&text, ", and %s with %s", show_late_frames(given->cases[worst].winner_late).text,
                     show_setup(run, given->winner.place->setup).text);
    }
    if (late_cases > 1) {
        label_append(&text, ". %zu of the %zu cases that count have such frames", late_cases,
                     given->mix.count);
    }
    doc_topic(doc, "Budget", "%s.", text.text);
}

static void describe_price(document *doc, const advice *given) {
    const run_data *const run = given->run;
    const setup best = given->winner.place->setup;
    label memory = label_format("%s %s.", show_setup(run, best).text,
                                show_memory_change(given, given->winner.memory).text);
    if (gain_price(given->highest_price).value >
        (1 + TIE_MARGIN) * fmax(1, gain_price(given->winner.memory).value)) {
        const shown_gain highest = show_gain(given->highest_price, UNIT_BYTES);
        label_append(&memory, " Its worst case for memory is%s (from %s to %s).",
                     show_place(run, given->highest_price).text, highest.today.text, highest.other.text);
    }
    doc_topic(doc, "Memory", "%s These figures are %s.", memory.text,
              given->memory_metric == METRIC_MEMORY ? "the peak of the whole process"
                                                    : "the memory that the workload adds to the process");
    if (run->plan.of_programs) {
        return;
    }
    if (given->verdict != VERDICT_CHANGE) {
        doc_topic(doc, "Work", "To take it, you would %s.", show_steps(given, best).text);
    }
    if (given->changes_order) {
        doc_topic(doc, "Order",
                  "A drain will destroy objects in another order. Today it is \"%s\". It becomes \"%s\".",
                  run->backends[given->today.backend].drain_order, run->backends[best.backend].drain_order);
    } else {
        doc_topic(doc, "Order", "A drain destroys objects in the same order as today.");
    }
}

static void describe_alternatives(document *doc, const advice *given) {
    const run_data *const run = given->run;
    const choice *const cheaper = &given->cheapest_tie;
    if (given->verdict == VERDICT_CHANGE && cheaper->place != nullptr &&
        !setup_equals(cheaper->place->setup, given->today)) {
        doc_topic(doc, "Tie",
                  "%s is not shown to be worse, and it takes less work or less memory: %s. It saves %s in a "
                  "usual frame.",
                  show_setup(run, cheaper->place->setup).text, show_steps(given, cheaper->place->setup).text,
                  show_gain(cheaper->frame, UNIT_NS).saving.text);
    }
    if (given->winner.place != given->ranking.places) {
        const label leader = show_setup(run, given->ranking.places[0].setup);
        if (given->leader_worsens_spike) {
            const shown_gain spike = show_gain(given->worsened_spike, UNIT_NS);
            doc_topic(doc, "Leader",
                      "%s leads the ranking, but it makes the slowest frame%s longer: from %s to %s.",
                      leader.text, show_place(run, given->worsened_spike).text, spike.today.text,
                      spike.other.text);
        } else {
            doc_topic(doc, "Leader",
                      "%s leads the ranking, but its own gain is not shown to be worth a change.",
                      leader.text);
        }
    }
}

/* The best setup at each level of effort, but for those that add nothing to a smaller one. */
static size_t list_steps(const advice *given, const choice *steps[EFFORT_COUNT]) {
    size_t count = 0;
    for (effort level = EFFORT_ALLOCATOR; level < EFFORT_PROGRAM; ++level) {
        const choice *const best = &given->by_effort[level];
        if (best->place != nullptr && !setup_equals(best->place->setup, given->today) &&
            (count == 0 || best->place != steps[count - 1]->place)) {
            steps[count++] = best;
        }
    }
    return count;
}

static void describe_smaller_steps(document *doc, const advice *given) {
    const choice *steps[EFFORT_COUNT];
    const size_t count = list_steps(given, steps);
    const effort advised = advice_effort(given, given->winner.place->setup);
    for (size_t index = 0; index < count; ++index) {
        const setup which = steps[index]->place->setup;
        if (advice_effort(given, which) < advised) {
            doc_topic(doc, "Less work", "If you %s, %s saves %s in a usual frame.",
                      effort_step(advice_effort(given, which)), show_setup(given->run, which).text,
                      show_gain(steps[index]->frame, UNIT_NS).saving.text);
        }
    }
}

static void describe_steps(document *doc, const advice *given) {
    const run_data *const run = given->run;
    const choice *steps[EFFORT_COUNT];
    const size_t count = list_steps(given, steps);
    if (count == 0) {
        return;
    }
    doc_heading(doc, "The best setup for each amount of work");
    doc_note(doc, "Savings are against %s, and brackets hold 95%% intervals.",
             show_setup(run, given->today).text);
    doc_columns(doc, "take", "if you", "saves in a usual frame", "saves in the slowest frame", "memory",
                nullptr);
    for (size_t index = 0; index < count; ++index) {
        const choice *const best = steps[index];
        doc_cell(doc, "%s", show_setup(run, best->place->setup).text);
        doc_cell(doc, "%s", effort_step(advice_effort(given, best->place->setup)));
        doc_number(doc, best->frame.saving.value, "%s%s", show_gain(best->frame, UNIT_NS).saving.text,
                   show_place(run, best->frame).text);
        doc_number(doc, best->slowest.saving.value, "%s%s", show_gain(best->slowest, UNIT_NS).saving.text,
                   show_place(run, best->slowest).text);
        doc_value(doc, shown_ratio(best->memory), UNIT_RATIO);
    }
    doc_table_end(doc);
}

static void describe_limits(document *doc, const advice *given) {
    const run_data *const run = given->run;
    label text =
        label_format("All this holds for %s, so measure again on what you ship on.", show_machine(run).text);
    if (given->counts_trace_without_uses) {
        label_append(&text,
                     " A trace only predicts what your game will save. Without the order of its reads and "
                     "writes, the predicted saving in a real engine was typically 40%% too high. "
                     "Record with AUTOPOOL_RECORDER_WATCH_MEMORY for a closer prediction.");
    } else if (given->counts_trace) {
        label_append(&text,
                     " A trace only predicts what your game will save. In a real engine, a saving was "
                     "typically wrong by 1 to 2%% of the frame, and one in ten by more than 4%%. Of the "
                     "larger savings, 6 or 7 in 10 were within 30%%.");
    }
    if (!run->plan.of_programs) {
        label_append(&text, " For your game's true figures, measure it with sweep --program.");
    }
    doc_topic(doc, "Limits", "%s", text.text);
}

void describe_reasons(document *doc, const advice *given, const curve_list *curves, detail level) {
    if (given->verdict == VERDICT_NONE) {
        return;
    }
    doc_section(doc, "reasons", "Why, and what it costs");
    describe_basis(doc, given);
    describe_rule(doc, given);
    if (has_rival(given)) {
        describe_greatest_saving(doc, given);
        describe_break_evens(doc, given, curves);
    }
    describe_late_frames(doc, given);
    if (has_rival(given)) {
        describe_price(doc, given);
    }
    describe_alternatives(doc, given);
    const bool has_steps = has_rival(given) && !given->run->plan.of_programs;
    if (has_steps && level == DETAIL_SHORT) {
        describe_smaller_steps(doc, given);
    }
    describe_limits(doc, given);
    if (has_steps && level == DETAIL_FULL) {
        describe_steps(doc, given);
    }
}
