/* Loads a workload from text. */
#ifndef TESTS_WORKLOADS_LOADING_H
#define TESTS_WORKLOADS_LOADING_H

#include "workloads/workload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static inline bool load_bytes(workload *loaded, const void *bytes, size_t size,
                              const workload_setting *setting, problem *why) {
    const int file = memfd_create("workload", 0);
    if (write(file, bytes, size) != (ssize_t)size) {
        abort();
    }
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    const bool read = workload_load(loaded, path, setting, setting != nullptr ? 1 : 0, why);
    close(file);
    return read;
}

static inline bool load_text(workload *loaded, const char *text, problem *why) {
    return load_bytes(loaded, text, strlen(text), nullptr, why);
}

#endif
