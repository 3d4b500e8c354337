/* When a measurement shared its core with something else, and so does not count. */
#ifndef HARNESS_RUN_DISTURBANCE_H
#define HARNESS_RUN_DISTURBANCE_H

/* A quiet machine takes well under this share of a process's time. A busy loop on the same core takes half.
 */
constexpr double DISTURBED_SHARE = 0.05;

/* The times are over the same stretch, without deliberate sleeps. False if either is NaN. */
static inline bool sample_is_disturbed(double busy_wall_ns, double busy_cpu_ns) {
    return busy_wall_ns - busy_cpu_ns > DISTURBED_SHARE * busy_wall_ns;
}

#endif
