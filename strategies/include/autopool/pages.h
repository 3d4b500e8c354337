/* Pages: the allocator under slab and the heap. One thread uses a set of pages at a time.
 *
 * A page is a block of the store, cut into equal slots, with a bit for each free one. Slots are handed out in
 * the order of their addresses. So objects lie in the order in which they were made, and the processor can
 * fetch ahead when an engine visits them in that order. A free sets one bit, and does not touch the object.
 *
 * No branch of the fast paths depends on which objects have survived, since that cannot be predicted. */
#ifndef AUTOPOOL_PAGES_H
#define AUTOPOOL_PAGES_H

#include "store.h"

enum {
    AUTOPOOL_UNIT_BYTES = 16,
    AUTOPOOL_LARGEST_IN_PAGE = AUTOPOOL_BLOCK_BYTES / 4,
    AUTOPOOL_SLOT_WORDS = AUTOPOOL_BLOCK_BYTES / AUTOPOOL_UNIT_BYTES / 64,

    /* A bin is the pages of one slot size. Bin N has slots of N units up to 32; after that there are 16 sizes
     * for each doubling. Bin 0 never has a slot. */
    AUTOPOOL_LAST_SIZED_BIN = 112,
    /* Not by size: objects are cut one after another, and a page is used again only when it is empty. */
    AUTOPOOL_ARENA_BIN,
    AUTOPOOL_BINS,

    /* A bin sorts its pages into grades, by how many eighths of their slots are free. */
    AUTOPOOL_GRADES = 8,
    AUTOPOOL_KNOWN_PAGES = 1024
};

/* Stands in the head of the page's region. What a free needs comes first. */
typedef struct autopool_page {
    _Alignas(64) struct autopool_pages *owner;
    uint32_t reciprocal; /* 2^32 / the slot's size, rounded up: exact for offsets within a block */
    int32_t used;        /* slots, with those that the cursor has ready */
    int32_t review_at; /* `used` at which the page moves to another grade or is empty; -1 under the cursor */
    uint64_t free[AUTOPOOL_SLOT_WORDS];

    autopool_link link; /* in its grade */
    uint16_t slots;     /* that have been opened so far */
    uint8_t bin;
    uint8_t grade;
    bool has_cursor; /* changes only with the heap's lock held */

    /* For the heap: what other threads have freed, and the owner has yet to take in. */
    int32_t remotely_freed;
    struct autopool_page *next_remote;
} autopool_page;

typedef struct autopool_region_head {
    autopool_page pages[AUTOPOOL_REGION_BLOCKS];
    uint64_t remotely_freed[AUTOPOOL_REGION_BLOCKS][AUTOPOOL_SLOT_WORDS];
} autopool_region_head;
_Static_assert(sizeof(autopool_page) >= AUTOPOOL_STORE_HEAD_BYTES, "the store's head is in place of page 0");
_Static_assert(sizeof(autopool_region_head) <= AUTOPOOL_BLOCK_BYTES, "the head is one block");

/* Hands out the slots of one word of a page's `free`. */
typedef struct autopool_cursor {
    uint64_t ready;
    char *start; /* of the word's first slot */
    uint32_t slot_bytes;
    uint32_t word;
    autopool_page *page;
} autopool_cursor;

typedef struct autopool_bin {
    autopool_list grades[AUTOPOOL_GRADES];
    uint32_t page_count;
    uint32_t grade_sum; /* of its pages */

    /* To find a size that is worth a bin of its own. */
    uint32_t full_pages_at_frees;
    uint16_t last_units;
    uint8_t repeats;
    bool had_frees;
} autopool_bin;

/* Lets one comparison tell that an address is in a page of one's own. */
typedef struct autopool_known_page {
    uintptr_t last_address;
    autopool_page *page;
} autopool_known_page;

/* Zeroed, it is empty. */
typedef struct autopool_pages {
    autopool_cursor cursors[AUTOPOOL_BINS];
    uint8_t bin_for_units[AUTOPOOL_LARGEST_IN_PAGE / AUTOPOOL_UNIT_BYTES + 1]; /* 0 until first use */
    size_t page_count;
    size_t grade_sum;
    autopool_bin bins[AUTOPOOL_BINS];
    autopool_known_page known[AUTOPOOL_KNOWN_PAGES]; /* by address; a page may be pushed out by another */
} autopool_pages;

static inline autopool_region_head *autopool_head_of(const void *address) {
    return (autopool_region_head *)(void *)autopool_region_start(address);
}

