/* Plays a workload file on the backend that is linked in. play.c is compiled into each worker. */
#ifndef WORKLOADS_SYNTHETIC_PLAY_H
#define WORKLOADS_SYNTHETIC_PLAY_H

#include "workloads/scenario.h"
#include "workloads/workload.h"

/* Ends the scenario of the call before. `loaded` outlives the scenario. */
const scenario *synthetic_scenario(const workload *loaded, uint64_t seed);

#endif
