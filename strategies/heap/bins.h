/* Which bin serves which size. A bin's number is like a small floating-point number: a shift, and the leading
 * bits of the units. */
#ifndef HEAP_BINS_H
#define HEAP_BINS_H

#include <autopool/pages.h>

enum {
    BIN_STEP_BITS = 4,
    SHARED_STEP_BITS = 2,

    /* A size gets a closer bin once it alone has asked a large bin for so many pages, with frees in between.
     */
    OWN_BIN_REPEATS = 4,
    OWN_BIN_LEAST_PAGES = 4,
    /* Objects that fill so many pages, with no frees in between, are a spike. */
    SPIKE_PAGES = 64
};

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

/* For each page that a size asks its bin for. Sizes share wide bins, so that what a spike of one size leaves
 * half empty serves its neighbours. But objects that are made and freed all the time are visited faster when
 * they lie close together, so such a size moves to its closest bin, if `may_move`. */
static inline uint8_t choose_bin(autopool_bin *bin, size_t number, size_t units, bool may_move) {
    if (bin->last_units != units) {
        bin->last_units = (uint16_t)units;
        bin->repeats = 0;
    } else if (bin->had_frees && bin->repeats < OWN_BIN_REPEATS) {
        bin->repeats += 1;
    }
    const uint32_t full_pages = bin->page_count - bin->grade_sum / AUTOPOOL_GRADES;
    bin->full_pages_at_frees = bin->had_frees ? full_pages : bin->full_pages_at_frees;
    bin->had_frees = false;

    const bool is_spike = full_pages >= bin->full_pages_at_frees + SPIKE_PAGES;
    const bool is_steady = bin->repeats == OWN_BIN_REPEATS && bin->page_count >= OWN_BIN_LEAST_PAGES;
    if (!is_spike && !(is_steady && may_move)) {
        return (uint8_t)number;
    }
    bin->repeats = 0;
    return is_spike ? shared_bin_for(units) : closest_bin_for(units);
}

#endif
