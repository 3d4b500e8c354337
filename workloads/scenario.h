/* What a worker times: a workload or a trace, made ready to play on the backend that is linked in.
 * The worker opens a pool, then for each frame calls `prepare` and `update`, draws, and drains. After the
 * last it calls `finish`, closes the pool, and takes the checksum. `start` lets it do all that again. */
#ifndef WORKLOADS_SCENARIO_H
#define WORKLOADS_SCENARIO_H

#include "workloads/support/problem.h"

#include <autopool.h>

#include <stdint.h>

typedef struct scenario {
    uint32_t warmup_frames;
    uint32_t frames; /* measured, after the warm-up; `frame` below counts both from 0 */

    void (*start)(void);
    /* Not timed; may be NULL. */
    void (*prepare)(autopool *pool, uint32_t frame);
    /* Timed. Returns how many objects it made. Ends the program, through or_exit, when out of memory. */
    uint64_t (*update)(autopool *pool, uint32_t frame);
    /* Lets go of everything, so that close finds nothing alive. */
    void (*finish)(autopool *pool);
    /* Of the work done, blind to its order: every backend must agree. */
    uint64_t (*checksum)(void);
} scenario;

static inline void scenario_prepare(const scenario *played, autopool *pool, uint32_t frame) {
    if (played->prepare != nullptr) {
        played->prepare(pool, frame);
    }
}

/* Plays it all, untimed, and returns how many objects were alive at close. */
static inline size_t scenario_play(const scenario *played) {
    played->start();
    autopool *const pool = or_exit(autopool_open());
    for (uint32_t frame = 0; frame < played->warmup_frames + played->frames; ++frame) {
        scenario_prepare(played, pool, frame);
        played->update(pool, frame);
        autopool_drain(pool);
    }
    played->finish(pool);
    return autopool_close(pool);
}

static inline bool scenario_left_nothing(size_t alive_at_close, problem *why) {
    return alive_at_close == 0 || problem_set(why, "%zu objects were still alive at close", alive_at_close);
}

#endif
