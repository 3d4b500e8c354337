/* The plots that have a panel for each workload. */
#include "harness/report/colours.h"
#include "harness/report/plots.h"
#include "harness/report/words.h"

enum { MOST_LINE_POINTS = 120, MOST_STRIP_POINTS = 40 };

/* One case, with the setups that get a row: today's, each backend on its fastest allocator, and the floor. */
typedef struct case_view {
    const advice *given;
    const run_data *run;
    size_t index;
    setup *rows;
    size_t row_count;
} case_view;

typedef struct case_plot case_plot;
struct case_plot {
    const char *name, *topic;
    const char *title; /* NULL where it follows from the metric */
    const char *note, *reading;
    panel_kind kind;
    metric_id metric;
    void (*fill)(panel *made, const case_plot *self, const case_view *view);
    bool marks_budget;
};

static bool is_today(const case_view *view, setup which) {
    return view->given->verdict != VERDICT_NONE && setup_equals(which, view->given->today);
}

static const run_cell *cell_of(const case_view *view, setup which) {
    return run_cell_at(view->run, view->index, which);
}

static void add_row_setup(case_view *view, setup which) {
    if (cell_of(view, which)->outcome == OUTCOME_OK && (view->row_count == 0 || !is_today(view, which))) {
        view->rows[view->row_count++] = which;
    }
}

/* The backend that the advice names is shown on the allocator that the advice names. */
static case_view view_case(const advice *given, size_t index) {
    const run_data *const run = given->run;
    case_view view = {given, run, index, NEW_ARRAY(setup, run->backend_count + 1), 0};
    const bool has_advice = given->verdict != VERDICT_NONE;
    if (has_advice) {
        add_row_setup(&view, given->today);
    }
    const ranking order = rank_case(run, index);
    for (const ranked_setup *place = order.places; place < order.places + order.count; ++place) {
        if (ranking_find_backend(&order, place->setup.backend) == place) {
            const bool is_advised = has_advice && place->setup.backend == given->winner.place->setup.backend;
            add_row_setup(&view, is_advised ? given->winner.place->setup : place->setup);
        }
    }
    add_row_setup(&view, run->floor);
    free(order.places);
    return view;
}

static void add_setup_row(panel *made, const case_view *view, setup which, double shown, unit in) {
    panel_row(made, view->run->backends[which.backend].name, shown_allocator(view->run, which),
              show_value(shown, in).text, is_today(view, which));
}

static void fill_allocators(panel *made, const case_plot *self, const case_view *view) {
    const run_data *const run = view->run;
    for (size_t allocator = 0; allocator < run->allocator_count; ++allocator) {
        panel_dot_entry(made, run->allocators[allocator]);
    }
    for (size_t backend = 0; backend < run->backend_count; ++backend) {
        bool has_row = false;
        for (setup which = {backend, 0}; which.allocator < run->allocator_count; ++which.allocator) {
            const figure found = cell_figure(cell_of(view, which), self->metric);
            if (!has_row && !isnan(found.value)) {
                const setup today = {backend, view->given->today.allocator};
                panel_row(made, run->backends[backend].name, nullptr, nullptr, is_today(view, today));
                has_row = true;
            }
            panel_dot(made, which.allocator, found, backend_colour(run, backend));
        }
    }
}

/* As the advice gives it, where it can, so that the two agree. */
static double level_of(const case_view *view, setup which, metric_id id) {
    const advice *const given = view->given;
    const double advised =
        given->verdict == VERDICT_NONE ? NAN : advice_gain(given, view->index, which, id).other;
    return isnan(advised) ? cell_figure(cell_of(view, which), id).value : advised;
}

static void fill_tails(panel *made, const case_plot *self, const case_view *view) {
    const metric_id shown[] = {METRIC_FRAME, METRIC_FRAME_P99, self->metric};
    const char *const names[] = {"usual frame", "p99", "slowest frame"};
    const size_t count = sizeof shown / sizeof *shown;
    for (size_t position = 0; position < count; ++position) {
        panel_dot_entry(made, names[position]);
    }
    for (const setup *which = view->rows; which < view->rows + view->row_count; ++which) {
        const run_cell *const cell = cell_of(view, *which);
        add_setup_row(made, view, *which, level_of(view, *which, self->metric), UNIT_NS);
        for (size_t position = 0; position < count; ++position) {
            panel_dot(made, position, cell_figure(cell, shown[position]),
                      backend_colour(view->run, which->backend));
        }
    }
}

