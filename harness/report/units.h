/* Figures as people read them. */
#ifndef HARNESS_REPORT_UNITS_H
#define HARNESS_REPORT_UNITS_H

#include "harness/stats/gain.h"

/* Returned by value, so that `.text` can be an argument of the call around it. */
typedef struct phrase {
    char text[112];
} phrase;

typedef struct unit_scale {
    unit of;
    double size;
    const char *name;
} unit_scale;

/* The scale in which a value of this size is shown. */
unit_scale scale_for(double value, unit in);

/* "1.25 ms", or "-" for NaN. UNIT_MICROSECONDS is given nanoseconds, and UNIT_CHANGE a ratio: "+12.0%". */
phrase show_value(double value, unit in);
/* "1.25 ms (1.21 to 1.30)", or the value alone if there is no interval. */
phrase show_figure(figure of, unit in);
/* "12,345" */
phrase show_count(double count);
/* The same with two significant digits: "12,000". */
phrase show_rough_count(double count);
/* "0.8%" for 0.008. */
phrase show_share(double share);
/* For programs: nine digits, "inf", or nothing for NaN. */
phrase show_exact(double value);

/* In one scale, and rounded so that `today` less `other` is `saving` as a reader would work it out. */
typedef struct shown_gain {
    phrase today, other;
    phrase saving;   /* with its interval in brackets */
    phrase size;     /* of the saving, without a sign */
    phrase interval; /* "126 to 132 µs", or empty */
    bool is_loss;
} shown_gain;

shown_gain show_gain(gain of, unit in);

#endif
