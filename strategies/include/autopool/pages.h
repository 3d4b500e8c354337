/* Pages: the allocator under slab and the heap. One thread uses a set of pages at a time.
 *
 * A page is a block of the store. Objects are cut one after another from its free runs, so they lie in the
 * order in which they were made, and the processor can fetch ahead when an engine visits them in that order.
 * Sizes that are near each other form a band and share pages. Objects have no header, so a free gives the
 * size.
 *
 * A page knows its free runs by their edges: a bit is set where a run begins, and where it ends. A free flips
 * two bits. If a neighbour is free already their common edge disappears, and the two runs are one. */
#ifndef AUTOPOOL_PAGES_H
#define AUTOPOOL_PAGES_H

#include "store.h"

enum {
    AUTOPOOL_UNIT_BYTES = 16,
    /* The last unit stays unused, so that every edge has a bit and no run reaches into the next page. */
    AUTOPOOL_PAGE_BYTES = AUTOPOOL_BLOCK_BYTES - AUTOPOOL_UNIT_BYTES,
    AUTOPOOL_EDGE_WORDS = AUTOPOOL_BLOCK_BYTES / AUTOPOOL_UNIT_BYTES / 64,
    AUTOPOOL_LARGEST_IN_PAGE = AUTOPOOL_PAGE_BYTES / 4 / AUTOPOOL_UNIT_BYTES * AUTOPOOL_UNIT_BYTES,

    AUTOPOOL_FIRST_BAND_BITS = 8, /* sizes up to 256; each later band ends at twice the one before */
    AUTOPOOL_SIZE_BANDS = 7,
    /* For callers that place by other rules than size. */
    AUTOPOOL_ENTRY_BAND = AUTOPOOL_SIZE_BANDS, /* a pool's own entries */
    AUTOPOOL_ARENA_BAND,                       /* a page is used again only when it is empty */
    AUTOPOOL_BANDS,

    /* Pages are sorted into grades, by how many eighths of them have been freed since they were filled. */
    AUTOPOOL_GRADES = 8,
    AUTOPOOL_GRADE_BYTES = AUTOPOOL_BLOCK_BYTES / AUTOPOOL_GRADES
};

typedef struct autopool_edges {
    uint64_t words[AUTOPOOL_EDGE_WORDS];
} autopool_edges;

/* Stands in the head of the page's region. */
typedef struct autopool_page {
    _Alignas(64) autopool_link link; /* in its grade */
    struct autopool_pages *owner;
    int32_t used;      /* bytes, with all that a cursor has yet to hand out */
    int32_t review_at; /* `used` at which the page moves to another grade or is empty; -1 under a cursor */
    int32_t skipped;   /* the bytes of the runs that were too short when the cursor passed them */
    uint8_t band;
    uint8_t grade;

    /* For the heap: what other threads have freed, and the owner has yet to take in. */
    int32_t remotely_freed;
    struct autopool_page *next_remote;
} autopool_page;

typedef struct autopool_region_head {
    autopool_page pages[AUTOPOOL_REGION_BLOCKS];
    autopool_edges edges[AUTOPOOL_REGION_BLOCKS];
    autopool_edges remote_edges[AUTOPOOL_REGION_BLOCKS];
} autopool_region_head;
_Static_assert(sizeof(autopool_page) >= AUTOPOOL_STORE_HEAD_BYTES, "the store's head is in place of page 0");
_Static_assert(sizeof(autopool_region_head) <= AUTOPOOL_BLOCK_BYTES, "the head is one block");

/* All that the fast paths touch. */
typedef struct autopool_cursor {
    uintptr_t next; /* to `end`: the run that is being handed out */
    uintptr_t end;
    /* The latest frees, while each began where the last one ended. Their page has not been told yet. */
    uintptr_t freed_start;
    uintptr_t freed_end;
} autopool_cursor;

typedef struct autopool_band {
    autopool_page *page; /* under the cursor */
    uint32_t next_word;  /* of `runs` */
    autopool_list grades[AUTOPOOL_GRADES];
    autopool_edges runs; /* of that page, which the cursor has yet to reach */
} autopool_band;

