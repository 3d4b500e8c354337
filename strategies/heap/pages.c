#include <autopool/pages.h>

#include <string.h>

enum {
    /* Filling the gaps between survivors breaks the order of objects. So a page waits until it is this
       empty... */
    PATIENT_GRADE = 6,
    /* ...unless more than one part in so many of the owner's pages is unused. */
    UNUSED_ONE_IN = 4,
    UNUSED_ALLOWED_BYTES = 1 << 19
};

static autopool_edges *edges_of(const autopool_page *page) {
    return &autopool_head_of(page)->edges[autopool_page_number(page)];
}

static size_t unused_in(const autopool_page *page) {
    return (size_t)page->grade * AUTOPOOL_GRADE_BYTES + (size_t)page->skipped;
}

static void enter_grade(autopool_pages *pages, autopool_page *page) {
    autopool_list_prepend(&pages->bands[page->band].grades[page->grade], &page->link);
    pages->unused_bytes += unused_in(page);
}

static void leave_grade(autopool_pages *pages, const autopool_page *page) {
    autopool_list_remove(&pages->bands[page->band].grades[page->grade], &page->link);
    pages->unused_bytes -= unused_in(page);
}

/* For a page that is in no grade. True if it is empty. */
static bool grade_page(autopool_pages *pages, autopool_page *page) {
    if (page->used == 0) {
        pages->page_count -= 1;
        return true;
    }
    page->grade = (uint8_t)((AUTOPOOL_PAGE_BYTES - page->skipped - page->used) / AUTOPOOL_GRADE_BYTES);
    const int32_t next_grade = AUTOPOOL_PAGE_BYTES - page->skipped - (page->grade + 1) * AUTOPOOL_GRADE_BYTES;
    page->review_at = next_grade > 0 && page->band != AUTOPOOL_ARENA_BAND ? next_grade : 0;
    enter_grade(pages, page);
    return false;
}

bool autopool_pages_review(autopool_pages *pages, autopool_page *page) {
    leave_grade(pages, page);
    return grade_page(pages, page);
}

/* Takes the lowest edge out of the band's runs. 0 when none is left. */
static uintptr_t take_edge(autopool_band *band) {
    for (uint32_t word = band->next_word; word < AUTOPOOL_EDGE_WORDS; ++word) {
        const uint64_t bits = band->runs.words[word];
        if (bits != 0) {
            band->runs.words[word] = bits & (bits - 1);
            band->next_word = word;
            return (uintptr_t)autopool_page_start(band->page) +
                   ((uintptr_t)word * 64 + autopool_lowest_bit(bits)) * AUTOPOOL_UNIT_BYTES;
        }
    }
    band->next_word = AUTOPOOL_EDGE_WORDS;
    return 0;
}

/* Gives the rest of the cursor's run back to its page, and moves on to the next, if there is one. */
static inline void skip_run(autopool_band *band, autopool_cursor *cursor) {
    autopool_page_free(band->page, cursor->next, cursor->end);
    cursor->next = take_edge(band);
    cursor->end = take_edge(band);
}

bool autopool_pages_next_run(autopool_pages *pages, size_t number, size_t bytes) {
    autopool_band *const band = &pages->bands[number];
    autopool_cursor *const cursor = &pages->cursors[number];
    while (cursor->next + bytes > cursor->end) {
        if (cursor->next == 0) {
            return false;
        }
        band->page->skipped += (int32_t)(cursor->end - cursor->next);
        skip_run(band, cursor);
    }
    return true;
}

static void tell_of_frees(autopool_pages *pages, autopool_store *store, size_t band) {
    const autopool_page *const emptied = autopool_pages_replace_freed(pages, &pages->cursors[band], 0, 0);
    if (emptied != NULL) {
        autopool_store_give(store, autopool_page_start(emptied));
    }
}

void autopool_pages_leave(autopool_pages *pages, autopool_store *store, size_t number) {
    autopool_band *const band = &pages->bands[number];
    tell_of_frees(pages, store, number);
    autopool_page *const page = band->page;
    if (page == NULL) {
        return;
    }
    while (pages->cursors[number].next != 0) {
        skip_run(band, &pages->cursors[number]);
    }
    band->page = NULL;
    if (grade_page(pages, page)) {
        autopool_store_give(store, autopool_page_start(page));
    }
}

void autopool_pages_leave_all(autopool_pages *pages, autopool_store *store) {
    for (size_t band = 0; band < AUTOPOOL_BANDS; ++band) {
        autopool_pages_leave(pages, store, band);
    }
}

