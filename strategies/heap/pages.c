#include <autopool/pages.h>

#include "bins.h"

enum {
    /* Filling the gaps between survivors breaks the order of objects. So a page waits until it is this empty,
     */
    PATIENT_GRADE = 7,
    /* unless the room in the waiting pages is more than one part in so many of all pages, and a few pages
       more. */
    UNUSED_ONE_IN = 7,
    UNUSED_ALLOWED_PAGES = 4,

    /* A bin's first page opens its slots bit by bit, so that a rare size touches little memory. */
    FIRST_OPENED_BYTES = 4096,
    /* A word whose slots are freed again at once is used again, since that memory is in the cache. */
    REUSED_WORD_SLOTS = 48,

    ARENA_SLOTS = AUTOPOOL_SLOT_WORDS * 64
};

/* Spelled out, since the builtin is a library call on plain x86-64. Compilers know the idiom. */
static int32_t count_bits(uint64_t bits) {
    bits -= bits >> 1 & UINT64_MAX / 3;
    bits = (bits & UINT64_MAX / 5) + (bits >> 2 & UINT64_MAX / 5);
    return (int32_t)(((bits + (bits >> 4)) & UINT64_MAX / 17) * (UINT64_MAX / 255) >> 56);
}

static autopool_page *page_at(autopool_link *link) {
    return (autopool_page *)(void *)((char *)link - offsetof(autopool_page, link));
}

static autopool_bin *bin_of(const autopool_page *page) {
    return &page->owner->bins[page->bin];
}

static void enter_grade(autopool_page *page) {
    autopool_list_prepend(&bin_of(page)->grades[page->grade], &page->link);
    bin_of(page)->grade_sum += page->grade;
    page->owner->grade_sum += page->grade;
}

static void leave_grade(const autopool_page *page) {
    autopool_list_remove(&bin_of(page)->grades[page->grade], &page->link);
    bin_of(page)->grade_sum -= page->grade;
    page->owner->grade_sum -= page->grade;
}

static void join_owner(autopool_page *page, autopool_pages *owner) {
    AUTOPOOL_STORE(page->owner, owner);
    bin_of(page)->page_count += 1;
    owner->page_count += 1;
    autopool_make_known(page);
}

static void leave_owner(const autopool_page *page) {
    bin_of(page)->page_count -= 1;
    page->owner->page_count -= 1;
    autopool_place_among_known(page->owner, autopool_page_start(page))->last_address = 0;
}

/* For a page that is in no grade. True if it is empty. */
static bool grade_page(autopool_page *page) {
    if (page->used == 0) {
        leave_owner(page);
        return true;
    }
    const int32_t slots = page->slots;
    const bool is_graded = page->bin != AUTOPOOL_ARENA_BIN;
    page->grade = (uint8_t)(is_graded ? (slots - page->used) * AUTOPOOL_GRADES / slots : 0);
    page->review_at = is_graded ? slots * (AUTOPOOL_GRADES - 1 - page->grade) / AUTOPOOL_GRADES : 0;
    enter_grade(page);
    return false;
}

bool autopool_pages_review(autopool_page *page) {
    bin_of(page)->had_frees = true;
    leave_grade(page);
    return grade_page(page);
}

/* Makes more of the page's slots free, up to number `end`. */
static void open_slots(autopool_page *page, uint32_t end) {
    for (uint32_t slot = page->slots; slot < end; slot = (slot / 64 + 1) * 64) {
        const uint64_t below_end = end / 64 == slot / 64 ? (UINT64_C(1) << end % 64) - 1 : UINT64_MAX;
        const uint64_t before = slot % 64 != 0 ? page->free[slot / 64] : 0;
        page->free[slot / 64] = before | (below_end & UINT64_MAX << slot % 64);
    }
    page->slots = (uint16_t)end;
}

static uint32_t capacity_of(const autopool_cursor *cursor) {
    return (uint32_t)((uint64_t)AUTOPOOL_BLOCK_BYTES * cursor->page->reciprocal >> 32);
}

static bool take_word(autopool_cursor *cursor, uint32_t first) {
    autopool_page *const page = cursor->page;
    for (uint32_t word = first; word * 64 < page->slots; ++word) {
        const uint64_t free = page->free[word];
        if (free != 0) {
            page->free[word] = 0;
            AUTOPOOL_STORE(page->used, page->used + count_bits(free));
            cursor->start += ((ptrdiff_t)word - (ptrdiff_t)cursor->word) * 64 * (ptrdiff_t)cursor->slot_bytes;
            cursor->word = word;
            cursor->ready = free;
            return true;
        }
    }
    return false;
}

