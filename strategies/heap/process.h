/* The one state of a process, and of each of its threads, whichever modules have a copy of this library. */
#ifndef HEAP_PROCESS_H
#define HEAP_PROCESS_H

#include "../ref/process_state.h"

#include <autopool/pages.h>

/* Enough for 16 GB of regions that lie side by side. */
enum { AUTOPOOL_KNOWN_REGIONS = sizeof(void *) > 4 ? 1 << 13 : 1 << 11 };

typedef struct autopool_thread {
    autopool_pages pages; /* first, so that a page's owner is its thread */
    struct autopool_process *process;
    uint32_t until_tick; /* refills, before the thread looks at the clock */

    /* Under the lock: the thread's pages in which others have freed objects. */
    autopool_page *remote_pages;
    size_t remote_bytes;

    autopool_ref_thread refs;
} autopool_thread;

/* The lock guards all but `regions`, which is only written under it, and the constants. */
typedef struct autopool_process {
    autopool_system_module *module;
    autopool_thread *(*thread)(void); /* the first module's, which alone remembers its threads */
    bool has_sanitizer;

    autopool_store store;
    autopool_pages orphans; /* of threads that have ended */
    uint64_t period_ends_ms;
    uint64_t gave_back_ms; /* when the store last shrank */
    size_t spike_blocks;   /* what the last spike took, until the store grows again */
    size_t kept_blocks;    /* for a spike that repeats */

    autopool_ref_process refs;

    /* The last address of each region, in a place that follows from that address. */
    uintptr_t regions[AUTOPOOL_KNOWN_REGIONS];
} autopool_process;

/* The calling thread; or, in a later module and before first use, one with no room on any fast path. */
extern AUTOPOOL_FAST_THREAD_LOCAL autopool_thread *autopool_thread_cache;
#define autopool_known_thread AUTOPOOL_OF_THIS_THREAD(autopool_thread_cache)
extern const autopool_thread autopool_unknown_thread;

/* In use only in the first module. Elsewhere it has no regions. */
extern autopool_process autopool_own_process;

autopool_process *autopool_this_process(void);

/* NULL when out of memory. A thread that calls again while it ends gets a new state, and ends once more. */
static inline autopool_thread *autopool_this_thread(void) {
    autopool_thread *const known = autopool_known_thread;
    return AUTOPOOL_LIKELY(known != &autopool_unknown_thread) ? known : autopool_this_process()->thread();
}

static inline uintptr_t *autopool_region_place(autopool_process *process, const void *address) {
    return &process->regions[(uintptr_t)address / AUTOPOOL_REGION_BYTES % AUTOPOOL_KNOWN_REGIONS];
}

static inline bool autopool_process_has_region(autopool_process *process, const void *address) {
    return AUTOPOOL_LOAD(*autopool_region_place(process, address)) ==
           ((uintptr_t)address | (AUTOPOOL_REGION_BYTES - 1));
}

/* With the lock held: takes in what other threads have freed in the thread's pages. */
void autopool_thread_collect(autopool_thread *thread);
/* For memory in a page that the caller does not own. */
void autopool_process_free_remote(autopool_process *process, void *memory, size_t bytes);

#endif
