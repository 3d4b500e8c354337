/* Numbers as people write them. Each reads all of `text`, or fails with the cause. */
#ifndef WORKLOADS_SUPPORT_QUANTITY_H
#define WORKLOADS_SUPPORT_QUANTITY_H

#include "workloads/support/problem.h"

#include <stdint.h>

/* 2000, 2k, 1.5M, 1e6 */
bool quantity_count(const char *text, uint64_t *count, problem *why);
/* 536, 536 B, 4KB, 1.5 MiB. A KB is 1,024 bytes. */
bool quantity_bytes(const char *text, uint64_t *bytes, problem *why);
/* 0.1, 10%. Not limited to 1. */
bool quantity_share(const char *text, double *share, problem *why);
/* 60, 59.94Hz, 30 fps. "none" and "off" are 0. */
bool quantity_rate(const char *text, double *per_second, problem *why);
/* The time of one frame: 4ms, 16.7 ms, 500us, 1s, or a rate such as 120Hz. A unit is needed. */
bool quantity_frame_time(const char *text, double *nanoseconds, problem *why);

#endif
