/* Checks that a workload's keys make sense together, and works out how much it makes and for how long. */
#ifndef WORKLOADS_SYNTHETIC_SIZING_H
#define WORKLOADS_SYNTHETIC_SIZING_H

#include "workloads/workload.h"

bool workload_size_up(workload *loaded, const char *path, problem *why);

/* The chance that one of a frame's creates, or of a burst's, is of each class. False if all shares are 0. */
bool workload_chances(const workload *loaded, bool in_burst, double chances[LIMIT_WORKLOAD_CLASSES]);

static inline bool workload_is_due(uint64_t every, uint64_t frame) {
    return every != 0 && frame % every == 0;
}

#endif