/* NaN past the list's end. */
static double greatest_among(const number_list *values, size_t first, size_t count) {
    double greatest = NAN;
    for (size_t index = first; index < values->count && index < first + count; ++index) {
        greatest = fmax(greatest, values->values[index]);
    }
    return greatest;
}

/* Where there are too many values, each point is the greatest of several, so that no spike is lost. */
static void add_over_time(panel *made, const run_timeline *timeline, const number_list *values,
                          size_t most_points, double zero, line_style style) {
    const size_t step = (values->count + most_points - 1) / most_points;
    double before = NAN;
    for (size_t first = 0; first < values->count; first += step) {
        const double here = greatest_among(values, first, step);
        const bool is_inside_flat = here == before && here == greatest_among(values, first + step, step);
        if (!is_inside_flat) {
            panel_point(made, timeline->frame.values[first], (figure){fmax(here - zero, 0), NAN, NAN}, style);
        }
        before = here;
    }
}

static void add_frame_line(panel *made, const case_view *view, setup which) {
    const run_cell *const cell = cell_of(view, which);
    const uint32_t colour = backend_colour(view->run, which.backend);
    const bool is_wide = is_today(view, which);
    const line_style style = {is_wide ? colour_tint(colour, 0.5) : colour, 0, 1, is_wide ? 3.5 : 1.2};
    if (cell->outcome == OUTCOME_OK && cell->timeline.frame_ns.count > 0) {
        panel_entry(made,
                    label_format("%s%s", show_setup(view->run, which).text, is_wide ? " (today)" : "").text,
                    style);
        add_over_time(made, &cell->timeline, &cell->timeline.frame_ns, MOST_LINE_POINTS, 0, style);
    }
}

/* Two lines only: more would hide each other, and the tails show every backend's slowest frame. */
static void fill_timeline(panel *made, const case_plot *self, const case_view *view) {
    (void)self;
    const advice *const given = view->given;
    if (given->verdict != VERDICT_NONE && !is_today(view, given->winner.place->setup)) {
        add_frame_line(made, view, given->today);
        add_frame_line(made, view, given->winner.place->setup);
        return;
    }
    for (size_t row = 0; row < view->row_count && row < 2; ++row) {
        add_frame_line(made, view, view->rows[row]);
    }
}

static void add_strip(panel *made, const case_view *view, setup which, const number_list *values,
                      double zero) {
    const double greatest = greatest_among(values, 0, values->count);
    if (greatest > 0) {
        add_setup_row(made, view, which, fmax(greatest - zero, 0), UNIT_BYTES);
        add_over_time(made, &cell_of(view, which)->timeline, values, MOST_STRIP_POINTS, zero,
                      (line_style){.colour = backend_colour(view->run, which.backend)});
    }
}

/* What the process held before the workload began is taken off, if the run knows it. */
static void fill_resident(panel *made, const case_plot *self, const case_view *view) {
    for (const setup *which = view->rows; which < view->rows + view->row_count; ++which) {
        const run_cell *const cell = cell_of(view, *which);
        const double before =
            cell_figure(cell, self->metric).value - cell_figure(cell, view->given->memory_metric).value;
        add_strip(made, view, *which, &cell->timeline.rss_bytes, before);
    }
}

static void fill_held(panel *made, const case_plot *self, const case_view *view) {
    (void)self;
    for (const setup *which = view->rows; which < view->rows + view->row_count; ++which) {
        add_strip(made, view, *which, &cell_of(view, *which)->timeline.held_bytes, 0);
    }
}

#define ALLOCATORS_READING                                                                                   \
    "A marker is an allocator, and a black whisker its 95% interval. Today's row is shaded."
#define ROWS_READING                                                                                         \
    "The shaded row is today's setup. Each other row is on the advised or the fastest allocator."
#define STRIPS_NOTE "Rows share one scale; the figure is the peak"

