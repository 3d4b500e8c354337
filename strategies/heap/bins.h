/* Which bin serves which size. A bin's number is like a small floating-point number: a shift, and the leading
 * bits of the units. */
#ifndef HEAP_BINS_H
#define HEAP_BINS_H

#include <autopool/pages.h>

enum { BIN_STEP_BITS = 4, SHARED_STEP_BITS = 2 };

static inline size_t units_of(size_t size) {
    return autopool_round_to_units(size) / AUTOPOOL_UNIT_BYTES;
}

/* How many low bits of `units` are lost, with so many steps for each doubling. */
static inline uint32_t shift_for(size_t units, uint32_t step_bits) {
    return autopool_highest_bit((uint32_t)(units - 1) | UINT32_C(1) << step_bits) - step_bits;
}

static inline uint8_t closest_bin_for(size_t units) {
    const uint32_t shift = shift_for(units, BIN_STEP_BITS);
    return (uint8_t)((shift << BIN_STEP_BITS) + ((units - 1) >> shift) + 1);
}

/* One of four for each doubling. */
static inline uint8_t shared_bin_for(size_t units) {
    return closest_bin_for(((units - 1) | (((size_t)1 << shift_for(units, SHARED_STEP_BITS)) - 1)) + 1);
}

static inline uint32_t slot_bytes_of(size_t bin) {
    const size_t doublings = (bin - 1) >> BIN_STEP_BITS;
    const size_t shift = doublings > 1 ? doublings - 1 : 0;
    return (uint32_t)((bin - (shift << BIN_STEP_BITS)) << shift) * AUTOPOOL_UNIT_BYTES;
}

#endif
