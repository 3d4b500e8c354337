/* The executable files that a shell command names by their paths. */
#ifndef HARNESS_LAUNCHER_EXECUTABLES_H
#define HARNESS_LAUNCHER_EXECUTABLES_H

#include "workloads/support/problem.h"

#include <stdint.h>

/* It changes when one of them is built again. */
uint64_t executables_fingerprint(const char *command);

/* Fails if one of them is linked statically, so that no library can be preloaded into it. */
bool executables_are_dynamic(const char *command, problem *why);

#endif
