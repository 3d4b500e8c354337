/* What the driver and the launcher agree on. */
#ifndef HARNESS_LAUNCHER_PROTOCOL_H
#define HARNESS_LAUNCHER_PROTOCOL_H

#include <stdint.h>

/* Beside the poolbench executable. */
#define LAUNCHER_FILE "poolbench-launcher"
#define PROBE_FILE "poolbench-probe.so"

/* The launcher answers with one line, which starts with one of these. So the answer can be told from what a
 * login prints, and its absence shows a lost connection, whatever the exit status. */
#define ANSWER_RESULT "poolbench-result "
#define ANSWER_FAILURE "poolbench-failure "

/* How many of its slowest frames a sample keeps: enough for an exact p99, should one round have them all. */
static inline uint64_t sample_tail_length(uint64_t frames, uint64_t rounds) {
    return frames * rounds / 100 + 2;
}

#endif
