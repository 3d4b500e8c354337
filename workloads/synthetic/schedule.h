/* Works out each frame before it is timed: what it releases, what it makes, and where the new objects are
 * kept. The timed code then only follows lists. */
#ifndef WORKLOADS_SYNTHETIC_SCHEDULE_H
#define WORKLOADS_SYNTHETIC_SCHEDULE_H

#include "workloads/synthetic/choices.h"
#include "workloads/synthetic/phases.h"

/* One reference that the scene or the script holds. */
typedef struct held_object {
    void *object; /* the player fills it in */
    uint32_t due; /* the frame in which the scene lets go of it */
    uint32_t class_index;
} held_object;

typedef struct held_list {
    mapped entries; /* in order of arrival */
    uint32_t earliest_due;
} held_list;

typedef struct frame_work {
    const workload_phase *phase;
    void *const *releases;
    size_t release_count;
    const create_choice *choices; /* the frame's own creates, then the burst's */
    size_t burst_creates;
    held_object *new_in_scene;  /* one for each choice with CHOICE_RETAINED */
    held_object *new_in_script; /* one for each with CHOICE_SCRIPT_HELD */
    held_object *scene;         /* the new ones included */
    size_t scene_count;
    const uint32_t *traffic; /* places in `scene` */
    size_t traffic_count;
} frame_work;

typedef struct frame_schedule {
    const workload *loaded;
    choice_table tables[LIMIT_WORKLOAD_PHASES][2]; /* for every frame, and for bursts */
    bool keeps_objects;
    random_source random_at_start;

    random_source random;
    uint32_t frame;
    phase_position position;
    uint32_t next_teardown;
    held_list scene;
    held_list script;
    mapped releases;
    mapped choices;
    mapped traffic;
} frame_schedule;

/* Goes through all frames once, so that no array grows or faults a page later. Ends the program when out of
 * memory. */
void schedule_open(frame_schedule *self, const workload *loaded, uint64_t seed);
void schedule_close(frame_schedule *self);

void schedule_restart(frame_schedule *self);
/* The lists last until the next call. */
frame_work schedule_next_frame(frame_schedule *self);
/* Only the releases are set: all that is still held. */
frame_work schedule_release_all(frame_schedule *self);

#endif
