/* Turns --allocator and --tune into a plan's allocators. */
#ifndef HARNESS_SWEEP_ALLOCATORS_H
#define HARNESS_SWEEP_ALLOCATORS_H

#include "harness/sweep/options.h"
#include "harness/sweep/target.h"

#include <stdio.h>

#define ALLOCATOR_GLIBC "glibc"
/* Whichever malloc a user's program has: nothing is preloaded, and nothing is proved. */
#define ALLOCATOR_SYSTEM "system"

/* Each is NAME, LABEL=NAME or LABEL=PATH; none stands for the default set. They are not yet proved. */
bool allocators_choose(run_plan *plan, const text_list *asked, const text_list *tunings, const target *where,
                       problem *why);

/* False for the system's own, under any label. */
bool allocator_can_be_proved(const run_allocator *allocator);

/* Takes the version from what a process that ran on the allocator printed. */
void allocator_note_version(run_allocator *allocator, const char *json, text_list *texts);

void allocators_print(FILE *out);

#endif
