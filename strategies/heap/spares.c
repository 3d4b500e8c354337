/* An engine may never call again after a spike, so pages go back as they fall empty. But a spike that comes
 * again and again would then pay for its page faults each time. So once the store has had to grow soon after
 * it shrank, it keeps as much as that spike took, for as long as recent periods have needed it. */
#include "spares.h"

enum {
    PERIOD_MS = 1000,
    REMEMBERED_MS = PERIOD_MS * AUTOPOOL_REMEMBERED_PERIODS,
    ALWAYS_KEPT_BLOCKS = AUTOPOOL_REGION_BLOCKS,
    /* Blocks that were kept go back one step at a time, so that no frame pays for them all. */
    STEP_BLOCKS = AUTOPOOL_REGION_BLOCKS / 2,
    STEP_MS = 4
};

void autopool_spares_before_take(autopool_process *process) {
    if (process->store.spare == 0 && process->spike_blocks != 0) {
        if (autopool_system_milliseconds() - process->gave_back_ms < REMEMBERED_MS) {
            process->kept_blocks = process->spike_blocks;
        }
        process->spike_blocks = 0;
    }
}

static void end_past_periods(autopool_process *process, uint64_t now) {
    if (now < process->period_ends_ms) {
        return;
    }
    const uint64_t past = (now - process->period_ends_ms) / PERIOD_MS + 1;
    for (uint64_t i = 0; i < past && i < AUTOPOOL_REMEMBERED_PERIODS; ++i) {
        autopool_store_end_period(&process->store);
    }
    process->period_ends_ms = now + PERIOD_MS;
}

bool autopool_spares_review(autopool_process *process) {
    autopool_store *const store = &process->store;
    if (store->spare < ALWAYS_KEPT_BLOCKS + STEP_BLOCKS) {
        return false;
    }
    const uint64_t now = autopool_system_milliseconds();
    end_past_periods(process, now);
    const size_t held = store->used + store->spare;
    const size_t least = store->used + ALWAYS_KEPT_BLOCKS;
    const size_t kept = process->kept_blocks > least ? process->kept_blocks : least;
    if (held >= kept + STEP_BLOCKS) {
        autopool_store_shrink(store, held - kept);
        process->spike_blocks = autopool_store_needed(store);
        process->gave_back_ms = now;
        return false;
    }
    if (held <= autopool_store_needed(store)) {
        return false;
    }
    if (now - process->gave_back_ms >= STEP_MS) {
        autopool_store_shrink(store, STEP_BLOCKS);
        process->kept_blocks = held - STEP_BLOCKS;
        process->gave_back_ms = now;
    }
    return true;
}
