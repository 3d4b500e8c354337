/* All that differs between compilers and between systems. heap/system.c has the calls. */
#ifndef AUTOPOOL_SYSTEM_H
#define AUTOPOOL_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(_MSC_VER) && !defined(__clang__)
#define AUTOPOOL_MSVC 1
#endif

#ifdef AUTOPOOL_MSVC
#include <intrin.h>
#define AUTOPOOL_LIKELY(condition) (!!(condition))
#define AUTOPOOL_UNLIKELY(condition) (!!(condition))
#define AUTOPOOL_SLOW_PATH __declspec(noinline)
#define AUTOPOOL_ALWAYS_INLINE __forceinline
#define AUTOPOOL_FLATTEN
#if defined(_M_IX86) || defined(_M_X64)
#define AUTOPOOL_PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define AUTOPOOL_PREFETCH(address) __prefetch(address)
#endif
#define AUTOPOOL_ASSUME(condition) __assume(condition)
#else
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
#endif

/* Has the compiler check a function's arguments as it checks printf's. */
#if defined(AUTOPOOL_MSVC)
#define AUTOPOOL_PRINTF(text, first_value)
#elif defined(__clang__)
#define AUTOPOOL_PRINTF(text, first_value) __attribute__((format(printf, text, first_value)))
#else
#define AUTOPOOL_PRINTF(text, first_value) __attribute__((format(gnu_printf, text, first_value)))
#endif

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

#if defined(__cpp_exceptions) || defined(__EXCEPTIONS) || defined(_CPPUNWIND)
#define AUTOPOOL_HAS_EXCEPTIONS 1
#else
#define AUTOPOOL_HAS_EXCEPTIONS 0
#endif

#if defined(__cpp_rtti) || defined(__GXX_RTTI) || defined(_CPPRTTI)
#define AUTOPOOL_HAS_RTTI 1
#else
#define AUTOPOOL_HAS_RTTI 0
#endif

#ifndef __cplusplus

/* For data of which each module keeps its own copy. AddressSanitizer reports two copies that are exported. */
#ifdef __ELF__
#define AUTOPOOL_HIDDEN __attribute__((visibility("hidden")))
#else
#define AUTOPOOL_HIDDEN
#endif

#ifdef AUTOPOOL_MSVC
#pragma warning(disable : 4132) /* backend.h declares its constant table before a backend defines it */
#define AUTOPOOL_THREAD_LOCAL __declspec(thread)
#define AUTOPOOL_FAST_PATH

/* With /volatile:ms, a volatile load acquires and a volatile store releases. */
#ifdef _ISO_VOLATILE
#error "Compile autopool's C files with /volatile:ms."
#endif
#define AUTOPOOL_LOAD(word) (*(__typeof__(word) const volatile *)&(word))
#define AUTOPOOL_LOAD_ACQUIRE(word) AUTOPOOL_LOAD(word)
#define AUTOPOOL_STORE(word, value) ((void)(*(__typeof__(word) volatile *)&(word) = (value)))
#define AUTOPOOL_STORE_RELEASE(word, value) AUTOPOOL_STORE(word, value)

static inline uint32_t autopool_lowest_bit(uint64_t bits) {
    const uint32_t skipped = (uint32_t)bits == 0 ? 32 : 0;
    unsigned long index;
    _BitScanForward(&index, (uint32_t)(bits >> skipped));
    return skipped + index;
}

static inline uint32_t autopool_highest_bit(uint32_t bits) {
    unsigned long index;
    _BitScanReverse(&index, bits);
    return index;
}
#else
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
#endif

/* A thread's own variable for a fast path, which is used only as AUTOPOOL_OF_THIS_THREAD(variable). MinGW's
 * gcc emulates _Thread_local with a call, and frees it before the thread ends, so there we use Windows's own
 * storage as other compilers do. */
#if defined(__MINGW32__) && !defined(__clang__) && (defined(__x86_64__) || defined(__i386__))
static inline void *autopool_in_this_thread(const void *variable) {
    extern unsigned long _tls_index;
    extern char *_tls_start;
    char **modules;
#ifdef __x86_64__
    __asm__("mov %%gs:0x58, %0" : "=r"(modules));
#else
    __asm__("mov %%fs:0x2c, %0" : "=r"(modules));
#endif
    return modules[_tls_index] + ((uintptr_t)variable - (uintptr_t)&_tls_start);
}
#define AUTOPOOL_FAST_THREAD_LOCAL __attribute__((section(".tls$")))
#define AUTOPOOL_OF_THIS_THREAD(variable) (*(__typeof__(variable) *)autopool_in_this_thread(&(variable)))
#elif defined(AUTOPOOL_STATIC_TLS) && defined(__ELF__)
/* Not the default: dlopen then refuses a module whose thread-locals, all together, pass about 1 KB. */
#define AUTOPOOL_FAST_THREAD_LOCAL AUTOPOOL_THREAD_LOCAL __attribute__((tls_model("initial-exec")))
#define AUTOPOOL_OF_THIS_THREAD(variable) (variable)
#else
#define AUTOPOOL_FAST_THREAD_LOCAL AUTOPOOL_THREAD_LOCAL
#define AUTOPOOL_OF_THIS_THREAD(variable) (variable)
#endif

/* `alignment` is a power of two, and at least 16. */
void *autopool_system_aligned_malloc(size_t alignment, size_t bytes);
void autopool_system_aligned_free(void *memory);

/* poolbench's workers set these three at run time, to allocate as an engine's own Ref does. */
#ifdef AUTOPOOL_MALLOC_HEADER
#include AUTOPOOL_MALLOC_HEADER
#else
#define AUTOPOOL_MALLOC malloc
#define AUTOPOOL_FREE free
#define AUTOPOOL_COUNTS_OBJECTS true
#endif

/* malloc and free, aligned to 16 bytes. */
#if UINTPTR_MAX > UINT32_MAX && !defined(__wasm__)
#define autopool_system_malloc(bytes) AUTOPOOL_MALLOC(bytes)
#define autopool_system_free(memory) AUTOPOOL_FREE(memory)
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
/* The same in every module. A later thread may get the number of one that has ended. */
uintptr_t autopool_system_thread_id(void);
/* The module that holds the address is never unloaded from now on. */
void autopool_system_keep_loaded(const void *address);
/* True if the program runs under AddressSanitizer or LeakSanitizer. On Windows and Apple's systems, this
 * library must be compiled with AddressSanitizer too. */
bool autopool_system_has_sanitizer(void);

/* Each module (the program, a shared library, a DLL) may have its own copy of this library. One copy, the
 * first, serves them all through this table. */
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

/* For dumps and reports. These are in heap/system_names.c and heap/system_stacks.c. */

/* Writes the name of a C++ class as its source has it, or else a copy of `typeid_name`. */
void autopool_system_readable_name(const char *typeid_name, char *out, size_t room);
/* Returns how many frames it stored, the innermost first. 0 on WebAssembly. */
size_t autopool_system_capture_stack(void **frames, size_t most);
/* Prints MODULE+0xOFFSET, for addr2line, and the function's name if the module exports it. */
void autopool_system_print_frame(FILE *out, const void *frame);

#endif
#endif
