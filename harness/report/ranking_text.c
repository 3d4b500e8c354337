#include "harness/report/ranking_text.h"

#include "harness/report/advice_text.h"
#include "harness/report/case_text.h"
#include "harness/report/colours.h"

enum { COLOUR_BEST = 0xBFE0F5, COLOUR_WORST = 0xE8843C, COLOUR_TODAY = 0xFFF1C2, MOST_RANKING_METRICS = 4 };

/* The goal's metric comes first. One that the run lacks is left out. */
static size_t list_ranking_metrics(const advice *given, metric_id shown[MOST_RANKING_METRICS]) {
    const metric_id others[] = {METRIC_FRAME, METRIC_DRAIN, given->memory_metric};
    size_t count = 0;
    shown[count++] = given->metric;
    for (size_t index = 0; index < sizeof others / sizeof *others; ++index) {
        if (others[index] != given->metric && !isnan(advice_level(given, given->today, others[index]))) {
            shown[count++] = others[index];
        }
    }
    return count;
}

static void add_ranking_row(document *doc, const advice *given, setup which, figure ratio) {
    metric_id shown[MOST_RANKING_METRICS];
    const size_t count = list_ranking_metrics(given, shown);
    doc_cell(doc, "%s", show_setup(given->run, which).text);
    doc_fill(doc, setup_equals(which, given->today) ? COLOUR_TODAY : 0);
    for (size_t index = 0; index < count; ++index) {
        doc_value(doc, advice_level(given, which, shown[index]), metrics[shown[index]].unit);
        if (index == 0) {
            doc_figure(doc, ratio, UNIT_RATIO);
        }
    }
}

static label show_remarks(const advice *given, const ranked_setup *place) {

    const char *const remarks[] = {
        given->verdict == VERDICT_CHANGE && place == given->winner.place ? "take this" : nullptr,
        tie_words(place),
        setup_equals(place->setup, given->today) ? "today" : nullptr,
        given->run->backends[place->setup.backend].lacks_link_time_optimisation ? "no link-time optimisation"
                                                                                : nullptr,
    };
    label shown = {""};
    for (size_t index = 0; index < sizeof remarks / sizeof *remarks; ++index) {
        if (remarks[index] != nullptr) {
            label_append(&shown, "%s%s", *shown.text != '\0' ? ", " : "", remarks[index]);
        }
    }
    return shown;
}

static void describe_ranking_basis(document *doc, const advice *given) {
    label text = label_format("Ranked by %s", goal_name(given));
    if (given->mix.count == 1) {
        label_append(&text, " in %s.", given->run->cases[given->mix.cases[0].index].label);
    } else {
        label_append(&text, ". Each figure is a geometric mean over the %zu cases that count.",
                     given->mix.count);
    }
    if (!isnan(given->noise)) {
        label_append(&text,
                     " Brackets hold 95%% intervals. \"Tied\" is not shown to be worse than the best, and is "
                     "at most %.0f%% behind. \"Cannot tell\" needs more rounds.",
                     WIDEST_TIE * 100);
    }
    if (!isnan(advice_level(given, given->today, METRIC_DRAIN))) {
        label_append(&text, " The drain is the part of a frame that empties the pool.");
    }
    doc_note(doc, "%s", text.text);
}

void describe_ranking(document *doc, const advice *given) {
    const run_data *const run = given->run;
    if (given->verdict == VERDICT_NONE) {
        return;
    }
    describe_ranking_basis(doc, given);
    metric_id shown[MOST_RANKING_METRICS];
    const size_t count = list_ranking_metrics(given, shown);
    doc_columns(doc, "setup", metric_name(run, shown[0]), "against the best", nullptr);
    for (size_t index = 1; index < count; ++index) {
        doc_column(doc, "%s", metric_name(run, shown[index]));
    }
    doc_column(doc, "%s", "");
    const ranked_setup *const places = given->ranking.places;
    for (const ranked_setup *place = places; place < places + given->ranking.count; ++place) {
        add_ranking_row(doc, given, place->setup, place->ratio);
        doc_cell(doc, "%s", show_remarks(given, place).text);
    }
    if (mix_gap(&given->mix, run->floor) == RUN_NONE) {
        add_ranking_row(doc, given, run->floor,
                        mix_ratio(&given->mix, run->floor, places[0].setup, given->metric));
        doc_cell(doc, "no pool: an estimate");
    }
    doc_table_end(doc);
}

void describe_exclusions(document *doc, const advice *given) {
    doc_columns(doc, "not ranked", "why", nullptr);
    for (size_t number = 0; number < run_setup_count(given->run); ++number) {
        if (given->exclusions[number].kind != EXCLUDED_NOT) {
            doc_cell(doc, "%s", show_setup(given->run, run_setup(given->run, number)).text);
            doc_cell(doc, "%s", show_exclusion(given, number).text);
        }
    }
    doc_table_end(doc);
}

