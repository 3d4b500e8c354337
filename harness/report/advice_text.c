#include "harness/report/advice_text.h"

static const char *const effort_phrases[EFFORT_COUNT] = {
    "the allocator alone", "one line of your base class", "the pool file",
    "the base class",      "who allocates objects",       "your program"};

static void ranking_row(document *doc, const advice *given, setup which, figure ratio) {
    const metric_id shown[] = {METRIC_FRAME, METRIC_DRAIN, METRIC_MEMORY};
    doc_cell(doc, "%s", given->run->backends[which.backend].name);
    doc_cell(doc, "%s", given->run->allocators[which.allocator]);
    doc_figure(doc, ratio, UNIT_RATIO);
    for (size_t index = 0; index < sizeof shown / sizeof *shown; ++index) {
        doc_figure(doc, (figure){mix_level(&given->mix, which, shown[index]), NAN, NAN},
                   metrics[shown[index]].unit);
    }
}

label show_exclusion(const advice *given, size_t setup_number) {
    const run_data *const run = given->run;
    const exclusion why = given->exclusions[setup_number];
    label shown = {"you cannot ship its allocator"};
    if (why.kind == EXCLUDED_NO_RESULT) {
        snprintf(shown.text, sizeof shown.text, "%s on %s",
                 outcome_names[run_cell_at(run, why.case_index, run_setup(run, setup_number))->outcome],
                 run->cases[why.case_index].label);
    } else if (why.kind == EXCLUDED_MEMORY) {
        snprintf(shown.text, sizeof shown.text, "past the memory cap: %s on %s",
                 show_value(why.bytes, UNIT_BYTES).text, run->cases[why.case_index].label);
    }
    return shown;
}

static void describe_exclusions(document *doc, const advice *given) {
    doc_columns(doc, "not ranked", "why", NULL);
    for (size_t number = 0; number < run_setup_count(given->run); ++number) {
        if (given->exclusions[number].kind != EXCLUDED_NOT) {
            doc_cell(doc, "%s", show_setup(given->run, run_setup(given->run, number)).text);
            doc_cell(doc, "%s", show_exclusion(given, number).text);
        }
    }
    doc_table_end(doc);
}

static void describe_weights(document *doc, const advice *given) {
    text_buffer list;
    text_buffer_open(&list);
    for (size_t index = 0; index < given->mix.count; ++index) {
        const weighted_case item = given->mix.cases[index];
        fprintf(list.stream, "%s%s", index > 0 ? ", " : "", given->run->cases[item.index].label);
        if (item.weight != 1) {
            fprintf(list.stream, " (weight %.3g)", item.weight);
        }
    }
    fclose(list.stream);
    doc_line(doc, "Counted: %s.", list.text);
    free(list.text);
    doc_line(
        doc, "%s",
        given->counts_plain_objects
            ? "None of these has finalizers, though every object of a C++ engine has one."
            : "By default, workloads without finalizers and points swept around a workload weigh nothing.");
}

void describe_ranking(document *doc, const advice *given, detail level) {
    const run_data *const run = given->run;
    if (given->verdict == VERDICT_NONE) {
        return;
    }
    if (given->mix.count == 1) {
        doc_heading(doc, "Ranking by %s on %s", metrics[given->metric].title,
                    run->cases[given->mix.cases[0].index].label);
    } else {
        doc_heading(doc, "Ranking by %s: geometric mean of %zu cases", metrics[given->metric].title,
                    given->mix.count);
    }
    doc_columns(doc, "#", "backend", "allocator", "to the best (95%)", "frame", "drain", "peak memory", "",
                NULL);
    for (size_t place = 0; place < given->ranking.count; ++place) {
        const ranked_setup *const entry = &given->ranking.places[place];
        const bool is_today = setup_equals(entry->setup, given->today);
        const bool is_tie = place > 0 && entry->tied && figure_has_interval(entry->ratio);
        doc_number(doc, (double)place, "%zu", place + 1);
        ranking_row(doc, given, entry->setup, entry->ratio);
        doc_cell(doc, "%s%s%s", is_tie ? "tied" : "", is_tie && is_today ? ", " : "",
                 !is_today                ? ""
                 : given->today_stands_in ? "baseline"
                                          : "today");
    }
    if (mix_gap(&given->mix, run->floor) == RUN_NONE) {
        doc_cell(doc, "-");
        ranking_row(doc, given, run->floor,
                    mix_ratio(&given->mix, run->floor, given->winner.place->setup, given->metric));
        doc_cell(doc, "no pool at all: an estimate");
    }
    doc_table_end(doc);
    if (level == DETAIL_FULL) {
        describe_exclusions(doc, given);
        describe_weights(doc, given);
    }
}

