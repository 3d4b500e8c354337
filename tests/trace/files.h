/* Traces in memory files, for tests. */
#ifndef TESTS_TRACE_FILES_H
#define TESTS_TRACE_FILES_H

#include "workloads/trace/play.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static inline trace *load_bytes(const void *bytes, size_t length, problem *why) {
    const int file = memfd_create("trace", 0);
    if (file < 0 || write(file, bytes, length) != (ssize_t)length) {
        abort();
    }
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    trace *const loaded = trace_load(path, why);
    close(file);
    return loaded;
}

static inline trace *load_text(const char *text, problem *why) {
    return load_bytes(text, strlen(text), why);
}

typedef struct play_result {
    uint64_t creates; /* as `update` reported them */
    uint64_t checksum;
    size_t alive;
} play_result;

/* As a worker does. */
static inline play_result play_scenario(const scenario *played) {
    play_result result = {0};
    played->start();
    autopool *const pool = or_exit(autopool_open());
    for (uint32_t frame = 0; frame < played->warmup_frames + played->frames; ++frame) {
        played->prepare(pool, frame);
        result.creates += played->update(pool, frame);
        autopool_drain(pool);
    }
    played->finish(pool);
    result.alive = autopool_close(pool);
    result.checksum = played->checksum();
    return result;
}

#endif
