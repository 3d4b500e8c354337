#include "process.h"

#include "spares.h"

const autopool_thread autopool_unknown_thread;
AUTOPOOL_FAST_THREAD_LOCAL autopool_thread *autopool_thread_cache =
    (autopool_thread *)(uintptr_t)&autopool_unknown_thread;

const autopool_ref_thread autopool_unknown_ref_thread;
AUTOPOOL_FAST_THREAD_LOCAL autopool_ref_thread *autopool_ref_thread_cache =
    (autopool_ref_thread *)(uintptr_t)&autopool_unknown_ref_thread;

autopool_process autopool_own_process;

static bool note_region(const void *region, bool exists) {
    uintptr_t *const place = autopool_region_place(&autopool_own_process, region);
    if (exists && *place != 0) {
        return false;
    }
    AUTOPOOL_STORE(*place, exists ? (uintptr_t)region + AUTOPOOL_REGION_BYTES - 1 : 0);
    return true;
}

static void end_thread(void *value) {
    autopool_thread *const thread = value;
    if (thread->refs.stack != NULL) {
        autopool_known_thread = thread;
        autopool_own_process.refs.end_thread(&thread->refs);
    }
    autopool_known_ref_thread = (autopool_ref_thread *)(uintptr_t)&autopool_unknown_ref_thread;
    autopool_known_thread = (autopool_thread *)(uintptr_t)&autopool_unknown_thread;
    autopool_own_process.module->lock();
    autopool_thread_collect(thread);
    autopool_pages_leave(&thread->pages, &autopool_own_process.store, false);
    autopool_pages_move_all(&thread->pages, &autopool_own_process.orphans);
    autopool_spares_review(&autopool_own_process);
    autopool_own_process.module->unlock();
    free(thread);
}

static autopool_thread *own_thread(void) {
    if (autopool_known_thread != &autopool_unknown_thread) {
        return autopool_known_thread;
    }
    /* Some systems reset a thread's variables while it ends. */
    autopool_thread *const earlier = autopool_own_process.module->thread_value();
    if (earlier != NULL) {
        return autopool_known_thread = earlier;
    }
    autopool_thread *const thread = calloc(1, sizeof *thread);
    if (thread == NULL) {
        return NULL;
    }
    thread->process = &autopool_own_process;
    thread->until_tick = 1;
    thread->refs.mark = AUTOPOOL_MARK_UNCOUNTED;
    autopool_own_process.module->lock();
    const bool is_set = autopool_own_process.module->set_thread_value(thread, end_thread);
    autopool_own_process.module->unlock();
    if (!is_set) {
        free(thread);
        return NULL;
    }
    return autopool_known_thread = thread;
}

void *autopool_start_process(void) {
    autopool_system_module *const module = autopool_system_this_module();
    module->lock();
    if (autopool_own_process.module == NULL) {
        autopool_own_process.module = module;
        autopool_own_process.thread = own_thread;
        autopool_own_process.has_sanitizer = autopool_system_has_sanitizer();
        autopool_own_process.store.note_region = note_region;
    }
    module->unlock();
    return &autopool_own_process;
}

autopool_process *autopool_this_process(void) {
    static autopool_process *found;
    autopool_process *process = AUTOPOOL_LOAD_ACQUIRE(found);
    if (AUTOPOOL_UNLIKELY(process == NULL)) {
        process = autopool_system_first_module()->start();
        AUTOPOOL_STORE_RELEASE(found, process);
    }
    return process;
}