void autopool_pages_tidy(autopool_pages *pages, autopool_store *store) {
    for (size_t band = 0; band < AUTOPOOL_BANDS; ++band) {
        tell_of_frees(pages, store, band);
        const autopool_page *const page = pages->bands[band].page;
        if (page != NULL && (uintptr_t)page->used == pages->cursors[band].end - pages->cursors[band].next) {
            autopool_pages_leave(pages, store, band);
        }
    }
}

static autopool_page *emptiest_from(const autopool_pages *pages, size_t band, size_t least_grade) {
    for (size_t grade = AUTOPOOL_GRADES - 1; grade >= least_grade && band != AUTOPOOL_ARENA_BAND; --grade) {
        /* The one that has been longest in its grade is the least likely to be still emptying. */
        if (pages->bands[band].grades[grade].last != NULL) {
            return (autopool_page *)(void *)pages->bands[band].grades[grade].last;
        }
    }
    return NULL;
}

autopool_page *autopool_pages_emptiest(const autopool_pages *pages, size_t band) {
    return emptiest_from(pages, band, 1);
}

autopool_page *autopool_pages_any(const autopool_pages *pages) {
    for (size_t band = 0; band < AUTOPOOL_BANDS; ++band) {
        for (size_t grade = 0; grade < AUTOPOOL_GRADES; ++grade) {
            if (pages->bands[band].grades[grade].first != NULL) {
                return (autopool_page *)(void *)pages->bands[band].grades[grade].first;
            }
        }
    }
    return NULL;
}

static void put_cursor_on(autopool_band *band, autopool_page *page) {
    band->page = page;
    AUTOPOOL_STORE(page->used, AUTOPOOL_PAGE_BYTES);
    page->skipped = 0;
    page->review_at = -1;
}

static bool start_new_page(autopool_pages *pages, autopool_store *store, size_t number) {
    char *const start = autopool_store_take(store);
    if (start == NULL) {
        return false;
    }
    autopool_page *const page = autopool_page_of(start);
    *page = (autopool_page){.owner = pages, .band = (uint8_t)number};
    memset(edges_of(page), 0, sizeof(autopool_edges));
    put_cursor_on(&pages->bands[number], page);
    pages->bands[number].next_word = AUTOPOOL_EDGE_WORDS;
    pages->cursors[number].next = (uintptr_t)start;
    pages->cursors[number].end = (uintptr_t)start + AUTOPOOL_PAGE_BYTES;
    pages->page_count += 1;
    return true;
}

static void refill_page(autopool_pages *pages, autopool_page *page) {
    autopool_band *const band = &pages->bands[page->band];
    leave_grade(pages, page);
    put_cursor_on(band, page);
    band->runs = *edges_of(page);
    band->next_word = 0;
    memset(edges_of(page), 0, sizeof(autopool_edges));
    pages->cursors[page->band].next = take_edge(band);
    pages->cursors[page->band].end = take_edge(band);
}

bool autopool_pages_next_page(autopool_pages *pages, autopool_store *store, size_t band, size_t bytes) {
    do {
        autopool_pages_leave(pages, store, band);
        const bool can_wait =
            pages->unused_bytes <=
            pages->page_count * (AUTOPOOL_BLOCK_BYTES / UNUSED_ONE_IN) + UNUSED_ALLOWED_BYTES;
        autopool_page *page = emptiest_from(pages, band, can_wait ? PATIENT_GRADE : 1);
        if (page == NULL && start_new_page(pages, store, band)) {
            return true;
        }
        if (page == NULL && (page = autopool_pages_emptiest(pages, band)) == NULL) {
            return false;
        }
        refill_page(pages, page);
    } while (!autopool_pages_next_run(pages, band, bytes));
    return true;
}

void autopool_pages_move(autopool_pages *from, autopool_pages *to, autopool_page *page) {
    leave_grade(from, page);
    from->page_count -= 1;
    AUTOPOOL_STORE(page->owner, to);
    enter_grade(to, page);
    to->page_count += 1;
}

size_t autopool_pages_close(autopool_pages *pages, autopool_store *store,
                            size_t (*count)(const char *start, const char *end)) {
    size_t total = 0;
    autopool_pages_leave_all(pages, store);
    for (autopool_page *page = NULL; (page = autopool_pages_any(pages)) != NULL;) {
        char *const start = autopool_page_start(page);
        const autopool_cursor *const run = &pages->cursors[page->band];
        const char *live = start;
        for (refill_page(pages, page); run->next != 0;
             skip_run(&pages->bands[page->band], &pages->cursors[page->band])) {
            total += count(live, (const char *)run->next);
            live = (const char *)run->end;
        }
        total += count(live, start + AUTOPOOL_PAGE_BYTES);
        autopool_store_give(store, start);
    }
    *pages = (autopool_pages){0};
    return total;
}
