/* Makes a worker 15% slower, in its update and in its drain: a known difference for the statistics to find.
 * The linker's --wrap sends the worker's calls here. */
#include "harness/worker/timed/calls.h"
#include "workloads/support/clock.h"
#include "workloads/synthetic/play.h"

enum { SLOWER_PERCENT = 15 };

#define REAL(function) typeof(function) real_##function __asm__("__real_" #function)
#define WRAPPER(function) typeof(function) slowed_##function __asm__("__wrap_" #function)
REAL(autopool_describe);
REAL(played_drain);
REAL(synthetic_scenario);
WRAPPER(autopool_describe);
WRAPPER(played_drain);
WRAPPER(synthetic_scenario);

static const scenario *plain;

static void dawdle(uint64_t started) {
    const uint64_t until = started + (clock_ns() - started) * (100 + SLOWER_PERCENT) / 100;
    while (clock_ns() < until) {
    }
}

static uint64_t update(autopool *pool, uint32_t frame) {
    const uint64_t started = clock_ns();
    const uint64_t made = plain->update(pool, frame);
    dawdle(started);
    return made;
}

const scenario *slowed_synthetic_scenario(const workload *loaded, uint64_t seed) {
    static scenario slowed;
    plain = real_synthetic_scenario(loaded, seed);
    slowed = *plain;
    slowed.update = update;
    return &slowed;
}

void slowed_played_drain(autopool *pool) {
    const uint64_t started = clock_ns();
    real_played_drain(pool);
    dawdle(started);
}

autopool_description slowed_autopool_describe(void) {
    autopool_description description = real_autopool_describe();
    description.name = SLOWED_NAME;
    return description;
}
