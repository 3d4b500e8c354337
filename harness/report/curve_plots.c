/* Time and memory against a varied key. */
#include "harness/report/colours.h"
#include "harness/report/curve_text.h"
#include "harness/report/plots.h"
#include "workloads/support/quantity.h"

constexpr double LOG_AXIS_FROM = 16.0; /* the greatest value of the key over the least */
constexpr double LEAST_SPREAD = 1e-6;  /* values closer than this share are one value, written in two ways */
constexpr double AXIS_PIXELS = 250.0;  /* about the length of the x axis */
constexpr double LETTER_PIXELS = 7.5;  /* about the width of a tick's letter */
constexpr double SIDESTEP_PIXELS =
    3.0; /* between the markers of two lines, so that whiskers do not cover each other */

enum { MOST_LINES = 5, MOST_TICK_LETTERS = 9 };

typedef struct placed_point {
    const curve_point *point;
    double x;
} placed_point;

/* A curve's points in order along a true axis, or evenly spaced if some value is not a number. */
typedef struct key_axis {
    placed_point *points;
    size_t count;
    bool is_log;
    label title;
} key_axis;

typedef struct setup_list {
    setup items[MOST_LINES];
    size_t count;
} setup_list;

/* NaN for a word. */
static double number_in(const char *text) {
    problem ignored;
    uint64_t whole = 0;
    double share = NAN;
    if (quantity_count(text, &whole, &ignored) || quantity_bytes(text, &whole, &ignored)) {
        return (double)whole;
    }
    return quantity_share(text, &share, &ignored) ? share : NAN;
}

static int by_x(const void *one, const void *other) {
    const double difference = ((const placed_point *)one)->x - ((const placed_point *)other)->x;
    return (difference > 0) - (difference < 0);
}

static key_axis place_points(const curve *along) {
    key_axis axis = {.points = NEW_ARRAY(placed_point, along->point_count), .count = along->point_count};
    bool is_numeric = true;
    bool has_spread = false;
    for (size_t index = 0; index < axis.count; ++index) {
        const double x = number_in(along->points[index].value);
        axis.points[index] = (placed_point){&along->points[index], x};
        is_numeric = is_numeric && isfinite(x);
        has_spread = has_spread || fabs(x - axis.points[0].x) > LEAST_SPREAD * x;
    }
    for (size_t index = 0; !(is_numeric && has_spread) && index < axis.count; ++index) {
        axis.points[index].x = (double)index;
    }
    qsort(axis.points, axis.count, sizeof *axis.points, by_x);
    axis.is_log = axis.points[0].x > 0 && axis.points[axis.count - 1].x >= LOG_AXIS_FROM * axis.points[0].x;
    axis.title = label_format("%s%s", along->key, axis.is_log ? " (log scale)" : "");
    return axis;
}

static double along_axis(const key_axis *axis, double x) {
    return axis->is_log ? log(x) : x;
}

static double one_pixel(const key_axis *axis) {
    return (along_axis(axis, axis->points[axis->count - 1].x) - along_axis(axis, axis->points[0].x)) /
           AXIS_PIXELS;
}

/* A tick that would touch the one before it is left out. */
static void add_ticks(panel *made, const key_axis *axis) {
    double free_from = -INFINITY;
    for (const placed_point *at = axis->points; at < axis->points + axis->count; ++at) {
        const double letters = fmin((double)count_characters(at->point->value), MOST_TICK_LETTERS) + 0.7;
        const double half = letters * LETTER_PIXELS / 2 * one_pixel(axis);
        if (along_axis(axis, at->x) - half >= free_from) {
            panel_tick(made, at->x, at->point->value);
            free_from = along_axis(axis, at->x) + half;
        }
    }
}

/* Today's setup is the first. After it each backend gets one line, as its allocators' lines lie on each
 * other. */
static void add_setup(setup_list *list, setup which) {
    for (size_t index = 0; index < list->count; ++index) {
        if (index == 0 ? setup_equals(list->items[0], which) : list->items[index].backend == which.backend) {
            return;
        }
    }
    list->items[list->count++] = which;
}

/* Today's setup, the advised one, and those that win somewhere. More lines would hide each other. */
static setup_list list_lines(const advice *given, const curve *along) {
    setup_list list = {.count = 0};
    add_setup(&list, given->today);
    add_setup(&list, given->winner.place->setup);
    for (size_t index = 0; index < along->stretch_count && list.count < MOST_LINES; ++index) {
        add_setup(&list, along->stretches[index].winner);
    }
    return list;
}

typedef struct curve_view {
    const advice *given;
    size_t index;
    key_axis axis;
    setup_list lines;
} curve_view;

static line_style style_at(const curve_view *view, size_t position) {
    static const int markers[MOST_LINES] = {5, 7, 9, 12, 4};
    const uint32_t colour = backend_colour(view->given->run, view->lines.items[position].backend);
    return position == 0 ? (line_style){colour_tint(colour, 0.6), markers[position], 1, 3}
                         : (line_style){colour, markers[position], (int)position, 1.4};
}

