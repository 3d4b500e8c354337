/* What is reported of a cell, and how two cells compare. */
#ifndef HARNESS_STATS_METRICS_H
#define HARNESS_STATS_METRICS_H

#include "harness/run/run.h"
#include "harness/stats/statistics.h"
#include "harness/stats/unit.h"

enum { P99_FEWEST_FRAMES = 500 };

typedef enum metric_id {
    METRIC_FRAME,
    METRIC_FRAME_TAIL,
    METRIC_FRAME_P99,
    METRIC_FRAME_MAX,
    METRIC_DRAIN,
    METRIC_DRAIN_P99,
    METRIC_DRAIN_MAX,
    METRIC_THROUGHPUT,
    METRIC_MEMORY,
    METRIC_FAULTS,
    METRIC_COUNT
} metric_id;

typedef struct metric metric;
struct metric {
    const char *name, *title;
    unit unit;
    figure (*summarise)(const metric *self, const run_cell *cell);
    double (*of_process)(const run_sample *sample);          /* NULL if it exists only over all rounds */
    const number_list *(*slowest)(const run_sample *sample); /* for those */
};

extern const metric metrics[METRIC_COUNT];

/* NO_FIGURE unless the cell is OUTCOME_OK. */
figure cell_figure(const run_cell *cell, metric_id id);

/* The rest are for metrics that each process has. These two are NaN if the round gave none. */
double cell_value(const run_cell *cell, size_t round, metric_id id);
double cell_log(const run_cell *cell, size_t round, metric_id id);

typedef enum contrast { CONTRAST_LOG_RATIO, CONTRAST_DIFFERENCE } contrast;

/* `one` against `other`, round by round. */
estimate cells_contrast(const run_cell *one, const run_cell *other, metric_id id, contrast how);

#endif
