/* Has gnuplot draw a grid of panels, and keeps the pictures. */
#ifndef HARNESS_REPORT_GNUPLOT_H
#define HARNESS_REPORT_GNUPLOT_H

#include "harness/report/panel.h"

enum { MOST_PANELS = 16 }; /* in one plot */

typedef struct picture {
    char *bytes;
    size_t size;
} picture;

/* A file of the plots folder. */
typedef struct drawn_plot {
    char *name; /* without an ending */
    picture svg, png;
} drawn_plot;

/* A panel alone, for the page. */
typedef struct drawn_panel {
    const char *topic;
    size_t subject; /* which case or key it is about */
    char *description;
    picture svg;
    int height;
} drawn_panel;

/* Zeroed but for `folder`, it is empty. After one plot has failed no other is tried. */
typedef struct gallery {
    const char *folder; /* of the run */
    drawn_plot *plots;
    drawn_panel *panels;
    size_t plot_count, panel_count;
    bool lacks_gnuplot, has_failed;
    problem why; /* set with either */
} gallery;

void gallery_free(gallery *shown);

/* Zeroed, it is empty. */
typedef struct plot {
    FILE *data[MOST_PANELS];
    drawn_panel panels[MOST_PANELS];
    size_t count;
} plot;

/* Closes the panel and adds it, unless it is empty. Without a topic, which must outlive the gallery, it is
 * not drawn for the page. */
void plot_add(plot *made, panel *part, const char *topic, size_t subject);

typedef struct plot_titles {
    const char *name, *title, *first_line, *second_line;
} plot_titles;

/* Adds the plot to the gallery, unless it has no panel, and leaves it empty. */
void plot_draw(plot *made, gallery *into, plot_titles titles);

#endif
