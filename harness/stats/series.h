/* A series is the points of one workload that vary the same keys. */
#ifndef HARNESS_STATS_SERIES_H
#define HARNESS_STATS_SERIES_H

#include "harness/stats/ranking.h"

/* One varied key of a series. */
typedef struct series_axis {
    const char *key;
    const char **values; /* in the order given */
    size_t count;
} series_axis;

typedef struct series {
    const run_data *run;
    const run_case *first; /* it names the workload and the keys */
    size_t *cases;
    series_axis *axes;
    size_t case_count, axis_count;
} series;

typedef struct series_list {
    series *items;
    size_t count;
} series_list;

series_list series_find(const run_data *run);
void series_free(series_list *list);

/* The series' cases in which the axis has its value at `position`, equally weighted. */
case_mix series_slice(const series *of, const series_axis *axis, size_t position);
/* Keeps the cases of a slice in which a second axis has its value at `position`. */
void series_narrow(case_mix *slice, const series_axis *axis, size_t position);

#endif
