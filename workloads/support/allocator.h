/* Which library serves malloc in this process. */
#ifndef WORKLOADS_SUPPORT_ALLOCATOR_H
#define WORKLOADS_SUPPORT_ALLOCATOR_H

#include "workloads/support/problem.h"

/* Proves that the file `library` serves every allocation call; an empty path stands for the C library. */
bool allocator_is(const char *library, problem *why);

/* Empty if the library has no call that tells it. */
const char *allocator_version(void);

#endif
