/* What is reported of a cell, and how two cells compare. */
#ifndef HARNESS_STATS_METRICS_H
#define HARNESS_STATS_METRICS_H

#include "harness/run/run.h"
#include "harness/stats/statistics.h"
#include "harness/stats/unit.h"

/* An interrupt can add this much to any frame, so a smaller difference between slow frames shows nothing. */
constexpr double INTERRUPT_NS = 50e3;

enum { P99_FEWEST_FRAMES = 500 };

/* But for the two maxima, each is that of a typical process. So p99 <= tail <= slowest <= max. */
typedef enum metric_id {
    METRIC_FRAME,
    METRIC_FRAME_P99,
    METRIC_FRAME_TAIL,    /* the mean of the slowest 1% */
    METRIC_FRAME_SLOWEST, /* warm-up included */
    METRIC_FRAME_MAX,     /* the same, over all rounds */
    METRIC_DRAIN,
    METRIC_DRAIN_P99,
    METRIC_DRAIN_MAX,
    METRIC_THROUGHPUT,
    METRIC_MEMORY_ADDED,  /* by the workload, at its peak */
    METRIC_MEMORY_GROWTH, /* from the first measured frame to the last; it may be negative */
    METRIC_MEMORY,        /* the whole process's peak */
    METRIC_FAULTS,
    METRIC_COUNT
} metric_id;

typedef enum summary_kind { SUMMARY_TYPICAL, SUMMARY_PERCENTILE, SUMMARY_GREATEST } summary_kind;

typedef struct metric {
    const char *name, *title;
    unit unit;
    summary_kind summary;
    double (*of_process)(const run_sample *sample); /* NaN if the sample does not have it */
    double least;                                   /* in a ratio, a smaller value counts as this */
} metric;

extern const metric metrics[METRIC_COUNT];

/* NO_FIGURE unless the cell is OUTCOME_OK and its samples have the metric. */
figure cell_figure(const run_cell *cell, metric_id id);
/* METRIC_MEMORY_ADDED if the run has it. Programs and runs of format 1 have only METRIC_MEMORY. */
metric_id run_memory_metric(const run_data *run);
/* Made in a mean frame. NaN without a result, and 0 for a program. */
double cell_objects(const run_cell *cell);

/* Of a typical process. The numbers are NaN without a result. */
typedef struct late_frames {
    double late, total;
    bool is_lower_bound; /* format 1 keeps only the slowest frames, and all of those were late */
} late_frames;

late_frames cell_late_frames(const run_cell *cell, double budget_ns);

/* These two are NaN if the round gave none. */
double cell_value(const run_cell *cell, size_t round, metric_id id);
double cell_log(const run_cell *cell, size_t round, metric_id id);

/* The logarithm of a typical process's value. */
estimate cell_log_level(const run_cell *cell, metric_id id);

typedef enum contrast { CONTRAST_LOG_RATIO, CONTRAST_DIFFERENCE } contrast;

/* `one` against `other`, round by round. */
estimate cells_contrast(const run_cell *one, const run_cell *other, metric_id id, contrast how);

#endif
