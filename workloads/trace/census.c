#include "workloads/trace/census.h"

census census_begin(trace *loaded) {
    loaded->facts.creates = loaded->facts.peak_live_bytes = loaded->facts.peak_live_objects = 0;
    loaded->facts.mallocs = loaded->facts.malloc_bytes = loaded->facts.peak_live_blocks = 0;
    loaded->small_blocks = loaded->temporary_blocks = 0;
    for (uint32_t type = 0; type < loaded->classes.count; ++type) {
        classes_at(&loaded->classes, type)->census = (class_census){0};
    }
    for (uint32_t frame = 0; frame < loaded->facts.trace_frames; ++frame) {
        ((trace_frame *)loaded->frames.data)[frame].creates = 0;
    }
    return (census){.loaded = loaded};
}

static trace_step step_at(const census *self, uint32_t step) {
    return ((const trace_step *)self->loaded->steps.data)[step];
}

static bool is_old(const census *self, uint32_t step) {
    const trace_step made = step_at(self, step);
    return made.kind == STEP_OLD;
}

static void add_live_bytes(census *self, uint64_t bytes, uint32_t step) {
    trace_facts *const facts = &self->loaded->facts;
    if ((self->live_bytes += bytes) > facts->peak_live_bytes) {
        self->peak_step = facts->peak_live_bytes <= LIMIT_LIVE_BYTES ? step : self->peak_step;
        facts->peak_live_bytes = self->live_bytes;
    }
}

void census_malloc(census *self, uint32_t step) {
    const size_t bytes = step_block_bytes(step_at(self, step));
    self->loaded->facts.mallocs += 1;
    self->loaded->facts.malloc_bytes += bytes;
    if (++self->live_blocks > self->loaded->facts.peak_live_blocks) {
        self->loaded->facts.peak_live_blocks = self->live_blocks;
    }
    add_live_bytes(self, bytes, step);
    self->loaded->small_blocks += bytes <= LIMIT_VISITED_BLOCK_BYTES;
    if (bytes <= LIMIT_VISITED_BLOCK_BYTES && self->latest_made != nullptr) {
        self->latest_made->blocks += 1;
        self->latest_made->block_bytes += bytes;
    }
}

void census_birth(census *self, uint32_t step) {
    trace_facts *const facts = &self->loaded->facts;
    trace_class *const type = class_made_by(self->loaded, step);
    facts->has_finalizers |= !type->is_plain;
    add_live_bytes(self, type->size, step);
    if (is_old(self, step)) {
        return;
    }
    self->latest_made = &type->census;
    type->census.made += 1;
    facts->creates += 1;
    if (self->frame < facts->trace_frames) {
        ((trace_frame *)self->loaded->frames.data)[self->frame].creates += 1;
    }
    if (++self->live_objects > facts->peak_live_objects) {
        facts->peak_live_objects = self->live_objects;
    }
}

/* An object made by a finalizer is dated by its `finally` line, which a recorder writes in the same frame. */
static uint32_t frame_of(const census *self, uint32_t step) {
    const trace_frame *const frames = self->loaded->frames.data;
    uint32_t low = 0;
    uint32_t high = self->frame;
    if (high == 0 || step > frames[high - 1].end) {
        return high;
    }
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (frames[middle].end < step) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void census_free(census *self, uint32_t step) {
    const size_t bytes = step_block_bytes(step_at(self, step));
    self->live_blocks -= 1;
    self->live_bytes -= bytes;
    self->loaded->temporary_blocks +=
        bytes <= LIMIT_VISITED_BLOCK_BYTES && frame_of(self, step) == self->frame;
}

static void count_survivor(struct survival *survivors, uint32_t frames) {
    survivors->count += frames != 0;
    survivors->frames += frames;
    survivors->frames_squared += (double)frames * frames;
}

void census_death(census *self, uint32_t step, uint32_t owner_step) {
    trace_class *const type = class_made_by(self->loaded, step);
    const trace_step made = step_at(self, step);
    self->live_bytes -= type->size;
    if (made.kind == STEP_OLD) {
        return;
    }
    const uint32_t born = frame_of(self, step);
    const bool is_child =
        owner_step != NO_STEP && !is_old(self, owner_step) && frame_of(self, owner_step) == born;
    if (is_child) {
        class_census *const owner = &class_made_by(self->loaded, owner_step)->census;
        owner->children += 1;
        owner->child_type = owner->child_votes != 0 ? owner->child_type : made.type;
        owner->child_votes += owner->child_type == made.type ? 1 : UINT32_MAX;
    }
    type->census.died += 1;
    type->census.died_as_child += is_child;
    count_survivor(&type->census.survivors[is_child], self->frame - born);
    self->live_objects -= 1;
}

void census_alive_at_end(census *self, uint32_t step) {
    if (is_old(self, step)) {
        return;
    }
    struct survival *const survivors = &class_made_by(self->loaded, step)->census.survivors[0];
    const uint32_t age = self->frame - frame_of(self, step);
    count_survivor(survivors, age);
    survivors->alive_at_end += age != 0;
}

bool census_is_within_limits(const census *self, problem *why) {
    const trace *const loaded = self->loaded;
    if (loaded->facts.peak_live_bytes > LIMIT_LIVE_BYTES) {
        return problem_at(why, loaded->path, trace_line_of(loaded, self->peak_step),
                          "more than %d GB of objects are alive, the limit", (int)(LIMIT_LIVE_BYTES >> 30));
    }
    const trace_frame *const frames = loaded->frames.data;
    for (uint32_t frame = 0; frame < loaded->facts.trace_frames; ++frame) {
        if (frames[frame].creates > LIMIT_CREATES_PER_FRAME) {
            return problem_at(why, loaded->path, trace_line_of(loaded, frames[frame].end),
                              "this frame makes more than %d objects, the limit", LIMIT_CREATES_PER_FRAME);
        }
    }
    return true;
}