/* Zeroed, it is empty. */
typedef struct autopool_pages {
    autopool_cursor cursors[AUTOPOOL_BANDS];
    size_t page_count;
    size_t unused_bytes; /* in graded pages, rounded down */
    autopool_band bands[AUTOPOOL_BANDS];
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

static inline size_t autopool_round_to_units(size_t size) {
    return (size + AUTOPOOL_UNIT_BYTES - 1) & ~(size_t)(AUTOPOOL_UNIT_BYTES - 1);
}

/* `bytes` is from 1 to AUTOPOOL_LARGEST_IN_PAGE. */
static inline size_t autopool_band_for(size_t bytes) {
    return autopool_highest_bit((uint32_t)(bytes - 1) | ((1U << AUTOPOOL_FIRST_BAND_BITS) - 1)) -
           (AUTOPOOL_FIRST_BAND_BITS - 1);
}

static inline void autopool_edges_flip(autopool_edges *edges, uintptr_t address) {
    const size_t unit = address % AUTOPOOL_BLOCK_BYTES / AUTOPOOL_UNIT_BYTES;
    edges->words[unit / 64] ^= UINT64_C(1) << unit % 64;
}

/* In all that follows, `bytes` is a whole number of units. */

static inline bool autopool_cursor_has(const autopool_cursor *cursor, size_t bytes) {
    return AUTOPOOL_LIKELY(cursor->next + bytes <= cursor->end);
}

static inline void *autopool_cursor_take(autopool_cursor *cursor, size_t bytes) {
    void *const memory = (void *)cursor->next;
    cursor->next += bytes;
    AUTOPOOL_UNPOISON(memory, bytes);
    AUTOPOOL_ASSUME(memory != NULL);
    return memory;
}

/* False, with nothing done, unless the memory follows the latest free. */
static inline bool autopool_cursor_join_free(autopool_cursor *cursor, const void *memory, size_t bytes) {
    if (!AUTOPOOL_LIKELY((uintptr_t)memory == cursor->freed_end)) {
        return false;
    }
    cursor->freed_end = (uintptr_t)memory + bytes;
    return true;
}

/* If the latest frees reach the cursor, it steps back over them: that memory is still in the cache. */
static inline bool autopool_cursor_step_back(autopool_cursor *cursor) {
    if (cursor->freed_end != cursor->next) {
        return false;
    }
    cursor->next = cursor->freed_end = cursor->freed_start;
    return true;
}

/* Tells the page of a free. True if it now needs autopool_pages_review. */
static inline bool autopool_page_free(autopool_page *page, uintptr_t start, uintptr_t end) {
    autopool_edges *const edges = &autopool_head_of(page)->edges[autopool_block_number((void *)start)];
    autopool_edges_flip(edges, start);
    autopool_edges_flip(edges, end);
    const int32_t used = page->used - (int32_t)(end - start);
    AUTOPOOL_STORE(page->used, used);
    return AUTOPOOL_UNLIKELY(used <= page->review_at);
}

/* Moves the page to its grade. True if it is empty: it has then left its owner, and goes back to the store.
 */
bool autopool_pages_review(autopool_pages *pages, autopool_page *page);

/* Tells their page of the cursor's latest frees, and makes `start` to `end` the latest. Returns that page if
 * it is now empty, else NULL. */
static inline autopool_page *autopool_pages_replace_freed(autopool_pages *pages, autopool_cursor *cursor,
                                                          uintptr_t start, uintptr_t end) {
    const uintptr_t old_start = cursor->freed_start;
    const uintptr_t old_end = cursor->freed_end;
    cursor->freed_start = start;
    cursor->freed_end = end;
    if (old_start == old_end) {
        return NULL;
    }
    autopool_page *const page = autopool_page_of((void *)old_start);
    return autopool_page_free(page, old_start, old_end) && autopool_pages_review(pages, page) ? page : NULL;
}

/* For a free that did not join. Returns as above. */
static inline autopool_page *autopool_pages_free_apart(autopool_pages *pages, autopool_cursor *cursor,
                                                       const void *memory, size_t bytes) {
    const uintptr_t start = (uintptr_t)memory;
    if (start + bytes == cursor->freed_start) { /* as when an owner follows its parts */
        cursor->freed_start = start;
        return NULL;
    }
    return autopool_pages_replace_freed(pages, cursor, start, start + bytes);
}

/* Moves the cursor to the next run of its page that holds `bytes`. False if there is none. */
bool autopool_pages_next_run(autopool_pages *pages, size_t band, size_t bytes);
/* Moves the cursor to another page, and a run that holds `bytes`. False when out of memory. */
bool autopool_pages_next_page(autopool_pages *pages, autopool_store *store, size_t band, size_t bytes);
/* Takes the band's cursor off its page, and tells the page of its latest frees. */
void autopool_pages_leave(autopool_pages *pages, autopool_store *store, size_t band);
void autopool_pages_leave_all(autopool_pages *pages, autopool_store *store);
/* Tells the pages of the latest frees, and takes each cursor off its page if that is empty. */
void autopool_pages_tidy(autopool_pages *pages, autopool_store *store);
/* Hands a graded page to another owner. */
void autopool_pages_move(autopool_pages *from, autopool_pages *to, autopool_page *page);
/* The band's page that is most worth filling again, or NULL. */
autopool_page *autopool_pages_emptiest(const autopool_pages *pages, size_t band);
/* Any graded page, or NULL. */
autopool_page *autopool_pages_any(const autopool_pages *pages);
/* Gives every page to the store. `count` is called for each stretch of live objects, and the sum returned. */
size_t autopool_pages_close(autopool_pages *pages, autopool_store *store,
                            size_t (*count)(const char *start, const char *end));

/* As autopool_heap_try_allocate and autopool_heap_try_free, in AUTOPOOL_ARENA_BAND. */
void *autopool_heap_try_allocate_as_arena(size_t size);
bool autopool_heap_try_free_as_arena(void *memory, size_t size);

#endif
