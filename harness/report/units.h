/* Figures as people read them. */
#ifndef HARNESS_REPORT_UNITS_H
#define HARNESS_REPORT_UNITS_H

#include "harness/stats/statistics.h"
#include "harness/stats/unit.h"

/* Returned by value, so that `.text` can be an argument of the call around it. */
typedef struct phrase {
    char text[112];
} phrase;

/* "1.25 ms", or "-" for NaN. UNIT_MICROSECONDS is given nanoseconds, and UNIT_CHANGE a ratio: "+12.0%". */
phrase show_value(double value, unit in);
/* "1.25 ms (1.21 to 1.30)", or the value alone if there is no interval. */
phrase show_figure(figure of, unit in);
/* For programs: nine digits, "inf", or nothing for NaN. */
phrase show_exact(double value);

#endif
