/* A frame's visit of the scene: each object in order of arrival, and its children after it. */
#ifndef WORKLOADS_SYNTHETIC_PLAY_VISITS_H
#define WORKLOADS_SYNTHETIC_PLAY_VISITS_H

#include "workloads/synthetic/play_objects.h"
#include "workloads/synthetic/schedule.h"

/* Sets each class's first step, from its other fields. */
void visits_prepare(game_class *classes, size_t count);
/* Returns the sum of the tags that it read. */
uint64_t visit_scene(const game_class *classes, held_object *scene, size_t count);

#endif
