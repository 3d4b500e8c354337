/* Checks that a workload's keys make sense together, and works out how much it makes and for how long. */
#ifndef WORKLOADS_SYNTHETIC_SIZING_H
#define WORKLOADS_SYNTHETIC_SIZING_H

#include "workloads/workload.h"

bool workload_size_up(workload *loaded, const char *path, problem *why);

#endif
