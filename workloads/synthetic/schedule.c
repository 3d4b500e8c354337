#include "workloads/synthetic/schedule.h"

/* Later than any frame. */
enum { NEVER = INT32_MAX };

static size_t length_of(const held_list *list) {
    return list->entries.bytes / sizeof(held_object);
}

static uint32_t total_frames(const frame_schedule *self) {
    return (uint32_t)(self->loaded->warmup_frames + self->loaded->frames);
}

static uint32_t earlier(uint32_t one, uint32_t other) {
    return one < other ? one : other;
}

/* Moves those that are due by `frame` to the releases. The others keep their order. */
static void release_due(frame_schedule *self, held_list *list, uint32_t frame) {
    if (list->earliest_due > frame) {
        return;
    }
    held_object *const first = list->entries.data;
    held_object *kept = first;
    uint32_t earliest_due = NEVER;
    for (const held_object *at = first, *const end = first + length_of(list); at != end; ++at) {
        if (at->due <= frame) {
            *(void **)or_exit(mapped_extend(&self->releases, sizeof(void *))) = at->object;
        } else {
            earliest_due = earlier(earliest_due, at->due);
            *kept++ = *at;
        }
    }
    list->entries.bytes = (size_t)(kept - first) * sizeof *kept;
    list->earliest_due = earliest_due;
}

/* Newest first, as Lua's collector does. */
static void collect_garbage(frame_schedule *self) {
    size_t first = self->releases.bytes / sizeof(void *);
    release_due(self, &self->script, self->frame);
    void **const releases = self->releases.data;
    for (size_t end = self->releases.bytes / sizeof(void *); first + 1 < end; ++first, --end) {
        void *const older = releases[first];
        releases[first] = releases[end - 1];
        releases[end - 1] = older;
    }
}

static uint32_t find_next_teardown(const frame_schedule *self) {
    phase_position position = self->position;
    for (uint32_t frame = self->frame + 1; frame < total_frames(self); ++frame) {
        position = phase_position_next(self->loaded, position);
        if (phase_is_due(self->loaded->phases[position.index].teardown_every, position)) {
            return frame;
        }
    }
    return NEVER;
}

static uint32_t choose_due(frame_schedule *self, const workload_class *type) {
    if (type->lifetime == WORKLOAD_UNBOUNDED) {
        return self->next_teardown;
    }
    const double spread = type->lifetime_spread * (2 * random_unit(&self->random) - 1);
    const double life = (double)type->lifetime * (1 + spread) + 0.5;
    return earlier(self->frame + (life >= 1 ? (uint32_t)life : 1), self->next_teardown);
}

static void hold(held_list *list, uint32_t class_index, uint32_t due) {
    *(held_object *)or_exit(mapped_extend(&list->entries, sizeof(held_object))) =
        (held_object){nullptr, due, class_index};
    list->earliest_due = earlier(list->earliest_due, due);
}

static void hold_chosen(frame_schedule *self, const create_choice *choices, size_t count) {
    for (const create_choice *choice = choices; choice != choices + count; ++choice) {
        const uint32_t index = *choice & CHOICE_CLASS;
        uint32_t due = self->frame + 1;
        if ((*choice & CHOICE_RETAINED) != 0) {
            due = choose_due(self, &self->loaded->classes[index]);
            hold(&self->scene, index, due);
        }
        if ((*choice & CHOICE_SCRIPT_HELD) != 0) {
            hold(&self->script, index, due);
        }
    }
}

static void schedule_creates(frame_schedule *self, frame_work *work) {
    const size_t steady = work->phase->creates_per_frame;
    work->burst_creates =
        phase_is_due(work->phase->burst_every, self->position) ? work->phase->burst_creates : 0;
    create_choice *const choices =
        or_exit(mapped_extend(&self->choices, (steady + work->burst_creates) * sizeof *choices));
    choice_table_take(&self->tables[self->position.index][false], choices, steady);
    choice_table_take(&self->tables[self->position.index][true], choices + steady, work->burst_creates);

    const size_t old_in_scene = length_of(&self->scene);
    const size_t old_in_script = length_of(&self->script);
    if (self->keeps_objects) {
        hold_chosen(self, choices, steady + work->burst_creates);
    }
    work->choices = choices;
    work->new_in_scene = (held_object *)self->scene.entries.data + old_in_scene;
    work->new_in_script = (held_object *)self->script.entries.data + old_in_script;
    work->scene = self->scene.entries.data;
    work->scene_count = length_of(&self->scene);
}

