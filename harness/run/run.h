/* A run's folder, read into memory. docs/results.md gives the format. */
#ifndef HARNESS_RUN_RUN_H
#define HARNESS_RUN_RUN_H

#include "workloads/support/problem.h"

#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>

#define RUN_PLAN_FILE "run.json"
#define RUN_SAMPLES_FILE "samples.jsonl"
#define RUN_FLOOR "floor"
#define RUN_NONE SIZE_MAX

enum { RUN_FORMAT_VERSION = 1 };

/* Zeroed room for `count` items. */
#define NEW_ARRAY(type, count) ((type *)or_exit(calloc((count) + 1, sizeof(type))))

/* What an engine must change, least first. No backend states the first: it is what keeping one's own takes.
 */
typedef enum effort {
    EFFORT_ALLOCATOR,
    EFFORT_POOL_FILE,
    EFFORT_BASE_CLASS,
    EFFORT_ALLOCATION,
    EFFORT_COUNT
} effort;
extern const char *const effort_names[EFFORT_COUNT];

typedef enum outcome { OUTCOME_MISSING, OUTCOME_OK, OUTCOME_SKIPPED, OUTCOME_FAILED, OUTCOME_COUNT } outcome;
extern const char *const outcome_names[OUTCOME_COUNT];

typedef struct number_list {
    double *values;
    size_t count;
} number_list;

/* One process. */
typedef struct run_sample {
    outcome outcome;
    char *reason;
    double frames, creates, frame_ns, drain_ns, cpu_ns, peak_rss_bytes, page_faults;
    uint64_t checksum;
    number_list frame_tail_ns, drain_tail_ns;
} run_sample;

typedef struct run_timeline {
    number_list frame, frame_ns, rss_bytes, held_bytes;
} run_timeline;

/* One case on one backend and allocator. Only a cell that is OUTCOME_OK has figures. */
typedef struct run_cell {
    outcome outcome;
    const char *reason;
    bool stopped; /* a process failed or was skipped, so later rounds are not run */
    run_sample *samples;
    size_t rounds; /* as planned: some samples may be missing */
    run_timeline timeline;
} run_cell;

typedef struct run_backend {
    const char *name, *drain_order;
    effort adoption;
} run_backend;

typedef struct run_case {
    const char *workload, *point, *series, *fingerprint;
    char *label; /* the workload and its point */
    json_t *varied;
    bool has_finalizers;
    bool is_headline;         /* it stands for its workload: the plain case, or any point if there is none */
    size_t first_of_workload; /* the index of the first case of the same workload */
} run_case;

/* A backend on an allocator, as indexes. */
typedef struct setup {
    size_t backend, allocator;
} setup;

/* Its strings are free of control characters, and live as long as it does. */
typedef struct run_data {
    json_t *plan;         /* run.json, as it was read */
    json_t *shown;        /* a copy whose strings are fit to print */
    json_t *case_indexes; /* by label */
    char *folder;
    size_t rounds, backend_count, allocator_count, case_count;
    run_backend *backends;
    const char **allocators;
    run_case *cases;
    setup floor; /* its backend is RUN_NONE if the run has no floor */
    run_sample *samples;
    run_cell *cells;
    size_t planned, unmeasured; /* processes */
} run_data;

/* A folder without a samples file is a run with nothing measured yet. On failure nothing is left to free. */
bool run_load(run_data *run, const char *folder, problem *why);
void run_free(run_data *run);

/* For resuming: true if the measurement is done, or its cell has failed or been skipped. */
bool run_is_settled(const run_data *run, size_t case_index, size_t backend, size_t allocator, size_t round);

/* A case or setup that the run lacks gives a cell that is OUTCOME_MISSING. */
const run_cell *run_cell_at(const run_data *run, size_t case_index, setup which);

/* Setups are numbered backend by backend. The floor's are among them. */
static inline size_t run_setup_count(const run_data *run) {
    return run->backend_count * run->allocator_count;
}

static inline setup run_setup(const run_data *run, size_t number) {
    return (setup){number / run->allocator_count, number % run->allocator_count};
}

static inline bool setup_equals(setup one, setup other) {
    return one.backend == other.backend && one.allocator == other.allocator;
}

/* Each gives an index, or RUN_NONE. */
size_t run_find_backend(const run_data *run, const char *name);
size_t run_find_allocator(const run_data *run, const char *name);
size_t run_find_case(const run_data *run, const run_case *like);

#endif
