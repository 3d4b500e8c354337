#include "harness/worker/sample.h"

#include "harness/worker/timed/inlining.h"
#include "workloads/support/allocator.h"

#include <inttypes.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

json_t *sample_describe_backend(void) {
    /* In the order of autopool_adoption. */
    static const char *const adoptions[] = {"pool file", "base class", "allocation", "heap"};
    const autopool_description backend = autopool_describe();
    return json_pack("{ss ss ss sI ss ss ss sb ss}", "name", backend.name, "summary",
                     backend.summary != nullptr ? backend.summary : "", "drain_order",
                     backend.drain_order != nullptr ? backend.drain_order : "not stated", "header_bytes",
                     (json_int_t)backend.header_bytes, "adoption", adoptions[backend.adoption], "compiler",
                     COMPILER, "benchmark_library", shim_library(), "link_time_optimised",
                     backend_is_inlined(), "allocator_version", allocator_version());
}

static json_t *whole(uint64_t value) {
    return json_integer((json_int_t)value);
}

static json_t *timeline_of(const measurement *done) {
    json_t *const timeline =
        frame_timeline_json(done->frame_ns + done->played->warmup_frames, done->played->frames);
    json_t *const resident = json_array();
    json_t *const held = json_array();
    for (size_t span = 0; span < json_array_size(json_object_get(timeline, "frame")); ++span) {
        json_array_append_new(resident, whole(done->spans[span].resident_bytes));
        json_array_append_new(held, whole(done->spans[span].held_bytes));
    }
    json_object_set_new(timeline, "rss_bytes", resident);
    json_object_set_new(timeline, "held_bytes", held);
    return timeline;
}

/* The very first frame pays for the start of the process. It is left out, unless it is a spike that no
 * measured frame repeats. */
static uint32_t first_counted_frame(const measurement *done) {
    return done->played->warmup_frames != 0 && done->first_frame_creates <= done->most_creates ? 1 : 0;
}

static json_t *slowest_in_warmup(const measurement *done, const uint64_t *times) {
    uint64_t slowest = 0;
    for (uint32_t frame = first_counted_frame(done); frame < done->played->warmup_frames; ++frame) {
        slowest = times[frame] > slowest ? times[frame] : slowest;
    }
    return whole(slowest);
}

static json_t *tail_of(const scenario *played, uint64_t *times, size_t tail) {
    frame_times_sort(times + played->warmup_frames, played->frames);
    return frame_tail_json(times + played->warmup_frames, played->frames, tail);
}

static json_t *counts_of(const measurement *done) {
    const uint32_t first = first_counted_frame(done);
    frame_times_sort(done->frame_ns + first, done->frame - first);
    return frame_counts_json(done->frame_ns + first, done->frame - first);
}

json_t *sample_of(measurement *done, double cpu_ns, size_t tail, bool with_timeline) {
    const uint32_t frames = done->played->frames;
    json_t *const sample = json_pack("{ss}", "status", "ok");
    json_object_set_new(sample, "frames", whole(frames));
    json_object_set_new(sample, "creates", whole(done->creates));
    json_object_set_new(sample, "frame_ns", json_real((double)done->total_frame_ns / frames));
    json_object_set_new(sample, "drain_ns", json_real((double)done->total_drain_ns / frames));
    json_object_set_new(sample, "cpu_ns", json_real(cpu_ns));
    json_object_set_new(sample, "busy_wall_ns", whole(done->busy_wall_ns));
    json_object_set_new(sample, "busy_cpu_ns", whole(done->busy_cpu_ns));
    json_object_set_new(sample, "preemptions", whole(done->preemptions));
    json_object_set_new(sample, "peak_rss_bytes", whole(done->memory.peak_bytes));
    json_object_set_new(sample, "added_bytes", whole(done->memory.added_bytes));
    json_object_set_new(sample, "growth_bytes", json_integer(done->memory.growth_bytes));
    json_object_set_new(sample, "page_faults", whole(done->page_faults));
    json_object_set_new(sample, "checksum", json_sprintf("%016" PRIx64, done->checksum));
    json_object_set_new(sample, "warmup_max_ns", slowest_in_warmup(done, done->frame_ns));
    json_object_set_new(sample, "warmup_drain_max_ns", slowest_in_warmup(done, done->drain_ns));
    if (with_timeline) {
        json_object_set_new(sample, "timeline", timeline_of(done));
    }
    /* Last, since these sort the times. */
    json_object_set_new(sample, "frame_tail_ns", tail_of(done->played, done->frame_ns, tail));
    json_object_set_new(sample, "drain_tail_ns", tail_of(done->played, done->drain_ns, tail));
    json_object_set_new(sample, "frame_counts", counts_of(done));
    return sample;
}
