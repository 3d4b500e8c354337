#include "harness/report/plots.h"

#include "harness/stats/series.h"

enum { PANELS_A_PAGE = 12, MOST_PAGES = 5, MOST_VARIED_PLOTS = 40, MOST_LINE_POINTS = 80 };

/* ---- The overview ---- */

static double add_overview_bars(plot *made, const advice *given, metric_id id, size_t backend, double top) {
    const run_data *const run = given->run;
    size_t count = 0;
    for (setup which = {backend, 0}; which.allocator < run->allocator_count; ++which.allocator) {
        count += mix_gap(&given->mix, which) == RUN_NONE;
    }
    double row = top;
    for (setup which = {backend, 0}; which.allocator < run->allocator_count; ++which.allocator) {
        if (mix_gap(&given->mix, which) == RUN_NONE) {
            plot_add(made,
                     (plot_point){.x = row++,
                                  .y = mix_ratio(&given->mix, which, given->today, id),
                                  .backend = backend,
                                  .label = backend == run->floor.backend ? "no pool"
                                                                         : run->allocators[which.allocator],
                                  .tick_x = top + (double)(count - 1) / 2,
                                  .tick = run->backends[backend].name});
        }
    }
    return row + 0.6;
}

static void draw_overview(gallery *into, const advice *given) {
    const run_data *const run = given->run;
    const metric_id shown[] = {METRIC_FRAME, METRIC_DRAIN, METRIC_MEMORY};
    const char *const titles[] = {"Whole frame time", "Drain time", "Peak memory"};
    const label today = show_setup(run, given->today);
    char *const axis = text_format("times that of %s", today.text);
    plot made;
    plot_open(&made, into);
    for (size_t panel = 0; panel < sizeof shown / sizeof *shown; ++panel) {
        double row = 0;
        for (size_t place = 0; place < given->ranking.count; ++place) {
            const size_t backend = given->ranking.places[place].setup.backend;
            if (ranking_find_backend(&given->ranking, backend) == &given->ranking.places[place]) {
                row = add_overview_bars(&made, given, shown[panel], backend, row);
            }
        }
        add_overview_bars(&made, given, shown[panel], run->floor.backend, row);
        plot_end_panel(&made, titles[panel], axis, "");
    }
    char *const title =
        given->verdict == VERDICT_CHANGE || given->verdict == VERDICT_TOO_SMALL
            ? text_format("%s runs a frame %s as fast as %s",
                          show_setup(run, given->winner.place->setup).text,
                          show_value(given->winner.by_goal.speedup.value, UNIT_RATIO).text, today.text)
            : text_format("No setup is shown to beat %s", today.text);
    char *const about = given->mix.count == 1 ? text_format("%s", run->cases[given->mix.cases[0].index].label)
                                              : text_format("Geometric mean of %zu cases", given->mix.count);
    char *const subtitle =
        text_format("Shorter is better; drawing is left out. %s; %s. %s", about,
                    run->rounds < FEWEST_ROUNDS ? "no intervals" : "95% intervals", show_machine(run).text);
    plot_draw(&made, "overview", "overview", sizeof shown / sizeof *shown, title, subtitle);
    free(subtitle);
    free(about);
    free(title);
    free(axis);
}

/* ---- A panel for each workload ---- */

typedef struct case_plot case_plot;
struct case_plot {
    const char *name, *script, *title, *subtitle, *x_title, *y_title;
    double unit;
    /* Adds one backend's points. `best` is the backend on its best allocator. */
    void (*add)(plot *made, const case_plot *self, size_t case_index, setup best);
    metric_id metric;
    const number_list *(*line)(const run_timeline *timeline);
};

static void add_bars(plot *made, const case_plot *self, size_t case_index, setup best) {
    const run_data *const run = made->gallery->run;
    for (setup which = {best.backend, 0}; which.allocator < run->allocator_count; ++which.allocator) {
        const double left = (double)(which.allocator * (run->backend_count + 1));
        const figure height = cell_figure(run_cell_at(run, case_index, which), self->metric);
        plot_add(made, (plot_point){.x = left + (double)which.backend,
                                    .y = figure_scaled(height, 1 / self->unit),
                                    .backend = which.backend,
                                    .tick_x = left + (double)(run->backend_count - 1) / 2,
                                    .tick = run->allocators[which.allocator]});
    }
}

