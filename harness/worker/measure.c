#include "harness/worker/measure.h"

#include "harness/worker/surroundings.h"
#include "harness/worker/timed/calls.h"
#include "workloads/support/clock.h"

#include <stdlib.h>
#include <string.h>

enum { DRAWN_WARMUP_FRAMES = 4, ASSET_FRAMES = 4 };

static void wait_for_turn(measurement *self) {
    const uint64_t now = clock_ns();
    const uint64_t turn = self->next_turn_ns > now ? self->next_turn_ns : now;
    const struct timespec until = {(time_t)(turn / NS_PER_SECOND), (long)(turn % NS_PER_SECOND)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, nullptr);
    self->slept_ns += clock_ns() - now;
    self->next_turn_ns = turn + (uint64_t)(NS_PER_SECOND / self->loaded->frames_per_second);
}

/* Returns how many objects it made. */
static uint64_t time_update(measurement *self) {
    scenario_prepare(self->played, self->pool, self->frame);
    const uint64_t started = clock_ns();
    const uint64_t creates = self->played->update(self->pool, self->frame);
    self->frame_ns[self->frame] = clock_ns() - started;
    return creates;
}

static void time_drain(measurement *self) {
    const uint64_t started = clock_ns();
    played_drain(self->pool);
    self->drain_ns[self->frame] = clock_ns() - started;
    self->frame_ns[self->frame] += self->drain_ns[self->frame];
    self->frame += 1;
}

static void play_warmup_frame(measurement *self) {
    const uint32_t left = self->played->warmup_frames - self->frame;
    const uint64_t creates = time_update(self);
    if (self->frame == 0) {
        self->first_frame_creates = creates;
    }
    if (!self->watch.peak_was_reset) {
        memory_watch_read(&self->watch);
    }
    if (self->loaded->heap_age != 0 && (self->frame < ASSET_FRAMES || left <= ASSET_FRAMES)) {
        surroundings_load_asset();
    }
    if (left <= DRAWN_WARMUP_FRAMES) {
        surroundings_draw(&self->scratch);
    }
    time_drain(self);
}

static void begin(void *context) {
    measurement *const self = context;
    self->frame = 0;
    self->creates = self->most_creates = self->total_frame_ns = self->total_drain_ns = self->slept_ns = 0;
    memset(self->spans, 0, sizeof self->spans);
    self->played->start();
    self->watch = memory_watch_start();
    self->pool = or_exit(played_open());
    self->at_start = process_read_usage();
    while (self->frame < self->played->warmup_frames) {
        play_warmup_frame(self);
    }
    memory_watch_end_warmup(&self->watch);
    self->faults_in_warmup = process_read_usage().page_faults - self->at_start.page_faults;
}

/* Between update and draw, when the frame's objects are all alive and the caches are about to be lost. */
static void read_memory(measurement *self) {
    const uint32_t measured = self->frame - self->played->warmup_frames;
    memory_reading *const span = &self->spans[measured / self->frames_per_span];
    const uint64_t held = played_bytes_held(self->pool) +
                          (self->uncounted_bytes != nullptr ? self->uncounted_bytes[self->frame] : 0);
    if (measured % self->frames_per_span == 0 || held > span->held_bytes + span->held_bytes / 8 ||
        !self->watch.peak_was_reset) {
        const uint64_t resident = memory_watch_read(&self->watch);
        span->resident_bytes = resident > span->resident_bytes ? resident : span->resident_bytes;
    }
    span->held_bytes = held > span->held_bytes ? held : span->held_bytes;
}

static double play_measured_frame(void *context) {
    measurement *const self = context;
    const uint32_t frame = self->frame;
    if (self->loaded->frames_per_second > 0) {
        wait_for_turn(self);
    }
    const uint64_t creates = time_update(self);
    read_memory(self);
    surroundings_draw(&self->scratch);
    time_drain(self);

    self->creates += creates;
    self->most_creates = creates > self->most_creates ? creates : self->most_creates;
    self->total_drain_ns += self->drain_ns[frame];
    self->total_frame_ns += self->frame_ns[frame];
    return (double)self->frame_ns[frame] / NS_PER_SECOND;
}

static void close_pool(measurement *self) {
    self->played->finish(self->pool);
    problem why;
    if (!scenario_left_nothing(played_close(self->pool), &why)) {
        exit((int)problem_print(&why, STATUS_FAILED));
    }
    self->checksum = self->played->checksum();
}

static const shim_counter *end(void *context) {
    measurement *const self = context;
    const process_usage now = process_read_usage();
    self->page_faults = now.page_faults - self->at_start.page_faults - self->faults_in_warmup;
    self->preemptions = now.preemptions - self->at_start.preemptions;
    self->busy_cpu_ns = now.cpu_ns - self->at_start.cpu_ns;
    self->busy_wall_ns = now.wall_ns - self->at_start.wall_ns - self->slept_ns;
    self->memory = memory_watch_end(&self->watch);
    close_pool(self);

    static shim_counter counters[6];
    counters[0] = (shim_counter){"drain_ns", (double)self->total_drain_ns / self->played->frames};
    counters[1] =
        (shim_counter){"creates_per_s", (double)self->creates * NS_PER_SECOND / (double)self->total_frame_ns};
    counters[2] = (shim_counter){"peak_rss_bytes", (double)self->memory.peak_bytes};
    counters[3] = (shim_counter){"added_bytes", (double)self->memory.added_bytes};
    counters[4] = (shim_counter){"page_faults", (double)self->page_faults};
    return counters;
}

shim_benchmark measure_prepare(measurement *result, const workload *loaded, const scenario *played,
                               uint64_t seed) {
    const size_t all_frames = (size_t)played->warmup_frames + played->frames;
    *result = (measurement){.loaded = loaded,
                            .played = played,
                            .scratch = mapped_resident(loaded->draw_bytes),
                            .frame_ns = mapped_resident(all_frames * sizeof(uint64_t)).data,
                            .drain_ns = mapped_resident(all_frames * sizeof(uint64_t)).data,
                            .frames_per_span = (uint32_t)timeline_frames_per_span(played->frames)};
    surroundings_age_heap(loaded->heap_age, seed);
    return (shim_benchmark){loaded->name, played->frames, result, begin, play_measured_frame, end};
}