static void describe_verdict(document *doc, const advice *given) {
    const label winner = show_setup(given->run, given->winner.place->setup);
    const label today = show_setup(given->run, given->today);
    if (given->verdict == VERDICT_CHANGE) {
        doc_notice(doc, "Take %s.", winner.text);
    } else if (given->verdict == VERDICT_TOO_SMALL) {
        doc_notice(
            doc, "%s wins, but at this load the saving is too small to be worth a change: under %s.",
            winner.text,
            show_value(given->least_saving, (given->goal == GOAL_MEMORY ? UNIT_BYTES : UNIT_MICROSECONDS))
                .text);
    } else if (given->verdict == VERDICT_UNSURE) {
        doc_notice(doc, "%s leads, but with no interval that may be chance. Measure more rounds.",
                   winner.text);
    } else if (setup_equals(given->winner.place->setup, given->today)) {
        doc_notice(doc, "Keep %s: nothing measured beats it.", today.text);
    } else {
        doc_notice(doc, "Keep %s: it is tied with the leader, %s, so no change is shown to be worth making.",
                   today.text, winner.text);
    }
    const choice *const cheaper = &given->cheapest_tie;
    if ((given->verdict == VERDICT_CHANGE || given->verdict == VERDICT_TOO_SMALL) && cheaper->place != NULL) {
        doc_notice(doc, "%s is tied with it and costs less: %s better than today, at %s the memory.",
                   show_setup(given->run, cheaper->place->setup).text,
                   show_figure(cheaper->by_goal.speedup, UNIT_RATIO).text,
                   show_value(gain_price(cheaper->memory).value, UNIT_RATIO).text);
    }
    if (given->today_stands_in) {
        doc_line(doc,
                 "There is no result for " USUAL_BACKEND " on " USUAL_ALLOCATOR ", so the baseline is %s. "
                 "Name yours with recommend --today.",
                 today.text);
    }
}

static void describe_ties(document *doc, const advice *given) {
    text_buffer list;
    text_buffer_open(&list);
    const char *separator = "";
    for (size_t place = 1; place < given->ranking.count; ++place) {
        if (given->ranking.places[place].tied) {
            fprintf(list.stream, "%s%s", separator,
                    show_setup(given->run, given->ranking.places[place].setup).text);
            separator = ", ";
        }
    }
    fclose(list.stream);
    if (list.length > 0 && !isnan(given->noise)) {
        doc_line(doc, "Tied with the leader (within %.0f%%, or not separable): %s.", TIE_MARGIN * 100,
                 list.text);
    }
    free(list.text);
}

static void describe_gain(document *doc, const advice *given) {
    const run_data *const run = given->run;
    const choice *const winner = &given->winner;
    const setup best = winner->place->setup;
    const unit in = (given->goal == GOAL_MEMORY ? UNIT_BYTES : UNIT_MICROSECONDS);
    doc_line(doc, "Against %s, %s is %s better in %s.", show_setup(run, given->today).text,
             show_setup(run, best).text, show_figure(winner->by_goal.speedup, UNIT_RATIO).text,
             metrics[given->metric].title);
    if (given->metric != METRIC_FRAME) {
        doc_line(doc, "That is a saving of %s.", show_figure(winner->by_goal.saving, in).text);
    }
    doc_line(doc, "It saves %s of a 16.7 ms frame, or %.1f%%.",
             show_figure(winner->frame.saving, UNIT_MICROSECONDS).text,
             winner->frame.saving.value / USUAL_BUDGET_NS * 100);
    doc_line(doc, "Memory price: %s the peak, or %+.1f MB.",
             show_figure(gain_price(winner->memory), UNIT_RATIO).text,
             -winner->memory.saving.value / MEGABYTE);
    if (given->mix.count > 1) {
        doc_line(doc,
                 "Those are means. The greatest saving is %s, on %s; the highest memory price %s, on %s.",
                 show_value(given->best.saving.value, in).text, run->cases[given->best.case_index].label,
                 show_value(gain_price(given->highest_price).value, UNIT_RATIO).text,
                 run->cases[given->highest_price.case_index].label);
    }
    doc_line(doc, "What you must change: %s.", effort_phrases[advice_effort(given, best)]);
    if (given->changes_order) {
        doc_line(doc, "Finalizer order changes from \"%s\" to \"%s\".",
                 run->backends[given->today.backend].drain_order, run->backends[best.backend].drain_order);
    } else {
        doc_line(doc, "Finalizer order stays the same.");
    }
}

