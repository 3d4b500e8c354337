#include "harness/worker/memory.h"

static uint64_t larger(uint64_t one, uint64_t other) {
    return one > other ? one : other;
}

/* Code that is read in on its first use is no part of what a workload adds. */
static int64_t data_bytes(uint64_t resident_bytes, process_memory reading) {
    return (int64_t)resident_bytes - (int64_t)reading.code_bytes;
}

memory_watch memory_watch_start(void) {
    const bool was_reset = process_reset_peak();
    const process_memory now = process_read_memory();
    return (memory_watch){
        .at_start = now, .peak_was_reset = was_reset, .greatest_reading = now.resident_bytes};
}

uint64_t memory_watch_read(memory_watch *self) {
    const uint64_t resident_bytes = process_read_resident_bytes();
    self->greatest_reading = larger(self->greatest_reading, resident_bytes);
    return resident_bytes;
}

void memory_watch_end_warmup(memory_watch *self) {
    self->after_warmup = process_read_memory();
}

memory_figures memory_watch_end(memory_watch *self) {
    const process_memory now = process_read_memory();
    const bool peak_is_ours = self->peak_was_reset || now.peak_bytes > self->at_start.peak_bytes;
    const uint64_t peak = larger(self->greatest_reading, peak_is_ours ? now.peak_bytes : now.resident_bytes);
    const int64_t added = data_bytes(peak, now) - data_bytes(self->at_start.resident_bytes, self->at_start);
    return (memory_figures){.peak_bytes = peak,
                            .added_bytes = added > 0 ? (uint64_t)added : 0,
                            .growth_bytes =
                                data_bytes(now.resident_bytes, now) -
                                data_bytes(self->after_warmup.resident_bytes, self->after_warmup)};
}
