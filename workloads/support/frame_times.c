#include "workloads/support/frame_times.h"

#include <stdlib.h>

enum { NS_PER_MILLISECOND = 1000000 };

json_t *frame_timeline_json(const uint64_t *times, size_t count) {
    json_t *const firsts = json_array();
    json_t *const slowest_times = json_array();
    const size_t span = timeline_frames_per_span(count);
    for (size_t first = 0; first < count; first += span) {
        uint64_t slowest = 0;
        for (size_t frame = first; frame < first + span && frame < count; ++frame) {
            slowest = times[frame] > slowest ? times[frame] : slowest;
        }
        json_array_append_new(firsts, json_integer((json_int_t)first));
        json_array_append_new(slowest_times, json_integer((json_int_t)slowest));
    }
    return json_pack("{so so}", "frame", firsts, "frame_ns", slowest_times);
}

static int fastest_first(const void *one, const void *other) {
    return (*(const uint64_t *)one > *(const uint64_t *)other) -
           (*(const uint64_t *)one < *(const uint64_t *)other);
}

void frame_times_sort(uint64_t *times, size_t count) {
    qsort(times, count, sizeof *times, fastest_first);
}

json_t *frame_tail_json(const uint64_t *sorted, size_t count, size_t most) {
    json_t *const list = json_array();
    for (size_t i = 0; i < count && i < most; ++i) {
        json_array_append_new(list, json_integer((json_int_t)sorted[count - 1 - i]));
    }
    return list;
}

static uint64_t rounded_up(uint64_t ns) {
    const uint64_t most_steps = ns < NS_PER_MILLISECOND ? 100 : 1000;
    uint64_t step = 1;
    while (ns / step >= most_steps) {
        step *= 10;
    }
    return (ns + step - 1) / step * step;
}

json_t *frame_counts_json(const uint64_t *sorted, size_t count) {
    json_t *const list = json_array();
    for (size_t first = 0, end = 0; first < count; first = end) {
        const uint64_t bound = rounded_up(sorted[first]);
        while (end < count && sorted[end] <= bound) {
            ++end;
        }
        json_array_append_new(list, json_pack("[II]", (json_int_t)bound, (json_int_t)(end - first)));
    }
    return list;
}
