/* A bin is the pages of one class and slot size: finding it, and taking and freeing its slots. */
#ifndef SLAB_BINS_H
#define SLAB_BINS_H

#include "pages.h"

enum {
    LARGEST_SLOT = AUTOPOOL_BLOCK_BYTES / 8, /* larger objects come from malloc */
    BUCKET_BITS = 9,
    /* Past this many bins, a new one uses malloc until it has made TRIAL_BYTES in one period, so that a
     * thousand rare classes do not hold a page each. */
    BINS_WITHOUT_TRIAL = 16,
    TRIAL_BYTES = 8192,
    /* A full group is used again once this part of it is free. Filling each hole as it appears would take the
     * slow path for nearly every object, and scatter them. */
    REUSED_ONE_IN = 8
};

typedef struct slab_bin {
    const autopool_class *type;
    size_t size_key;
    slab_group *group; /* the one that it allocates from */
    slab_row row;
    uint32_t slots_per_page;
    slab_page *open_pages;
    struct slab_bin *next; /* in its bucket */
    autopool_block_client pages;
    size_t trial_bytes; /* left to make */
} slab_bin;

typedef struct slab {
    autopool pool;
    void *presumed; /* see entries.h */
    slab_bin *buckets[1 << BUCKET_BITS];
    slab_bin no_bin; /* ends each bucket, so the fast path tests for no NULL */
    size_t bin_count;
    slab_group *queued_groups;
    autopool_blocks blocks;
} slab;

/* What a bin without a page allocates from: it has no slot ready, so it is never written. */
static const slab_group no_group;

static inline size_t size_key_of(size_t size) {
    return (size - 1) / SLOT_STEP;
}

static inline slab_bin **bucket_of(slab *self, const autopool_class *type, size_t size_key) {
    return &self->buckets[(uint32_t)((uintptr_t)type + size_key) * UINT32_C(0x9E3779B1) >>
                          (32 - BUCKET_BITS)];
}

static inline bool bin_is_for(const slab_bin *bin, const autopool_class *type, size_t size_key) {
    return AUTOPOOL_LIKELY(bin->type == type) && AUTOPOOL_LIKELY(bin->size_key == size_key);
}

/* The bin, if it is first in its bucket and has a slot at hand. */
static inline slab_bin *ready_bin(slab *self, const autopool_class *type, size_t size) {
    slab_bin *const bin = *bucket_of(self, type, size_key_of(size));
    if (bin_is_for(bin, type, size_key_of(size)) && AUTOPOOL_LIKELY(bin->group->ready != 0)) {
        return bin;
    }
    return NULL;
}

static inline void *take_slot(const slab_bin *bin, size_t size) {
    slab_group *const group = bin->group;
    void *const object = first_object(bin->row, group->ready);
    group->ready &= group->ready - 1;
    AUTOPOOL_UNPOISON(object, size);
    AUTOPOOL_ASSUME(object != NULL && autopool_is_headerless(object));
    return object;
}

static inline void list_page(slab_page *page) {
    page->link = &page->bin->open_pages;
    page->next = *page->link;
    if (page->next != NULL) {
        page->next->link = &page->next;
    }
    *page->link = page;
}

static inline void unlist_page(const slab_page *page) {
    *page->link = page->next;
    if (page->next != NULL) {
        page->next->link = page->link;
    }
}

AUTOPOOL_SLOW_PATH static bool add_page(slab *self, slab_bin *bin) {
    slab_page *const page = autopool_blocks_take(&self->pool, &self->blocks, &bin->pages);
    if (page == NULL) {
        return false;
    }
    page->reciprocal = UINT32_MAX / bin->row.stride + 1;
    page->stride = bin->row.stride;
    page->slot_count = bin->slots_per_page;
    page->type = bin->type;
    page->bin = bin;
    page_empty_groups(page);
    list_page(page);

    return true;
}

static inline int32_t room_enough(int32_t slots) {
    return (slots + REUSED_ONE_IN - 1) / REUSED_ONE_IN;
}

/* Opens a group that has room enough, and gives back a page that is empty. */
AUTOPOOL_SLOW_PATH static void review_group(slab *self, slab_group *group) {
    slab_page *const page = page_of(group);
    const int32_t slots = slots_in(page, number_of(group));
    const int32_t room = group->free == UINT64_MAX ? GROUP_SLOTS : count_slots(group->free);
    if (room < room_enough(slots)) {
        group->until_review = room_enough(slots) - room;
        return;
    }
    group->until_review = slots - room;
    const uint32_t bit = UINT32_C(1) << number_of(group);
    if (room == slots && (page->busy_groups &= ~bit) == 0) {
        if (page->open_groups != 0) {
            unlist_page(page);
        }
        autopool_blocks_give(&self->blocks, &page->bin->pages, &page->block);
        return;
    }
    if (page->open_groups == 0) {
        list_page(page);
    }
    page->open_groups |= bit;
}

