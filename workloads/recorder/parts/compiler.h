/* What differs between compilers. */
#ifndef APREC_COMPILER_H
#define APREC_COMPILER_H

/* APREC_LOAD and APREC_STORE are relaxed atomics, on an APREC_SHARED variable of at most a pointer's size. */
#if defined(__GNUC__) || defined(__clang__)
#define APREC_SHARED
#define APREC_LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)
#define APREC_STORE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELAXED)
#define APREC_UNLIKELY(condition) __builtin_expect(condition, 0)
#define APREC_PREFETCH(address) __builtin_prefetch(address)
#define APREC_NOINLINE __attribute__((noinline))
#define APREC_ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define APREC_SHARED volatile
#define APREC_LOAD(variable) (variable)
#define APREC_STORE(variable, value) ((variable) = (value))
#define APREC_UNLIKELY(condition) (condition)
#define APREC_PREFETCH(address) ((void)(address))
#define APREC_NOINLINE __declspec(noinline)
#define APREC_ALWAYS_INLINE __forceinline
#endif

#if defined(__cplusplus) && (__cplusplus >= 201103L || defined(_MSC_VER))
#define APREC_NOEXCEPT noexcept
#else
#define APREC_NOEXCEPT throw()
#endif

#ifndef AUTOPOOL_RECORDER_API
#define AUTOPOOL_RECORDER_API
#endif

#endif
