/* Each thread has its own pages, and all take them from the process's store. */
#include <autopool_heap.h>

#include "spares.h"

/* Counted in frees that are not part of a run, of which even a quiet frame has a few. */
enum { FREES_PER_TICK = 256, FREES_PER_TICK_WHILE_SHRINKING = 4 };

AUTOPOOL_SLOW_PATH static void *allocate_slowly(size_t band, size_t bytes) {
    autopool_thread *const thread = autopool_this_thread();
    if (thread == NULL || thread->process->has_sanitizer) {
        return NULL;
    }
    autopool_pages *const pages = &thread->pages;
    if (!autopool_pages_next_run(pages, band, bytes)) {
        autopool_process *const process = thread->process;
        process->module->lock();
        autopool_thread_collect(thread);
        autopool_page *const orphan = autopool_pages_emptiest(&process->orphans, band);
        if (orphan != NULL) {
            autopool_pages_move(&process->orphans, pages, orphan);
        }
        autopool_spares_before_take(process);
        const bool has_room = autopool_pages_next_page(pages, &process->store, band, bytes);
        autopool_spares_review(process);
        process->module->unlock();
        if (!has_room) {
            return NULL;
        }
    }
    return autopool_cursor_take(&pages->cursors[band], bytes);
}

/* `emptied` may be NULL. */
AUTOPOOL_SLOW_PATH static void tick(autopool_thread *thread, const autopool_page *emptied) {
    autopool_process *const process = thread->process;
    process->module->lock();
    if (emptied != NULL) {
        autopool_store_give(&process->store, autopool_page_start(emptied));
    }
    autopool_thread_collect(thread);
    thread->until_tick = autopool_spares_review(process) ? FREES_PER_TICK_WHILE_SHRINKING : FREES_PER_TICK;
    process->module->unlock();
}

/* For a thread whose state is at hand. False if the memory is not in one of its pages. */
static inline bool free_own(autopool_thread *thread, void *memory, size_t band, size_t bytes) {
    autopool_cursor *const cursor = &thread->pages.cursors[band];
    if (!AUTOPOOL_LIKELY(thread->process != NULL && autopool_process_has_region(thread->process, memory) &&
                         AUTOPOOL_LOAD(autopool_page_of(memory)->owner) == &thread->pages)) {
        return false;
    }
    const autopool_page *const emptied = autopool_pages_free_apart(&thread->pages, cursor, memory, bytes);
    autopool_cursor_step_back(cursor);
    if (AUTOPOOL_UNLIKELY(emptied != NULL || --thread->until_tick == 0)) {
        tick(thread, emptied);
    }
    return true;
}

AUTOPOOL_SLOW_PATH static bool free_slowly(void *memory, size_t band, size_t bytes) {
    autopool_process *const process = autopool_this_process();
    if (!autopool_process_has_region(process, memory)) {
        return false;
    }
    autopool_thread *const thread = process->module->thread_value();
    if (thread == NULL || !free_own(thread, memory, band, bytes)) {
        autopool_process_free_remote(process, memory, bytes);
    }
    return true;
}

AUTOPOOL_SLOW_PATH static bool free_apart(autopool_thread *thread, void *memory, size_t band, size_t bytes) {
    return free_own(thread, memory, band, bytes) || free_slowly(memory, band, bytes);
}

static inline bool fits_in_page(size_t size) {
    return AUTOPOOL_LIKELY(size - 1 < AUTOPOOL_LARGEST_IN_PAGE);
}

static inline void *allocate_in(size_t band, size_t bytes) {
    autopool_cursor *const cursor = &autopool_known_thread->pages.cursors[band];
    return autopool_cursor_has(cursor, bytes) ? autopool_cursor_take(cursor, bytes)
                                              : allocate_slowly(band, bytes);
}

static inline bool free_in(void *memory, size_t band, size_t bytes) {
    autopool_thread *const thread = autopool_known_thread;
    autopool_cursor *const cursor = &thread->pages.cursors[band];
    if (AUTOPOOL_UNLIKELY(memory == NULL) || !autopool_cursor_join_free(cursor, memory, bytes)) {
        return free_apart(thread, memory, band, bytes);
    }
    if (autopool_cursor_step_back(cursor) && AUTOPOOL_UNLIKELY(--thread->until_tick == 0)) {
        tick(thread, NULL);
    }
    return true;
}

AUTOPOOL_FAST_PATH void *autopool_heap_try_allocate(size_t size) {
    return fits_in_page(size) ? allocate_in(autopool_band_for(size), autopool_round_to_units(size)) : NULL;
}

AUTOPOOL_FAST_PATH bool autopool_heap_try_free(void *memory, size_t size) {
    return fits_in_page(size) && free_in(memory, autopool_band_for(size), autopool_round_to_units(size));
}

AUTOPOOL_FAST_PATH void *autopool_heap_try_allocate_as_arena(size_t size) {
    return fits_in_page(size) ? allocate_in(AUTOPOOL_ARENA_BAND, autopool_round_to_units(size)) : NULL;
}

AUTOPOOL_FAST_PATH bool autopool_heap_try_free_as_arena(void *memory, size_t size) {
    return fits_in_page(size) && free_in(memory, AUTOPOOL_ARENA_BAND, autopool_round_to_units(size));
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
    autopool_process *const known = autopool_known_thread->process;
    return autopool_process_has_region(AUTOPOOL_LIKELY(known != NULL) ? known : autopool_this_process(),
                                       memory);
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
        autopool_pages_leave_all(&thread->pages, &process->store);
    }
    autopool_store_shrink(&process->store, SIZE_MAX);
    process->module->unlock();
}
