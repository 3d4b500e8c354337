/* Makes and finalizes the objects of a workload file. */
#ifndef WORKLOADS_SYNTHETIC_PLAY_MAKING_H
#define WORKLOADS_SYNTHETIC_PLAY_MAKING_H

#include "workloads/synthetic/play_objects.h"
#include "workloads/synthetic/schedule.h"

typedef struct making_totals {
    uint64_t objects;
    uint64_t checksum; /* of those that were made and finalized */
} making_totals;

/* Gives each class its code. `classes` must last while objects are made. */
void making_prepare(game_class *classes, const workload *loaded);
void making_restart(void);
making_totals making_so_far(void);

/* Makes `count` objects from `work`'s choices, and moves its lists on past what it has used. */
void make_chosen(autopool *pool, frame_work *work, size_t count);

#endif
