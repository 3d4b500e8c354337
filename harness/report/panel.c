#include "harness/report/panel.h"

#include <stdlib.h>

constexpr double LOG_SCALE_FROM = 12.0; /* the greatest value over the least */
constexpr double REFERENCE_REACH =
    3.0; /* a reference further than this above the values would flatten them */
constexpr double LONGEST_WHISKER = 1.3; /* as a multiple of its value; a longer one runs off the axis */

enum { TITLES_HEIGHT = 42, LEGEND_LINE_HEIGHT = 16, AXIS_HEIGHT = 44, LINES_HEIGHT = 200 };
enum { BAR_HEIGHT = 16, STRIP_HEIGHT = 27, DOT_HEIGHT = 9, LEGEND_INK = 0x444444 };

/* gnuplot takes quotes and backslashes in data as syntax, and lets some text into its SVG that XML reads
 * otherwise or forbids. These become signs that look like them. */
static const replacement look_alikes[] = {
    {"\"", "\u201D"},      {"\\", "\u2216"},      {"&", "\uFF06"},    {"]]>", "]]\uFF1E"},
    {"\xEF\xBF\xBE", "?"}, {"\xEF\xBF\xBF", "?"}, {nullptr, nullptr},
};

void write_plot_field(FILE *out, const char *text) {
    fputc('\t', out);
    write_replaced(out, text != nullptr ? text : "", look_alikes);
}

static void write_measured(FILE *out, const char *text, size_t *longest) {
    const size_t length = text != nullptr ? count_characters(text) : 0;
    *longest = length > *longest ? length : *longest;
    write_plot_field(out, text);
}

static void widen(span *range, double value) {
    *range = (span){fmin(range->least, value), fmax(range->greatest, value)};
}

void panel_open(panel *made, panel_layout layout) {
    *made = (panel){.layout = layout, .row = -1, .x = {NAN, NAN}, .values = {NAN, NAN}};
    text_buffer_open(&made->legend);
    text_buffer_open(&made->names);
    text_buffer_open(&made->points);
}

void panel_entry(panel *made, const char *name, line_style style) {
    fprintf(made->legend.stream, "%u\t%d\t%d\t%g", (unsigned)style.colour, style.marker, style.dash,
            style.width);
    write_measured(made->legend.stream, name, &made->entry_length);
    fputc('\n', made->legend.stream);
    ++made->entry_count;
    made->starts_line = true;
}

void panel_row(panel *made, const char *name, const char *second_name, const char *figure_text,
               bool is_shaded) {
    FILE *const out = made->names.stream;
    fprintf(out, "%g", ++made->row);
    write_measured(out, name, &made->name_length);
    write_measured(out, second_name, &made->second_length);
    write_measured(out, figure_text, &made->figure_length);
    fprintf(out, "\t%d\n", is_shaded);
    ++made->name_count;
    made->starts_line = true;
}

void panel_gap(panel *made) {
    made->row += made->name_count > 0 ? 0.4 : 0;
}

void panel_tick(panel *made, double x, const char *text) {
    fprintf(made->names.stream, "%.12g", x);
    write_plot_field(made->names.stream, text);
    fputc('\n', made->names.stream);
    ++made->name_count;
}

void panel_point(panel *made, double x, figure value, line_style style) {
    if (!isfinite(value.value)) {
        return;
    }
    const bool has_interval = isfinite(value.low) && isfinite(value.high);
    const double high = has_interval ? value.high : value.value;
    fprintf(made->points.stream, "%s%g\t%.12g\t%.4g\t%.4g\t%.4g\t%u\t%d\n", made->starts_line ? "\n" : "",
            made->row, x, value.value, has_interval ? value.low : value.value, high, (unsigned)style.colour,
            style.marker);
    made->starts_line = false;
    widen(&made->x, x);
    widen(&made->values, value.value);
    widen(&made->values, fmin(high, LONGEST_WHISKER * value.value));
    ++made->point_count;
}

/* gnuplot's filled circle, open square, filled triangle, open circle, filled square and open triangle. */
static int dot_marker(size_t entry) {
    static const int markers[DOT_MARKER_COUNT] = {7, 4, 9, 6, 5, 8};
    return markers[entry % DOT_MARKER_COUNT];
}

void panel_dot_entry(panel *made, const char *name) {
    panel_entry(made, name, (line_style){LEGEND_INK, dot_marker(made->entry_count), 1, 0});
}

void panel_dot(panel *made, size_t entry, figure value, uint32_t colour) {
    const double count = (double)made->entry_count;
    panel_point(made, ((double)entry - (count - 1) / 2) * 0.8 / count, value,
                (line_style){.colour = colour, .marker = dot_marker(entry)});
}