static const case_plot case_plots[] = {
    {"frame", TOPIC_CASE_TIME, nullptr, "The mean; less is better", ALLOCATORS_READING, PANEL_DOTS,
     METRIC_FRAME, fill_allocators, false},
    {"drain", TOPIC_CASE_TIME, "Drain time a frame", "The mean; less is better", ALLOCATORS_READING,
     PANEL_DOTS, METRIC_DRAIN, fill_allocators, false},
    {"throughput", nullptr, "Objects made in a second of object time", "More is better", ALLOCATORS_READING,
     PANEL_DOTS, METRIC_THROUGHPUT, fill_allocators, false},
    {"tails", TOPIC_CASE_SPIKES, "Usual and slowest frames", "The figure is the slowest frame",
     "1 frame in 100 is slower than p99. Whiskers are 95% intervals. " ROWS_READING, PANEL_DOTS,
     METRIC_FRAME_SLOWEST, fill_tails, true},
    {"timeline", TOPIC_CASE_SPIKES, "Slowest frames through the first round",
     "Each point is the maximum of a few frames",
     "The lines are maxima, so they lie above the mean. Warm-up frames are left out.", PANEL_LINES,
     METRIC_FRAME, fill_timeline, true},
    {"memory", TOPIC_CASE_MEMORY, nullptr, STRIPS_NOTE,
     "Resident memory through the first round. " ROWS_READING, PANEL_STRIPS, METRIC_MEMORY, fill_resident,
     false},
    {"held", TOPIC_CASE_MEMORY, "The backend's own memory over time", STRIPS_NOTE,
     "What the backend holds through the first round. " ROWS_READING, PANEL_STRIPS, METRIC_MEMORY, fill_held,
     false},
};

static label title_of(const case_plot *kind, const advice *given) {
    if (kind->title == nullptr && kind->metric == METRIC_MEMORY) {
        return label_format("%s over time", given->memory_metric == METRIC_MEMORY
                                                ? "The whole process's memory"
                                                : "Added memory");
    }
    return sentence_case(kind->title != nullptr ? kind->title : metric_name(given->run, kind->metric));
}

static void add_case_panel(plot *whole, const case_plot *kind, const case_view *view) {
    const label title = title_of(kind, view->given);
    const label axis = label_format("of %s", time_name(view->run));
    panel made;
    panel_open(&made,
               (panel_layout){.kind = kind->kind,
                              .title = title.text,
                              .title_in_grid = view->run->cases[view->index].label,
                              .note = kind->note,
                              .value_title = metrics[kind->metric].unit == UNIT_NS ? axis.text : nullptr,
                              .x_title = "frame number",
                              .unit = metrics[kind->metric].unit,
                              .may_be_log = kind->marks_budget,
                              .reference = kind->marks_budget ? view->given->budget_ns : 0,
                              .reference_name = "budget"});
    kind->fill(&made, kind, view);
    plot_add(whole, &made, kind->topic, view->index);
}

static void draw_pages(gallery *into, const case_plot *kind, const case_view *views, size_t count) {
    for (size_t first = 0; first < count; first += MOST_PANELS) {
        plot whole = {0};
        for (size_t index = first; index < count && index < first + MOST_PANELS; ++index) {
            add_case_panel(&whole, kind, &views[index]);
        }
        const label name = first == 0 ? label_format("%s", kind->name)
                                      : label_format("%s-%zu", kind->name, first / MOST_PANELS + 1);
        plot_draw(&whole, into,
                  (plot_titles){name.text, title_of(kind, views->given).text, kind->reading,
                                plot_source(views->run).text});
    }
}

void draw_case_plots(gallery *into, const advice *given) {
    case_view views[MOST_PLOTTED_CASES];
    size_t count = 0;
    for (size_t index = 0; index < given->run->case_count && count < MOST_PLOTTED_CASES; ++index) {
        if (given->run->cases[index].is_headline) {
            views[count++] = view_case(given, index);
        }
    }
    for (size_t kind = 0; kind < sizeof case_plots / sizeof *case_plots; ++kind) {
        draw_pages(into, &case_plots[kind], views, count);
    }
    for (size_t index = 0; index < count; ++index) {
        free(views[index].rows);
    }
}
