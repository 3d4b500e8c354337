/* Adds steps to the frame under way. */
#ifndef APREC_STEPS_H
#define APREC_STEPS_H

#include "text.h"

static inline aprec_scope aprec_current_scope(void) {
    static const aprec_scope outermost = {{0, 0}, 0, false};
    return aprec.scopes.count != 0 ? *APREC_LAST(aprec_scope, aprec.scopes) : outermost;
}

/* Returns the step's number, from 1. */
static inline uint32_t aprec_add_step(aprec_verb verb, uint32_t id) {
    aprec_step *const step = APREC_APPEND(aprec_step, aprec.steps);
    if (step != NULL) {
        step->place = aprec_current_scope().place;
        step->verb = verb;
        step->id = id;
        aprec.outer_steps += step->place.owner == 0;
    }
    return aprec.steps_written + (uint32_t)aprec.steps.count;
}

/* False if the step is already in the file. */
static bool aprec_remove_step(uint32_t step) {
    if (step > aprec.steps_written) {
        APREC_ITEMS(aprec_step, aprec.steps)[step - aprec.steps_written - 1].verb = APREC_REMOVED;
    }
    return step > aprec.steps_written;
}

/* Returns 0 when out of memory. */
static inline uint32_t aprec_take_id(uintptr_t bytes) {
    aprec_new_object *const added = APREC_APPEND(aprec_new_object, aprec.new_objects);
    if (added == NULL) {
        return 0;
    }
    added->name = NULL;
    added->bytes = bytes < APREC_MAX_OBJECT_BYTES ? (uint32_t)bytes : (uint32_t)APREC_MAX_OBJECT_BYTES;
    return aprec.ids_written + (uint32_t)aprec.new_objects.count;
}

#endif
