/* The times of many frames, in the short forms that a sample keeps. docs/results.md describes them. */
#ifndef WORKLOADS_SUPPORT_FRAME_TIMES_H
#define WORKLOADS_SUPPORT_FRAME_TIMES_H

#include <jansson.h>
#include <stddef.h>
#include <stdint.h>

enum { TIMELINE_SPANS = 100 };

static inline size_t timeline_frames_per_span(size_t frames) {
    return (frames + TIMELINE_SPANS - 1) / TIMELINE_SPANS;
}

/* {"frame": [the first of each span], "frame_ns": [its slowest]}, from times in the order of play. */
json_t *frame_timeline_json(const uint64_t *times, size_t count);

/* Fastest first. */
void frame_times_sort(uint64_t *times, size_t count);

/* The `most` slowest, slowest first. */
json_t *frame_tail_json(const uint64_t *sorted, size_t count, size_t most);

/* [[nanoseconds, frames], ...], fastest first. Each time is rounded up to two digits, or to three from a
 * millisecond on, so the frames over a budget such as 4 ms or 16.7 ms can be counted exactly. */
json_t *frame_counts_json(const uint64_t *sorted, size_t count);

#endif
