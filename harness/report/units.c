#include "harness/report/units.h"

#include <stdio.h>
#include <string.h>

/* Each unit's scales, smallest first. */
static const unit_scale scales[] = {
    {UNIT_NS, 1, "ns"},
    {UNIT_NS, 1e3, "µs"},
    {UNIT_NS, 1e6, "ms"},
    {UNIT_NS, 1e9, "s"},
    {UNIT_MICROSECONDS, 1e3, "µs"},
    {UNIT_BYTES, 1024, "KB"},
    {UNIT_BYTES, MEGABYTE, "MB"},
    {UNIT_RATE, 1, "/s"},
    {UNIT_RATE, 1e3, "thousand/s"},
    {UNIT_RATE, 1e6, "million/s"},
    {UNIT_COUNT, 1, ""},
    {UNIT_RATIO, 1, "x"},
    {UNIT_CHANGE, 1, "%"},
};

unit_scale scale_for(double value, unit in) {
    unit_scale found = {in, 0, ""};
    for (const unit_scale *row = scales; row < scales + sizeof scales / sizeof *scales; ++row) {
        if (row->of == in && (found.size == 0 || fabs(value) >= row->size)) {
            found = *row;
        }
    }
    return found;
}

typedef struct notation {
    unit_scale by;
    int decimals;
} notation;

/* Three significant digits. */
static notation notation_for(double value, unit in) {
    const unit_scale by = scale_for(value, in);
    const double size = fabs(value / by.size);
    return (notation){by, in == UNIT_COUNT || size >= 99.95 || size == 0 ? 0 : size >= 9.995 ? 1 : 2};
}

static double last_digit(notation as) {
    return as.by.size / pow(10, as.decimals);
}

static double rounded(double value, notation as) {
    return round(value / last_digit(as)) * last_digit(as) + 0.0; /* never -0 */
}

static phrase digits(double value, notation as) {
    phrase shown;
    if (as.by.of == UNIT_CHANGE) {
        snprintf(shown.text, sizeof shown.text, "%+.1f", round((value - 1) * 1000) / 10 + 0.0);
    } else {
        snprintf(shown.text, sizeof shown.text, "%.*f", as.decimals, rounded(value, as) / as.by.size);
    }
    return shown;
}

static phrase with_unit(double value, notation as) {
    phrase shown = {"-"};
    const bool is_word = as.by.of != UNIT_COUNT && as.by.of != UNIT_RATIO && as.by.of != UNIT_CHANGE;
    if (!isnan(value)) {
        snprintf(shown.text, sizeof shown.text, "%.24s%s%.12s", digits(value, as).text, is_word ? " " : "",
                 as.by.name);
    }
    return shown;
}

static phrase with_interval(figure of, notation as) {
    phrase shown = with_unit(of.value, as);
    if (!isnan(of.value) && figure_has_interval(of)) {
        const size_t used = strlen(shown.text);
        snprintf(shown.text + used, sizeof shown.text - used, " (%.24s to %.24s)", digits(of.low, as).text,
                 digits(of.high, as).text);
    }
    return shown;
}

phrase show_figure(figure of, unit in) {
    return with_interval(of, notation_for(of.value, in));
}

phrase show_value(double value, unit in) {
    return in == UNIT_COUNT ? show_count(value) : with_unit(value, notation_for(value, in));
}

phrase show_count(double count) {
    const phrase plain = with_unit(count, notation_for(count, UNIT_COUNT));
    phrase shown = {""};
    char *next = shown.text;
    for (const char *digit = plain.text; *digit != '\0'; ++digit) {
        *next++ = *digit;
        if (*digit != '-' && strlen(digit) > 1 && strlen(digit) % 3 == 1) {
            *next++ = ',';
        }
    }
    return shown;
}

phrase show_rough_count(double count) {
    const double step = pow(10, floor(log10(fmax(count, 10))) - 1);
    return show_count(round(count / step) * step);
}

phrase show_share(double share) {
    phrase shown;
    const double percent = share * 100;
    snprintf(shown.text, sizeof shown.text, "%.*f%%",
             fabs(percent) >= 9.95  ? 0
             : fabs(percent) >= 1.1 ? 1
                                    : 2,
             percent);
    return shown;
}

phrase show_exact(double value) {
    phrase shown = {""};
    if (!isnan(value)) {
        snprintf(shown.text, sizeof shown.text, "%.9g", value);
    }
    return shown;
}

shown_gain show_gain(gain of, unit in) {
    notation as = notation_for(fmax(fabs(of.today), fabs(of.other)), in);
    const double smallest = fmin(fabs(of.saving.value), fmin(fabs(of.today), fabs(of.other)));
    as.decimals += smallest > 0 && smallest < 9.5 * last_digit(as);
    const double saving = rounded(of.today, as) - rounded(of.other, as);
    shown_gain shown = {.today = with_unit(of.today, as),
                        .other = with_unit(of.other, as),
                        .saving = with_unit(saving, as),
                        .size = with_unit(fabs(saving), as),
                        .is_loss = saving < 0};
    if (figure_has_interval(of.saving)) {
        const figure around = {saving, fmin(of.saving.low, saving), fmax(of.saving.high, saving)};
        shown.saving = with_interval(around, as);
        snprintf(shown.interval.text, sizeof shown.interval.text, "%.24s to %.40s",
                 digits(around.low, as).text, with_unit(around.high, as).text);
    }
    return shown;
}
