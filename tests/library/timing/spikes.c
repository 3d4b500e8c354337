/* What a spike costs the quiet frames after it, and what many classes cost one frame. */
#include "clock.h"

#include <autopool.h>

enum { QUIET_FRAMES = 250, QUIET_OBJECTS = 100, MOST_CLASSES = 4000, OBJECTS_PER_CLASS = 20 };

static autopool_class classes[MOST_CLASSES];

/* In milliseconds. */
static double play_frame(autopool *pool, size_t objects, size_t class_count) {
    const double start = now_ns();
    for (size_t i = 0; i < objects; ++i) {
        if (autopool_create(pool, &classes[i % class_count]) == NULL) {
            exit(EXIT_FAILURE);
        }
    }
    autopool_drain(pool);
    return (now_ns() - start) / 1e6;
}

static void time_quiet_frames(size_t spike) {
    autopool *const pool = autopool_open();
    const double spike_ms = play_frame(pool, spike, 1);
    double slowest = 0;
    for (size_t frame = 0; frame < QUIET_FRAMES; ++frame) {
        const double ms = play_frame(pool, QUIET_OBJECTS, 1);
        slowest = ms > slowest ? ms : slowest;
    }
    printf("  %8zu objects in %6.1f ms; the slowest frame after that %5.2f ms; %.1f MB left\n", spike,
           spike_ms, slowest, (double)autopool_bytes_held(pool) / (1 << 20));
    autopool_close(pool);
}

static void time_classes(size_t class_count) {
    autopool *const pool = autopool_open();
    double slowest = 0;
    for (size_t frame = 0; frame < QUIET_FRAMES / 5; ++frame) {
        const double ms = play_frame(pool, class_count * OBJECTS_PER_CLASS, class_count);
        slowest = ms > slowest ? ms : slowest;
    }
    printf("  %8zu classes of %d objects; the slowest frame %5.2f ms\n", class_count, OBJECTS_PER_CLASS,
           slowest);
    autopool_close(pool);
}

int main(void) {
    for (size_t i = 0; i < MOST_CLASSES; ++i) {
        classes[i] = (autopool_class){"Thing", 48 + i % 32 * 16, NULL};
    }
    time_quiet_frames(1000000);
    time_quiet_frames(10000000);
    time_classes(MOST_CLASSES / 4);
    time_classes(MOST_CLASSES);
    return EXIT_SUCCESS;
}