static bool refill(autopool_cursor *cursor) {
    autopool_page *const page = cursor->page;
    if (page == NULL) {
        return false;
    }
    const uint64_t freed_again = page->free[cursor->word];
    if (take_word(cursor, cursor->word + (freed_again == 0 || count_bits(freed_again) < REUSED_WORD_SLOTS))) {
        return true;
    }
    const uint32_t slots = page->slots;
    const uint32_t capacity = capacity_of(cursor);
    const int32_t enough_grade = slots == capacity ? PATIENT_GRADE : AUTOPOOL_GRADES / 2;
    if (page->used * AUTOPOOL_GRADES <= page->slots * (AUTOPOOL_GRADES - enough_grade)) {
        return take_word(cursor, 0);
    }
    if (slots == capacity) {
        return false;
    }
    open_slots(page, slots + slots / 2 + 1 < capacity ? slots + slots / 2 + 1 : capacity);
    return take_word(cursor, slots / 64);
}

static void leave_page(autopool_pages *pages, autopool_store *store, size_t bin, bool only_empty) {
    autopool_cursor *const cursor = &pages->cursors[bin];
    autopool_page *const page = cursor->page;
    if (page == NULL) {
        return;
    }
    const int32_t not_handed_out =
        bin == AUTOPOOL_ARENA_BIN ? ARENA_SLOTS - (int32_t)cursor->word : count_bits(cursor->ready);
    if (only_empty && page->used != not_handed_out) {
        return;
    }
    if (bin != AUTOPOOL_ARENA_BIN) {
        page->free[cursor->word] |= cursor->ready;
    }
    AUTOPOOL_STORE(page->used, page->used - not_handed_out);
    *cursor = (autopool_cursor){0};
    page->has_cursor = false;
    if (grade_page(page)) {
        autopool_store_give(store, autopool_page_start(page));
    }
}

void autopool_pages_leave(autopool_pages *pages, autopool_store *store, bool only_empty) {
    for (size_t bin = 0; bin < AUTOPOOL_BINS; ++bin) {
        leave_page(pages, store, bin, only_empty);
    }
}

static autopool_page *emptiest(const autopool_bin *bin, size_t least_grade) {
    for (size_t grade = AUTOPOOL_GRADES; grade-- > least_grade;) {
        /* The one that has been longest in its grade is the least likely to be still emptying. */
        if (bin->grades[grade].last != NULL) {
            return page_at(bin->grades[grade].last);
        }
    }
    return NULL;
}

static autopool_cursor *put_cursor_on(autopool_page *page, size_t bin) {
    autopool_cursor *const cursor = &page->owner->cursors[bin];
    *cursor = (autopool_cursor){
        .start = autopool_page_start(page), .slot_bytes = slot_bytes_of(page->bin), .page = page};
    page->review_at = -1;
    page->has_cursor = true;
    return cursor;
}

/* Returns the bin's cursor, on a page with no slot opened yet. */
static autopool_cursor *add_page(autopool_pages *pages, autopool_store *store, size_t bin) {
    const char *const start = autopool_store_take(store);
    if (start == NULL) {
        return NULL;
    }
    autopool_page *const page = autopool_page_of(start);
    page->bin = (uint8_t)bin;
    page->used = page->remotely_freed = 0;
    page->slots = 0;
    join_owner(page, pages);
    return put_cursor_on(page, bin);
}

autopool_cursor *autopool_pages_next_arena(autopool_pages *pages, autopool_store *store) {
    leave_page(pages, store, AUTOPOOL_ARENA_BIN, false);
    autopool_cursor *const cursor = add_page(pages, store, AUTOPOOL_ARENA_BIN);
    if (cursor != NULL) {
        cursor->page->reciprocal = 0; /* every free marks slot 0, which nothing reads */
        cursor->page->used = ARENA_SLOTS;
        cursor->ready = AUTOPOOL_BLOCK_BYTES;
        cursor->start += AUTOPOOL_BLOCK_BYTES;
    }
    return cursor;
}

static autopool_cursor *start_new_page(autopool_pages *pages, autopool_store *store, size_t bin) {
    autopool_cursor *const cursor = add_page(pages, store, bin);
    if (cursor != NULL) {
        cursor->page->reciprocal = UINT32_MAX / cursor->slot_bytes + 1;
        open_slots(cursor->page, pages->bins[bin].page_count > 1
                                     ? capacity_of(cursor)
                                     : FIRST_OPENED_BYTES / cursor->slot_bytes + 1);
        take_word(cursor, 0);
    }
    return cursor;
}

