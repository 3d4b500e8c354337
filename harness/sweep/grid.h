/* The points that --vary asks for: every combination of its keys' values. */
#ifndef HARNESS_SWEEP_GRID_H
#define HARNESS_SWEEP_GRID_H

#include "harness/run/plan.h"

enum { MOST_VARIED_KEYS = 8 };

typedef struct grid {
    text_list keys;
    text_list values[MOST_VARIED_KEYS];
    size_t point_count; /* 1 without keys */
} grid;

/* Each text is KEY=V1,V2. Fails if the plan has no room for so many more cases. Needs freeing, also then. */
bool grid_read(grid *self, const text_list *varied, const run_plan *plan, problem *why);
void grid_free(grid *self);

/* Adds a case that has only its point so far. The result is valid until the next case is added. */
run_case *grid_add_case(const grid *self, size_t point, run_plan *plan);

#endif
