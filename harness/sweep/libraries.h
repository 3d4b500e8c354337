/* The shared libraries that go to another machine with the workers, so that it needs none of its own. */
#ifndef HARNESS_SWEEP_LIBRARIES_H
#define HARNESS_SWEEP_LIBRARIES_H

#include "harness/lists.h"

/* Adds the paths of all that an executable or library of this machine loads, with the loader. */
bool libraries_needed_by(text_list *paths, const char *path, problem *why);

/* A build for another processor cannot be asked, so it has them ready in lib/, with its allocators. */
bool libraries_are_in(const char *build);
bool libraries_of_build(text_list *paths, const char *build);

bool library_is_loader(const char *name);

#endif
