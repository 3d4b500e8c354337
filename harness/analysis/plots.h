/* What each plot shows. */
#ifndef HARNESS_ANALYSIS_PLOTS_H
#define HARNESS_ANALYSIS_PLOTS_H

#include "harness/analysis/advice.h"
#include "harness/analysis/gnuplot.h"

/* The overview comes first, if there is a ranking. */
gallery draw_plots(const advice *given);

#endif
