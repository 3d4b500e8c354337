/* All that the library asks of gcc and clang beyond C11. */
#ifndef AUTOPOOL_CORE_COMPILER_H
#define AUTOPOOL_CORE_COMPILER_H

#define AUTOPOOL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define AUTOPOOL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/* Kept out of line, so that the fast path around it stays small enough to inline. */
#define AUTOPOOL_SLOW_PATH __attribute__((noinline, unused))
/* Inlines everything that a function calls, but for the slow paths. */
#define AUTOPOOL_FLATTEN __attribute__((flatten))
/* Without the empty asm, gcc takes a function that only prefetches to do nothing, and drops its calls. */
#define AUTOPOOL_PREFETCH(address)                                                                           \
    do {                                                                                                     \
        __builtin_prefetch(address);                                                                         \
        __asm__ volatile("");                                                                                \
    } while (0)
#define AUTOPOOL_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())

#if defined(__SANITIZE_ADDRESS__)
#define AUTOPOOL_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define AUTOPOOL_ASAN 1
#endif
#endif

#ifdef AUTOPOOL_ASAN
#include <sanitizer/asan_interface.h>
#define AUTOPOOL_POISON(address, bytes) __asan_poison_memory_region(address, bytes)
#define AUTOPOOL_UNPOISON(address, bytes) __asan_unpoison_memory_region(address, bytes)
#else
#define AUTOPOOL_ASAN 0
#define AUTOPOOL_POISON(address, bytes) ((void)(address), (void)(bytes))
#define AUTOPOOL_UNPOISON(address, bytes) ((void)(address), (void)(bytes))
#endif

#endif