static void add_tail(plot *made, const case_plot *self, size_t case_index, setup best) {
    const metric_id shown[] = {METRIC_FRAME, METRIC_FRAME_P99, METRIC_FRAME_MAX};
    const char *const ticks[] = {"mean", "p99", "maximum"};
    for (size_t index = 0; index < sizeof shown / sizeof *shown; ++index) {
        const figure time = cell_figure(run_cell_at(made->gallery->run, case_index, best), shown[index]);
        plot_add(made, (plot_point){.x = (double)index,
                                    .y = {time.value / self->unit, NAN, NAN},
                                    .backend = best.backend,
                                    .tick_x = (double)index,
                                    .tick = ticks[index]});
    }
}

/* NaN past the line's end. */
static double greatest_in_span(const number_list *line, size_t first, size_t span) {
    double greatest = NAN;
    for (size_t index = first; index < line->count && index < first + span; ++index) {
        greatest = fmax(greatest, line->values[index]);
    }
    return greatest;
}

static void add_timeline(plot *made, const case_plot *self, size_t case_index, setup best) {
    const run_cell *const cell = run_cell_at(made->gallery->run, case_index, best);
    const number_list *const line = self->line(&cell->timeline);
    const size_t span = (line->count + MOST_LINE_POINTS - 1) / MOST_LINE_POINTS;
    double before = NAN;
    for (size_t first = 0; cell->outcome == OUTCOME_OK && first < line->count; first += span) {
        const double here = greatest_in_span(line, first, span);
        const bool is_inside_flat = here == before && here == greatest_in_span(line, first + span, span);
        if (!is_inside_flat) {
            plot_add(made, (plot_point){.x = cell->timeline.frame.values[first],
                                        .y = {here / self->unit, NAN, NAN},
                                        .backend = best.backend});
        }
        before = here;
    }
}

static const number_list *frame_line(const run_timeline *timeline) {
    return &timeline->frame_ns;
}

static const number_list *resident_line(const run_timeline *timeline) {
    return &timeline->rss_bytes;
}

static const number_list *held_line(const run_timeline *timeline) {
    return &timeline->held_bytes;
}

#define ON_BEST_ALLOCATOR "Each backend on its fastest allocator"

static const case_plot case_plots[] = {
    {"frame", "bars", "Whole frame time", "Update and drain, without drawing. Lower is better", "",
     "µs a frame", 1e3, add_bars, METRIC_FRAME, NULL},
    {"drain", "bars", "Drain cost", "Lower is better", "", "µs a frame", 1e3, add_bars, METRIC_DRAIN, NULL},
    {"throughput", "bars", "Throughput", "Creates over whole frame time. Higher is better", "",
     "million creates / s", 1e6, add_bars, METRIC_THROUGHPUT, NULL},
    {"tails", "curves", "Frame-time tails", ON_BEST_ALLOCATOR ", over all rounds", "", "µs (log scale)", 1e3,
     add_tail, METRIC_FRAME, NULL},
    {"timeline", "timeline", "Frame timeline", ON_BEST_ALLOCATOR ", in the first round", "frame",
     "µs (log scale)", 1e3, add_timeline, METRIC_FRAME, frame_line},
    {"memory", "memory", "Resident memory against time", ON_BEST_ALLOCATOR ", in the first round", "frame",
     "MB", MEGABYTE, add_timeline, METRIC_MEMORY, resident_line},
    {"held", "memory", "Memory that the backend holds", ON_BEST_ALLOCATOR ", in the first round", "frame",
     "MB", MEGABYTE, add_timeline, METRIC_MEMORY, held_line},
};

