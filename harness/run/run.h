/* A run's folder, read into memory. docs/results.md gives the format. */
#ifndef HARNESS_RUN_RUN_H
#define HARNESS_RUN_RUN_H

#include "harness/run/plan.h"
#include "harness/run/sample.h"

#define RUN_SAMPLES_FILE "samples.jsonl"

/* One case on one backend and allocator. Only a cell that is OUTCOME_OK has figures. */
typedef struct run_cell {
    outcome outcome;
    const char *reason;
    bool stopped; /* a process failed or was skipped, so later rounds are not run */
    run_sample *samples;
    size_t rounds;    /* as planned: some samples may be missing */
    size_t disturbed; /* samples that do not count */
    run_timeline timeline;
} run_cell;

/* A backend on an allocator, as indexes. */
typedef struct setup {
    size_t backend, allocator;
} setup;

/* Its strings are free of control characters, and live as long as it does. */
typedef struct run_data {
    run_plan plan;
    char *folder;
    /* The most used parts of the plan. */
    size_t rounds, backend_count, allocator_count, case_count;
    run_backend *backends;
    const char **allocators; /* their names */
    run_case *cases;
    setup floor; /* its backend is RUN_NONE if the run has no floor */
    run_sample *samples;
    run_cell *cells;
    size_t planned, unmeasured; /* processes */
    size_t disturbed;           /* samples that do not count, and that a resumed sweep measures again */
    size_t disturbed_kept;      /* samples that count all the same, as the plan asks */
} run_data;

/* A folder without a samples file is a run with nothing measured yet. On failure nothing is left to free. */
bool run_load(run_data *run, const char *folder, problem *why);
void run_free(run_data *run);

/* For resuming: true if the measurement is done and was not disturbed, or its cell has failed or been
 * skipped. */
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

static inline size_t run_setup_number(const run_data *run, setup which) {
    return which.backend * run->allocator_count + which.allocator;
}

static inline bool setup_equals(setup one, setup other) {
    return one.backend == other.backend && one.allocator == other.allocator;
}

/* Each gives an index, or RUN_NONE. */
size_t run_find_backend(const run_data *run, const char *name);
size_t run_find_allocator(const run_data *run, const char *name);
size_t run_find_case(const run_data *run, const run_case *like);

#endif
