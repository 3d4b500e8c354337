/* The frame hooks alone write POOLBENCH_FRAMES, before, during and after a recording. */
#define AUTOPOOL_RECORDER_IMPLEMENTATION
#include "engine.h"

enum { BUSY_NS = 2000000 };

static void keep_busy(void) {
    for (const uint64_t start = aprec_now(); aprec_now() - start < BUSY_NS;) {
    }
}

int main(void) {
    /* Set here, since not every emulator passes its environment on. */
    static char setting[] = "POOLBENCH_FRAMES=frames.txt";
    CHECK(putenv(setting) == 0);

    autopool_record_frame_end(); /* of a frame whose start is unknown */
    autopool_record_frame_begin();
    keep_busy();
    autopool_record_frame_end();
    read_file("frames.txt");
    char *rest = NULL;
    CHECK(strtoull(text, &rest, 10) >= BUSY_NS);
    CHECK(strcmp(rest, "\n") == 0);
    const size_t first_line_bytes = strlen(text);

    CHECK(autopool_record_stop() != NULL);
    CHECK(autopool_record_start("times.trace") == NULL);
    keep_busy();
    autopool_record_drain_begin(true);
    keep_busy();
    end_frame();
    stop_and_read("times.trace");
    CHECK(has_steps("drain;"));
    empty_frame();

    read_file("frames.txt");
    const unsigned long long frame_ns = strtoull(text + first_line_bytes, &rest, 10);
    const unsigned long long drain_ns = strtoull(rest, &rest, 10);
    CHECK(drain_ns >= BUSY_NS && frame_ns >= drain_ns + BUSY_NS);
    CHECK(occurrences("\n") == 3 && occurrences(" ") == 2);
    return 0;
}
