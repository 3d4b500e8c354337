/* Each thread has its own pages, and all take them from the process's store. */
#include <autopool_heap.h>

#include "spares.h"

/* A quiet program seldom needs a page, so refills of a cursor look at the clock too. */
enum { REFILLS_PER_TICK = 64 };

/* With the lock held. */
static void tick(autopool_thread *thread) {
    autopool_thread_collect(thread);
    thread->until_tick = autopool_spares_review(thread->process) ? 1 : REFILLS_PER_TICK;
}

/* A `size` of 0 stands for AUTOPOOL_ARENA_BIN. */
static autopool_cursor *next_page(autopool_thread *thread, size_t size) {
    autopool_process *const process = thread->process;
    process->module->lock();
    autopool_thread_collect(thread);
    autopool_spares_before_take(process);
    autopool_cursor *const cursor =
        size != 0 ? autopool_pages_next(&thread->pages, &process->orphans, &process->store, size)
                  : autopool_pages_next_arena(&thread->pages, &process->store);
    tick(thread);
    process->module->unlock();
    return cursor;
}

static autopool_cursor *refill(autopool_thread *thread, size_t size) {
    if (--thread->until_tick == 0) {
        thread->process->module->lock();
        tick(thread);
        thread->process->module->unlock();
    }
    autopool_cursor *const cursor = autopool_pages_refill(&thread->pages, size);
    return cursor != NULL ? cursor : next_page(thread, size);
}

/* NULL if the pages take nothing. */
static autopool_thread *allocating_thread(void) {
    autopool_thread *const thread = autopool_this_thread();
    return thread != NULL && !thread->process->has_sanitizer ? thread : NULL;
}

AUTOPOOL_SLOW_PATH static void *allocate_slowly(size_t size) {
    autopool_thread *const thread = allocating_thread();
    autopool_cursor *const cursor = thread != NULL ? refill(thread, size) : NULL;
    return cursor != NULL ? autopool_cursor_take(cursor) : NULL;
}

AUTOPOOL_SLOW_PATH static void *cut_slowly(size_t bytes) {
    autopool_thread *const thread = allocating_thread();
    if (thread == NULL ||
        (thread->pages.cursors[AUTOPOOL_ARENA_BIN].ready < bytes && next_page(thread, 0) == NULL)) {
        return NULL;
    }
    return autopool_cursor_cut(&thread->pages.cursors[AUTOPOOL_ARENA_BIN], bytes);
}

AUTOPOOL_SLOW_PATH static bool review(autopool_page *page) {
    autopool_thread *const thread = (autopool_thread *)page->owner;
    if (autopool_pages_review(page)) {
        thread->process->module->lock();
        autopool_store_give(&thread->process->store, autopool_page_start(page));
        tick(thread);
        thread->process->module->unlock();
    }
    return true;
}

static inline bool free_own(autopool_page *page, const void *memory) {
    return !autopool_page_free(page, memory) || review(page);
}

AUTOPOOL_SLOW_PATH static bool free_slowly(void *memory, size_t size) {
    autopool_thread *const known = autopool_known_thread;
    autopool_process *const process = known->process != NULL ? known->process : autopool_this_process();
    if (!autopool_process_has_region(process, memory)) {
        return false;
    }
    autopool_page *const page = autopool_page_of(memory);
    if (AUTOPOOL_LOAD(page->owner) != (known->process != NULL ? known : process->module->thread_value())) {
        autopool_process_free_remote(process, memory, size);
        return true;
    }
    autopool_make_known(page);
    return free_own(page, memory);
}

static inline bool fits_in_page(size_t size) {
    return AUTOPOOL_LIKELY(size - 1 < AUTOPOOL_LARGEST_IN_PAGE);
}

AUTOPOOL_FAST_PATH void *autopool_heap_try_allocate(size_t size) {
    if (!fits_in_page(size)) {
        return NULL;
    }
    autopool_cursor *const cursor = autopool_cursor_for(&autopool_known_thread->pages, size);
    return AUTOPOOL_LIKELY(cursor->ready != 0) ? autopool_cursor_take(cursor) : allocate_slowly(size);
}

AUTOPOOL_FAST_PATH void *autopool_heap_try_allocate_as_arena(size_t size) {
    if (!fits_in_page(size)) {
        return NULL;
    }
    const size_t bytes = autopool_round_to_units(size);
    autopool_cursor *const cursor = &autopool_known_thread->pages.cursors[AUTOPOOL_ARENA_BIN];
    return AUTOPOOL_LIKELY(cursor->ready >= bytes) ? autopool_cursor_cut(cursor, bytes) : cut_slowly(bytes);
}

AUTOPOOL_FAST_PATH bool autopool_heap_try_free(void *memory, size_t size) {
    const autopool_known_page *const known =
        autopool_place_among_known(&autopool_known_thread->pages, memory);
    return AUTOPOOL_LIKELY(known->last_address == autopool_last_in_block(memory))
               ? free_own(known->page, memory)
               : free_slowly(memory, size);
}

AUTOPOOL_FAST_PATH void *autopool_heap_allocate(size_t size) {
    void *const memory = autopool_heap_try_allocate(size);
    return AUTOPOOL_LIKELY(memory != NULL) ? memory : autopool_system_malloc(size != 0 ? size : 1);
}

AUTOPOOL_FAST_PATH void autopool_heap_free(void *memory, size_t size) {
    if (!AUTOPOOL_LIKELY(autopool_heap_try_free(memory, size))) {
        autopool_system_free(memory);
    }
}

AUTOPOOL_FAST_PATH bool autopool_heap_contains(const void *memory) {
    return AUTOPOOL_LIKELY(autopool_process_has_region(&autopool_own_process, memory)) ||
           autopool_process_has_region(autopool_this_process(), memory);
}

size_t autopool_heap_bytes_held(void) {
    autopool_process *const process = autopool_this_process();
    process->module->lock();
    const size_t bytes = autopool_store_bytes(&process->store);
    process->module->unlock();
    return bytes;
}

void autopool_heap_trim(void) {
    autopool_process *const process = autopool_this_process();
    autopool_thread *const thread = process->module->thread_value();
    process->module->lock();
    if (thread != NULL) {
        autopool_thread_collect(thread);
        autopool_pages_leave(&thread->pages, &process->store, true);
    }
    autopool_store_shrink(&process->store, SIZE_MAX);
    process->module->unlock();
}
