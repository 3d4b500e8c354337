#include "process.h"

#include "spares.h"

const autopool_thread autopool_unknown_thread;
AUTOPOOL_THREAD_LOCAL autopool_thread *autopool_known_thread =
    (autopool_thread *)(uintptr_t)&autopool_unknown_thread;

/* In use only in the first module. */
static autopool_process own_process;

static bool note_region(const void *address, bool exists) {
    const uintptr_t region = (uintptr_t)address / AUTOPOOL_REGION_BYTES;
    if (region / AUTOPOOL_MAP_LEAF_REGIONS >= AUTOPOOL_MAP_LEAVES) {
        return false;
    }
    uint32_t **const leaf = &own_process.map[region / AUTOPOOL_MAP_LEAF_REGIONS];
    if (*leaf == NULL) {
        if (own_process.leaf_count == AUTOPOOL_MAP_MOST_LEAVES) {
            return false;
        }
        uint32_t *const made = own_process.leaves[own_process.leaf_count++];
        AUTOPOOL_STORE_RELEASE(*leaf, made);
    }
    uint32_t *const word = &(*leaf)[region % AUTOPOOL_MAP_LEAF_REGIONS / 32];
    const uint32_t bit = UINT32_C(1) << region % 32;
    AUTOPOOL_STORE(*word, exists ? *word | bit : *word & ~bit);
    return true;
}

static void end_thread(void *value) {
    autopool_thread *const thread = value;
    autopool_known_thread = (autopool_thread *)(uintptr_t)&autopool_unknown_thread;
    own_process.module->lock();
    autopool_thread_collect(thread);
    autopool_pages_leave_all(&thread->pages, &own_process.store);
    for (autopool_page *page = NULL; (page = autopool_pages_any(&thread->pages)) != NULL;) {
        autopool_pages_move(&thread->pages, &own_process.orphans, page);
    }
    autopool_spares_review(&own_process);
    own_process.module->unlock();
    free(thread);
}

static autopool_thread *own_thread(void) {
    if (autopool_known_thread != &autopool_unknown_thread) {
        return autopool_known_thread;
    }
    autopool_thread *const thread = calloc(1, sizeof *thread);
    if (thread == NULL) {
        return NULL;
    }
    thread->process = &own_process;
    thread->until_tick = 1;
    own_process.module->lock();
    const bool is_set = own_process.module->set_thread_value(thread, end_thread);
    own_process.module->unlock();
    if (!is_set) {
        free(thread);
        return NULL;
    }
    return autopool_known_thread = thread;
}

void *autopool_start_process(void) {
    autopool_system_module *const module = autopool_system_this_module();
    module->lock();
    if (own_process.module == NULL) {
        own_process.module = module;
        own_process.thread = own_thread;
        own_process.has_sanitizer = autopool_system_has_sanitizer();
        own_process.store.note_region = note_region;
    }
    module->unlock();
    return &own_process;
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
