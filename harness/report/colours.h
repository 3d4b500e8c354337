/* Each backend's colour, the same in every plot and every run. */
#ifndef HARNESS_REPORT_COLOURS_H
#define HARNESS_REPORT_COLOURS_H

#include "harness/run/run.h"

/* Colours are 0xRRGGBB. */
uint32_t backend_colour(const run_data *run, size_t backend);
/* From white at 0 to `colour` at 1. */
uint32_t colour_tint(uint32_t colour, double strength);

#endif
