/* Makes gnuplot's SVG smaller, since the page holds a hundred of them. */
#ifndef HARNESS_REPORT_SVG_H
#define HARNESS_REPORT_SVG_H

#include <stdio.h>

/* Leaves out what draws nothing. It changes `svg`. */
void write_small_svg(FILE *out, char *svg);

#endif
