/* Two ready ways to call autopool_record_malloc and autopool_record_free. */
#ifndef APREC_ALLOCATIONS_H
#define APREC_ALLOCATIONS_H

#include "log.h"

#ifdef AUTOPOOL_RECORDER_WRAP_MALLOC
/* In a static link, the C library's own calls are wrapped too: its realloc may call malloc and free. So the
 * hooks are off during calloc and realloc. Returns whether it turned them off. */
static bool aprec_pause_hooks(void) {
    const bool pauses = APREC_LOAD(aprec_running) && aprec_is_frame_thread() && !APREC_LOAD(aprec.is_busy);
    if (pauses) {
        APREC_STORE(aprec.is_busy, true);
    }
    return pauses;
}

static void *aprec_resume_hooks(bool were_paused, void *result) {
    if (were_paused) {
        APREC_STORE(aprec.is_busy, false);
    }
    return result;
}

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker sets these names. */
void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t bytes);
void *__real_realloc(void *memory, size_t bytes);
void __real_free(void *memory);
void *__wrap_malloc(size_t bytes);
void *__wrap_calloc(size_t count, size_t bytes);
void *__wrap_realloc(void *memory, size_t bytes);
void __wrap_free(void *memory);

void *__wrap_malloc(size_t bytes) {
    void *const memory = __real_malloc(bytes);
    autopool_record_malloc(memory, bytes);
    return memory;
}

void *__wrap_calloc(size_t count, size_t bytes) {
    const bool paused = aprec_pause_hooks();
    void *const memory = aprec_resume_hooks(paused, __real_calloc(count, bytes));
    autopool_record_calloc(memory, count * bytes);
    return memory;
}

void *__wrap_realloc(void *memory, size_t bytes) {
    const bool paused = aprec_pause_hooks();
    void *const resized = aprec_resume_hooks(paused, __real_realloc(memory, bytes));
    autopool_record_malloc(resized, bytes);
    if (resized != memory && (resized != NULL || bytes == 0)) {
        autopool_record_free(memory);
    }
    return resized;
}

void __wrap_free(void *memory) {
    autopool_record_free(memory);
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#ifdef __cplusplus
}
#endif
#define APREC_RECORDED_MALLOC __wrap_malloc
#define APREC_RECORDED_FREE __wrap_free
#else
#define APREC_RECORDED_MALLOC aprec_recorded_malloc
#define APREC_RECORDED_FREE aprec_recorded_free

static inline void *aprec_recorded_malloc(size_t bytes) {
    void *const memory = malloc(bytes);
    autopool_record_malloc(memory, bytes);
    return memory;
}

static inline void aprec_recorded_free(void *memory) {
    autopool_record_free(memory);
    free(memory);
}
#endif

#if defined(AUTOPOOL_RECORDER_REPLACE_NEW) && !defined(AUTOPOOL_RECORDER_DISABLED)
#include <new>

static void *aprec_new_or_null(size_t bytes) {
    for (;;) {
        void *const memory = APREC_RECORDED_MALLOC(bytes != 0 ? bytes : 1);
        if (memory != nullptr || std::get_new_handler() == nullptr) {
            return memory;
        }
        std::get_new_handler()();
    }
}

#if defined(__cpp_exceptions) || defined(__EXCEPTIONS) || defined(_CPPUNWIND)
APREC_NOINLINE void *operator new(size_t bytes) {
    void *const memory = aprec_new_or_null(bytes);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

APREC_NOINLINE void *operator new(size_t bytes, const std::nothrow_t &) noexcept {
    try {
        return aprec_new_or_null(bytes);
    } catch (const std::bad_alloc &) {
        return nullptr;
    }
}
#else
APREC_NOINLINE void *operator new(size_t bytes) {
    void *const memory = aprec_new_or_null(bytes);
    if (memory == nullptr) {
        abort();
    }
    return memory;
}

APREC_NOINLINE void *operator new(size_t bytes, const std::nothrow_t &) noexcept {
    return aprec_new_or_null(bytes);
}
#endif

/* Not inlined, or gcc warns that free gets what operator new made. */
APREC_NOINLINE void operator delete(void *memory) noexcept {
    APREC_RECORDED_FREE(memory);
}

/* A sanitizer or a preloaded allocator has its own of each form, so none may be left out. */
void *operator new[](size_t bytes) {
    return operator new(bytes);
}
void *operator new[](size_t bytes, const std::nothrow_t &tag) noexcept {
    return operator new(bytes, tag);
}
void operator delete[](void *memory) noexcept {
    operator delete(memory);
}
void operator delete(void *memory, const std::nothrow_t &) noexcept {
    operator delete(memory);
}
void operator delete[](void *memory, const std::nothrow_t &) noexcept {
    operator delete(memory);
}
void operator delete(void *memory, size_t) noexcept {
    operator delete(memory);
}
void operator delete[](void *memory, size_t) noexcept {
    operator delete(memory);
}
#endif

#endif
