#include "workloads/object.h"
#include "workloads/trace/steps.h"

#include <math.h>
#include <stdlib.h>

/* Rough costs. They only choose how many frames to play, which must be the same on every machine. */
static const double step_ns = 15;
static const double filled_byte_ns = 0.05;
static const double visited_byte_ns = 0.05;
static const double use_ns = 15;
static const double drawing_ns = 2e5;
static const double usual_measurement_ns = 1e8;
static const double long_measurement_ns = 1e9;

enum { FRAMES_FOR_TAILS = 100, LEAST_FRAMES = 3, MOST_UNLOOPED_WARMUP = 30, SPIKE_FACTOR = 4 };

static uint64_t count_visited_bytes(const trace *self) {
    double bytes = 0;
    for (uint32_t index = 0; index < self->classes.count; ++index) {
        const trace_class *const type = classes_at(&self->classes, index);
        const double visits = type->census.survivors[0].frames + type->census.survivors[1].frames;
        const visit_pattern pattern =
            visit_pattern_of(object_body_bytes(type->size), type->visit.reads, type->visit.writes);
        bytes += visits * type->visit.share * pattern.words * CACHE_LINE_BYTES;
    }
    return (uint64_t)bytes;
}

static bool is_spike(const trace *self, uint32_t frame) {
    const trace_frame *const frames = self->frames.data;
    const uint32_t steps = frames[frame].end - (frame != 0 ? frames[frame - 1].end : 0);
    return steps / SPIKE_FACTOR > trace_step_count(self) / self->facts.trace_frames;
}

/* For a trace that is played once. Heavy frames at the very start build the scene, and belong to the warm-up.
 * It ends before any later spike. */
static uint32_t choose_warmup(const trace *self) {
    const uint32_t most = (uint32_t)fmin(MOST_UNLOOPED_WARMUP, self->facts.trace_frames / 10.0);
    uint32_t frame = 0;
    while (frame < most && is_spike(self, frame)) {
        ++frame;
    }
    while (frame < most && !is_spike(self, frame)) {
        ++frame;
    }
    return frame;
}

static void choose_frames(trace *self) {
    trace_facts *const facts = &self->facts;
    double pass_ns = (trace_step_count(self) - self->counts[STEP_GAP]) * step_ns +
                     (double)facts->malloc_bytes * filled_byte_ns +
                     (double)facts->visited_bytes * visited_byte_ns + (double)facts->uses * use_ns;
    for (uint32_t index = 0; index < self->classes.count; ++index) {
        const trace_class *const type = classes_at(&self->classes, index);
        pass_ns += (double)type->census.made * type->size * filled_byte_ns;
    }
    const double frame_ns = pass_ns / facts->trace_frames + drawing_ns;
    const double least = fmax(LEAST_FRAMES, fmin(FRAMES_FOR_TAILS, long_measurement_ns / frame_ns));
    const uint32_t wanted = (uint32_t)fmax(least, usual_measurement_ns / frame_ns);
    /* A second pass would find another heap than the game did. */
    if (facts->trace_frames >= wanted || (self->is_recording && facts->trace_frames >= FRAMES_FOR_TAILS)) {
        facts->warmup_frames = choose_warmup(self);
        facts->frames = facts->trace_frames - facts->warmup_frames;
    } else {
        /* Whole passes, so that each frame of the trace weighs the same. */
        facts->warmup_frames = (wanted / 10 / facts->trace_frames + 1) * facts->trace_frames;
        facts->frames = (wanted + facts->trace_frames - 1) / facts->trace_frames * facts->trace_frames;
    }
}

static void for_each_array(trace *self, void (*action)(mapped *array)) {
    action(&self->steps);
    action(&self->frames);
    action(&self->old_steps);
    action(&self->block_visits);
    action(&self->uses.touches);
    action(&self->uses.patterns);
    action(&self->uses.listed);
    action(&self->uses.lines);
    action(&self->classes.items);
    action(&self->classes.buckets);
    action(&self->ids.others);
}

trace *trace_load(const char *path, problem *why) {
    trace *const self = or_exit(calloc(1, sizeof *self));
    self->path = text_format("%s", path);
    if (!trace_parse(self, why) || !trace_assign_slots(self, why) || !trace_run_model(self, why)) {
        trace_free(self);
        return nullptr;
    }
    self->facts.visited_bytes = count_visited_bytes(self);
    self->facts.uses = uses_total(&self->uses);
    self->facts.fingerprint = uses_fingerprint(&self->uses, self->facts.fingerprint);
    self->facts.has_whole_heap =
        self->is_recording && self->facts.mallocs != 0 && self->counts[STEP_OLD] == 0;
    choose_frames(self);
    for_each_array(self, mapped_settle);
    return self;
}

trace_facts trace_facts_of(const trace *loaded) {
    return loaded->facts;
}

void trace_free(trace *loaded) {
    if (loaded != nullptr) {
        for_each_array(loaded, mapped_free);
        free(loaded->path);
        free(loaded);
    }
}
