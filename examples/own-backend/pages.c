/* All pools share one stack of pointers, kept in linked 4 KB pages and drained last to first. Growing never
 * copies, and a pushed pool costs no page of its own. */
#include <autopool/backend.h>

enum { PAGE_BYTES = 4096, PAGE_ENTRIES = PAGE_BYTES / sizeof(void *) - 3 };

typedef struct page {
    struct page *before;
    struct page *after;
    size_t used;
    void *entries[PAGE_ENTRIES];
} page;
_Static_assert(sizeof(page) == PAGE_BYTES, "the entries fill the page");

typedef struct paged_pool {
    autopool pool;
    page *current; /* at most one empty page follows it */
} paged_pool;

/* A pool is a run of the stack. */
typedef struct paged_level {
    autopool_level level;
    size_t count;
    const page *first_page;
    size_t first_index;
} paged_level;

AUTOPOOL_SLOW_PATH static bool step_forward(paged_pool *self) {
    page *next = self->current != NULL ? self->current->after : NULL;
    if (next == NULL) {
        next = autopool_memory_resize(&self->pool, NULL, 0, sizeof *next);
        if (next == NULL) {
            return false;
        }
        next->before = self->current;
        next->after = NULL;
        next->used = 0;
        if (self->current != NULL) {
            self->current->after = next;
        }
    }
    self->current = next;
    return true;
}

/* The page that is left stays as the spare, so a pool that hovers at a page's edge does not call malloc. */
AUTOPOOL_SLOW_PATH static void step_back(paged_pool *self) {
    if (self->current->after != NULL) {
        autopool_memory_free(&self->pool, self->current->after, sizeof(page));
        self->current->after = NULL;
    }
    self->current = self->current->before;
}

static inline bool add(autopool *pool, void *object) {
    paged_pool *const self = (paged_pool *)pool;
    if (AUTOPOOL_UNLIKELY(self->current == NULL || self->current->used == PAGE_ENTRIES) &&
        !step_forward(self)) {
        return false;
    }
    paged_level *const level = (paged_level *)pool->top;
    if (level->count++ == 0) {
        level->first_page = self->current;
        level->first_index = self->current->used;
    }
    self->current->entries[self->current->used++] = object;
    return true;
}

/* A release may run a finalizer that adds entries, so nothing is kept in a variable across it. */
static bool drain(autopool *pool, autopool_level *base) {
    paged_pool *const self = (paged_pool *)pool;
    paged_level *const level = (paged_level *)base;
    while (level->count != 0) {
        if (AUTOPOOL_UNLIKELY(self->current->used == 0)) {
            step_back(self);
        }
        level->count -= 1;
        autopool_core_release(pool, self->current->entries[--self->current->used]);
    }
    return false;
}

static void visit(const autopool_level *base, autopool_visitor visitor, void *context) {
    const paged_level *const level = (const paged_level *)base;
    const page *here = level->first_page;
    for (size_t left = level->count, index = level->first_index; left != 0; --left) {
        if (index == PAGE_ENTRIES) {
            here = here->after;
            index = 0;
        }
        visitor(context, here->entries[index++]);
    }
}

static size_t close_pages(autopool *pool) {
    page *last = ((paged_pool *)pool)->current;
    if (last != NULL) {
        free(last->after);
    }
    while (last != NULL) {
        page *const before = last->before;
        free(last);
        last = before;
    }
    return 0;
}

static const autopool_backend backend = {
    .name = "pages",
    .summary = "linked 4 KB pages of pointers, shared by all pools",
    .drain_order = "last to first; what a finalizer autoreleases goes in the same drain",
    .adoption = AUTOPOOL_ADOPT_POOL_FILE,
    .pool_bytes = sizeof(paged_pool),
    .level_bytes = sizeof(paged_level),
    .add = add,
    .drain = drain,
    .visit = visit,
    .close = close_pages,
};
