/* The calls of ref.h that a backend's source file exports. Part of backend.h. */
#ifndef AUTOPOOL_CORE_REF_EXPORTS_H
#define AUTOPOOL_CORE_REF_EXPORTS_H

#include "exports.h"

static size_t autopool_close_for_refs(autopool *pool, uint16_t mark) {
    (void)mark;
    return autopool_close(pool);
}

static autopool *autopool_itself(autopool *pool) {
    return pool;
}

static bool autopool_add_ref(autopool *pool, autopool_level *level, void *ref, autopool_ref_binder bind) {
    (void)bind;
    return autopool_core_add_to_level(pool, level, autopool_object_of_ref(ref));
}

static const autopool_ref_backend autopool_backend_for_refs = {
    .describe = autopool_describe,
    .open = autopool_open,
    .close = autopool_close_for_refs,
    .claim = autopool_claim,
    .push = autopool_push,
    .pop = autopool_pop,
    .inner = autopool_itself,
    .add = autopool_add_ref,
    .drain = autopool_core_drain_level,
    .contains = autopool_level_contains,
};

const autopool_ref_backend *autopool_ref_linked_backend(void) {
    return &autopool_backend_for_refs;
}

static inline void *autopool_allocate_ref(autopool_ref_thread *thread, size_t size) {
    thread->allocated += 1;
    return backend.try_allocate_ref != NULL ? backend.try_allocate_ref(thread->pool, size) : NULL;
}

AUTOPOOL_SLOW_PATH static void *autopool_allocate_ref_slowly(size_t size) {
    autopool_ref_thread *const thread = autopool_ref_find_thread(&autopool_backend_for_refs);
    return thread != NULL ? autopool_allocate_ref(thread, size) : NULL;
}

AUTOPOOL_FAST_PATH void *autopool_ref_try_allocate(size_t size) {
    autopool_ref_thread *const known = autopool_known_ref_thread;
    return autopool_ref_thread_is_known(known) ? autopool_allocate_ref(known, size)
                                               : autopool_allocate_ref_slowly(size);
}

AUTOPOOL_FAST_PATH bool autopool_ref_try_free(void *memory, size_t size) {
    return backend.try_free_ref != NULL &&
           backend.try_free_ref(autopool_known_ref_thread->pool, memory, size);
}

AUTOPOOL_FAST_PATH void autopool_ref_construct(void *ref) {
    autopool_count_start(autopool_object_of_ref(ref), autopool_ref_count_birth(&autopool_backend_for_refs));
}

AUTOPOOL_FAST_PATH void autopool_ref_destruct(void *ref) {
    if (backend.dying != NULL && backend.link_bytes == 0) {
        const autopool_ref_thread *const thread = autopool_ref_this_thread(&autopool_backend_for_refs);
        if (thread != NULL && thread->pool != NULL) {
            backend.dying(thread->pool, autopool_object_of_ref(ref));
        }
    }
    autopool_ref_count_death(autopool_ref_mark(ref));
}

AUTOPOOL_FAST_PATH uint32_t autopool_ref_get_count(const void *ref) {
    return *autopool_ref_count(ref);
}

AUTOPOOL_FAST_PATH void autopool_ref_retain(void *ref, autopool_ref_binder bind) {
    (void)bind;
    *autopool_ref_count(ref) += 1;
}

AUTOPOOL_FAST_PATH void autopool_ref_release(void *ref, autopool_ref_destroyer destroy,
                                             autopool_ref_binder bind) {
    (void)bind;
    if (--*autopool_ref_count(ref) == 0) {
        autopool_ref_destroy(ref, destroy);
    }
}

AUTOPOOL_SLOW_PATH static bool autopool_autorelease_ref_slowly(void *ref, autopool_ref_binder bind) {
    autopool *const pool = autopool_ref_need_pool(bind);
    return pool != NULL && autopool_core_add_as_ref(pool, autopool_object_of_ref(ref));
}

AUTOPOOL_FAST_PATH bool autopool_ref_autorelease(void *ref, autopool_ref_binder bind) {
    autopool *const pool = autopool_known_ref_thread->pool;
    return AUTOPOOL_LIKELY(pool != NULL) ? autopool_core_add_as_ref(pool, autopool_object_of_ref(ref))
                                         : autopool_autorelease_ref_slowly(ref, bind);
}

#endif
