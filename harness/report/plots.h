/* What each plot shows. */
#ifndef HARNESS_REPORT_PLOTS_H
#define HARNESS_REPORT_PLOTS_H

#include "harness/report/gnuplot.h"
#include "harness/stats/curves.h"

/* The topics of the panels that are drawn for the page. The subject is 0, a curve's index, or a case's. */
#define TOPIC_OVERVIEW "overview"
#define TOPIC_CURVE "curve"
#define TOPIC_CASE_TIME "time"
#define TOPIC_CASE_SPIKES "spikes"
#define TOPIC_CASE_MEMORY "memory"

enum { MOST_CURVE_PLOTS = 40, MOST_PLOTTED_CASES = 4 * MOST_PANELS };

gallery draw_plots(const advice *given, const curve_list *curves);

/* How to read a curve's panels. */
label curve_plot_reading(const advice *given);

/* The steps of draw_plots. */
void draw_case_plots(gallery *into, const advice *given);
void draw_curve_plot(gallery *into, const advice *given, const curve *along, size_t index);
/* The last line of a plot's heading: what the times are, and where they were measured. */
label plot_source(const run_data *run);

#endif
