/* The one state of a process, and of each of its threads, whichever modules have a copy of this library. */
#ifndef HEAP_PROCESS_H
#define HEAP_PROCESS_H

#include <autopool/pages.h>

/* A bit for each region of the lower 2^48 addresses, in two levels. A leaf covers 64 GB, and few are ever
 * needed. */
enum {
    AUTOPOOL_MAP_LEAVES = sizeof(void *) > 4 ? 1 << 12 : 1,
    AUTOPOOL_MAP_LEAF_REGIONS = 1 << 15,
    AUTOPOOL_MAP_MOST_LEAVES = sizeof(void *) > 4 ? 16 : 1
};

typedef struct autopool_thread {
    autopool_pages pages; /* first, so that a page's owner is its thread */
    struct autopool_process *process;
    uint32_t until_tick; /* frees, before the thread looks at the clock */

    /* Under the lock: the thread's pages in which others have freed objects. */
    autopool_page *remote_pages;
    size_t remote_bytes;
} autopool_thread;

/* The lock guards all but `map`, which is only written under it, and the constants. */
typedef struct autopool_process {
    autopool_system_module *module;
    autopool_thread *(*thread)(void); /* the first module's, which alone remembers its threads */
    bool has_sanitizer;

    autopool_store store;
    autopool_pages orphans; /* of threads that have ended */
    uint64_t period_ends_ms;
    uint64_t gave_back_ms; /* when the store last shrank; 0 for never */
    bool spikes_repeat;

    uint32_t *map[AUTOPOOL_MAP_LEAVES];
    size_t leaf_count;
    uint32_t leaves[AUTOPOOL_MAP_MOST_LEAVES][AUTOPOOL_MAP_LEAF_REGIONS / 32];
} autopool_process;

/* The calling thread; or, in a later module and before first use, one with no room on any fast path. */
extern AUTOPOOL_THREAD_LOCAL autopool_thread *autopool_known_thread;
extern const autopool_thread autopool_unknown_thread;

autopool_process *autopool_this_process(void);

/* NULL when out of memory. A thread that calls again while it ends gets a new state, and ends once more. */
static inline autopool_thread *autopool_this_thread(void) {
    autopool_thread *const known = autopool_known_thread;
    return AUTOPOOL_LIKELY(known != &autopool_unknown_thread) ? known : autopool_this_process()->thread();
}

static inline bool autopool_process_has_region(autopool_process *process, const void *address) {
    const uintptr_t region = (uintptr_t)address / AUTOPOOL_REGION_BYTES;
    if (AUTOPOOL_UNLIKELY(region / AUTOPOOL_MAP_LEAF_REGIONS >= AUTOPOOL_MAP_LEAVES)) {
        return false;
    }
    uint32_t *const leaf = AUTOPOOL_LOAD_ACQUIRE(process->map[region / AUTOPOOL_MAP_LEAF_REGIONS]);
    return leaf != NULL &&
           (AUTOPOOL_LOAD(leaf[region % AUTOPOOL_MAP_LEAF_REGIONS / 32]) >> region % 32 & 1) != 0;
}

/* With the lock held: takes in what other threads have freed in the thread's pages. */
void autopool_thread_collect(autopool_thread *thread);
/* For memory in a page that the caller does not own. */
void autopool_process_free_remote(autopool_process *process, void *memory, size_t bytes);

#endif
