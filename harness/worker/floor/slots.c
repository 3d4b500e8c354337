#include "harness/worker/floor/slots.h"

#include "workloads/object.h"
#include "workloads/support/mapped.h"
#include "workloads/support/problem.h"

#include <autopool.h>
#include <stdlib.h>

enum { RUN_SLOTS = 64, RUN_BYTES = 128 << 10, BUCKETS = 4096 };

typedef struct slot_run {
    uint64_t free;
    size_t offset;
} slot_run;

typedef struct slot_bin {
    struct slot_bin *next; /* in its bucket */
    size_t key;
    mapped runs;
    size_t first_open; /* no run before this has a free slot */
} slot_bin;

static slot_bin *buckets[BUCKETS];
static size_t region_bytes;

static slot_bin *bin_for(size_t key) {
    slot_bin **link = &buckets[key % BUCKETS];
    while (*link != NULL && (*link)->key != key) {
        link = &(*link)->next;
    }
    if (*link == NULL) {
        *link = or_exit(calloc(1, sizeof **link));
        (*link)->key = key;
    }
    return *link;
}

static void add_run(slot_bin *bin, size_t stride) {
    const size_t slots = RUN_BYTES / stride < RUN_SLOTS ? RUN_BYTES / stride + 1 : RUN_SLOTS;
    *(slot_run *)or_exit(mapped_extend(&bin->runs, sizeof(slot_run))) =
        (slot_run){UINT64_MAX >> (RUN_SLOTS - slots), region_bytes};
    region_bytes += (slots * stride + CACHE_LINE_BYTES - 1) / CACHE_LINE_BYTES * CACHE_LINE_BYTES;
}

floor_slot slots_take(size_t size, bool survives) {
    const size_t units = size != 0 ? (size + AUTOPOOL_ALIGNMENT - 1) / AUTOPOOL_ALIGNMENT : 1;
    slot_bin *const bin = bin_for(2 * units + survives);
    for (;; bin->first_open += 1) {
        if (bin->first_open == bin->runs.bytes / sizeof(slot_run)) {
            add_run(bin, units * AUTOPOOL_ALIGNMENT);
        }
        slot_run *const run = (slot_run *)bin->runs.data + bin->first_open;
        if (run->free != 0) {
            const size_t index = (size_t)__builtin_ctzll(run->free);
            run->free &= run->free - 1;
            return (floor_slot){bin, bin->first_open * RUN_SLOTS + index,
                                run->offset + index * units * AUTOPOOL_ALIGNMENT};
        }
    }
}

void slots_free(floor_slot slot) {
    const size_t run = slot.number / RUN_SLOTS;
    ((slot_run *)slot.bin->runs.data)[run].free |= UINT64_C(1) << slot.number % RUN_SLOTS;
    slot.bin->first_open = run < slot.bin->first_open ? run : slot.bin->first_open;
}

size_t slots_region_bytes(void) {
    return region_bytes;
}
