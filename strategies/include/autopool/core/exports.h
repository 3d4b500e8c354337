/* The symbols that a backend's source file exports. Part of backend.h. */
#ifndef AUTOPOOL_CORE_EXPORTS_H
#define AUTOPOOL_CORE_EXPORTS_H

#include "../wrapped.h"
#include "inspect.h"

static inline autopool_description autopool_core_describe(void) {
    return (autopool_description){backend.name,        backend.summary,
                                  backend.drain_order, autopool_prefix_bytes(),
                                  backend.adoption,    backend.through_ref};
}

#ifdef AUTOPOOL_WRAPPED

const autopool_calls autopool_wrapped = {
    .describe = autopool_core_describe,
    .open = autopool_core_open,
    .close = autopool_core_close,
    .new_sized = autopool_core_new,
    .new_detached = autopool_malloc_object,
    .adopt = autopool_malloc_adopt,
    .discard = autopool_core_discard,
    .retain = autopool_core_retain,
    .release = autopool_core_release_object,
    .autorelease = autopool_core_autorelease,
    .push = autopool_core_push,
    .pop = autopool_core_pop,
    .drain = autopool_core_drain,
    .count = autopool_core_count,
    .contains = autopool_core_contains,
    .is_draining = autopool_core_is_draining,
    .bytes_held = autopool_core_bytes_held,
    .dump = autopool_core_dump,
    .add_as_ref = autopool_core_add_to_level,
    .drain_level = autopool_core_drain_level,
    .visit = autopool_core_visit,
};

#else

AUTOPOOL_FAST_PATH void *autopool_new(autopool *pool, const autopool_class *type) {
    return autopool_core_new(pool, type, type->size);
}

AUTOPOOL_FAST_PATH void *autopool_new_sized(autopool *pool, const autopool_class *type, size_t size) {
    return autopool_core_new(pool, type, size);
}

AUTOPOOL_FAST_PATH void *autopool_create(autopool *pool, const autopool_class *type) {
    return autopool_core_create(pool, type);
}

AUTOPOOL_FAST_PATH void autopool_retain(autopool *pool, void *object) {
    autopool_core_retain(pool, object);
}

AUTOPOOL_FAST_PATH void autopool_release(autopool *pool, void *object) {
    autopool_core_release_object(pool, object);
}

AUTOPOOL_FAST_PATH void *autopool_autorelease(autopool *pool, void *object) {
    return autopool_core_autorelease(pool, object);
}

autopool *autopool_open(void) {
    return autopool_core_open();
}

size_t autopool_close(autopool *pool) {
    return autopool_core_close(pool);
}

void autopool_discard(autopool *pool, void *object) {
    autopool_core_discard(pool, object);
}

bool autopool_push(autopool *pool, const char *name) {
    return autopool_core_push(pool, name);
}

void autopool_pop(autopool *pool) {
    autopool_core_pop(pool);
}

void autopool_drain(autopool *pool) {
    autopool_core_drain(pool);
}

void *autopool_new_detached(const autopool_class *type, size_t size) {
    return autopool_malloc_object(type, size);
}

void autopool_adopt(autopool *pool, void *object) {
    autopool_malloc_adopt(pool, object);
}

void autopool_claim(autopool *pool) {
    (void)pool;
}

size_t autopool_count(const autopool *pool, const void *object) {
    (void)pool;
    return autopool_core_count(object);
}

bool autopool_in_top_pool(const autopool *pool, const void *object) {
    return autopool_core_contains(pool, object, true);
}

bool autopool_in_any_pool(const autopool *pool, const void *object) {
    return autopool_core_contains(pool, object, false);
}

bool autopool_is_draining(const autopool *pool) {
    return autopool_core_is_draining(pool);
}

size_t autopool_depth(const autopool *pool) {
    return pool->top->depth;
}

size_t autopool_bytes_held(const autopool *pool) {
    return autopool_core_bytes_held(pool);
}

static void autopool_print_own_entry(void *out, const void *object) {
    if (autopool_is_ref(object)) {
        autopool_ref_print_entry(out, autopool_ref_of_object(object));
    } else {
        autopool_print_entry(out, object, autopool_class_name(autopool_core_class(object)),
                             autopool_core_count(object));
    }
}

void autopool_dump(const autopool *pool, FILE *out) {
    autopool_core_dump(pool, out, autopool_print_own_entry);
}

autopool_description autopool_describe(void) {
    return autopool_core_describe();
}

#endif
#endif
