/* One small chart, as data for scripts/plots/panel.gp. It is as wide as a phone, so that the page can show it
 * at full size anywhere. Users' text reaches gnuplot only as data, which it never runs. */
#ifndef HARNESS_REPORT_PANEL_H
#define HARNESS_REPORT_PANEL_H

#include "harness/report/text.h"
#include "harness/report/units.h"

enum { PANEL_WIDTH = 360, DOT_MARKER_COUNT = 6 };

/* In the order in which panel.gp lists their scripts. All but the last have rows. */
typedef enum panel_kind { PANEL_BARS, PANEL_DOTS, PANEL_STRIPS, PANEL_LINES } panel_kind;

/* A text may be NULL. */
typedef struct panel_layout {
    panel_kind kind;
    const char *title;
    const char *title_in_grid; /* by default the same */
    const char *note;          /* a line under the title */
    const char *value_title, *x_title;
    unit unit;
    bool may_be_log;  /* the values get a log scale if they span a wide range */
    bool is_log_x;    /* of lines */
    double reference; /* a value to mark with a dashed line, if it is near the others */
    const char *reference_name;
} panel_layout;

typedef struct line_style {
    uint32_t colour;
    int marker, dash; /* gnuplot's numbers; marker 0 is none */
    double width;
} line_style;

typedef struct span {
    double least, greatest;
} span;

/* Must not move between panel_open and panel_close. */
typedef struct panel {
    panel_layout layout;
    text_buffer legend, names, points;
    size_t entry_count, name_count, point_count;
    size_t entry_length, name_length, second_length, figure_length; /* the longest, in characters */
    double row;                                                     /* the position of the last */
    bool starts_line;
    span x, values;
} panel;

/* The layout's texts must live until panel_close. */
void panel_open(panel *made, panel_layout layout);
/* Adds to the legend. In a panel of lines, the points that follow are this entry's, and there must be one. */
void panel_entry(panel *made, const char *name, line_style style);
/* The points that follow are this row's. */
void panel_row(panel *made, const char *name, const char *second_name, const char *figure_text,
               bool is_shaded);
/* Leaves a little room before the next row. */
void panel_gap(panel *made);
/* Names a place on the x axis of a panel of lines. Lines have markers and intervals if it has any. */
void panel_tick(panel *made, double x, const char *text);
/* A point without a value is left out. */
void panel_point(panel *made, double x, figure value, line_style style);
/* In a panel of dots, each entry of the legend has a marker of its own, and its own height in each row. */
void panel_dot_entry(panel *made, const char *name);
void panel_dot(panel *made, size_t entry, figure value, uint32_t colour);
/* Writes the data and gives the height in pixels, or 0 if there is no point. */
int panel_close(panel *made, FILE *out);

/* A tab, then the text in a form that is safe in gnuplot's data and in its SVG. */
void write_plot_field(FILE *out, const char *text);

#endif
