/* Times each frame and its drain. Writes the times to the file that POOLBENCH_FRAMES names, if it is set. */
#ifndef APREC_TIMES_H
#define APREC_TIMES_H

#include "text.h"

/* These belong to the frame thread. */
static struct aprec_times {
    uint64_t frame_began, drain_began, drain_ns;
    size_t open_drains;
    bool has_drain_hooks;
    int file;
} aprec_times;

APREC_SHARED bool aprec_timing = true; /* until the first frame finds that nobody asks */
static APREC_SHARED bool aprec_times_file_is_open;

static void aprec_give_up_timing(int error) {
    APREC_STORE(aprec_timing, false);
    APREC_STORE(aprec_times_file_is_open, false);
    if (error != 0) {
        fprintf(stderr, "autopool_recorder: cannot write to POOLBENCH_FRAMES: %s\n", strerror(error));
    }
}

static void aprec_open_times_file(void) {
    APREC_LOCK();
    if (APREC_LOAD(aprec_timing) && !APREC_LOAD(aprec_times_file_is_open)) {
        const char *const path = getenv("POOLBENCH_FRAMES");
        if (path == NULL || *path == '\0') {
            aprec_give_up_timing(0);
        } else if ((aprec_times.file = APREC_CREATE(path)) < 0) {
            aprec_give_up_timing(errno);
        } else {
            APREC_STORE(aprec_times_file_is_open, true);
            if (APREC_LOAD(aprec_frame_thread) == 0) {
                APREC_STORE(aprec_frame_thread, APREC_THIS_THREAD());
            }
        }
    }
    APREC_UNLOCK();
}

static void aprec_time_drain(aprec_hook hook) {
    aprec_times.has_drain_hooks = true;
    if (hook == APREC_DRAIN_BEGIN && aprec_times.open_drains++ == 0) {
        aprec_times.drain_began = aprec_now();
    } else if (hook == APREC_DRAIN_END && aprec_times.open_drains != 0) {
        if (--aprec_times.open_drains == 0) {
            aprec_times.drain_ns = aprec_now() - aprec_times.drain_began;
        }
    }
}

/* Not buffered, so that a game may end in any way. */
static void aprec_write_times(uint64_t frame_ns, uint64_t drain_ns) {
    char line[APREC_LINE_BYTES];
    char *end = aprec_put_long_number(line, frame_ns);
    if (aprec_times.has_drain_hooks) {
        *end++ = ' ';
        end = aprec_put_long_number(end, drain_ns);
    }
    *end++ = '\n';
    const int error = aprec_write_all(aprec_times.file, line, (size_t)(end - line));
    if (error != 0) {
        aprec_give_up_timing(error);
    }
}

#endif
