/* The overview, and the order in which the plots are drawn. */
#include "harness/report/plots.h"

#include "harness/report/colours.h"
#include "harness/report/words.h"

label plot_source(const run_data *run) {
    return label_format("%s Measured on %s.",
                        run->plan.of_programs ? "Times are the programs' whole frames."
                                              : object_time_scope(run),
                        show_machine(run).text);
}

/* Over the counted cases, or in one case. */
typedef struct bar_subject {
    metric_id metric;
    size_t case_index;
} bar_subject;

static void add_bar(panel *made, const advice *given, bar_subject of, setup which) {
    const run_data *const run = given->run;
    const gain found = advice_gain(given, of.case_index, which, of.metric);
    if (!isnan(found.other)) {
        panel_row(made, run->backends[which.backend].name, shown_allocator(run, which),
                  show_value(found.other, metrics[of.metric].unit).text, setup_equals(which, given->today));
        panel_point(made, 0,
                    (figure){found.other, found.today / found.speedup.high, found.today / found.speedup.low},
                    (line_style){.colour = backend_colour(run, which.backend)});
    }
}

static void add_backend_bars(panel *made, const advice *given, bar_subject of, size_t backend) {
    panel_gap(made);
    for (setup which = {backend, 0}; which.allocator < given->run->allocator_count; ++which.allocator) {
        if (mix_gap(&given->mix, which) == RUN_NONE) {
            add_bar(made, given, of, which);
        }
    }
}

static void add_overview_panel(plot *whole, const advice *given, const char *title, metric_id id,
                               gain shown) {
    const run_data *const run = given->run;
    const bar_subject of = {id, shown.case_index};
    const size_t only_case = given->mix.count == 1 ? given->mix.cases[0].index : of.case_index;
    const label note = only_case != RUN_NONE
                           ? label_format("In %s", run->cases[only_case].label)
                           : label_format("Geometric mean of %zu workloads", given->mix.count);
    panel made;
    panel_open(&made, (panel_layout){.kind = PANEL_BARS,
                                     .title = title,
                                     .note = note.text,
                                     .value_title = "(less is better)",
                                     .unit = metrics[id].unit,
                                     .reference = shown.today,
                                     .reference_name = "today"});
    for (size_t place = 0; place < given->ranking.count; ++place) {
        const size_t backend = given->ranking.places[place].setup.backend;
        if (ranking_find_backend(&given->ranking, backend) == &given->ranking.places[place]) {
            add_backend_bars(&made, given, of, backend);
        }
    }
    if (run->floor.backend != RUN_NONE) {
        add_backend_bars(&made, given, of, run->floor.backend);
    }
    plot_add(whole, &made, TOPIC_OVERVIEW, 0);
}

static void draw_overview(gallery *into, const advice *given) {
    const run_data *const run = given->run;
    const label time = sentence_case(time_name(run));
    const char *const memory = metric_name(run, given->memory_metric);
    plot whole = {0};
    add_overview_panel(&whole, given, label_format("%s in a usual frame", time.text).text, METRIC_FRAME,
                       given->winner.frame);
    add_overview_panel(&whole, given, label_format("%s in the slowest frame", time.text).text,
                       METRIC_FRAME_SLOWEST, given->winner.slowest);
    add_overview_panel(&whole, given, sentence_case(memory).text, given->memory_metric, given->winner.memory);
    const label title = label_format("%s and memory of each %s and allocator", time.text, backend_word(run));
    const label reading = label_format(
        "The shaded row is today's setup. %s%s",
        run->rounds < FEWEST_ROUNDS ? "There are too few rounds for intervals."
                                    : "A whisker is the 95% interval of the ratio to it.",
        run->floor.backend != RUN_NONE ? " The floor is the same work with no pool and no allocator." : "");
    plot_draw(&whole, into, (plot_titles){"overview", title.text, reading.text, plot_source(run).text});
}

gallery draw_plots(const advice *given, const curve_list *curves) {
    gallery drawn = {.folder = given->run->folder};
    if (given->verdict != VERDICT_NONE) {
        draw_overview(&drawn, given);
    }
    draw_case_plots(&drawn, given);
    for (size_t index = 0; index < curves->count && index < MOST_CURVE_PLOTS; ++index) {
        draw_curve_plot(&drawn, given, &curves->items[index], index);
    }
    return drawn;
}
