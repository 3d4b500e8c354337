/* Phases follow each other in the file's order, and start again after the last. */
#ifndef WORKLOADS_SYNTHETIC_PHASES_H
#define WORKLOADS_SYNTHETIC_PHASES_H

#include "workloads/workload.h"

typedef struct phase_position {
    size_t index;
    uint64_t frame; /* since that phase began */
} phase_position;

static inline bool workload_has_phases(const workload *loaded) {
    return loaded->phases[0].name[0] != '\0';
}

static inline phase_position phase_position_next(const workload *loaded, phase_position now) {
    if (workload_has_phases(loaded) && now.frame + 1 == loaded->phases[now.index].duration) {
        return (phase_position){(now.index + 1) % loaded->phase_count, 0};
    }
    return (phase_position){now.index, now.frame + 1};
}

/* For the keys that end in _every. "once" is due in a phase's first frame alone. */
static inline bool phase_is_due(uint64_t every, phase_position now) {
    return every != 0 && now.frame % every == 0;
}

static inline bool phase_has_bursts(const workload_phase *phase) {
    return phase->burst_every != 0 && phase->burst_creates != 0;
}

/* The chance that one of a frame's creates, or of a burst's, is of each class. False if all shares are 0. */
bool phase_chances(const workload *loaded, const workload_phase *phase, bool in_burst,
                   double chances[LIMIT_WORKLOAD_CLASSES]);

/* Puts the phase's place and name before the message, and returns false. */
bool phase_problem(const workload_phase *phase, const char *path, problem *why);

#endif
