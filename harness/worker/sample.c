#include "harness/worker/sample.h"

#include <inttypes.h>
#include <stdlib.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

json_t *sample_describe_backend(void) {
    static const char *const adoptions[] = {[AUTOPOOL_ADOPT_POOL_FILE] = "pool file",
                                            [AUTOPOOL_ADOPT_BASE_CLASS] = "base class",
                                            [AUTOPOOL_ADOPT_ALLOCATION] = "allocation"};
    const autopool_description backend = autopool_describe();
    return json_pack("{ss ss ss sI ss ss ss}", "name", backend.name, "summary",
                     backend.summary != NULL ? backend.summary : "", "drain_order",
                     backend.drain_order != NULL ? backend.drain_order : "not stated", "header_bytes",
                     (json_int_t)backend.header_bytes, "adoption", adoptions[backend.adoption], "compiler",
                     COMPILER, "benchmark_library", shim_library());
}

static void append(json_t *list, uint64_t value) {
    json_array_append_new(list, json_integer((json_int_t)value));
}

static json_t *timeline_of(const measurement *done) {
    json_t *const timeline = json_pack("{s[] s[] s[] s[]}", "frame", "frame_ns", "rss_bytes", "held_bytes");
    for (uint32_t first = 0, span = 0; first < done->frames_done; first += done->frames_per_span, ++span) {
        uint64_t slowest = 0;
        for (uint32_t frame = first; frame < first + done->frames_per_span && frame < done->frames_done;
             ++frame) {
            slowest = done->frame_ns[frame] > slowest ? done->frame_ns[frame] : slowest;
        }
        const memory_reading memory = done->spans[span];
        append(json_object_get(timeline, "frame"), first);
        append(json_object_get(timeline, "frame_ns"), slowest);
        append(json_object_get(timeline, "rss_bytes"), memory.resident_bytes);
        append(json_object_get(timeline, "held_bytes"), memory.held_bytes);
    }
    return timeline;
}

static int slowest_first(const void *one, const void *other) {
    return (*(const uint64_t *)one < *(const uint64_t *)other) -
           (*(const uint64_t *)one > *(const uint64_t *)other);
}

static json_t *tail_of(uint64_t *times, size_t count, size_t tail) {
    json_t *const list = json_array();
    qsort(times, count, sizeof *times, slowest_first);
    for (size_t i = 0; i < count && i < tail; ++i) {
        append(list, times[i]);
    }
    return list;
}

json_t *sample_of(measurement *done, double cpu_ns, size_t tail) {
    const uint32_t frames = done->frames_done;
    json_t *const timeline = timeline_of(done);
    return json_pack("{ss sI sI sf sf sf so so sI sI so so}", "status", "ok", "frames", (json_int_t)frames,
                     "creates", (json_int_t)done->creates, "frame_ns", (double)done->total_frame_ns / frames,
                     "drain_ns", (double)done->total_drain_ns / frames, "cpu_ns", cpu_ns, "frame_tail_ns",
                     tail_of(done->frame_ns, frames, tail), "drain_tail_ns",
                     tail_of(done->drain_ns, frames, tail), "peak_rss_bytes", (json_int_t)done->peak_bytes,
                     "page_faults", (json_int_t)done->page_faults, "checksum",
                     json_sprintf("%016" PRIx64, done->checksum), "timeline", timeline);
}
