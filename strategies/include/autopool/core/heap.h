/* Objects from malloc, laid out as [padding] [backend's link] header object. Part of backend.h. */
#ifndef AUTOPOOL_CORE_HEAP_H
#define AUTOPOOL_CORE_HEAP_H

#include "types.h"

/* Only an object that is too large for `units`, or was moved off a multiple of 32, has this. */
typedef struct autopool_padding {
    _Alignas(AUTOPOOL_ALIGNMENT) void *allocation;
    size_t bytes;
} autopool_padding;

enum { AUTOPOOL_LARGEST_UNPADDED = 1 << 19 };

static inline size_t autopool_round_up(size_t size, size_t step) {
    return (size + step - 1) & ~(step - 1);
}

static inline void *autopool_aligned_malloc(size_t bytes) {
    return _Alignof(max_align_t) >= AUTOPOOL_ALIGNMENT
               ? malloc(bytes)
               : aligned_alloc(AUTOPOOL_ALIGNMENT, autopool_round_up(bytes, AUTOPOOL_ALIGNMENT));
}

static inline size_t autopool_prefix_bytes(void) {
    return backend.link_bytes + sizeof(autopool_header);
}

static inline void *autopool_link_of(const void *object) {
    return (char *)autopool_header_of(object) - backend.link_bytes;
}

/* A macro, so that clang's analyser sees the test for NULL at any depth of calls. */
#define autopool_is_headerless(object)                                                                       \
    (backend.headerless != NULL && AUTOPOOL_LIKELY(((uintptr_t)(object)&AUTOPOOL_ALIGNMENT) == 0))

static inline void *autopool_header_set(char *start, const autopool_class *type, size_t units) {
    void *const object = start + autopool_prefix_bytes();
    memset(start, 0, backend.link_bytes);
    autopool_header *const header = autopool_header_of(object);
    header->type = type;
    header->count = 1;
    header->units = (uint16_t)units;
    header->spare = 0;
    return object;
}

/* Makes an object in the backend's own memory, and returns it. */
static inline void *autopool_header_place(char *start, const autopool_class *type) {
    return autopool_header_set(start, type, AUTOPOOL_UNITS_PLACED);
}

static inline void *autopool_heap_pad(char *allocation, size_t bytes, const autopool_class *type) {
    char *start = allocation + sizeof(autopool_padding);
    if (autopool_is_headerless(start + autopool_prefix_bytes())) {
        start += AUTOPOOL_ALIGNMENT;
    }
    ((autopool_padding *)(void *)start)[-1] = (autopool_padding){allocation, bytes};
    return autopool_header_set(start, type, AUTOPOOL_UNITS_PADDED);
}

AUTOPOOL_SLOW_PATH static void *autopool_heap_allocate_large(const autopool_class *type, size_t size) {
    if (size > PTRDIFF_MAX / 2) {
        return NULL;
    }
    const size_t bytes = sizeof(autopool_padding) + AUTOPOOL_ALIGNMENT + autopool_prefix_bytes() + size;
    char *const allocation = autopool_aligned_malloc(bytes);
    return allocation != NULL ? autopool_heap_pad(allocation, bytes, type) : NULL;
}

static inline void *autopool_heap_allocate(const autopool_class *type, size_t size) {
    if (AUTOPOOL_UNLIKELY(size > AUTOPOOL_LARGEST_UNPADDED)) {
        return autopool_heap_allocate_large(type, size);
    }
    const size_t slack = backend.headerless != NULL ? sizeof(autopool_padding) : 0;
    const size_t bytes = slack + autopool_prefix_bytes() + size;
    char *const allocation = autopool_aligned_malloc(bytes);
    if (AUTOPOOL_UNLIKELY(allocation == NULL)) {
        return NULL;
    }
    if (autopool_is_headerless(allocation + autopool_prefix_bytes())) {
        return autopool_heap_pad(allocation, bytes, type);
    }
    /* Rounded so that even an empty object is past the marks. */
    const uint16_t units = (uint16_t)(bytes / AUTOPOOL_ALIGNMENT + 1);
    AUTOPOOL_ASSUME(units >= AUTOPOOL_UNITS_LEAST);
    return autopool_header_set(allocation, type, units);
}

static inline const autopool_padding *autopool_padding_of(const void *object) {
    return (const autopool_padding *)autopool_link_of(object) - 1;
}

static inline bool autopool_is_padded(const void *object) {
    return AUTOPOOL_UNLIKELY(autopool_header_of(object)->units == AUTOPOOL_UNITS_PADDED);
}

static inline void autopool_heap_deallocate(void *object) {
    free(autopool_is_padded(object) ? autopool_padding_of(object)->allocation : autopool_link_of(object));
}

static inline void autopool_heap_adopt(autopool *pool, void *object) {
    if (autopool_is_padded(object)) {
        pool->bytes_held += autopool_padding_of(object)->bytes;
    }
    pool->heap_tally += autopool_tally_of(1, autopool_header_of(object)->units);
}

static inline void *autopool_heap_new(autopool *pool, const autopool_class *type, size_t size) {
    void *const object = autopool_heap_allocate(type, size);
    if (AUTOPOOL_LIKELY(object != NULL)) {
        autopool_heap_adopt(pool, object);
    }
    return object;
}

static inline void autopool_heap_free(autopool *pool, void *object) {
    pool->heap_tally -= autopool_tally_of(1, autopool_header_of(object)->units);
    if (autopool_is_padded(object)) {
        pool->bytes_held -= autopool_padding_of(object)->bytes;
    }
    autopool_heap_deallocate(object);
}

#endif