void describe_setups(document *doc, const run_data *run) {
    const bool of_programs = run->plan.of_programs;
    doc_heading(doc, "The %ss and allocators", backend_word(run));
    doc_columns(doc, backend_word(run), of_programs ? "command" : "how it works",
                of_programs ? nullptr : "to take it", nullptr);
    for (size_t index = 0; index < run->backend_count; ++index) {
        const run_backend *const backend = &run->backends[index];
        doc_cell(doc, "%s", backend->name);
        doc_cell(doc, "%s", of_programs ? backend->command : backend->summary);
        if (!of_programs) {
            doc_cell(doc, "%s", index == run->floor.backend ? "you cannot" : effort_step(backend->adoption));
        }
    }
    doc_table_end(doc);
    doc_columns(doc, "allocator", "version", "library", "settings", nullptr);
    for (size_t index = 0; index < run->allocator_count; ++index) {
        const run_allocator *const allocator = &run->plan.allocators[index];
        char *const tuning = texts_join(&allocator->tuning, " ");
        doc_cell(doc, "%s", allocator->name);
        doc_cell(doc, "%s", *allocator->version != '\0' ? allocator->version : "not recorded");
        doc_cell(doc, "%s", *allocator->library != '\0' ? allocator->library : "nothing preloaded");
        doc_cell(doc, "%s", *tuning != '\0' ? tuning : "defaults");
        free(tuning);
    }
    doc_table_end(doc);
}

void describe_losses(document *doc, const advice *given) {
    const run_data *const run = given->run;
    if (given->verdict == VERDICT_NONE || given->loss_count == 0) {
        return;
    }
    const label winner = show_setup(run, given->winner.place->setup);
    doc_fold(doc, FOLD_WITHOUT_NUMBER, false,
             label_format("Where %s loses: %zu of %zu cases", winner.text, given->loss_count, run->case_count)
                 .text);
    doc_columns(doc, "workload", "loses to", label_format("%s against that", goal_name(given)).text, nullptr);
    for (size_t position = 0; position < given->loss_count; ++position) {
        const loss *const lost = &given->losses[position];
        doc_case(doc, run, lost->case_index);
        doc_cell(doc, "%s", show_setup(run, lost->to).text);
        doc_figure(doc, lost->ratio, UNIT_RATIO);
    }
    doc_table_end(doc);
    doc_fold_end(doc);
}

/* Full colour is three times the best. */
void doc_fill_by_ratio(document *doc, double ratio) {
    doc_fill(doc, ratio <= 1 + TIE_MARGIN ? COLOUR_BEST : colour_tint(COLOUR_WORST, log(ratio) / log(3)));
}

static outcome worst_outcome(const run_data *run, size_t case_index, size_t backend) {
    outcome worst = OUTCOME_MISSING;
    for (setup which = {backend, 0}; which.allocator < run->allocator_count; ++which.allocator) {
        const outcome found = run_cell_at(run, case_index, which)->outcome;
        worst = found > worst ? found : worst;
    }
    return worst;
}

static void add_heat_row(document *doc, const run_data *run, size_t at) {
    const ranking order = rank_case(run, at);
    doc_case(doc, run, at);
    for (size_t backend = 0; backend < run->backend_count; ++backend) {
        const ranked_setup *const best = ranking_find_backend(&order, backend);
        if (best != nullptr) {
            doc_number(doc, best->ratio.value, "%s%s",
                       best->tied && figure_has_interval(best->ratio) ? "≈ " : "",
                       show_value(best->ratio.value, UNIT_RATIO).text);
            doc_fill_by_ratio(doc, best->ratio.value);
        } else if (order.count > 0 && worst_outcome(run, at, backend) == OUTCOME_OK) {
            const estimate floor_ratio =
                cells_contrast(run_cell_at(run, at, run->floor), run_cell_at(run, at, order.places[0].setup),
                               METRIC_FRAME, CONTRAST_LOG_RATIO);
            doc_value(doc, exp(floor_ratio.mean), UNIT_RATIO);
        } else {
            doc_cell(doc, "%s", outcome_names[worst_outcome(run, at, backend)]);
        }
    }
    free(order.places);
}

static void add_heat_table(document *doc, const run_data *run, bool of_headlines) {
    doc_column(doc, "workload");
    for (size_t backend = 0; backend < run->backend_count; ++backend) {
        doc_column(doc, "%s", run->backends[backend].name);
    }
    for (size_t at = 0; at < run->case_count; ++at) {
        if (run->cases[at].is_headline == of_headlines) {
            add_heat_row(doc, run, at);
        }
    }
    doc_table_end(doc);
}

void describe_heat_map(document *doc, const run_data *run) {
    doc_note(
        doc,
        "Each cell is %s as a multiple of the row's best, with each %s on its fastest allocator. Blue is "
        "within %.0f%% of the best, and a deeper orange is slower. ≈ marks one that this run cannot tell "
        "apart from the best.",
        metric_name(run, METRIC_FRAME), backend_word(run), TIE_MARGIN * 100);
    add_heat_table(doc, run, true);
    if (count_varied_points(run) > 0) {
        doc_fold(doc, FOLD_WITHOUT_NUMBER, false, "The same at each point of the varied keys");
        add_heat_table(doc, run, false);
        doc_fold_end(doc);
    }
}