static void write_value_axis(FILE *out, const panel *made, double reference) {
    const panel_layout *const layout = &made->layout;
    span values = made->values;
    widen(&values, reference > 0 ? reference : NAN);
    const bool is_log =
        layout->may_be_log && values.least > 0 && values.greatest > LOG_SCALE_FROM * values.least;
    const unit_scale by = scale_for(values.greatest, layout->unit);
    const double greatest = values.greatest > 0 ? values.greatest / by.size : 1;
    char *const title =
        text_format("%s%s%s%s", layout->unit == UNIT_RATIO ? "" : by.name,
                    layout->unit != UNIT_RATIO && layout->value_title != nullptr ? " " : "",
                    layout->value_title != nullptr ? layout->value_title : "", is_log ? " (log scale)" : "");
    write_plot_field(out, title);
    free(title);
    fprintf(out, "\t%.5g\t%.5g\t%d\t%.9g", is_log ? values.least / by.size / 1.6 : 0,
            greatest * (is_log                         ? 1.6
                        : layout->kind == PANEL_STRIPS ? 1
                                                       : 1.08),
            is_log, by.size);
    write_plot_field(out, layout->x_title);
    const bool has_ticks = layout->kind == PANEL_LINES && made->name_count > 0;
    const double room = has_ticks ? 0.05 : 0;
    const span x = {made->x.least, made->x.greatest > made->x.least ? made->x.greatest : made->x.least + 1};
    const double factor = layout->is_log_x ? pow(x.greatest / x.least, room) : 1;
    const double margin = layout->is_log_x ? 0 : (x.greatest - x.least) * room;
    fprintf(out, "\t%.12g\t%.12g\t%d\t%.5g", x.least / factor - margin, x.greatest * factor + margin,
            layout->is_log_x, reference / by.size);
}

static int body_height(const panel *made) {
    const double rows = made->row + 1;
    switch (made->layout.kind) {
    case PANEL_BARS:
        return (int)(rows * BAR_HEIGHT);
    case PANEL_DOTS:
        return (int)(rows * DOT_HEIGHT * fmax((double)made->entry_count, 2));
    case PANEL_STRIPS:
        return (int)(rows * STRIP_HEIGHT);
    default:
        return LINES_HEIGHT;
    }
}

static int write_panel(FILE *out, const panel *made) {
    const panel_layout *const layout = &made->layout;
    const bool has_rows = layout->kind != PANEL_LINES;
    const double reference =
        layout->reference <= REFERENCE_REACH * made->values.greatest ? layout->reference : 0;
    const size_t columns = made->entry_length <= 9    ? 4
                           : made->entry_length <= 14 ? 3
                           : made->entry_length <= 23 ? 2
                                                      : 1;
    const int legend_lines = (int)((made->entry_count + columns - 1) / columns);
    const int top = TITLES_HEIGHT + LEGEND_LINE_HEIGHT * legend_lines +
                    (has_rows && layout->reference > 0 ? LEGEND_LINE_HEIGHT : 6);
    const int bottom = top + body_height(made);
    fprintf(out, "%d\t%d\t%d\t%d", layout->kind, bottom + AXIS_HEIGHT, top, bottom);
    write_plot_field(out, layout->title);
    write_plot_field(out, layout->title_in_grid != nullptr ? layout->title_in_grid : layout->title);
    write_plot_field(out, layout->note);
    write_value_axis(out, made, reference);
    write_plot_field(out, layout->reference_name);
    fprintf(out, "\t%zu\t%zu\t%g\t%zu\t%zu\t%zu\n", made->entry_count, columns,
            has_rows ? made->row + 1 : (double)made->name_count, made->name_length, made->second_length,
            made->figure_length);
    /* gnuplot skips an empty block, so each starts with a line that draws nothing. */
    fprintf(out, "\n\n0\t0\t1\t0\t-\n%s\n\n0\t-\t-\t-\t0\n%s\n\nNaN\tNaN\tNaN\tNaN\tNaN\t0\t0\n%s",
            made->legend.text, made->names.text, made->points.text);
    return bottom + AXIS_HEIGHT;
}

int panel_close(panel *made, FILE *out) {
    text_buffer *const buffers[] = {&made->legend, &made->names, &made->points};
    for (size_t index = 0; index < 3; ++index) {
        fclose(buffers[index]->stream);
    }
    const int height = made->point_count > 0 ? write_panel(out, made) : 0;
    for (size_t index = 0; index < 3; ++index) {
        free(buffers[index]->text);
    }
    return height;
}
