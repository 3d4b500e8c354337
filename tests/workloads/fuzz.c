/* Loads any bytes as a workload file, and plays a few frames of those that are small. */
#include "tests/workloads/loading.h"
#include "workloads/synthetic/play.h"

enum { PLAYED_FRAMES = 4, PLAYED_BYTES = 1 << 20, PLAYED_CALLS = 20 };

static bool is_small(const workload *loaded) {
    bool small = loaded->peak_bytes - (double)(loaded->draw_bytes + loaded->heap_age) < PLAYED_BYTES;
    for (size_t i = 0; i < loaded->class_count; ++i) {
        small &= loaded->classes[i].traffic + (double)(loaded->classes[i].autoreleases +
                                                       loaded->classes[i].temporary_allocations) <
                     PLAYED_CALLS &&
                 loaded->classes[i].tree.bytes < PLAYED_BYTES;
    }
    return small;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    workload loaded;
    problem why;
    if (!load_bytes(&loaded, bytes, size, nullptr, &why)) {
        return 0;
    }
    if (is_small(&loaded)) {
        loaded.warmup_frames = 0;
        loaded.frames = PLAYED_FRAMES;
        const scenario *const played = synthetic_scenario(&loaded, 1);
        if (scenario_play(played) != 0) {
            abort();
        }
    }
    workload_free(&loaded);
    return 0;
}
