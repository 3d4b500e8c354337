/* The functions that a compiler calls for each load and store, when it is asked to:
 *   gcc    -fsanitize=kernel-address
 *   clang  -fsanitize-coverage=func,trace-loads,trace-stores
 * No sanitizer's library is linked. */
#if defined(AUTOPOOL_RECORDER_WATCH_MEMORY) && !defined(APREC_ACCESSES_H)
#define APREC_ACCESSES_H

#include "log.h"

/* This file may be compiled with those options too. */
#ifdef __clang__
#define APREC_NOT_WATCHED __attribute__((no_sanitize("coverage")))
#else
#define APREC_NOT_WATCHED __attribute__((no_sanitize("kernel-address")))
#endif

APREC_NOT_WATCHED APREC_NOINLINE static void aprec_note_access(const void *address, size_t bytes,
                                                               bool is_write, const void *code) {
    if (APREC_LOAD(aprec_frame_thread) == APREC_THIS_THREAD() && !APREC_LOAD(aprec.is_busy)) {
        APREC_STORE(aprec.is_busy, true);
        aprec_on_access((uintptr_t)address, bytes, is_write, (uintptr_t)code);
        APREC_STORE(aprec.is_busy, false);
    }
}

#define APREC_ON_ACCESS(name, parameters, bytes, is_write)                                                   \
    void name parameters;                                                                                    \
    APREC_NOT_WATCHED APREC_NOINLINE void name parameters {                                                  \
        if (APREC_LOAD(aprec_running)) {                                                                     \
            aprec_note_access(address, bytes, is_write, __builtin_return_address(0));                        \
        }                                                                                                    \
    }
#define APREC_ON_ACCESSES_OF(bytes)                                                                          \
    APREC_ON_ACCESS(__asan_load##bytes##_noabort, (void *address), bytes, false)                             \
    APREC_ON_ACCESS(__asan_store##bytes##_noabort, (void *address), bytes, true)                             \
    APREC_ON_ACCESS(__sanitizer_cov_load##bytes, (void *address), bytes, false)                              \
    APREC_ON_ACCESS(__sanitizer_cov_store##bytes, (void *address), bytes, true)

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the compiler sets these names. */
APREC_ON_ACCESSES_OF(1)
APREC_ON_ACCESSES_OF(2)
APREC_ON_ACCESSES_OF(4)
APREC_ON_ACCESSES_OF(8)
APREC_ON_ACCESSES_OF(16)
APREC_ON_ACCESS(__asan_loadN_noabort, (void *address, ptrdiff_t bytes), (size_t)bytes, false)
APREC_ON_ACCESS(__asan_storeN_noabort, (void *address, ptrdiff_t bytes), (size_t)bytes, true)

#ifdef AUTOPOOL_RECORDER_WRAP_COPIES
/* The source and the target count as two instructions. */
#define APREC_ON_COPY(name, source_type, source)                                                             \
    void *__real_##name(void *to, source_type from, size_t bytes);                                           \
    void *__wrap_##name(void *to, source_type from, size_t bytes);                                           \
    APREC_NOT_WATCHED APREC_NOINLINE void *__wrap_##name(void *to, source_type from, size_t bytes) {         \
        if (APREC_LOAD(aprec_running)) {                                                                     \
            const char *const code = (const char *)__builtin_return_address(0);                              \
            aprec_note_access(source, (source) != NULL ? bytes : 0, false, code);                            \
            aprec_note_access(to, bytes, true, code + 2);                                                    \
        }                                                                                                    \
        return __real_##name(to, from, bytes);                                                               \
    }
APREC_ON_COPY(memcpy, const void *, from)
APREC_ON_COPY(memmove, const void *, from)
APREC_ON_COPY(memset, int, NULL)
#endif

void __asan_handle_no_return(void);
void __asan_before_dynamic_init(const void *file);
void __asan_after_dynamic_init(void);
void __asan_handle_no_return(void) {}
void __asan_before_dynamic_init(const void *file) {
    (void)file;
}
void __asan_after_dynamic_init(void) {}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#ifdef __cplusplus
}
#endif
#endif
