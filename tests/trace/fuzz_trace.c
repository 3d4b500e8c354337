/* Loads, checks and plays on a checked backend, which aborts if a misuse ever reaches it. */
#include "tests/trace/files.h"
#include "workloads/trace/approximate.h"

enum { MOST_PLAYED_BYTES = 1 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    problem why;
    trace *const loaded = load_bytes(data, size, &why);
    if (loaded == nullptr) {
        return 0;
    }
    const trace_facts facts = trace_facts_of(loaded);
    if (facts.peak_live_bytes <= MOST_PLAYED_BYTES && trace_check(loaded, &why)) {
        const trace_options options = {SIZE_MAX, 1, facts.trace_frames + (uint32_t)(size % 3), nullptr,
                                       nullptr};
        if (play_scenario(trace_scenario(loaded, options)).alive != 0) {
            abort();
        }
    }
    trace_profile profile = trace_profile_of(loaded);
    trace_profile_free(&profile);
    trace_free(loaded);
    return 0;
}
