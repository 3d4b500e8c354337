#ifndef HARNESS_SWEEP_FILES_H
#define HARNESS_SWEEP_FILES_H

#include "harness/lists.h"

#include <sys/types.h>

/* Adds, in order, the paths of the files that match and have this permission. False if `folder` cannot be
 * read. */
bool files_in(text_list *paths, const char *folder, const char *pattern, mode_t permission);

/* Of the file's bytes; empty if it cannot be read. `texts` owns it. */
const char *file_fingerprint(const char *path, text_list *texts);

#endif
