/* Write `AUTOPOOL_RECORDER_OPERATORS;` in the public part of the counted base class. It adds the operator new
 * that tells the recorder an object's size. Objects still come from the global operator new. */
#if defined(__cplusplus) && !defined(AUTOPOOL_RECORDER_OPERATORS)

#include "hooks.h"

#include <new>

static inline void *aprec_note_allocated(void *memory, size_t bytes) {
    autopool_record_allocated(memory, bytes);
    return memory;
}

#ifdef __cpp_aligned_new
#define APREC_ALIGNED_OPERATORS                                                                              \
    static void *operator new(size_t bytes, std::align_val_t alignment) {                                    \
        return aprec_note_allocated(::operator new(bytes, alignment), bytes);                                \
    }                                                                                                        \
    static void *operator new(size_t bytes, std::align_val_t alignment,                                      \
                              const std::nothrow_t &tag) noexcept {                                          \
        return aprec_note_allocated(::operator new(bytes, alignment, tag), bytes);                           \
    }                                                                                                        \
    static void operator delete(void *memory, std::align_val_t alignment) noexcept {                         \
        ::operator delete(memory, alignment);                                                                \
    }                                                                                                        \
    static void operator delete(void *memory, std::align_val_t alignment, const std::nothrow_t &) noexcept { \
        ::operator delete(memory, alignment);                                                                \
    }
#else
#define APREC_ALIGNED_OPERATORS
#endif

/* A class's operator new hides every global form, so each standard one is here. */
#define AUTOPOOL_RECORDER_OPERATORS                                                                          \
    APREC_ALIGNED_OPERATORS                                                                                  \
    static void *operator new(size_t bytes) {                                                                \
        return aprec_note_allocated(::operator new(bytes), bytes);                                           \
    }                                                                                                        \
    static void *operator new(size_t bytes, const std::nothrow_t &tag) APREC_NOEXCEPT {                      \
        return aprec_note_allocated(::operator new(bytes, tag), bytes);                                      \
    }                                                                                                        \
    static void *operator new(size_t, void *place) APREC_NOEXCEPT {                                          \
        return place;                                                                                        \
    }                                                                                                        \
    static void operator delete(void *memory) APREC_NOEXCEPT {                                               \
        ::operator delete(memory);                                                                           \
    }                                                                                                        \
    static void operator delete(void *memory, const std::nothrow_t &) APREC_NOEXCEPT {                       \
        ::operator delete(memory);                                                                           \
    }                                                                                                        \
    static void operator delete(void *, void *) APREC_NOEXCEPT {}                                            \
    typedef void aprec_takes_the_semicolon

#endif
