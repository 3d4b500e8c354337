/* What one object of each class comes to, with all its children. */
#ifndef WORKLOADS_SYNTHETIC_TREES_H
#define WORKLOADS_SYNTHETIC_TREES_H

#include "workloads/workload.h"

/* Fills in each class's `tree`. Fails on a tree that cannot be made. */
bool workload_add_up_trees(workload *loaded, const char *path, problem *why);

#endif