static void schedule_traffic(frame_schedule *self, frame_work *work) {
    work->traffic_count =
        (size_t)(work->phase->scene_traffic * (double)work->scene_count + random_unit(&self->random));
    uint32_t *const places = or_exit(mapped_extend(&self->traffic, work->traffic_count * sizeof *places));
    for (size_t i = 0; i < work->traffic_count; ++i) {
        places[i] = random_below(&self->random, (uint32_t)work->scene_count);
    }
    work->traffic = places;
}

static frame_work listed_releases(const frame_schedule *self) {
    return (frame_work){.releases = self->releases.data,
                        .release_count = self->releases.bytes / sizeof(void *)};
}

frame_work schedule_next_frame(frame_schedule *self) {
    const workload_phase *const phase = &self->loaded->phases[self->position.index];
    self->releases.bytes = self->choices.bytes = self->traffic.bytes = 0;
    if (self->frame == self->next_teardown) {
        self->next_teardown = find_next_teardown(self);
    }
    release_due(self, &self->scene, self->frame);
    if (phase_is_due(phase->collect_every, self->position)) {
        collect_garbage(self);
    }
    frame_work work = listed_releases(self);
    work.phase = phase;
    schedule_creates(self, &work);
    schedule_traffic(self, &work);
    self->frame += 1;
    self->position = phase_position_next(self->loaded, self->position);
    return work;
}

frame_work schedule_release_all(frame_schedule *self) {
    self->releases.bytes = 0;
    release_due(self, &self->scene, NEVER);
    release_due(self, &self->script, NEVER);
    return listed_releases(self);
}

void schedule_restart(frame_schedule *self) {
    for (size_t i = 0; i < self->loaded->phase_count; ++i) {
        self->tables[i][false].next = self->tables[i][true].next = 0;
    }
    self->random = self->random_at_start;
    self->frame = self->next_teardown = 0;
    self->position = (phase_position){0};
    self->scene.entries.bytes = self->script.entries.bytes = 0;
    self->scene.earliest_due = self->script.earliest_due = NEVER;
}

static void for_each_array(frame_schedule *self, void (*act)(mapped *array)) {
    act(&self->scene.entries);
    act(&self->script.entries);
    act(&self->releases);
    act(&self->choices);
    act(&self->traffic);
}

static void make_empty(mapped *array) {
    or_exit(mapped_extend(array, 0));
}

static void make_resident(mapped *array) {
    array->bytes = array->capacity;
    mapped_settle(array);
}

void schedule_open(frame_schedule *self, const workload *loaded, uint64_t seed) {
    *self = (frame_schedule){.loaded = loaded, .random_at_start = {seed}};
    for (size_t i = 0; i < loaded->phase_count; ++i) {
        self->tables[i][false] = choice_table_make(loaded, &loaded->phases[i], false, &self->random_at_start);
        self->tables[i][true] = choice_table_make(loaded, &loaded->phases[i], true, &self->random_at_start);
    }
    for (size_t i = 0; i < loaded->class_count; ++i) {
        self->keeps_objects |= loaded->classes[i].retained > 0 || loaded->classes[i].script_held > 0;
    }
    for_each_array(self, make_empty);
    schedule_restart(self);
    while (self->frame < total_frames(self)) {
        schedule_next_frame(self);
    }
    schedule_release_all(self);
    for_each_array(self, make_resident);
    schedule_restart(self);
}

void schedule_close(frame_schedule *self) {
    for (size_t i = 0; i < LIMIT_WORKLOAD_PHASES; ++i) {
        mapped_free(&self->tables[i][false].choices);
        mapped_free(&self->tables[i][true].choices);
    }
    for_each_array(self, mapped_free);
}
