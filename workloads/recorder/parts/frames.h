/* Writes each finished frame to the file. */
#ifndef APREC_FRAMES_H
#define APREC_FRAMES_H

#include "uses.h"

/* Writes all of it or none, so that the file ends with a whole frame. */
static void aprec_write(const char *text, size_t bytes) {
    const int error = aprec.failed ? 0 : aprec_write_all(aprec.file, text, bytes);
    if (error != 0) {
        aprec.write_error = error;
        aprec_fail(strerror(error));
        if (APREC_TRUNCATE(aprec.file, aprec.file_bytes) != 0) {
            return; /* a pipe or a device: the reader will skip the torn frame */
        }
    }
    aprec.file_bytes += bytes;
}

static void aprec_write_frame(uint64_t frame_ns, uint64_t drain_ns) {
    if (aprec.frames_written == APREC_MAX_FRAMES ||
        (uint64_t)aprec.steps_written + aprec.steps.count + aprec.uses_written + aprec.uses.count >
            APREC_MAX_STEPS ||
        aprec.declared_touches > APREC_MAX_TOUCHES) {
        aprec_fail("the trace is as long as poolbench can read");
    }
    for (size_t i = 0; i < aprec.renames.count && !aprec.failed; ++i) {
        aprec_format_rename(APREC_ITEMS(aprec_rename, aprec.renames) + i);
    }
    aprec_drop_uses_of_removed_blocks();
    for (size_t i = 0, use = 0; i < aprec.steps.count && !aprec.failed; ++i) {
        use = use < aprec.uses.count ? aprec_format_uses(use, i) : use;
        const aprec_step *const step = APREC_ITEMS(aprec_step, aprec.steps) + i;
        if (step->verb != APREC_REMOVED) {
            aprec_format_step(step);
        }
    }
    /* Watching makes a game several times slower, so its times would mislead. */
    char *at = APREC_WATCHES_MEMORY ? NULL : aprec_begin_line();
    if (at != NULL) {
        at = aprec_put_long_number(aprec_put_text(at, "#@ frame "), frame_ns);
        aprec_end_line(aprec_put_long_number(aprec_put_text(at, " "), drain_ns));
    }
    aprec_write(APREC_ITEMS(char, aprec.text), aprec.text.count);
    aprec.text.count = 0;
    aprec_keep_uses_for_next_frame();
    aprec.frames_written += 1;
    aprec.steps_written += (uint32_t)aprec.steps.count;
    aprec.ids_written += (uint32_t)aprec.new_objects.count;
    aprec.steps.count = aprec.new_objects.count = aprec.renames.count = 0;
}

#endif
