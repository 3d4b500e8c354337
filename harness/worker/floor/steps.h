/* The list of steps that the floor follows, and the calls from which it learns that list. */
#ifndef HARNESS_WORKER_FLOOR_STEPS_H
#define HARNESS_WORKER_FLOOR_STEPS_H

#include "workloads/scenario.h"
#include "workloads/support/mapped.h"

/* A step is an object's place in the floor's memory, in units of AUTOPOOL_ALIGNMENT. A call that makes an
 * object has one step. A call that may finalize has one for each finalizer that it calls, then the end mark.
 * No object lies at 0, since its header comes first. */
typedef uint32_t floor_step;
enum { FLOOR_STEP_END = 0 };

/* A drain prefetches an object this many steps early, as the backends do. So many more follow the last. */
enum { FLOOR_LOOKAHEAD = 16 };

typedef struct floor_steps {
    size_t memory_bytes;
    floor_step steps[];
} floor_steps;

/* Plays the scenario twice, and puts a floor_steps in `result`. */
bool learning_write_steps(const void *played, mapped *result, problem *why);

void *learning_new(autopool *pool, const autopool_class *type, size_t size);
/* What the ordinary pool underneath knows the object as. */
void *learning_inner(void *object);
void learning_end_call(void);
void learning_discard(autopool *pool, void *object);

#endif
