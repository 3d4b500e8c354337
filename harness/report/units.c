#include "harness/report/units.h"

#include <stdio.h>

typedef struct scale {
    unit of;
    double size;
    const char *suffix;
} scale;

/* Each unit's scales, smallest first. */
static const scale scales[] = {
    {UNIT_NS, 1, " ns"},
    {UNIT_NS, 1e3, " µs"},
    {UNIT_NS, 1e6, " ms"},
    {UNIT_NS, 1e9, " s"},
    {UNIT_MICROSECONDS, 1e3, " µs"},
    {UNIT_BYTES, MEGABYTE, " MB"},
    {UNIT_RATE, 1, "/s"},
    {UNIT_RATE, 1e3, " k/s"},
    {UNIT_RATE, 1e6, " M/s"},
    {UNIT_COUNT, 1, ""},
    {UNIT_RATIO, 1, "x"},
    {UNIT_CHANGE, 1, "%"},
};

static const scale *scale_for(double value, unit in) {
    const scale *found = NULL;
    for (const scale *row = scales; row < scales + sizeof scales / sizeof *scales; ++row) {
        if (row->of == in && (found == NULL || fabs(value) >= row->size)) {
            found = row;
        }
    }
    return found;
}

static int decimals_for(double value, const scale *by) {
    const double size = fabs(value / by->size);
    return by->of == UNIT_COUNT || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
}

static phrase digits(double value, const scale *by, int decimals) {
    phrase shown;
    if (by->of == UNIT_CHANGE) {
        snprintf(shown.text, sizeof shown.text, "%+.1f", (value - 1) * 100);
    } else {
        snprintf(shown.text, sizeof shown.text, "%.*f", decimals, value / by->size);
    }
    return shown;
}

phrase show_figure(figure of, unit in) {
    phrase shown = {"-"};
    if (isnan(of.value)) {
        return shown;
    }
    const scale *const by = scale_for(of.value, in);
    const int decimals = decimals_for(of.value, by);
    const phrase value = digits(of.value, by, decimals);
    if (figure_has_interval(of)) {
        snprintf(shown.text, sizeof shown.text, "%.24s%.8s (%.24s to %.24s)", value.text, by->suffix,
                 digits(of.low, by, decimals).text, digits(of.high, by, decimals).text);
    } else {
        snprintf(shown.text, sizeof shown.text, "%.24s%.8s", value.text, by->suffix);
    }
    return shown;
}

phrase show_value(double value, unit in) {
    return show_figure((figure){value, NAN, NAN}, in);
}

phrase show_exact(double value) {
    phrase shown = {""};
    if (!isnan(value)) {
        snprintf(shown.text, sizeof shown.text, "%.9g", value);
    }
    return shown;
}
