/* All that differs between compilers and between systems. system.c has the calls. */
#ifndef AUTOPOOL_SYSTEM_H
#define AUTOPOOL_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define AUTOPOOL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define AUTOPOOL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/* Kept out of line, so that the fast path around it stays small enough to inline. */
#define AUTOPOOL_SLOW_PATH __attribute__((noinline, unused))
#define AUTOPOOL_ALWAYS_INLINE __attribute__((always_inline))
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

#ifndef __cplusplus

#define AUTOPOOL_THREAD_LOCAL _Thread_local

/* For a function whose header declares it without `inline`. It is an ordinary exported function, and the
 * keyword only asks link-time optimisation to inline it. clang takes it for more than that. */
#define AUTOPOOL_FAST_PATH AUTOPOOL_FLATTEN extern inline
#ifdef __clang__
#pragma clang diagnostic ignored "-Wstatic-in-inline"
#endif

/* For a word that one thread writes while another may read it. Plain moves on x86. */
#define AUTOPOOL_LOAD(word) __atomic_load_n(&(word), __ATOMIC_RELAXED)
#define AUTOPOOL_LOAD_ACQUIRE(word) __atomic_load_n(&(word), __ATOMIC_ACQUIRE)
#define AUTOPOOL_STORE(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELAXED)
#define AUTOPOOL_STORE_RELEASE(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELEASE)

/* `bits` is not 0. */
static inline uint32_t autopool_lowest_bit(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}

static inline uint32_t autopool_highest_bit(uint32_t bits) {
    return 31 ^ (uint32_t)__builtin_clz(bits);
}

/* `alignment` is a power of two, and at least 16. */
void *autopool_system_aligned_malloc(size_t alignment, size_t bytes);
void autopool_system_aligned_free(void *memory);

/* malloc and free, aligned to 16 bytes. */
#if UINTPTR_MAX > UINT32_MAX
#define autopool_system_malloc(bytes) malloc(bytes)
#define autopool_system_free(memory) free(memory)
#else
#define autopool_system_malloc(bytes) autopool_system_aligned_malloc(16, bytes)
#define autopool_system_free(memory) autopool_system_aligned_free(memory)
#endif

/* Addresses, aligned to their size, which is a power of two. Commit a part before you use it. NULL when out
 * of memory. */
void *autopool_system_reserve(size_t bytes);
void autopool_system_unreserve(void *start, size_t bytes);
/* False when out of memory. What the memory holds is unspecified. */
bool autopool_system_commit(void *start, size_t bytes);
void autopool_system_decommit(void *start, size_t bytes);
/* The system may take the memory's contents, but it stays usable. */
void autopool_system_discard(void *start, size_t bytes);
/* Asks for the processor's large pages on a reservation, or for none. True if it may get them. */
bool autopool_system_use_large_pages(void *start, size_t bytes, bool wanted);

uint64_t autopool_system_milliseconds(void);
/* True if the program runs under AddressSanitizer or LeakSanitizer, however this library was compiled. */
bool autopool_system_has_sanitizer(void);

/* Each module (the program, a shared library, a DLL) may have its own copy of this library. The copy that was
 * loaded first serves them all, through this table. */
typedef struct autopool_system_module {
    void *(*start)(void); /* that copy's autopool_start_process */
    void (*lock)(void);
    void (*unlock)(void);
    /* The calling thread's value, NULL at first. */
    void *(*thread_value)(void);
    /* With the lock held. `ending` is called with the value when the thread ends, unless the process ends
     * first; it is the same function in every call. False when out of memory. */
    bool (*set_thread_value)(void *value, void (*ending)(void *value));
} autopool_system_module;

/* Returns the state of the process. Not part of system.c. */
void *autopool_start_process(void);
/* Finds that copy, and keeps its module loaded from now on. */
autopool_system_module *autopool_system_first_module(void);
autopool_system_module *autopool_system_this_module(void);

#endif
#endif
