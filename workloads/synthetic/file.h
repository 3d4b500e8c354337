/* Reads a workload file's sections and keys. */
#ifndef WORKLOADS_SYNTHETIC_FILE_H
#define WORKLOADS_SYNTHETIC_FILE_H

#include "workloads/workload.h"

/* `loaded` has its defaults. Its classes and phases need freeing, also on failure. */
bool workload_file_read(workload *loaded, const char *path, problem *why);

#endif