static void add_line(panel *made, const curve_view *view, size_t position, metric_id id) {
    const run_data *const run = view->given->run;
    const key_axis *const axis = &view->axis;
    const setup which = view->lines.items[position];
    const line_style style = style_at(view, position);
    const double sidestep =
        ((double)position - (double)(view->lines.count - 1) / 2) * SIDESTEP_PIXELS * one_pixel(axis);
    bool has_entry = false;
    for (const placed_point *at = axis->points; at < axis->points + axis->count; ++at) {
        const figure found = cell_figure(run_cell_at(run, at->point->case_index, which), id);
        if (!has_entry && isfinite(found.value)) {
            panel_entry(made, position == 0 ? "today" : show_setup(run, which).text, style);
            has_entry = true;
        }
        panel_point(made, axis->is_log ? at->x * exp(sidestep) : at->x + sidestep, found, style);
    }
}

static void add_lines_panel(plot *whole, const curve_view *view, metric_id id, const char *topic) {
    const label title = sentence_case(metric_name(view->given->run, id));
    panel made;
    panel_open(&made, (panel_layout){.kind = PANEL_LINES,
                                     .title = title.text,
                                     .note = "Today's setup, the leader, and the winners here",
                                     .value_title = metrics[id].unit == UNIT_NS ? "a frame" : nullptr,
                                     .x_title = view->axis.title.text,
                                     .unit = metrics[id].unit,
                                     .may_be_log = true,
                                     .is_log_x = view->axis.is_log});
    add_ticks(&made, &view->axis);
    for (size_t position = 0; position < view->lines.count; ++position) {
        add_line(&made, view, position, id);
    }
    plot_add(whole, &made, topic, view->index);
}

/* There are few markers, so they go to points that are spread over the whole curve. */
static const curve_point *marked_point(const key_axis *axis, size_t marker) {
    return axis
        ->points[axis->count <= DOT_MARKER_COUNT ? marker
                                                 : marker * (axis->count - 1) / (DOT_MARKER_COUNT - 1)]
        .point;
}

static void add_backends_panel(plot *whole, const curve_view *view, const char *key) {
    const advice *const given = view->given;
    const run_data *const run = given->run;
    const size_t markers = view->axis.count < DOT_MARKER_COUNT ? view->axis.count : DOT_MARKER_COUNT;
    const label title = label_format("Every %s against today", backend_word(run));
    const label axis_title = label_format("times today's %s", time_name(run));
    const label note = label_format("A marker for each value of %s", key);
    panel made;
    panel_open(&made, (panel_layout){.kind = PANEL_DOTS,
                                     .title = title.text,
                                     .note = note.text,
                                     .value_title = axis_title.text,
                                     .unit = UNIT_RATIO,
                                     .reference = 1,
                                     .reference_name = "today"});
    for (size_t marker = 0; marker < markers; ++marker) {
        panel_dot_entry(&made, marked_point(&view->axis, marker)->value);
    }
    const ranked_setup *const places = given->ranking.places;
    for (const ranked_setup *place = places; place < places + given->ranking.count; ++place) {
        const setup which = place->setup;
        if (ranking_find_backend(&given->ranking, which.backend) != place) {
            continue;
        }
        panel_row(&made, run->backends[which.backend].name, shown_allocator(run, which), nullptr,
                  setup_equals(which, given->today));
        for (size_t marker = 0; marker < markers; ++marker) {
            const gain found =
                advice_gain(given, marked_point(&view->axis, marker)->case_index, which, METRIC_FRAME);
            panel_dot(&made, marker, gain_price(found), backend_colour(run, which.backend));
        }
    }
    plot_add(whole, &made, TOPIC_CURVE, view->index);
}

void draw_curve_plot(gallery *into, const advice *given, const curve *along, size_t index) {
    const run_data *const run = given->run;
    const curve_view view = {given, index, place_points(along), list_lines(given, along)};
    plot whole = {0};
    add_lines_panel(&whole, &view, METRIC_FRAME, TOPIC_CURVE);
    add_lines_panel(&whole, &view, given->memory_metric, TOPIC_CURVE);
    add_lines_panel(&whole, &view, METRIC_DRAIN, nullptr);
    add_backends_panel(&whole, &view, along->key);
    plot_draw(&whole, into,
              (plot_titles){label_format("varied-%zu", index + 1).text, show_curve(run, along).text,
                            curve_plot_reading(given).text, plot_source(run).text});
    free(view.axis.points);
}

label curve_plot_reading(const advice *given) {
    return label_format("Today is %s. Whiskers are 95%% intervals. The lines' markers stand a little apart, "
                        "so that none hides another.",
                        show_setup(given->run, given->today).text);
}