static autopool_cursor *reuse_page(autopool_page *page, size_t bin) {
    if (page == NULL) {
        return NULL;
    }
    leave_grade(page);
    autopool_cursor *const cursor = put_cursor_on(page, bin);
    take_word(cursor, 0);
    return cursor;
}

static void move_page(autopool_page *page, autopool_pages *to) {
    leave_grade(page);
    leave_owner(page);
    join_owner(page, to);
    enter_grade(page);
}

autopool_cursor *autopool_pages_refill(autopool_pages *pages, size_t size) {
    const size_t units = units_of(size);
    if (pages->bin_for_units[units] == 0) {
        pages->bin_for_units[units] = shared_bin_for(units);
    }
    autopool_cursor *const cursor = autopool_cursor_for(pages, size);
    return cursor->ready != 0 || refill(cursor) ? cursor : NULL;
}

static bool wastes_little(size_t grade_sum, size_t page_count, size_t allowed_pages) {
    return grade_sum <= (page_count + allowed_pages * UNUSED_ONE_IN) * AUTOPOOL_GRADES / UNUSED_ONE_IN;
}

/* Of a size's own bin and its shared bin, whose slots are large enough too. */
static autopool_page *emptier(const autopool_bin *own, const autopool_bin *shared) {
    autopool_page *const first = emptiest(own, 1);
    autopool_page *const second = emptiest(shared, first != NULL ? first->grade + 1U : 1);
    return second != NULL ? second : first;
}

autopool_cursor *autopool_pages_next(autopool_pages *pages, autopool_pages *orphans, autopool_store *store,
                                     size_t size) {
    const size_t units = units_of(size);
    const size_t number = pages->bin_for_units[units];
    leave_page(pages, store, number, false);
    const bool all_is_tight = wastes_little(pages->grade_sum, pages->page_count, UNUSED_ALLOWED_PAGES);
    pages->bin_for_units[units] = choose_bin(&pages->bins[number], number, units, all_is_tight);
    if (pages->bin_for_units[units] != number) {
        autopool_cursor *const cursor = autopool_pages_refill(pages, size);
        return cursor != NULL ? cursor : autopool_pages_next(pages, orphans, store, size);
    }
    /* An orphan does not wait, or each short-lived thread would add pages of its own. */
    autopool_page *const orphan = orphans != NULL ? emptier(&orphans->bins[closest_bin_for(units)],
                                                            &orphans->bins[shared_bin_for(units)])
                                                  : NULL;
    if (orphan != NULL) {
        /* The shared bin's cursor serves larger sizes too, so it cannot take closer slots. */
        const uint8_t own = orphan->bin < number ? orphan->bin : (uint8_t)number;
        leave_page(pages, store, pages->bin_for_units[units] = own, false);
        move_page(orphan, pages);
        return reuse_page(orphan, own);
    }
    const autopool_bin *const bin = &pages->bins[number];
    const autopool_bin *const shared = &pages->bins[shared_bin_for(units)];
    const bool can_wait = all_is_tight || wastes_little(bin->grade_sum + shared->grade_sum,
                                                        bin->page_count + shared->page_count, 0);
    autopool_cursor *cursor =
        reuse_page(can_wait ? emptiest(bin, PATIENT_GRADE) : emptier(bin, shared), number);
    cursor = cursor != NULL ? cursor : start_new_page(pages, store, number);
    return cursor != NULL ? cursor : reuse_page(emptier(bin, shared), number);
}

void autopool_pages_move_all(autopool_pages *from, autopool_pages *to) {
    for (size_t bin = 0; bin < AUTOPOOL_BINS; ++bin) {
        while (from->bins[bin].page_count != 0) {
            move_page(emptiest(&from->bins[bin], 0), to);
        }
    }
}

size_t autopool_pages_close(autopool_pages *pages, autopool_store *store) {
    autopool_pages_leave(pages, store, false);
    size_t objects = 0;
    for (size_t bin = 0; bin < AUTOPOOL_BINS; ++bin) {
        while (pages->bins[bin].page_count != 0) {
            autopool_page *const page = emptiest(&pages->bins[bin], 0);
            objects += (size_t)page->used;
            page->used = 0;
            autopool_pages_review(page);
            autopool_store_give(store, autopool_page_start(page));
        }
    }
    return objects;
}
