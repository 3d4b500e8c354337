#include "workloads/synthetic/schedule.h"

#include "workloads/support/random.h"
#include "workloads/synthetic/sizing.h"

#include <math.h>

/* An entry of the scene. They are numbered from 1, so that 0 ends a list. */
typedef struct scene_entry {
    uint32_t place;
    uint32_t next_due;
} scene_entry;

typedef struct planner {
    const workload *loaded;
    random_source random;
    frame_plan plan;
    uint32_t total_frames;
    uint32_t dealt[2];
    mapped entries;
    mapped scene;     /* entries' numbers */
    mapped first_due; /* for each frame, the list of entries that it removes */
    uint32_t first_since_teardown;
} planner;

static void append(mapped *array, uint32_t value) {
    *(uint32_t *)or_exit(mapped_extend(array, sizeof value)) = value;
}

static uint32_t length_of(const mapped *array) {
    return (uint32_t)(array->bytes / sizeof(uint32_t));
}

/* Shares are exact in the deck, and only the order is random. */
static void shuffle_deck(planner *self, bool in_burst) {
    double chances[LIMIT_WORKLOAD_CLASSES];
    if (!workload_chances(self->loaded, in_burst, chances)) {
        return;
    }
    plan_card *const deck =
        or_exit(mapped_extend(&self->plan.decks[in_burst], DECK_CARDS * sizeof(plan_card)));
    uint32_t filled = 0;
    double reached = 0;
    for (size_t i = 0; i < self->loaded->class_count; ++i) {
        const workload_class *const type = &self->loaded->classes[i];
        const double first = filled;
        const double extra_traffic = type->traffic - floor(type->traffic);
        reached += chances[i] * DECK_CARDS;
        for (; filled < DECK_CARDS && filled + 0.5 < reached; ++filled) {
            const bool retained = filled + 0.5 - first < type->retained * (round(reached) - first);
            const bool extra = extra_traffic > 0 && random_unit(&self->random) < extra_traffic;
            const uint32_t other = random_below(&self->random, filled + 1);
            deck[filled] = deck[other];
            deck[other] = (plan_card)(i | (retained ? CARD_RETAINED : 0) | (extra ? CARD_EXTRA_TRAFFIC : 0));
        }
    }
}

static void add_entry(planner *self, const workload_class *type, uint32_t frame) {
    const uint32_t number = (uint32_t)(self->entries.bytes / sizeof(scene_entry));
    scene_entry *const entry = or_exit(mapped_extend(&self->entries, sizeof *entry));
    entry->place = length_of(&self->scene);
    append(&self->scene, number);
    const double spread = type->lifetime_spread * (2 * random_unit(&self->random) - 1);
    const double due = frame + fmax(1, round((double)type->lifetime * (1 + spread)));
    if (type->lifetime != WORKLOAD_UNBOUNDED && due < self->total_frames) {
        uint32_t *const first = (uint32_t *)self->first_due.data + (size_t)due;
        entry->next_due = *first;
        *first = number;
    }
}

static void deal(planner *self, bool in_burst, uint64_t creates, uint32_t frame) {
    const plan_card *const deck = self->plan.decks[in_burst].data;
    for (uint64_t i = 0; i < creates; ++i) {
        const plan_card card = deck[self->dealt[in_burst]++ % DECK_CARDS];
        if ((card & CARD_RETAINED) != 0) {
            add_entry(self, &self->loaded->classes[card & CARD_CLASS], frame);
        }
    }
}

static uint32_t remove_due(planner *self, uint32_t frame) {
    scene_entry *const entries = self->entries.data;
    uint32_t *const scene = self->scene.data;
    uint32_t removals = 0;
    /* A list has its newest entry first, so those that a teardown took are at its end. */
    for (uint32_t number = ((uint32_t *)self->first_due.data)[frame]; number >= self->first_since_teardown;
         number = entries[number].next_due) {
        const uint32_t place = entries[number].place;
        self->scene.bytes -= sizeof *scene;
        scene[place] = scene[length_of(&self->scene)];
        entries[scene[place]].place = place;
        append(&self->plan.places, place);
        removals += 1;
    }
    return removals;
}

static plan_frame plan_one_frame(planner *self, uint32_t frame) {
    const workload *const loaded = self->loaded;
    if (workload_is_due(loaded->teardown_every, frame)) {
        self->scene.bytes = 0;
        self->first_since_teardown = (uint32_t)(self->entries.bytes / sizeof(scene_entry));
    }
    const uint32_t removals = remove_due(self, frame);
    deal(self, false, loaded->creates_per_frame, frame);
    deal(self, true, workload_is_due(loaded->burst_every, frame) ? loaded->burst_creates : 0, frame);

    const uint32_t entries = length_of(&self->scene);
    const uint32_t traffic =
        (uint32_t)fmin(loaded->scene_traffic * entries + random_unit(&self->random), UINT32_MAX);
    for (uint32_t i = 0; i < traffic; ++i) {
        append(&self->plan.places, random_below(&self->random, entries));
    }
    self->plan.largest_scene = entries > self->plan.largest_scene ? entries : self->plan.largest_scene;
    return (plan_frame){removals, traffic};
}

frame_plan frame_plan_make(const workload *loaded, uint64_t seed) {
    planner self = {.loaded = loaded,
                    .random = {seed},
                    .total_frames = (uint32_t)(loaded->warmup_frames + loaded->frames),
                    .first_since_teardown = 1};
    shuffle_deck(&self, false);
    if (loaded->burst_every != 0 && loaded->burst_creates != 0) {
        shuffle_deck(&self, true);
    }
    or_exit(mapped_extend(&self.entries, sizeof(scene_entry)));
    or_exit(mapped_extend(&self.first_due, self.total_frames * sizeof(uint32_t)));
    or_exit(mapped_extend(&self.plan.places, 0));
    plan_frame *const frames = or_exit(mapped_extend(&self.plan.frames, self.total_frames * sizeof *frames));
    for (uint32_t frame = 0; frame < self.total_frames; ++frame) {
        frames[frame] = plan_one_frame(&self, frame);
    }
    mapped_free(&self.entries);
    mapped_free(&self.scene);
    mapped_free(&self.first_due);
    mapped_settle(&self.plan.frames);
    mapped_settle(&self.plan.places);
    return self.plan;
}

void frame_plan_free(frame_plan *plan) {
    mapped_free(&plan->decks[false]);
    mapped_free(&plan->decks[true]);
    mapped_free(&plan->frames);
    mapped_free(&plan->places);
}