static void describe_efforts(document *doc, const advice *given) {
    doc_heading(doc, "The best at each level of effort, against %s",
                show_setup(given->run, given->today).text);
    doc_columns(doc, "if you can change", "take", "better by", "saves a frame", "peak memory", "", NULL);
    for (effort level = EFFORT_ALLOCATOR; level < EFFORT_COUNT; ++level) {
        const choice *const best = &given->by_effort[level];
        if (best->place != NULL) {
            const bool is_winner = best->place == given->winner.place;
            doc_number(doc, level, "%s", effort_phrases[level]);
            doc_cell(doc, "%s", show_setup(given->run, best->place->setup).text);
            doc_figure(doc, best->by_goal.speedup, UNIT_RATIO);
            doc_figure(doc, best->frame.saving, UNIT_MICROSECONDS);
            doc_figure(doc, (figure){gain_price(best->memory).value, NAN, NAN}, UNIT_RATIO);
            doc_cell(doc, "%s", is_winner ? "the leader" : best->place->tied ? "tied with the leader" : "");
        }
    }
    doc_table_end(doc);
}

static void describe_losses(document *doc, const advice *given) {
    doc_heading(doc, "Where %s loses", show_setup(given->run, given->winner.place->setup).text);
    if (given->loss_count == 0) {
        doc_line(doc, "Nowhere that this run can show.");
    }
    doc_columns(doc, "workload", "to", "by", NULL);
    for (size_t index = 0; index < given->loss_count; ++index) {
        doc_cell(doc, "%s", given->run->cases[given->losses[index].case_index].label);
        doc_cell(doc, "%s", show_setup(given->run, given->losses[index].to).text);
        doc_figure(doc, given->losses[index].ratio, UNIT_RATIO);
    }
    doc_table_end(doc);
}

void describe_advice(document *doc, const advice *given, detail level) {
    doc_heading(doc, "Recommendation");
    describe_shortfall(doc, given->run);
    if (given->verdict == VERDICT_NONE) {
        doc_notice(doc, "There is none: %s.",
                   given->mix.count == 0 ? "no workload with weight has been measured on every setup"
                                         : "every setup is ruled out");
        describe_exclusions(doc, given);
        return;
    }
    describe_verdict(doc, given);
    if (given->verdict != VERDICT_KEEP && !setup_equals(given->winner.place->setup, given->today)) {
        describe_gain(doc, given);
    }
    describe_ties(doc, given);
    if (level == DETAIL_SHORT && given->loss_count > 0) {
        doc_line(doc, "The leader loses in %zu of %zu cases; poolbench recommend lists them.",
                 given->loss_count, given->run->case_count);
    }
    if (given->is_noisy) {
        doc_notice(
            doc,
            "This run is noisy: a typical interval on one workload reaches %.0f%% each way. Close other "
            "programs, or halve that with --rounds %zu.",
            given->noise * 100, given->run->rounds * 3);
    }
    doc_line(doc, "This holds for %s. Measure again on what you ship on.", show_machine(given->run).text);
    if (level == DETAIL_FULL) {
        describe_efforts(doc, given);
        describe_losses(doc, given);
    }
}

void print_advice(FILE *out, const advice *given) {
    document doc = {.out = out};
    describe_advice(&doc, given, DETAIL_FULL);
    describe_ranking(&doc, given, DETAIL_FULL);
    describe_lost_cells(&doc, given->run);
}
