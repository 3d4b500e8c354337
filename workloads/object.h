/* What an engine does to an object's memory. Workload files and traces are both played through this. */
#ifndef WORKLOADS_OBJECT_H
#define WORKLOADS_OBJECT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The workers that play on C++ objects have a longer one. */
#ifndef OBJECT_HEADER_BYTES
#define OBJECT_HEADER_BYTES 16
#endif

enum { OBJECT_WORD_BYTES = 8, OBJECT_STORE_BYTES = 16, OBJECT_FILL_BYTE = 1, CACHE_LINE_BYTES = 64 };

/* A class's size is its sizeof in C++, which includes a vtable pointer and a count. A backend's header stands
 * for those two, so the backend is asked for the rest: the body. It has at least one word. */
static inline size_t object_body_bytes(size_t size) {
    return size > OBJECT_HEADER_BYTES + OBJECT_WORD_BYTES ? size - OBJECT_HEADER_BYTES
                                                          : (size_t)OBJECT_WORD_BYTES;
}

/* A constructor is small stores from front to back. memset has another order, in which cold memory comes in
 * later, so it is only for what is mostly a buffer. `bytes` is more than a cache line. */
[[gnu::noinline, maybe_unused]] static void object_fill_lines(char *at, size_t bytes) {
    enum { LARGEST_WITHOUT_BUFFER = 4096 };
    if (bytes > LARGEST_WITHOUT_BUFFER) {
        memset(at, OBJECT_FILL_BYTE, bytes);
        return;
    }
    char *const last = at + bytes - CACHE_LINE_BYTES;
    for (; at < last; at += CACHE_LINE_BYTES) {
        memset(at, OBJECT_FILL_BYTE, CACHE_LINE_BYTES);
        __asm__("" : "+r"(at)); /* or the compiler would make one memset of the loop */
    }
    memset(last, OBJECT_FILL_BYTE, CACHE_LINE_BYTES);
}

/* Four stores that may overlap fill any size from one store to a cache line, with no branch. */
typedef struct fill_plan {
    uint32_t bytes;
    uint16_t second_store, third_store;
} fill_plan;

static inline fill_plan fill_plan_of(size_t bytes) {
    const size_t last = bytes - OBJECT_STORE_BYTES;
    const fill_plan plan = {(uint32_t)bytes,
                            (uint16_t)(last < OBJECT_STORE_BYTES ? last : (size_t)OBJECT_STORE_BYTES),
                            (uint16_t)(last > OBJECT_STORE_BYTES ? last - OBJECT_STORE_BYTES : 0)};
    return plan;
}

/* Writes the first bytes of a body. Under 16 it writes nothing, and the caller's own first word stands for
 * them. */
[[gnu::always_inline]] static inline void object_fill(void *body, fill_plan plan) {
    char *const start = (char *)body;
    const size_t last = (size_t)plan.bytes - OBJECT_STORE_BYTES;
    if (__builtin_expect(last <= CACHE_LINE_BYTES - OBJECT_STORE_BYTES, 1)) {
        memset(start, OBJECT_FILL_BYTE, OBJECT_STORE_BYTES);
        memset(start + plan.second_store, OBJECT_FILL_BYTE, OBJECT_STORE_BYTES);
        memset(start + plan.third_store, OBJECT_FILL_BYTE, OBJECT_STORE_BYTES);
        memset(start + last, OBJECT_FILL_BYTE, OBJECT_STORE_BYTES);
    } else if (plan.bytes > CACHE_LINE_BYTES) {
        object_fill_lines(start, plan.bytes);
    }
}

/* A visit touches one word for each cache line's worth of bytes. The words lie evenly over the body. */
typedef struct visit_pattern {
    uint32_t stride;
    uint16_t words;
    uint16_t written_words; /* the first of `words`, which are read and then written */
} visit_pattern;

static inline uint16_t visit_words(uint64_t bytes, size_t body_bytes) {
    const uint64_t lines =
        ((bytes < body_bytes ? bytes : body_bytes) + CACHE_LINE_BYTES - 1) / CACHE_LINE_BYTES;
    return lines < UINT16_MAX ? (uint16_t)lines : UINT16_MAX;
}

/* For `reads` or `writes`: as an engine does with a sprite. It reads every second cache line, and writes a
 * quarter as much. No more is read of a larger object, which is mostly a buffer. */
constexpr uint64_t VISIT_AUTO = UINT64_MAX;
enum { VISIT_MOST_AUTO_BYTES = 1024 };

/* `reads` and `writes` are bytes in a frame, and may be more than the body has. */
static inline visit_pattern visit_pattern_of(size_t body_bytes, uint64_t reads, uint64_t writes) {
    if (reads == VISIT_AUTO) {
        reads = body_bytes / 2 < VISIT_MOST_AUTO_BYTES ? body_bytes / 2 : (size_t)VISIT_MOST_AUTO_BYTES;
    }
    if (writes == VISIT_AUTO) {
        writes = (reads + 3) / 4;
    }
    const uint16_t words = visit_words(reads > writes ? reads : writes, body_bytes);
    const size_t spread = words > 1 ? (body_bytes - OBJECT_WORD_BYTES) / (words - 1U) : 0;
    const visit_pattern pattern = {(uint32_t)(spread / OBJECT_WORD_BYTES * OBJECT_WORD_BYTES), words,
                                   visit_words(writes, body_bytes)};
    return pattern;
}

/* An engine runs hundreds of instructions on each object, so the processor cannot start on the next object
 * while it waits for this one's memory. A bare loop would let it, and would hide what a scattered layout
 * costs. So each visit's address depends on what the visit before it read, and so does each group of words
 * within a visit. The size of a group was fitted to cocos2d-x. */
enum { VISIT_GROUP_WORDS = 4 };

typedef struct visit_chain {
    uint64_t zero; /* unknown to the compiler */
    uint64_t link; /* zero too, but ready only once the last visit's reads are */
} visit_chain;

static inline visit_chain visit_chain_start(void) {
    visit_chain chain = {0, 0};
    __asm__ volatile("" : "+r"(chain.zero));
    return chain;
}

/* Returns the word, and leaves it as it was. */
static inline uint64_t visit_word(const visit_chain *chain, char *at, bool is_written) {
    typedef uint64_t any_word [[gnu::may_alias]];
    volatile any_word *const word = (any_word *)(void *)(at + chain->link);
    const uint64_t value = *word;
    if (is_written) {
        *word = value;
    }
    return value;
}

/* Later reads wait for those that gave `seen`. */
static inline void visit_chain_add(visit_chain *chain, uint64_t seen) {
    chain->link |= seen & chain->zero;
}

/* An engine has an instruction of its own for each field, and the
 * processor learns each one's step from object to object. So the loop is unrolled. */
static inline void object_visit(visit_chain *chain, void *object, visit_pattern pattern) {
    enum { UNROLLED_WORDS = 32 };
    char *at = (char *)object;
    uint64_t seen = 0;
    for (uint32_t first = 0; first < pattern.words; first += UNROLLED_WORDS) {
#pragma GCC unroll 32
        for (uint32_t i = 0; i < UNROLLED_WORDS; ++i, at += pattern.stride) {
            if (first + i == pattern.words) {
                break;
            }
            seen |= visit_word(chain, at, first + i < pattern.written_words);
            if (i % VISIT_GROUP_WORDS == VISIT_GROUP_WORDS - 1) {
                visit_chain_add(chain, seen);
            }
        }
    }
    visit_chain_add(chain, seen);
}

#endif
