/* A user's plain loop. For each way of making objects it prints a line: the way, the nanoseconds an object to
 * make and to drain, and the library that serves malloc. */
#include "clock.h"

#include <autopool.h>
#include <dlfcn.h>

enum { PER_FRAME = 10000, FRAMES = 300 };

static size_t finalized;

static void finalize(autopool *pool, void *object) {
    (void)pool;
    finalized += *(const size_t *)object;
}

static const autopool_class plain = {"Particle", 64, NULL};
static const autopool_class finalizing = {"String", 56, finalize};

static void by_create(autopool *pool, const autopool_class *type) {
    for (size_t i = 0; i < PER_FRAME; ++i) {
        *(size_t *)autopool_create(pool, type) = 1;
    }
}

static void by_new(autopool *pool, const autopool_class *type) {
    for (size_t i = 0; i < PER_FRAME; ++i) {
        size_t *const object = autopool_new(pool, type);
        *object = 1;
        autopool_autorelease(pool, object);
    }
}

static bool time_frames(const char *way, void (*update)(autopool *, const autopool_class *),
                        const autopool_class *type) {
    double making[FRAMES];
    double draining[FRAMES];
    autopool *const pool = autopool_open();
    finalized = 0;
    for (size_t frame = 0; frame < FRAMES; ++frame) {
        const double start = now_ns();
        update(pool, type);
        const double made = now_ns();
        autopool_drain(pool);
        draining[frame] = (now_ns() - made) / PER_FRAME;
        making[frame] = (made - start) / PER_FRAME;
    }
    Dl_info allocator;
    dladdr(dlsym(RTLD_DEFAULT, "malloc"), &allocator);
    printf("%s %f %f %s\n", way, median(making, FRAMES), median(draining, FRAMES), allocator.dli_fname);
    return autopool_close(pool) == 0 && finalized == (type->finalize != NULL ? PER_FRAME * FRAMES : 0);
}

int main(void) {
    return time_frames("create,plain", by_create, &plain) &&
                   time_frames("create,finalizer", by_create, &finalizing) &&
                   time_frames("new+autorelease,plain", by_new, &plain) &&
                   time_frames("new+autorelease,finalizer", by_new, &finalizing)
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
