/* The names of classes and phases, where a key or a setting refers to them. */
#ifndef WORKLOADS_SYNTHETIC_NAMES_H
#define WORKLOADS_SYNTHETIC_NAMES_H

#include "workloads/workload.h"

/* The index; or the count, with the message set. */
size_t workload_find_class(const workload *loaded, const char *name, problem *why);
size_t workload_find_phase(const workload *loaded, const char *name, problem *why);

/* Reads each class's `child` into its `child_kinds`, and each phase's `classes` into its `class_weights`. */
bool workload_read_lists(workload *loaded, const char *path, problem *why);

#endif
