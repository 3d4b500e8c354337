/* What two runs have in common, for compare_runs(). */
#ifndef HARNESS_STATS_MATCHING_H
#define HARNESS_STATS_MATCHING_H

#include "harness/stats/changes.h"

/* Fills in the old run's indexes, the counts of cells, and the mismatches. */
void comparison_match(comparison *made);

/* The old run's cell for one of the new run's. */
const run_cell *comparison_old_cell(const comparison *made, size_t case_index, setup which);
/* True if the cell has a result in both runs. */
bool comparison_has_cell(const comparison *made, size_t case_index, setup which);

#endif
