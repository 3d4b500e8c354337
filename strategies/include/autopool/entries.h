/* A doubling array of pointers, for backends that keep a pool's entries in one. Zeroed, it is empty.
 * Part of backend.h. */
#ifndef AUTOPOOL_ENTRIES_H
#define AUTOPOOL_ENTRIES_H

#include "core/objects.h"

typedef struct autopool_entries {
    void **items;
    size_t count;
    size_t capacity;
} autopool_entries;

/* Drawing has pushed the objects out of the cache, so a drain asks for them this many entries early. */
enum { AUTOPOOL_PREFETCH_DISTANCE = 16 };

AUTOPOOL_SLOW_PATH static bool autopool_entries_reserve(autopool *pool, autopool_entries *entries,
                                                        size_t capacity) {
    void **const items = autopool_memory_resize(
        pool, (void *)entries->items, entries->capacity * sizeof(void *), capacity * sizeof(void *));
    if (items == NULL) {
        return false;
    }
    entries->items = items;
    entries->capacity = capacity;
    return true;
}

static inline size_t autopool_entries_grown_capacity(const autopool_entries *entries) {
    return entries->count != 0 ? 2 * entries->count : 1;
}

static inline bool autopool_entries_append(autopool *pool, autopool_entries *entries, void *item) {
    const size_t count = entries->count;
    if (AUTOPOOL_UNLIKELY(count == entries->capacity) &&
        !autopool_entries_reserve(pool, entries, autopool_entries_grown_capacity(entries))) {
        return false;
    }
    entries->items[count] = item;
    entries->count = count + 1;
    return true;
}

static inline void autopool_entries_free(autopool *pool, autopool_entries *entries) {
    autopool_memory_free(pool, (void *)entries->items, entries->capacity * sizeof(void *));
    *entries = (autopool_entries){0};
}

static inline void autopool_prefetch_object(const void *object) {
    AUTOPOOL_PREFETCH(autopool_header_of(object));
    AUTOPOOL_PREFETCH(object);
}

/* `index` may be out of range, on either side. */
static inline void autopool_entries_prefetch(const autopool_entries *entries, size_t index) {
    if (index < entries->count) {
        autopool_prefetch_object(entries->items[index]);
    }
}

static inline void *autopool_entries_take_last(autopool_entries *entries) {
    entries->count -= 1;
    autopool_entries_prefetch(entries, entries->count - AUTOPOOL_PREFETCH_DISTANCE);
    return entries->items[entries->count];
}

/* Last to first, until none is left, so with whatever finalizers append. */
static inline void autopool_entries_release_all(autopool *pool, autopool_entries *entries) {
    while (entries->count != 0) {
        autopool_core_release(pool, autopool_entries_take_last(entries));
    }
}

static inline void autopool_entries_visit(const autopool_entries *entries, autopool_visitor visitor,
                                          void *context) {
    for (size_t i = 0; i < entries->count; ++i) {
        visitor(context, entries->items[i]);
    }
}

/* A level that begins with an array of entries, and the table entries that go with it. */
typedef struct autopool_array_level {
    autopool_level level;
    autopool_entries entries;
} autopool_array_level;

static inline autopool_entries *autopool_array_of(autopool_level *level) {
    return &((autopool_array_level *)level)->entries;
}

static inline bool autopool_array_add(autopool *pool, void *object) {
    return autopool_entries_append(pool, autopool_array_of(pool->top), object);
}

static inline void autopool_array_visit(const autopool_level *level, autopool_visitor visitor,
                                        void *context) {
    autopool_entries_visit(&((const autopool_array_level *)level)->entries, visitor, context);
}

static inline void autopool_array_close(autopool *pool, autopool_level *level) {
    autopool_entries_free(pool, autopool_array_of(level));
}

#endif
