/* What each plot shows. */
#ifndef HARNESS_REPORT_PLOTS_H
#define HARNESS_REPORT_PLOTS_H

#include "harness/report/advice_text.h"
#include "harness/report/gnuplot.h"

/* The overview comes first, if there is a ranking. */
gallery draw_plots(const advice *given);

#endif
