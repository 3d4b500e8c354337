#ifndef WORKLOADS_SUPPORT_CLOCK_H
#define WORKLOADS_SUPPORT_CLOCK_H

#include <stdint.h>
#include <time.h>

enum { NS_PER_SECOND = 1000000000 };

static inline uint64_t clock_read_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static inline uint64_t clock_ns(void) {
    return clock_read_ns(CLOCK_MONOTONIC);
}

#endif