static void add_case_panel(plot *made, const case_plot *kind, size_t case_index) {
    const run_data *const run = made->gallery->run;
    const ranking order = rank_case(run, case_index);
    for (size_t backend = 0; backend < run->backend_count; ++backend) {
        const ranked_setup *const best = ranking_find_backend(&order, backend);
        kind->add(made, kind, case_index, best != NULL ? best->setup : (setup){backend, 0});
    }
    free(order.places);
    plot_end_panel(made, run->cases[case_index].label, kind->x_title, kind->y_title);
}

static void draw_cases(gallery *into, const case_plot *kind) {
    size_t at = 0;
    for (int page = 1; page <= MOST_PAGES && at < into->run->case_count; ++page) {
        plot made;
        plot_open(&made, into);
        for (; at < into->run->case_count && made.panel_count < PANELS_A_PAGE; ++at) {
            if (into->run->cases[at].is_headline) {
                add_case_panel(&made, kind, at);
            }
        }
        char *const name = page == 1 ? text_format("%s", kind->name) : text_format("%s-%d", kind->name, page);
        plot_draw(&made, kind->script, name, 3, kind->title, kind->subtitle);
        free(name);
    }
}

/* ---- Cost against a varied key ---- */

static double creates_a_frame(const case_mix *slice, setup which) {
    return mix_level(slice, which, METRIC_THROUGHPUT) * mix_level(slice, which, METRIC_FRAME) / 1e9;
}

static void add_varied_panel(plot *made, const case_mix *slices, const series_axis *axis, size_t allocator,
                             metric_id id) {
    const run_data *const run = made->gallery->run;
    for (size_t backend = 0; backend < run->backend_count; ++backend) {
        const setup which = backend == run->floor.backend ? run->floor : (setup){backend, allocator};
        for (size_t position = 0; position < axis->count; ++position) {
            const double cost =
                mix_level(&slices[position], which, id) / creates_a_frame(&slices[position], which);
            plot_add(made, (plot_point){.x = (double)position,
                                        .y = {cost, NAN, NAN},
                                        .backend = backend,
                                        .tick_x = (double)position,
                                        .tick = axis->values[position]});
        }
    }
    char *const title = text_format("%s, on %s", metrics[id].title, run->allocators[allocator]);
    plot_end_panel(made, title, axis->key, "ns a create (log scale)");
    free(title);
}

static void draw_varied(gallery *into, const series *of, const series_axis *axis, size_t number) {
    case_mix *const slices = NEW_ARRAY(case_mix, axis->count);
    for (size_t position = 0; position < axis->count; ++position) {
        slices[position] = series_slice(of, axis, position);
    }
    const size_t allocators = of->run->allocator_count;
    plot made;
    plot_open(&made, into);
    const metric_id shown[] = {METRIC_FRAME, METRIC_DRAIN};
    for (size_t row = 0; row < sizeof shown / sizeof *shown; ++row) {
        for (size_t allocator = 0; allocator < allocators; ++allocator) {
            add_varied_panel(&made, slices, axis, allocator, shown[row]);
        }
    }
    char *const name = text_format("varied-%zu", number);
    char *const title = text_format("%s: cost against %s", of->first->workload, axis->key);
    plot_draw(&made, "curves", name, allocators == 1 || allocators > 4 ? 3 : allocators, title,
              of->axis_count > 1 ? "Geometric mean over the other varied keys. Lower is better"
                                 : "Lower is better");
    free(title);
    free(name);
    for (size_t position = 0; position < axis->count; ++position) {
        free(slices[position].cases);
    }
    free(slices);
}

gallery draw_plots(const advice *given) {
    gallery drawn = {.run = given->run};
    if (given->verdict != VERDICT_NONE) {
        draw_overview(&drawn, given);
    }
    for (size_t index = 0; index < sizeof case_plots / sizeof *case_plots; ++index) {
        draw_cases(&drawn, &case_plots[index]);
    }
    series_list list = series_find(given->run);
    size_t number = 0;
    for (const series *of = list.items; of < list.items + list.count; ++of) {
        for (size_t axis = 0; axis < of->axis_count && number < MOST_VARIED_PLOTS; ++axis) {
            draw_varied(&drawn, of, &of->axes[axis], ++number);
        }
    }
    series_free(&list);
    return drawn;
}
