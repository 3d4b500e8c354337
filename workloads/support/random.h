/* Seeded random numbers (the SplitMix64 generator): the same on every machine. */
#ifndef WORKLOADS_SUPPORT_RANDOM_H
#define WORKLOADS_SUPPORT_RANDOM_H

#include <stdint.h>

typedef struct random_source {
    uint64_t state;
} random_source;

static inline uint64_t random_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

static inline uint64_t random_next(random_source *source) {
    source->state += UINT64_C(0x9E3779B97F4A7C15);
    return random_mix(source->state);
}

static inline uint32_t random_below(random_source *source, uint32_t bound) {
    return (uint32_t)(((random_next(source) >> 32) * bound) >> 32);
}

/* In [0, 1). */
static inline double random_unit(random_source *source) {
    return (double)(int64_t)(random_next(source) >> 11) * 0x1p-53;
}

#endif