static inline autopool_page *autopool_page_of(const void *address) {
    return &autopool_head_of(address)->pages[autopool_block_number(address)];
}

static inline size_t autopool_page_number(const autopool_page *page) {
    return (size_t)(page - autopool_head_of(page)->pages);
}

static inline char *autopool_page_start(const autopool_page *page) {
    return autopool_region_start(page) + autopool_page_number(page) * AUTOPOOL_BLOCK_BYTES;
}

static inline autopool_known_page *autopool_place_among_known(autopool_pages *pages, const void *address) {
    return &pages->known[(uintptr_t)address / AUTOPOOL_BLOCK_BYTES % AUTOPOOL_KNOWN_PAGES];
}

static inline uintptr_t autopool_last_in_block(const void *address) {
    return (uintptr_t)address | (AUTOPOOL_BLOCK_BYTES - 1);
}

/* Only for the page's owner. */
static inline void autopool_make_known(autopool_page *page) {
    const char *const start = autopool_page_start(page);
    *autopool_place_among_known(page->owner, start) =
        (autopool_known_page){autopool_last_in_block(start), page};
}

static inline size_t autopool_round_to_units(size_t size) {
    return (size + AUTOPOOL_UNIT_BYTES - 1) & ~(size_t)(AUTOPOOL_UNIT_BYTES - 1);
}

/* `size` is from 1 to AUTOPOOL_LARGEST_IN_PAGE. */
static inline autopool_cursor *autopool_cursor_for(autopool_pages *pages, size_t size) {
    return &pages->cursors[pages->bin_for_units[autopool_round_to_units(size) / AUTOPOOL_UNIT_BYTES]];
}

/* For a cursor with a slot ready. */
static inline void *autopool_cursor_take(autopool_cursor *cursor) {
    const uint64_t ready = cursor->ready;
    const uint32_t offset = autopool_lowest_bit(ready) * cursor->slot_bytes;
    void *const memory = cursor->start + offset;
    cursor->ready = ready & (ready - 1);
    AUTOPOOL_ASSUME(memory != NULL);
    return memory;
}

static inline void autopool_mark_slot(uint64_t *words, const autopool_page *page, const void *memory) {
    const uint64_t slot = (uintptr_t)memory % AUTOPOOL_BLOCK_BYTES * (uint64_t)page->reciprocal >> 32;
    words[slot / 64] |= UINT64_C(1) << slot % 64;
}

/* True if the page now needs autopool_pages_review. */
static inline bool autopool_page_free(autopool_page *page, const void *memory) {
    autopool_mark_slot(page->free, page, memory);
    const int32_t used = page->used - 1;
    AUTOPOOL_STORE(page->used, used);
    return AUTOPOOL_UNLIKELY(used <= page->review_at);
}

/* Moves the page to its grade. True if it is empty: it has then left its owner, and goes back to the store.
 */
bool autopool_pages_review(autopool_page *page);

/* Returns the size's cursor with a slot ready, or NULL if that takes another page. */
autopool_cursor *autopool_pages_refill(autopool_pages *pages, size_t size);
/* After a refill that failed: the same, on another page. It may take one of `orphans`, which may be NULL.
 * NULL when out of memory. */
autopool_cursor *autopool_pages_next(autopool_pages *pages, autopool_pages *orphans, autopool_store *store,
                                     size_t size);
/* The same for AUTOPOOL_ARENA_BIN. */
autopool_cursor *autopool_pages_next_arena(autopool_pages *pages, autopool_store *store);
/* Takes the cursors off their pages: all of them, or those whose page is empty. */
void autopool_pages_leave(autopool_pages *pages, autopool_store *store, bool only_empty);
/* Hands pages that have no cursor on them to another owner. */
void autopool_pages_move_all(autopool_pages *from, autopool_pages *to);
/* Gives every page to the store, and returns how many objects were in them. */
size_t autopool_pages_close(autopool_pages *pages, autopool_store *store);

/* In AUTOPOOL_ARENA_BIN the cursor's `ready` counts the bytes that are left, and `word` the objects made. */
static inline void *autopool_cursor_cut(autopool_cursor *cursor, size_t bytes) {
    void *const memory = cursor->start - cursor->ready;
    cursor->ready -= bytes;
    cursor->word += 1;
    return memory;
}

/* As autopool_heap_try_allocate, in AUTOPOOL_ARENA_BIN. */
void *autopool_heap_try_allocate_as_arena(size_t size);

#endif
