#include "harness/worker/measure.h"

#include "harness/worker/process.h"
#include "harness/worker/surroundings.h"
#include "workloads/support/clock.h"

#include <stdlib.h>
#include <string.h>

enum { PACED_FRAME_NS = NS_PER_SECOND / 60, DRAWN_WARMUP_FRAMES = 4, ASSET_FRAMES = 4 };

static void wait_for_turn(measurement *self) {
    const uint64_t turn = self->next_turn_ns > clock_ns() ? self->next_turn_ns : clock_ns();
    const struct timespec until = {(time_t)(turn / NS_PER_SECOND), (long)(turn % NS_PER_SECOND)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    self->next_turn_ns = turn + PACED_FRAME_NS;
}

static void warm_up(measurement *self) {
    const scenario *const played = self->played;
    for (uint32_t frame = 0; frame < played->warmup_frames; ++frame) {
        const uint32_t left = played->warmup_frames - frame;
        scenario_prepare(played, self->pool, frame);
        played->update(self->pool, frame);
        if (self->loaded->heap_age != 0 && (frame < ASSET_FRAMES || left <= ASSET_FRAMES)) {
            surroundings_load_asset();
        }
        if (left <= DRAWN_WARMUP_FRAMES) {
            surroundings_draw(&self->scratch);
        }
        autopool_drain(self->pool);
    }
}

static void begin(void *context) {
    measurement *const self = context;
    self->frames_done = 0;
    self->creates = self->total_frame_ns = self->total_drain_ns = 0;
    memset(self->spans, 0, sizeof self->spans);
    process_reset_peak();
    self->played->start();
    self->pool = or_exit(autopool_open());
    warm_up(self);
    self->page_faults = process_page_faults();
}

/* Between update and draw, when the frame's objects are all alive and the caches are about to be lost. */
static void read_memory(measurement *self) {
    memory_reading *const span = &self->spans[self->frames_done / self->frames_per_span];
    const uint64_t held = autopool_bytes_held(self->pool);
    if (self->frames_done % self->frames_per_span == 0 || held > span->held_bytes + span->held_bytes / 8) {
        span->resident_bytes = process_resident_bytes();
    }
    span->held_bytes = held > span->held_bytes ? held : span->held_bytes;
}

static double play_frame(void *context) {
    measurement *const self = context;
    const uint32_t frame = self->played->warmup_frames + self->frames_done;
    if (self->loaded->pacing == TOGGLE_ON) {
        wait_for_turn(self);
    }
    scenario_prepare(self->played, self->pool, frame);

    const uint64_t started = clock_ns();
    self->creates += self->played->update(self->pool, frame);
    const uint64_t update_ns = clock_ns() - started;

    read_memory(self);
    surroundings_draw(&self->scratch);

    const uint64_t drawn = clock_ns();
    autopool_drain(self->pool);
    const uint64_t drain_ns = clock_ns() - drawn;

    self->total_drain_ns += self->drain_ns[self->frames_done] = drain_ns;
    self->total_frame_ns += self->frame_ns[self->frames_done] = update_ns + drain_ns;
    self->frames_done += 1;
    return (double)(update_ns + drain_ns) / NS_PER_SECOND;
}

static const shim_counter *end(void *context) {
    measurement *const self = context;
    self->page_faults = process_page_faults() - self->page_faults;
    self->peak_bytes = process_peak_bytes();
    self->played->finish(self->pool);
    const size_t alive = autopool_close(self->pool);
    if (alive != 0) {
        problem why;
        problem_set(&why, "%zu objects were still alive at close", alive);
        exit((int)problem_print(&why, STATUS_FAILED));
    }
    self->checksum = self->played->checksum();

    static shim_counter counters[5];
    counters[0] = (shim_counter){"drain_ns", (double)self->total_drain_ns / self->frames_done};
    counters[1] =
        (shim_counter){"creates_per_s", (double)self->creates * NS_PER_SECOND / (double)self->total_frame_ns};
    counters[2] = (shim_counter){"peak_rss_bytes", (double)self->peak_bytes};
    counters[3] = (shim_counter){"page_faults", (double)self->page_faults};
    return counters;
}

shim_benchmark measure_prepare(measurement *result, const workload *loaded, const scenario *played,
                               uint64_t seed) {
    *result = (measurement){.loaded = loaded,
                            .played = played,
                            .scratch = mapped_resident(loaded->draw_bytes),
                            .frame_ns = mapped_resident(played->frames * sizeof(uint64_t)).data,
                            .drain_ns = mapped_resident(played->frames * sizeof(uint64_t)).data,
                            .frames_per_span = (played->frames + MEASURE_SPANS - 1) / MEASURE_SPANS};
    surroundings_age_heap(loaded->heap_age, seed);
    return (shim_benchmark){loaded->name, played->frames, result, begin, play_frame, end};
}