static inline void poison_slots(const slab_group *group, slot_mask slots) {
    for (; AUTOPOOL_ASAN && slots != 0; slots &= slots - 1) {
        AUTOPOOL_POISON(first_object(row_of(group), slots), page_of(group)->stride);
    }
}

static inline void free_slots(slab *self, slab_group *group, slot_mask slots, int32_t count) {
    poison_slots(group, slots);
    group->free |= slots;
    if (AUTOPOOL_UNLIKELY((group->until_review -= count) <= 0)) {
        review_group(self, group);
    }
}

static inline void leave_group(slab *self, slab_bin *bin) {
    slab_group *const group = bin->group;
    bin->group = (slab_group *)(uintptr_t)&no_group;
    if (group == &no_group) {
        return;
    }
    if (AUTOPOOL_LIKELY((group->free | group->ready) == 0)) {
        group->until_review = room_enough(slots_in(page_of(group), number_of(group)));
        return;
    }
    group->free |= group->ready;
    group->doomed &= ~group->ready;
    group->ready = 0;
    review_group(self, group);
}

static inline bool next_group(slab *self, slab_bin *bin) {
    leave_group(self, bin);
    if (bin->open_pages == NULL && !add_page(self, bin)) {
        return false;
    }
    slab_page *const page = bin->open_pages;
    const uint32_t number = (uint32_t)__builtin_ctz(page->open_groups);
    page->busy_groups |= UINT32_C(1) << number;
    page->open_groups &= page->open_groups - 1;
    if (page->open_groups == 0) {
        unlist_page(page);
    }
    bin->group = group_at(page, number);
    bin->row = row_of(bin->group);
    return true;
}

/* Stays in the group if enough of it has been freed again, since that memory is warm. */
static inline bool refill(slab *self, slab_bin *bin) {
    const slot_mask freed = bin->group->free;
    if ((freed == 0 ||
         count_slots(freed) < room_enough(slots_in(page_of(bin->group), number_of(bin->group)))) &&
        !next_group(self, bin)) {
        return false;
    }
    slab_group *const group = bin->group;
    group->ready = group->free;
    group->doomed |= group->free;
    group->free = 0;
    group->until_review = INT32_MAX;
    return true;
}

AUTOPOOL_SLOW_PATH static slab_bin *add_bin(slab *self, const autopool_class *type, size_t size_key) {
    slab_bin *const bin = autopool_memory_zeroed(&self->pool, sizeof *bin);
    if (bin == NULL) {
        return NULL;
    }
    slab_bin **const bucket = bucket_of(self, type, size_key);
    const uint32_t stride = (uint32_t)(size_key + 1) * SLOT_STEP;
    *bin = (slab_bin){.type = type,
                      .size_key = size_key,
                      .group = (slab_group *)(uintptr_t)&no_group,
                      .row.stride = stride,
                      .slots_per_page = slots_per_page(stride),
                      .next = *bucket,
                      .trial_bytes = self->bin_count < BINS_WITHOUT_TRIAL ? 0 : TRIAL_BYTES};
    *bucket = bin;
    self->bin_count += 1;
    return bin;
}

AUTOPOOL_SLOW_PATH static void *allocate_loose(slab *self, const autopool_class *type, size_t size) {
    return autopool_heap_new(&self->pool, type, size);
}

/* Gives the bin, with a slot at hand, or leaves `ready` alone if the object is to come from malloc. False
 * when out of memory. */
static inline bool prepare_bin(slab *self, const autopool_class *type, size_t size, const slab_bin **ready) {
    if (AUTOPOOL_UNLIKELY(size > LARGEST_SLOT)) {
        return true;
    }
    const size_t size_key = size_key_of(size != 0 ? size : 1);
    slab_bin *bin = *bucket_of(self, type, size_key);
    while (!bin_is_for(bin, type, size_key) && bin != &self->no_bin) {
        bin = bin->next;
    }
    if (AUTOPOOL_UNLIKELY(bin == &self->no_bin) && (bin = add_bin(self, type, size_key)) == NULL) {
        return false;
    }
    if (AUTOPOOL_UNLIKELY(bin->trial_bytes >= bin->row.stride)) {
        bin->trial_bytes -= bin->row.stride;
        return true;
    }
    *ready = bin;
    return bin->group->ready != 0 || refill(self, bin);
}

/* Forgets the bins without objects; or all, at close. A busy class soon gets its bin back. */
AUTOPOOL_SLOW_PATH static void sweep_bins(slab *self, bool closing) {
    for (size_t i = 0; i < sizeof self->buckets / sizeof self->buckets[0]; ++i) {
        for (slab_bin **link = &self->buckets[i]; *link != &self->no_bin;) {
            slab_bin *const bin = *link;
            leave_group(self, bin);
            if (bin->pages.used == 0 || closing) {
                *link = bin->next;
                self->bin_count -= 1;
                autopool_memory_free(&self->pool, bin, sizeof *bin);
            } else {
                link = &bin->next;
            }
        }
    }
}

#endif
