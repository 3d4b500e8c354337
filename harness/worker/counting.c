/* First, so that scenario.h makes a worker's calls. */
#include "harness/worker/timed/calls.h"

#include "harness/worker/counting.h"
#include "workloads/allocation.h"

typedef struct counted_block {
    alignas(AUTOPOOL_ALIGNMENT) size_t bytes;
} counted_block;

static const scenario *original;
static uint64_t *bytes_by_frame;
static uint64_t live_bytes;

static void *allocate_counted(size_t bytes) {
    counted_block *const block = or_exit(malloc(sizeof *block + bytes));
    block->bytes = bytes;
    live_bytes += bytes;
    return block + 1;
}

static void free_counted(void *memory) {
    counted_block *const block = (counted_block *)memory - 1;
    live_bytes -= block->bytes;
    free(block);
}

static uint64_t update_and_count(autopool *pool, uint32_t frame) {
    const uint64_t made = original->update(pool, frame);
    bytes_by_frame[frame] = live_bytes;
    return made;
}

bool counting_play(const scenario *played, mapped *result, problem *why) {
    original = played;
    *result = mapped_resident(((size_t)original->warmup_frames + original->frames) * sizeof *bytes_by_frame);
    bytes_by_frame = result->data;
    played_allocation.allocate_object = allocate_counted;
    played_allocation.free_object = free_counted;
    played_allocation.counts_objects = true;

    scenario counted = *original;
    counted.update = update_and_count;
    return scenario_left_nothing(scenario_play(&counted), why);
}
