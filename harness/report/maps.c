/* The tables that show who wins where. */
#include "harness/report/colours.h"
#include "harness/report/tables.h"
#include "harness/stats/series.h"

enum { COLOUR_BEST = 0xBFE0F5, COLOUR_WORST = 0xE8843C, MOST_MAP_CELLS = 2500 };

/* Full colour is three times the best. */
static void fill_by_ratio(document *doc, const ranked_setup *entry) {
    const bool is_best = entry->ratio.value <= 1 + TIE_MARGIN;
    doc_fill(doc, is_best ? COLOUR_BEST : colour_tint(COLOUR_WORST, log(entry->ratio.value) / log(3)));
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
    doc_cell(doc, "%s", run->cases[at].label);
    for (size_t backend = 0; backend < run->backend_count; ++backend) {
        const ranked_setup *const best = ranking_find_backend(&order, backend);
        if (best != NULL) {
            doc_number(
                doc, best->ratio.value, "%s%s %s", best->tied && figure_has_interval(best->ratio) ? "≈ " : "",
                show_value(best->ratio.value, UNIT_RATIO).text, run->allocators[best->setup.allocator]);
            fill_by_ratio(doc, best);
        } else if (order.count > 0 && worst_outcome(run, at, backend) == OUTCOME_OK) {
            const estimate floor_ratio =
                cells_contrast(run_cell_at(run, at, run->floor), run_cell_at(run, at, order.places[0].setup),
                               METRIC_FRAME, CONTRAST_LOG_RATIO);
            doc_figure(doc, (figure){exp(floor_ratio.mean), NAN, NAN}, UNIT_RATIO);
        } else {
            doc_cell(doc, "%s", outcome_names[worst_outcome(run, at, backend)]);
        }
    }
    free(order.places);
}

void describe_heat_map(document *doc, const run_data *run) {
    doc_heading(doc, "Workloads by backend");
    doc_line(doc,
             "Whole frame time as a multiple of the row's best, with each backend on its fastest allocator. "
             "Blue is the best or within %.0f%% of it; the deeper the orange, the slower. ≈ marks a tie with "
             "the best.",
             TIE_MARGIN * 100);
    doc_column(doc, "workload");
    for (size_t backend = 0; backend < run->backend_count; ++backend) {
        doc_column(doc, "%s", run->backends[backend].name);
    }
    for (size_t at = 0; at < run->case_count; ++at) {
        add_heat_row(doc, run, at);
    }
    doc_table_end(doc);
}

static void add_winner(document *doc, const case_mix *slice) {
    const ranking order = rank_setups(slice, METRIC_FRAME, NULL);
    const ranked_setup *second = NULL; /* the closest of another backend; one that is tied, if any is */
    for (const ranked_setup *entry = order.places; entry < order.places + order.count; ++entry) {
        if (entry->setup.backend != order.places[0].setup.backend &&
            (second == NULL || entry->tied > second->tied)) {
            second = entry;
        }
    }
    if (order.count == 0) {
        doc_cell(doc, "no result");
    } else {
        const run_backend *const backends = slice->run->backends;
        const size_t winner = order.places[0].setup.backend;
        if (second == NULL) {
            doc_cell(doc, "%s", backends[winner].name);
        } else if (second->tied) {
            doc_cell(doc, "%s, tied with %s", backends[winner].name, backends[second->setup.backend].name);
        } else {
            doc_cell(doc, "%s by %s", backends[winner].name,
                     show_value(second->ratio.value, UNIT_RATIO).text);
        }
        doc_fill(doc, colour_tint(backend_colour(slice->run, winner),
                                  second != NULL && second->tied ? 0.15 : 0.5));
    }
    free(order.places);
}

static void describe_winner_map(document *doc, const series *of) {
    const series_axis *const down = &of->axes[0];
    const series_axis *const across = &of->axes[1];
    doc_heading(doc, "Who wins %s, by %s and %s", of->first->workload, down->key, across->key);
    doc_line(
        doc,
        "The backend with the shortest frame on any allocator%s, and its lead over the next. Pale is a tie.",
        of->axis_count > 2 ? ", as a mean over the other varied keys" : "");
    doc_column(doc, "%s", down->key);
    for (size_t column = 0; column < across->count; ++column) {
        doc_column(doc, "%s = %s", across->key, across->values[column]);
    }
    for (size_t row = 0; row < down->count; ++row) {
        doc_number(doc, (double)row, "%s", down->values[row]);
        for (size_t column = 0; column < across->count; ++column) {
            case_mix slice = series_slice(of, down, row);
            series_narrow(&slice, across, column);
            add_winner(doc, &slice);
            free(slice.cases);
        }
    }
    doc_table_end(doc);
}

void describe_winner_maps(document *doc, const run_data *run) {
    series_list list = series_find(run);
    for (const series *of = list.items; of < list.items + list.count; ++of) {
        if (of->axis_count >= 2 && of->axes[0].count * of->axes[1].count <= MOST_MAP_CELLS) {
            describe_winner_map(doc, of);
        }
    }
    series_free(&list);
}

static const ranked_setup *place_by_name(const advice *given, const run_data *named_in, setup which) {
    const setup same = {run_find_backend(given->run, named_in->backends[which.backend].name),
                        run_find_allocator(given->run, named_in->allocators[which.allocator])};
    for (size_t place = 0; place < given->ranking.count; ++place) {
        if (setup_equals(given->ranking.places[place].setup, same)) {
            return &given->ranking.places[place];
        }
    }
    return NULL;
}

/* Adds the setup's row, unless an earlier run has had it. */
static void add_machines_row(document *doc, const advice *each, size_t count, size_t owner, setup which) {
    for (size_t index = 0; index < owner; ++index) {
        if (place_by_name(&each[index], each[owner].run, which) != NULL) {
            return;
        }
    }
    doc_cell(doc, "%s", show_setup(each[owner].run, which).text);
    for (size_t index = 0; index < count; ++index) {
        const ranked_setup *const entry = place_by_name(&each[index], each[owner].run, which);
        doc_figure(doc, entry != NULL ? entry->ratio : NO_FIGURE, UNIT_RATIO);
        if (entry != NULL) {
            fill_by_ratio(doc, entry);
        }
    }
}

void describe_machines(document *doc, const advice *each, size_t count) {
    doc_heading(doc, "Machines side by side");
    doc_line(doc, "Each run is ranked on its own cases, and no samples are pooled.");
    doc_columns(doc, "run", "machine", "cases counted", "leader", NULL);
    for (const advice *given = each; given < each + count; ++given) {
        doc_cell(doc, "%s", given->run->folder);
        doc_cell(doc, "%s", show_machine(given->run).text);
        doc_number(doc, (double)given->mix.count, "%zu", given->mix.count);
        doc_cell(doc, "%s",
                 given->verdict == VERDICT_NONE ? "none"
                                                : show_setup(given->run, given->winner.place->setup).text);
    }
    doc_table_end(doc);
    doc_line(doc, "Whole frame time as a multiple of each run's best:");
    doc_column(doc, "setup");
    for (size_t index = 0; index < count; ++index) {
        doc_column(doc, "%s", each[index].run->folder);
    }
    for (size_t owner = 0; owner < count; ++owner) {
        for (size_t place = 0; place < each[owner].ranking.count; ++place) {
            add_machines_row(doc, each, count, owner, each[owner].ranking.places[place].setup);
        }
    }
    doc_table_end(doc);
}
