/* What a figure is a number of. */
#ifndef HARNESS_STATS_UNIT_H
#define HARNESS_STATS_UNIT_H

constexpr double MEGABYTE = 1048576.0;

typedef enum unit {
    UNIT_NS,
    UNIT_MICROSECONDS,
    UNIT_BYTES,
    UNIT_RATE,
    UNIT_COUNT,
    UNIT_RATIO,
    UNIT_CHANGE
} unit;

#endif
