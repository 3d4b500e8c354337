/* Objects come from pages, in the order in which they are made, and a drain goes through them in that order.
 * So it reads memory from front to back. docs/backends.md tells the whole design. */
#include <autopool/backend.h>
#include <autopool/heap_objects.h>

/* A pool's entries are a chain of sheets from the pages. Unlike an array it is never copied, and what a spike
 * leaves goes back with the objects' memory. */
enum {
    FIRST_ENTRIES = 64,
    SHEET_BYTES = 4096,
    SHEET_ENTRIES = SHEET_BYTES / sizeof(void *) - AUTOPOOL_PREFETCH_DISTANCE
};

/* The place after a sheet's entries holds the next sheet. */
typedef struct slab_level {
    autopool_level level;
    void **next; /* to `end`: the room in the last sheet */
    void **end;
    void *first[FIRST_ENTRIES + AUTOPOOL_PREFETCH_DISTANCE];
} slab_level;

typedef struct slab {
    autopool pool;
    autopool_pages pages;
    autopool_store store;
} slab;

AUTOPOOL_SLOW_PATH static autopool_cursor *refill(slab *self, size_t bytes) {
    autopool_cursor *const cursor = autopool_pages_refill(&self->pages, bytes);
    return cursor != NULL ? cursor : autopool_pages_next(&self->pages, NULL, &self->store, bytes);
}

static inline void *take(slab *self, size_t bytes) {
    autopool_cursor *cursor = autopool_cursor_for(&self->pages, bytes);
    if (AUTOPOOL_UNLIKELY(cursor->ready == 0) && (cursor = refill(self, bytes)) == NULL) {
        return NULL;
    }
    void *const memory = autopool_cursor_take(cursor);
    AUTOPOOL_UNPOISON(memory, bytes);
    return memory;
}

AUTOPOOL_SLOW_PATH static void review(slab *self, autopool_page *page) {
    if (autopool_pages_review(page)) {
        autopool_store_give(&self->store, autopool_page_start(page));
    }
}

static inline void give(slab *self, void *memory, size_t bytes) {
    AUTOPOOL_POISON(memory, bytes);
    if (autopool_page_free(autopool_page_of(memory), memory)) {
        review(self, autopool_page_of(memory));
    }
}

static inline void *allocate(autopool *pool, const autopool_class *type, size_t size) {
    if (!autopool_fits_in_page(size)) {
        return autopool_malloc_instead(pool, type, size);
    }
    char *const start = take((slab *)pool, sizeof(autopool_header) + size);
    return AUTOPOOL_LIKELY(start != NULL)
               ? autopool_header_place_sized(start, type, AUTOPOOL_ASAN ? autopool_bytes_in_page(size) : 0)
               : NULL;
}

static inline void free_placed(autopool *pool, void *object) {
    give((slab *)pool, autopool_header_of(object), autopool_placed_bytes(object));
}

static bool open_level(autopool *pool, autopool_level *base) {
    (void)pool;
    slab_level *const level = (slab_level *)base;
    level->next = level->first;
    level->end = level->first + FIRST_ENTRIES;
    return true;
}

AUTOPOOL_SLOW_PATH static bool add_sheet(slab *self, slab_level *level) {
    void **const sheet = take(self, SHEET_BYTES);
    if (sheet == NULL) {
        return false;
    }
    *level->end = (void *)sheet;
    level->next = sheet;
    level->end = sheet + SHEET_ENTRIES;
    return true;
}

static inline bool add(autopool *pool, void *object) {
    slab_level *const level = (slab_level *)pool->top;
    if (AUTOPOOL_UNLIKELY(level->next == level->end) && !add_sheet((slab *)pool, level)) {
        return false;
    }
    void **const entry = level->next;
    *entry = object;
    level->next = entry + 1;
    return true;
}

static inline void release_entries(autopool *pool, void *const *entry, void *const *end) {
    for (; entry != end; ++entry) {
        AUTOPOOL_PREFETCH((void *)((uintptr_t)entry[AUTOPOOL_PREFETCH_DISTANCE] - 8));
        autopool_core_release(pool, *entry);
    }
}

static bool drain(autopool *pool, autopool_level *base) {
    slab_level *const level = (slab_level *)base;
    void **sheet = level->first;
    void **entry = sheet;
    void **end = sheet + FIRST_ENTRIES;
    for (;;) {
        /* Finalizers may add entries meanwhile. */
        while (entry != end && entry != level->next) {
            void **const stop = end == level->end ? level->next : end;
            release_entries(pool, entry, stop);
            entry = stop;
        }
        void **const following = end != level->end ? *end : NULL;
        if (sheet != level->first) {
            give((slab *)pool, (void *)sheet, SHEET_BYTES);
        }
        if (following == NULL) {
            return !open_level(pool, base);
        }
        entry = sheet = following;
        end = sheet + SHEET_ENTRIES;
    }
}

static void visit(const autopool_level *base, autopool_visitor visitor, void *context) {
    const slab_level *const level = (const slab_level *)base;
    void *const *end = level->first + FIRST_ENTRIES;
    /* A running drain has taken up all the entries. */
    for (void *const *entry = level->first; entry != level->next && !base->draining; ++entry) {
        if (entry == end) {
            entry = *end;
            end = entry + SHEET_ENTRIES;
        }
        visitor(context, *entry);
    }
}

static void drained(autopool *pool, bool end_of_frame) {
    slab *const self = (slab *)pool;
    /* Now and then, so that a size that is no longer used does not keep its pages. */
    if (autopool_store_drained(&self->store, end_of_frame, pool->top->depth)) {
        autopool_pages_leave(&self->pages, &self->store, true);
    }
}

static size_t bytes_held(const autopool *pool) {
    return autopool_store_bytes(&((const slab *)pool)->store);
}

static size_t close_slab(autopool *pool) {
    slab *const self = (slab *)pool;
    const size_t alive = autopool_pages_close(&self->pages, &self->store);
    autopool_store_shrink(&self->store, SIZE_MAX);
    return alive;
}

static const autopool_backend backend = {
    .name = "slab",
    .summary = "objects lie in pages in the order in which they are made; a free sets one bit",
    .drain_order = "first to last; what a finalizer autoreleases goes in the same drain",
    .adoption = AUTOPOOL_ADOPT_ALLOCATION,
    .through_ref = true,
    .pool_bytes = sizeof(slab),
    .level_bytes = sizeof(slab_level),
    .has_separate_levels = true,
    .add = add,
    .drain = drain,
    .visit = visit,
    .open_level = open_level,
    .close = close_slab,
    .drained = drained,
    .bytes_held = bytes_held,
    .allocate = allocate,
    .free_placed = free_placed,
    .try_allocate_ref = autopool_heap_try_allocate_ref,
    .try_free_ref = autopool_heap_try_free_ref,
};
