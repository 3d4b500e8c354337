/* A page is a block of equal slots for one class. The slots have no header: what is known of each is a bit in
 * its group of 64. From the start of the block:
 *
 *     slots ... | rare, last to first | groups, last to first | page
 */
#ifndef SLAB_PAGES_H
#define SLAB_PAGES_H

#include <autopool/backend.h>
#include <autopool/blocks.h>

enum { GROUP_SLOTS = 64, SLOT_STEP = 2 * AUTOPOOL_ALIGNMENT };

typedef uint64_t slot_mask;

/* One cache line. A live object's count is 1, plus 1 if in `twice`, plus its `extra` if in `more`. */
typedef struct slab_group {
    /* Slots that the bin is handing out. What is freed meanwhile waits in `free`, so that a `new` never has
     * to wait for the release before it. */
    _Alignas(AUTOPOOL_BLOCK_FOOTER_BYTES) slot_mask ready;
    slot_mask doomed;      /* ready, or with an entry in `level` */
    autopool_level *level; /* the highest pool with entries here; lower ones are saved in its record */
    slot_mask free;
    slot_mask twice;
    slot_mask more;
    slot_mask queued;     /* behind the depth guard */
    int32_t until_review; /* so many more frees, and it has room enough to use again, or is empty */
    uint32_t offset;      /* of its first slot */
} slab_group;

/* The part of a group that most objects never need. Never initialised: masks say what is valid. */
typedef struct slab_rare {
    uint32_t extra[GROUP_SLOTS];
    slab_group *next_queued;
} slab_rare;

typedef struct slab_page {
    autopool_block block;
    uint32_t slot_count;
    uint64_t reciprocal; /* 2^32 / stride, rounded up: exact for offsets within a block */
    uint32_t stride;
    uint32_t open_groups; /* a bit for each with room enough, but for the one that the bin allocates from */
    uint32_t busy_groups; /* a bit for each with a live object, and for that one */
    const autopool_class *type;
    struct slab_bin *bin;
    struct slab_page *next; /* among the bin's pages with open groups */
    struct slab_page **link;
} slab_page;
_Static_assert(sizeof(slab_page) <= AUTOPOOL_BLOCK_FOOTER_BYTES, "the page is the block's footer");
_Static_assert(sizeof(slab_group) == GROUP_SLOTS, "slot_of rounds a slot's number to its group's offset");
_Static_assert(AUTOPOOL_BLOCK_BYTES / SLOT_STEP / GROUP_SLOTS <= 32, "a page's groups fit its masks");

typedef struct slab_slot {
    slab_group *group;
    uint32_t number; /* in the page */
} slab_slot;

static inline uint32_t first_slot(slot_mask slots) {
    return (uint32_t)__builtin_ctzll(slots);
}

/* Spelled out, since the builtin is a library call on plain x86-64. Compilers know the idiom. */
static inline int32_t count_slots(slot_mask slots) {
    slots -= slots >> 1 & UINT64_MAX / 3;
    slots = (slots & UINT64_MAX / 5) + (slots >> 2 & UINT64_MAX / 5);
    return (int32_t)(((slots + (slots >> 4)) & UINT64_MAX / 17) * (UINT64_MAX / 255) >> 56);
}

static inline slot_mask bit_of(slab_slot slot) {
    return (slot_mask)1 << slot.number % GROUP_SLOTS;
}

/* Written as a shift, since that compiles to one bit test. */
static inline bool is_among(slab_slot slot, slot_mask slots) {
    return (slots >> slot.number % GROUP_SLOTS & 1) != 0;
}

static inline slab_page *page_of(const void *address) {
    return autopool_block_of(address);
}

static inline uint32_t groups_for(uint32_t slot_count) {
    return (slot_count + GROUP_SLOTS - 1) / GROUP_SLOTS;
}

static inline slab_group *group_at(slab_page *page, uint32_t number) {
    return (slab_group *)(void *)page - 1 - number;
}

static inline uint32_t number_of(const slab_group *group) {
    return (uint32_t)(group_at(page_of(group), 0) - group);
}

static inline slab_rare *rare_of(const slab_group *group) {
    slab_page *const page = page_of(group);
    return (slab_rare *)(void *)group_at(page, groups_for(page->slot_count) - 1) - 1 - number_of(group);
}

static inline slab_slot slot_of(const void *object) {
    slab_page *const page = page_of(object);
    const uint64_t number = ((uint16_t)(uintptr_t)object * page->reciprocal) >> 32;
    char *const group = (char *)group_at(page, 0) - (number & ~(uint64_t)(GROUP_SLOTS - 1));
    return (slab_slot){(slab_group *)(void *)group, (uint32_t)number};
}

/* Where a group's slots lie. */
typedef struct slab_row {
    char *start;
    uint32_t stride;
} slab_row;

static inline slab_row row_of(const slab_group *group) {
    return (slab_row){autopool_block_start(group) + group->offset, page_of(group)->stride};
}

static inline void *first_object(slab_row row, slot_mask slots) {
    const uint32_t offset = first_slot(slots) * row.stride;
    return row.start + offset;
}

static inline int32_t slots_in(const slab_page *page, uint32_t number) {
    const uint32_t from_here = page->slot_count - number * GROUP_SLOTS;
    return from_here < GROUP_SLOTS ? (int32_t)from_here : GROUP_SLOTS;
}

static inline uint32_t slots_per_page(uint32_t stride) {
    const uint32_t room = AUTOPOOL_BLOCK_BYTES - AUTOPOOL_BLOCK_FOOTER_BYTES;
    const uint32_t overhead = sizeof(slab_group) + sizeof(slab_rare);
    const uint32_t group_bytes = GROUP_SLOTS * stride + overhead;
    const uint32_t rest = room % group_bytes;
    return room / group_bytes * GROUP_SLOTS + (rest > overhead ? (rest - overhead) / stride : 0);
}

/* For a page whose `stride` and `slot_count` are set. */
static inline void page_empty_groups(slab_page *page) {
    const uint32_t groups = groups_for(page->slot_count);
    AUTOPOOL_ASSUME(groups != 0);
    const size_t overhead = groups * (sizeof(slab_group) + sizeof(slab_rare));
    AUTOPOOL_UNPOISON((char *)page - overhead, overhead);
    for (uint32_t number = 0; number < groups; ++number) {
        const slot_mask all = UINT64_MAX >> (GROUP_SLOTS - slots_in(page, number));

        *group_at(page, number) = (slab_group){.free = all, .offset = number * GROUP_SLOTS * page->stride};
    }
    page->open_groups = UINT32_MAX >> (32 - groups);
    page->busy_groups = 0;
}

static inline size_t page_alive(void *footer) {
    slab_page *const page = footer;
    size_t alive = page->slot_count;
    for (uint32_t number = 0; number < groups_for(page->slot_count); ++number) {
        alive -= (size_t)count_slots(group_at(page, number)->free);
    }
    return alive;
}

#endif
