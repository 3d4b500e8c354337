/* Hands a grid of panels to a script of scripts/plots. Users' text reaches gnuplot only as data, which it
 * never runs; common.gp describes that data. */
#ifndef HARNESS_REPORT_GNUPLOT_H
#define HARNESS_REPORT_GNUPLOT_H

#include "harness/report/document.h"
#include "harness/run/run.h"
#include "harness/stats/statistics.h"

typedef struct drawn_plot {
    char *name, *title;
    char *svg;
    size_t svg_bytes;
} drawn_plot;

/* Zeroed but for `run`, it is empty. After one plot has failed no other is tried. */
typedef struct gallery {
    const run_data *run;
    drawn_plot *plots;
    size_t count;
    bool lacks_gnuplot, has_failed;
    problem why; /* set with either */
} gallery;

void gallery_free(gallery *shown);

typedef struct plot_point {
    double x;
    figure y;
    size_t backend;
    const char *label;
    double tick_x; /* where `tick` goes on the axis */
    const char *tick;
} plot_point;

/* Must not move between plot_open and plot_draw. */
typedef struct plot {
    gallery *gallery;
    text_buffer panels, points;
    size_t panel_count, point_count;
    double least_x, greatest_x, least_y, greatest_y; /* of the panel being made */
    size_t last_backend;
} plot;

void plot_open(plot *made, gallery *into);
/* A line joins the successive points of one backend. A point without a value is left out. */
void plot_add(plot *made, plot_point point);
/* Makes a panel of the points added since the last, if there are any. */
void plot_end_panel(plot *made, const char *title, const char *x_title, const char *y_title);
/* Adds the plot to the gallery, unless it has no panel. `columns` is the most panels in a row. */
void plot_draw(plot *made, const char *script, const char *name, size_t columns, const char *title,
               const char *subtitle);

#endif
