#include "workloads/support/quantity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct unit {
    const char *suffix;
    double factor;
} unit;

static const unit count_units[] = {{"", 1}, {"k", 1e3}, {"m", 1e6}, {nullptr, 0}};
static const unit share_units[] = {{"", 1}, {"%", 0.01}, {nullptr, 0}};
static const unit rate_units[] = {{"", 1}, {"hz", 1}, {"fps", 1}, {nullptr, 0}};
static const unit byte_units[] = {{"", 1},         {"b", 1},        {"byte", 1},     {"bytes", 1},
                                  {"k", 0x1p10},   {"kb", 0x1p10},  {"kib", 0x1p10}, {"m", 0x1p20},
                                  {"mb", 0x1p20},  {"mib", 0x1p20}, {"g", 0x1p30},   {"gb", 0x1p30},
                                  {"gib", 0x1p30}, {nullptr, 0}};

static bool read_number(const char *text, const unit *units, const char *expected, double *value,
                        problem *why) {
    if (strchr(text, ',') != nullptr) {
        return problem_set(why, "'%.64s' has a comma, which is ambiguous: write 1000 or 0.5", text);
    }
    char *end = nullptr;
    const double number = strtod(text, &end);
    /* strtod also takes signs, hexadecimal, "inf" and "nan". */
    if (end != text && text[0] != '-' && text + strspn(text, "0123456789.eE+-") >= end && number < 1e300) {
        end += strspn(end, " \t");
        for (; units->suffix != nullptr; ++units) {
            if (strcasecmp(end, units->suffix) == 0) {
                *value = number * units->factor;
                return true;
            }
        }
    }
    return problem_set(why, "'%.64s' is not %s", text, expected);
}

static bool read_whole(const char *text, const unit *units, const char *expected, uint64_t *whole,
                       problem *why) {
    double value = 0;
    if (!read_number(text, units, expected, &value, why)) {
        return false;
    }
    if (value >= 0x1p53) {
        return problem_set(why, "'%.64s' is too large", text);
    }
    const char *const point = strchr(text, '.');
    if (point != nullptr && strspn(point + 1, "0123456789") == 3 && value == strtod(text, nullptr)) {
        return problem_set(why, "'%.64s' has a point, which is ambiguous: write 1000 or 1", text);
    }
    /* 0.1 MB is meant as the nearest byte; 2.5 objects are a mistake. */
    if (value != round(value) && value == strtod(text, nullptr)) {
        return problem_set(why, "'%.64s' is not a whole number", text);
    }
    *whole = (uint64_t)round(value);
    return true;
}

bool quantity_count(const char *text, uint64_t *count, problem *why) {
    return read_whole(text, count_units, "a count, such as 2000 or 2k", count, why);
}

bool quantity_bytes(const char *text, uint64_t *bytes, problem *why) {
    return read_whole(text, byte_units, "a size, such as 536 or 4KB", bytes, why);
}

bool quantity_share(const char *text, double *share, problem *why) {
    return read_number(text, share_units, "a share, such as 0.1 or 10%", share, why);
}

bool quantity_rate(const char *text, double *per_second, problem *why) {
    const bool is_none = strcasecmp(text, "none") == 0 || strcasecmp(text, "off") == 0;
    return read_number(is_none ? "0" : text, rate_units, "a frame rate, such as 60Hz, or none", per_second,
                       why);
}

bool quantity_frame_time(const char *text, double *nanoseconds, problem *why) {
    static const unit time_units[] = {{"ns", 1},   {"us", 1e3}, {"µs", 1e3}, {"μs", 1e3},
                                      {"ms", 1e6}, {"s", 1e9},  {nullptr, 0}};
    static const char expected[] = "a time with its unit, such as 4ms, or a rate such as 120Hz";
    const unit *const stated_rates = rate_units + 1; /* without the bare number */
    double rate = 0;
    problem not_a_rate;
    if (read_number(text, stated_rates, expected, &rate, &not_a_rate) && rate > 0) {
        *nanoseconds = 1e9 / rate;
        return true;
    }
    return read_number(text, time_units, expected, nanoseconds, why);
}
