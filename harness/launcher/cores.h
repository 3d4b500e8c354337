/* The machine's cores, which on phones and laptops are not all alike. `root` is put before each path in /sys
 * and /proc: it is empty, except in tests. */
#ifndef HARNESS_LAUNCHER_CORES_H
#define HARNESS_LAUNCHER_CORES_H

#include "harness/launcher/facts.h"

#include <sched.h>

/* Of several that are alike it takes the last, since the first handles most interrupts. */
int core_fastest(const char *root, const cpu_set_t *allowed);

/* "performance", "middle" or "efficiency"; "uniform" if all cores are alike. */
const char *core_kind(const char *root, int core);
/* Such as "AMD EPYC" or "Arm Cortex-A76". */
fact core_name(const char *root, int core);
/* A file of its cpufreq folder. */
fact core_frequency_fact(const char *root, int core, const char *name);

/* How long it has been idle, in whole ticks. NaN if the system does not tell. */
double core_idle_ns(int core);
double core_tick_ns(void);

#endif
