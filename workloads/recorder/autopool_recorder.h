/* Made by scripts/join-recorder from workloads/recorder/parts. Make your changes there. */
/* autopool_recorder.h: records an engine's objects and allocations as a trace that poolbench can replay, and
 * times its frames for `poolbench sweep --program`. docs/recording.md shows where each hook goes.
 *
 * For C99 and C++98 or later. Define these before you include this file:
 *   AUTOPOOL_RECORDER_IMPLEMENTATION  in one source file. In the same file, as you need them:
 *   AUTOPOOL_RECORDER_REPLACE_NEW     records other allocations, by a global operator new (C++11).
 *   AUTOPOOL_RECORDER_WRAP_MALLOC     records those of malloc too. Link with
 *                                     -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free.
 *   AUTOPOOL_RECORDER_WATCH_MEMORY    records what a frame touches. It needs a compiler option.
 *   AUTOPOOL_RECORDER_WRAP_COPIES     adds what memcpy and its kind touch. Link with
 *                                     -Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset.
 * And in every file:
 *   AUTOPOOL_RECORDER_DISABLED        compiles the hooks away.
 *   AUTOPOOL_RECORDER_API             your export macro, if the implementation is in a DLL.
 *
 * A hook only appends to a log. The log becomes text in autopool_record_frame_end, between two frames, so the
 * times noted in the trace stay close to the game's own. */
/* What an engine calls. */
#ifndef AUTOPOOL_RECORDER_H
#define AUTOPOOL_RECORDER_H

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

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Call both on the thread that runs the frames, at any moment. Each returns NULL, or a message that is valid
 * until the next start. Stop leaves out the unfinished frame. If the recording had ended by itself (a full
 * disk, say), stop tells why, and the file holds the whole frames before that. */
AUTOPOOL_RECORDER_API const char *autopool_record_start(const char *path);
AUTOPOOL_RECORDER_API const char *autopool_record_stop(void);

/* What the hooks are made of. */
typedef enum aprec_hook {
    APREC_ALLOCATED,
    APREC_CONSTRUCTED,
    APREC_RETAINED,
    APREC_RELEASED,
    APREC_DESTROYED,
    APREC_NAMED,
    APREC_AUTORELEASED, /* from here on, only the frame thread's calls count */
    APREC_AUTORELEASE_BEGIN,
    APREC_BLOCK_ALLOCATED,
    APREC_BLOCK_ZEROED,
    APREC_BLOCK_FREED,
    APREC_DELETE_BEGIN,
    APREC_DELETE_END,
    APREC_PUSHED,
    APREC_POPPED,
    APREC_DRAIN_BEGIN, /* from here on, the hooks also time frames */
    APREC_DRAIN_END,
    APREC_FRAME_BEGIN,
    APREC_FRAME_END
} aprec_hook;

extern AUTOPOOL_RECORDER_API APREC_SHARED bool aprec_running;
extern AUTOPOOL_RECORDER_API APREC_SHARED bool aprec_timing;
AUTOPOOL_RECORDER_API void aprec_note(aprec_hook hook, uintptr_t address, uintptr_t detail);

static inline void aprec_call(aprec_hook hook, const void *address, uintptr_t detail) {
#ifdef AUTOPOOL_RECORDER_DISABLED
    (void)hook, (void)address, (void)detail;
#else
    if (APREC_UNLIKELY(APREC_LOAD(aprec_running) ||
                       (hook >= APREC_DRAIN_BEGIN && APREC_LOAD(aprec_timing)))) {
        aprec_note(hook, (uintptr_t)address, detail);
    }
#endif
}

/* The hooks. `ref` is the address of the counted base: `this` in its methods. Call each before the count
 * changes. A `name` is the object's class, plain or from typeid; it may be NULL, and must outlive the
 * recording. */

/* In operator new; AUTOPOOL_RECORDER_OPERATORS calls it. `memory` may be NULL. */
static inline void autopool_record_allocated(void *memory, size_t bytes) {
    aprec_call(APREC_ALLOCATED, memory, bytes);
}
/* In each constructor of the base. A Ref that lies in no fresh allocation is not recorded. */
static inline void autopool_record_constructed(void *ref) {
    aprec_call(APREC_CONSTRUCTED, ref, 0);
}
/* In the destructor of the base. */
static inline void autopool_record_destroyed(const void *ref) {
    aprec_call(APREC_DESTROYED, ref, 0);
}
static inline void autopool_record_retain(const void *ref) {
    aprec_call(APREC_RETAINED, ref, 0);
}
static inline void autopool_record_release(const void *ref) {
    aprec_call(APREC_RELEASED, ref, 0);
}
/* Before the object is added to the pool, so that the pool's own allocations are left out. */
static inline void autopool_record_autorelease_begin(void) {
    aprec_call(APREC_AUTORELEASE_BEGIN, NULL, 0);
}
/* After the object has been added to the pool. */
static inline void autopool_record_autorelease(const void *ref, const char *name) {
    aprec_call(APREC_AUTORELEASED, ref, (uintptr_t)name);
}
/* In release, around all that it does once the count is 0. */
static inline void autopool_record_delete_begin(const void *ref, const char *name) {
    aprec_call(APREC_DELETE_BEGIN, ref, (uintptr_t)name);
}
static inline void autopool_record_delete_end(void) {
    aprec_call(APREC_DELETE_END, NULL, 0);
}
/* After any other allocation, and at its free. `memory` may be NULL. They may be called from inside malloc.
 */
static inline void autopool_record_malloc(void *memory, size_t bytes) {
    aprec_call(APREC_BLOCK_ALLOCATED, memory, bytes);
}
static inline void autopool_record_calloc(void *memory, size_t bytes) {
    aprec_call(APREC_BLOCK_ZEROED, memory, bytes);
}
static inline void autopool_record_free(void *memory) {
    aprec_call(APREC_BLOCK_FREED, memory, 0);
}
/* Where the stack of pools grows and shrinks. */
static inline void autopool_record_push(void) {
    aprec_call(APREC_PUSHED, NULL, 0);
}
static inline void autopool_record_pop(void) {
    aprec_call(APREC_POPPED, NULL, 0);
}
/* Around the loop that empties a pool. */
static inline void autopool_record_drain_begin(bool is_top_pool) {
    aprec_call(APREC_DRAIN_BEGIN, NULL, is_top_pool);
}
static inline void autopool_record_drain_end(void) {
    aprec_call(APREC_DRAIN_END, NULL, 0);
}
/* These two also write each frame's time to the file that POOLBENCH_FRAMES names, if it is set. They need no
 * other hook for that. The first is optional: without it, a frame's time includes the wait since the last
 * frame. */
static inline void autopool_record_frame_begin(void) {
    aprec_call(APREC_FRAME_BEGIN, NULL, 0);
}
/* Straight after the main loop's drain. */
static inline void autopool_record_frame_end(void) {
    aprec_call(APREC_FRAME_END, NULL, 0);
}

#ifdef __cplusplus
}
#endif
#endif
/* Write `AUTOPOOL_RECORDER_OPERATORS;` in the public part of the counted base class. It adds the operator new
 * that tells the recorder an object's size. Objects still come from the global operator new. */
#if defined(__cplusplus) && !defined(AUTOPOOL_RECORDER_OPERATORS)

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

#if defined(AUTOPOOL_RECORDER_IMPLEMENTATION) && !defined(AUTOPOOL_RECORDER_IMPLEMENTED)
#define AUTOPOOL_RECORDER_IMPLEMENTED

/* Two ready ways to call autopool_record_malloc and autopool_record_free. */
#ifndef APREC_ALLOCATIONS_H
#define APREC_ALLOCATIONS_H

/* Appends each call of a hook to the log, and starts and stops a recording. */
#ifndef APREC_LOG_H
#define APREC_LOG_H

/* Turns the log's events into the trace's steps.
 *
 * The recorder counts references as a replay will. Whatever the format cannot say falls back on two moves,
 * which keep the trace valid and every death in its frame:
 *  - an autorelease is left out or cancelled, and the drain's release is written as a plain one;
 *  - a destructor is inlined: its steps are written where they happen, not as its finally lines. In a drain,
 *    that is at the end of the last finalizer, or before the drain if none has run. */
#ifndef APREC_CONVERT_H
#define APREC_CONVERT_H

/* Writes each finished frame to the file. */
#ifndef APREC_FRAMES_H
#define APREC_FRAMES_H

/* Gives each logged use its ID and its place among the steps, and writes it. */
#ifndef APREC_USES_H
#define APREC_USES_H

/* Adds steps to the frame under way. */
#ifndef APREC_STEPS_H
#define APREC_STEPS_H

/* Turns classes and steps into lines of a trace. */
#ifndef APREC_TEXT_H
#define APREC_TEXT_H

/* A growing array and a hash table. */
#ifndef APREC_CONTAINERS_H
#define APREC_CONTAINERS_H

/* The limits and the state of a recording. */
#ifndef APREC_STATE_H
#define APREC_STATE_H

/* What differs between operating systems: the clock, threads and files. */
#ifndef APREC_SYSTEM_H
#define APREC_SYSTEM_H

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APREC_NS_PER_SECOND 1000000000U

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <io.h>
#include <sys/stat.h>
#include <windows.h>
#ifdef _MSC_VER
#pragma warning(disable : 4996) /* it calls getenv, strerror and _open unsafe */
#endif

static uint64_t aprec_now(void) {
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    const uint64_t ticks = (uint64_t)now.QuadPart, per_second = (uint64_t)frequency.QuadPart;
    return ticks / per_second * APREC_NS_PER_SECOND + ticks % per_second * APREC_NS_PER_SECOND / per_second;
}

static SRWLOCK aprec_mutex = SRWLOCK_INIT;
#define APREC_LOCK() AcquireSRWLockExclusive(&aprec_mutex)
#define APREC_UNLOCK() ReleaseSRWLockExclusive(&aprec_mutex)
#define APREC_THIS_THREAD() ((uintptr_t)GetCurrentThreadId())

#define APREC_CREATE(path)                                                                                   \
    _open(path, _O_WRONLY | _O_CREAT | _O_TRUNC | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE)
#define APREC_WRITE(file, text, bytes) _write(file, text, (unsigned)(bytes))
#define APREC_TRUNCATE(file, bytes) _chsize_s(file, (__int64)(bytes))
#define APREC_CLOSE(file) _close(file)
#else
#include <pthread.h>
#include <time.h>
#include <unistd.h>

static uint64_t aprec_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * APREC_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static pthread_mutex_t aprec_mutex = PTHREAD_MUTEX_INITIALIZER;
#define APREC_LOCK() pthread_mutex_lock(&aprec_mutex)
#define APREC_UNLOCK() pthread_mutex_unlock(&aprec_mutex)
#define APREC_THIS_THREAD() ((uintptr_t)pthread_self() + 1)

#define APREC_CREATE(path) open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
#define APREC_WRITE(file, text, bytes) write(file, text, bytes)
#define APREC_TRUNCATE(file, bytes) ftruncate(file, (off_t)(bytes))
#define APREC_CLOSE(file) close(file)
#endif

/* Returns 0, or the cause as an errno. */
static int aprec_write_all(int file, const char *text, size_t bytes) {
    enum { MOST_BYTES_AT_ONCE = 1 << 30 };
    while (bytes != 0) {
        const size_t part = bytes < MOST_BYTES_AT_ONCE ? bytes : (size_t)MOST_BYTES_AT_ONCE;
        const long written = (long)APREC_WRITE(file, text, part);
        if (written > 0) {
            text += written;
            bytes -= (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            return written == 0 ? ENOSPC : errno;
        }
    }
    return 0;
}

#endif

#ifdef AUTOPOOL_RECORDER_WATCH_MEMORY
enum { APREC_WATCHES_MEMORY = 1 };
#else
enum { APREC_WATCHES_MEMORY = 0 };
#endif

/* Within what poolbench reads. Each `finally` of a line counts as a step there. */
enum { APREC_MAX_STEPS = 200000000 / 3 };
enum { APREC_MAX_FRAME_USES = 20000000, APREC_MAX_TOUCHES = 20000000, APREC_MAX_PATTERN_TOUCHES = 64 };
enum { APREC_MAX_FRAMES = 2000000, APREC_MAX_POOL_DEPTH = 1000 };
enum { APREC_MAX_OBJECT_BYTES = 64 << 20, APREC_MAX_NAMED_CLASSES = 65000, APREC_NAME_BYTES = 96 };
/* Short of the depth at which a backend starts to put finalizers off. */
enum { APREC_MAX_FINALLY_DEPTH = 200 };
enum { APREC_MAX_FRAME_EVENTS = 1 << 25, APREC_FRESH_ALLOCATIONS = 64 };
enum { APREC_MAX_VISITED_BLOCK_BYTES = 4096 };
enum { APREC_PREFETCH_DISTANCE = 16, APREC_LINE_BYTES = 256 };

typedef struct aprec_array {
    void *items;
    size_t count;
    size_t capacity;
} aprec_array;

/* Open addressing, over slots that begin with a uint64_t key. Key 0 marks a free slot. */
typedef struct aprec_table {
    char *slots;
    size_t count;
    size_t capacity;
} aprec_table;

typedef struct aprec_event {
    uintptr_t address;
    uintptr_t detail;
    aprec_hook hook;
    bool from_other_thread;
} aprec_event;

/* Whose finalizer a step belongs to; 0 for none. If that object was itself made by a finalizer that the trace
 * has not yet run, `maker` is that one, and the line reads `finally MAKER finally OWNER STEP`. */
typedef struct aprec_place {
    uint32_t owner;
    uint32_t maker;
} aprec_place;

typedef enum aprec_verb {
    APREC_NEW,
    APREC_RETAIN,
    APREC_RELEASE,
    APREC_AUTORELEASE,
    APREC_PUSH,
    APREC_POP,
    APREC_DRAIN,
    APREC_OLD,
    APREC_MALLOC,
    APREC_CALLOC,
    APREC_FREE,
    APREC_REMOVED
} aprec_verb;

typedef struct aprec_step {
    aprec_place place;
    aprec_verb verb;
    uint32_t id;
} aprec_step;

typedef struct aprec_new_object {
    const char *name;
    uint32_t bytes;
} aprec_new_object;

/* The class of an object that was written without a name in an earlier frame. */
typedef struct aprec_rename {
    aprec_new_object type;
    uint32_t id;
} aprec_rename;

/* An allocation that is not a counted object. */
typedef struct aprec_block {
    uint64_t address;
    uint32_t id;
    uint32_t step;
    uint32_t bytes;
} aprec_block;

/* Sums over objects and watched frames. */
typedef struct aprec_visits {
    uint64_t watched;
    uint64_t visited; /* how many of those were touched at all */
    uint64_t lines, written_lines;
} aprec_visits;

typedef struct aprec_object {
    uint64_t address;
    uint32_t id;
    uint32_t owned;      /* references that no entry in the trace's pools stands for */
    uint32_t last_entry; /* its newest entry, from 1; 0 for none */
    uint32_t maker;      /* with `born_in`: see aprec_place */
    uint32_t born_in;
    aprec_new_object type;
    aprec_visits visits;
    bool is_counted; /* false on the stack, as a member, or while it dies */
    bool is_old;     /* made before the start; one of `owned` stands for all the references from before */
    bool inlined;    /* a replay may finalize it at another moment, so it gets no finally lines */
} aprec_object;

/* An autorelease that is in the trace and has not been drained. */
typedef struct aprec_entry {
    uintptr_t address; /* 0 once drained or cancelled */
    uint32_t step;
    uint32_t previous; /* the same object's entry before this one */
} aprec_entry;

typedef struct aprec_level {
    uint32_t first_entry;
    uint32_t reopened_by; /* the `push` that follows a drain in mid-frame, or 0 */
} aprec_level;

/* A destructor or a drain that is running. */
typedef struct aprec_scope {
    aprec_place place;
    uint32_t release_at_end; /* the ID whose release set it off, written after its finally lines */
    bool moved;              /* its steps are written a little earlier than they happened */
} aprec_scope;

typedef struct aprec_class {
    uint64_t key;
    const char *name;
    uint32_t bytes;
    uint32_t label; /* where its name in the trace stands in `labels`, from 1 */
} aprec_class;

typedef struct aprec_allocation {
    uintptr_t start;
    uintptr_t bytes;
} aprec_allocation;

/* See patterns.h. */
typedef struct aprec_touch {
    uint16_t offset;
    uint16_t instruction;
    uint8_t work;
    bool is_write;
} aprec_touch;

typedef struct aprec_open_use {
    uintptr_t key; /* in the table of blocks or objects */
    uint32_t wait;
    uint32_t touch_count;
    aprec_touch touches[APREC_MAX_PATTERN_TOUCHES];
} aprec_open_use;

typedef struct aprec_logged_use {
    uintptr_t key;
    uint32_t events_before;
    uint32_t pattern;
    uint32_t bytes; /* that the pattern needs */
} aprec_logged_use;

/* All of this belongs to the frame thread. */
static struct aprec_state {
    aprec_array log;

    aprec_table objects, blocks;
    aprec_allocation fresh[APREC_FRESH_ALLOCATIONS];
    size_t fresh_count;
    aprec_array entries, levels, scopes;
    aprec_array delayed_events; /* other threads' events, while a scope is open */
    aprec_table delayed_addresses;
    size_t levels_popped, levels_pushed; /* by the engine, and not yet in the trace */
    uint32_t first_entry_of_drain;
    uint32_t outer_steps; /* those that are no finally line */

    aprec_table spans;
    aprec_array owners, pieces;
    uint32_t free_piece; /* its number, or 0 */

    aprec_open_use open_use;
    aprec_table patterns, instructions;
    uint64_t touch_count, declared_touches, work;
    aprec_array logged_uses, uses, uses_before;
    aprec_table use_places;
    size_t converted_uses;
    size_t uses_written; /* a `repeat` counts as one */

    aprec_table visits;
    uint64_t drawn_lines;

    aprec_array steps, new_objects, renames; /* of the frame under way */
    aprec_table classes, label_hashes;
    aprec_array labels, text;
    uint64_t file_bytes;
    uint32_t steps_written, ids_written, frames_written;
    int file;
    int write_error;

    bool draining; /* the outermost scope is a drain that the trace will have */
    bool is_adding_to_pool;
    bool failed;
    /* The recorder is running, so an allocation is its own. Atomic, or a compiler may drop the stores around
     * a call of realloc. */
    APREC_SHARED bool is_busy;
} aprec;

APREC_SHARED bool aprec_running;
/* Not a thread-local flag: on some systems the first use of one calls malloc, which may call a hook. */
static APREC_SHARED uintptr_t aprec_frame_thread;
static char aprec_message[512];

/* Shared between threads, under the lock. */
static bool aprec_started;
static aprec_array aprec_inbox;
static bool aprec_inbox_overflowed;
static APREC_SHARED bool aprec_inbox_has_events;

static void aprec_fail(const char *cause) {
    if (!aprec.failed) {
        aprec.failed = true;
        APREC_STORE(aprec_running, false);
        snprintf(aprec_message, sizeof aprec_message, "the recording ended after %lu whole frames: %s",
                 (unsigned long)aprec.frames_written, cause);
    }
}

#endif

#define APREC_ITEMS(type, array) ((type *)(array).items)
#define APREC_LAST(type, array) (APREC_ITEMS(type, array) + (array).count - 1)
#define APREC_APPEND(type, array) ((type *)aprec_append(&(array), sizeof(type), 1))

APREC_NOINLINE static bool aprec_grow(aprec_array *array, size_t item_bytes, size_t more) {
    const size_t capacity = array->capacity + (array->capacity > more ? array->capacity : more + 64);
    void *const items =
        capacity < (size_t)-1 / 2 / item_bytes ? realloc(array->items, capacity * item_bytes) : NULL;
    if (items != NULL) {
        array->items = items;
        array->capacity = capacity;
    }
    return items != NULL;
}

/* Out of memory, ends the recording and returns NULL. */
static inline void *aprec_append(aprec_array *array, size_t item_bytes, size_t count) {
    if (array->capacity - array->count < count && !aprec_grow(array, item_bytes, count)) {
        aprec_fail("out of memory");
        return NULL;
    }
    array->count += count;
    return (char *)array->items + (array->count - count) * item_bytes;
}

static inline uint64_t aprec_hash(uint64_t so_far, uint64_t value) {
    return (so_far ^ (so_far >> 29) ^ value) * 0x9E3779B97F4A7C15ULL;
}

static inline size_t aprec_first_index(const aprec_table *table, uint64_t key) {
    return (size_t)((key * 0x9E3779B97F4A7C15ULL) >> 33) & (table->capacity - 1);
}

static inline uint64_t *aprec_slot(const aprec_table *table, size_t slot_bytes, size_t index) {
    return (uint64_t *)(void *)(table->slots + index * slot_bytes);
}

static inline uint64_t *aprec_probe(const aprec_table *table, size_t slot_bytes, uint64_t key) {
    for (size_t index = aprec_first_index(table, key);; index = (index + 1) & (table->capacity - 1)) {
        uint64_t *const slot = aprec_slot(table, slot_bytes, index);
        if (*slot == key || *slot == 0) {
            return slot;
        }
    }
}

static inline void *aprec_find(const aprec_table *table, size_t slot_bytes, uint64_t key) {
    uint64_t *const slot = table->count != 0 ? aprec_probe(table, slot_bytes, key) : NULL;
    return slot != NULL && *slot != 0 ? slot : NULL;
}

APREC_NOINLINE static bool aprec_rehash(aprec_table *table, size_t slot_bytes) {
    aprec_table larger = *table;
    larger.capacity = table->capacity != 0 ? 2 * table->capacity : 64;
    larger.slots = (char *)calloc(larger.capacity, slot_bytes);
    if (larger.slots == NULL) {
        aprec_fail("out of memory");
        return false;
    }
    for (size_t index = 0; index < table->capacity; ++index) {
        const uint64_t *const slot = aprec_slot(table, slot_bytes, index);
        if (*slot != 0) {
            memcpy(aprec_probe(&larger, slot_bytes, *slot), slot, slot_bytes);
        }
    }
    free(table->slots);
    *table = larger;
    return true;
}

/* The key's slot; a new one is zero but for the key. Out of memory, ends the recording and returns NULL. */
static inline void *aprec_insert(aprec_table *table, size_t slot_bytes, uint64_t key) {
    if (table->count >= table->capacity / 4 && !aprec_rehash(table, slot_bytes)) {
        return NULL;
    }
    uint64_t *const slot = aprec_probe(table, slot_bytes, key);
    table->count += *slot == 0;
    *slot = key;
    return slot;
}

/* Closes the gap, so that the table never fills with tombstones. */
static inline void aprec_erase(aprec_table *table, size_t slot_bytes, const void *slot) {
    const size_t mask = table->capacity - 1;
    size_t gap = (size_t)((const char *)slot - table->slots) / slot_bytes;
    for (size_t index = (gap + 1) & mask; *aprec_slot(table, slot_bytes, index) != 0;
         index = (index + 1) & mask) {
        const uint64_t *const next = aprec_slot(table, slot_bytes, index);
        if (((index - aprec_first_index(table, *next)) & mask) >= ((index - gap) & mask)) {
            memcpy(aprec_slot(table, slot_bytes, gap), next, slot_bytes);
            gap = index;
        }
    }
    memset(aprec_slot(table, slot_bytes, gap), 0, slot_bytes);
    table->count -= 1;
}

static inline aprec_object *aprec_object_at(uintptr_t address) {
    return (aprec_object *)aprec_find(&aprec.objects, sizeof(aprec_object), address);
}

static inline aprec_block *aprec_block_at(uintptr_t address) {
    return (aprec_block *)aprec_find(&aprec.blocks, sizeof(aprec_block), address);
}

#endif

static inline char *aprec_put_text(char *at, const char *text) {
    while (*text != '\0') {
        *at++ = *text++;
    }
    return at;
}

static inline char *aprec_put_number(char *at, uint32_t number) {
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    char *end = at + 1;
    for (uint64_t bound = 10; number >= bound; bound *= 10) {
        ++end;
    }
    char *digit = end;
    for (; number >= 100; number /= 100) {
        digit -= 2;
        memcpy(digit, pairs + 2 * (size_t)(number % 100), 2);
    }
    digit[-1] = pairs[2 * number + 1];
    *at = pairs[2 * number + (number < 10)];
    return end;
}

static inline char *aprec_put_field(char *at, uint32_t number) {
    *at = ' ';
    return aprec_put_number(at + 1, number);
}

static char *aprec_put_long_number(char *at, uint64_t number) {
    if (number >= 10) {
        at = aprec_put_long_number(at, number / 10);
    }
    *at = (char)('0' + number % 10);
    return at + 1;
}

static inline bool aprec_is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* "N7cocos2d6SpriteE" and "class cocos2d::Sprite" both give "Sprite". */
static char *aprec_put_class_name(char *at, const char *name) {
    size_t length = strlen(name);
    const char *const end = name + length;
    const char *part = name + (name[0] == '*');
    for (part += part[0] == 'N'; aprec_is_digit(*part);) {
        char *after = NULL;
        const unsigned long letters = strtoul(part, &after, 10);
        if (letters > (unsigned long)(end - after)) {
            break;
        }
        name = after;
        length = letters;
        part = after + letters;
    }
    char *const start = at;
    for (size_t i = 0; i < length && name[i] != '<'; ++i) {
        const char letter = name[i];
        if (letter == ':' || letter == ' ') {
            at = start;
        } else if (at - start < APREC_NAME_BYTES) {
            const bool plain = ((letter | 32) >= 'a' && (letter | 32) <= 'z') || aprec_is_digit(letter);
            *at = (char)(plain && (at != start || !aprec_is_digit(letter)) ? letter : '_');
            at += 1;
        }
    }
    return at != start ? at : aprec_put_text(at, "object");
}

/* Returns where the label stands. A label holds the size, so each is declared once. */
APREC_NOINLINE static uint32_t aprec_declare_class(aprec_new_object birth) {
    char label[APREC_LINE_BYTES / 2];
    char *end = aprec_put_class_name(label, birth.name != NULL ? birth.name : "");
    *end++ = '_';
    end = aprec_put_number(end, birth.bytes);
    *end++ = '\0';

    uint64_t hash = 0;
    for (const char *letter = label; letter != end; ++letter) {
        hash = aprec_hash(hash, (unsigned char)*letter);
    }
    aprec_class *const known = (aprec_class *)aprec_insert(&aprec.label_hashes, sizeof *known, hash | 1);
    if (known != NULL && known->label == 0) {
        char line[APREC_LINE_BYTES];
        const int length = snprintf(line, sizeof line, "class %s %lu\n", label, (unsigned long)birth.bytes);
        char *const kept = (char *)aprec_append(&aprec.labels, 1, (size_t)(end - label));
        char *const written = (char *)aprec_append(&aprec.text, 1, (size_t)length);
        if (kept != NULL && written != NULL) {
            memcpy(kept, label, (size_t)(end - label));
            memcpy(written, line, (size_t)length);
            known->label = (uint32_t)(kept - APREC_ITEMS(char, aprec.labels)) + 1;
        }
    }
    return known != NULL ? known->label : 0;
}

static inline const char *aprec_label(aprec_new_object birth) {
    if (aprec.label_hashes.count >= APREC_MAX_NAMED_CLASSES) {
        uint32_t rounded = 16;
        while (rounded < birth.bytes) {
            rounded *= 2;
        }
        birth.name = NULL;
        birth.bytes = rounded;
    }
    const uint64_t key = ((uint64_t)(uintptr_t)birth.name * 0x9E3779B1U + 2 * (uint64_t)birth.bytes) | 1;
    aprec_class *const type = (aprec_class *)aprec_insert(&aprec.classes, sizeof *type, key);
    if (type != NULL && (type->label == 0 || type->name != birth.name || type->bytes != birth.bytes)) {
        type->name = birth.name;
        type->bytes = birth.bytes;
        type->label = aprec_declare_class(birth);
    }
    return type != NULL && type->label != 0 ? APREC_ITEMS(char, aprec.labels) + type->label - 1 : NULL;
}

static inline char *aprec_put_finally(char *at, uint32_t id) {
    if (id != 0) {
        static const char word[] = "finally ";
        memcpy(at, word, sizeof word);
        at = aprec_put_number(at + sizeof word - 1, id);
        *at++ = ' ';
    }
    return at;
}

/* Room for one more line, which aprec_end_line closes. NULL when out of memory. */
static inline char *aprec_begin_line(void) {
    return (char *)aprec_append(&aprec.text, 1, APREC_LINE_BYTES);
}

/* As much room again, after `at`. */
static inline char *aprec_extend_line(const char *at) {
    aprec.text.count = (size_t)(at - APREC_ITEMS(char, aprec.text));
    return aprec_begin_line();
}

static inline void aprec_end_line(char *at) {
    *at++ = '\n';
    aprec.text.count = (size_t)(at - APREC_ITEMS(char, aprec.text));
}

/* Only for an ID of the frame under way. */
static inline aprec_new_object *aprec_new_object_of(uint32_t id) {
    return APREC_ITEMS(aprec_new_object, aprec.new_objects) + (id - aprec.ids_written - 1);
}

static void aprec_format_rename(const aprec_rename *rename) {
    const char *const label = aprec_label(rename->type);
    char *at = label != NULL ? aprec_begin_line() : NULL;
    if (at != NULL) {
        at = aprec_put_number(aprec_put_text(at, "rename "), rename->id);
        aprec_end_line(aprec_put_text(aprec_put_text(at, " "), label));
    }
}

static inline void aprec_format_step(const aprec_step *step) {
    static const struct {
        char text[15];
        unsigned char length;
    } verbs[] = {{"new ", 4},  {"retain ", 7}, {"release ", 8}, {"autorelease ", 12}, {"push", 4}, {"pop", 3},
                 {"drain", 5}, {"old ", 4},    {"malloc ", 7},  {"calloc ", 7},       {"free ", 5}};
    const char *const label = step->verb == APREC_NEW || step->verb == APREC_OLD
                                  ? aprec_label(*aprec_new_object_of(step->id))
                                  : NULL;
    char *at = aprec_begin_line();
    if (at == NULL) {
        return;
    }
    at = aprec_put_finally(aprec_put_finally(at, step->place.maker), step->place.owner);
    memcpy(at, &verbs[step->verb], sizeof verbs[0]);
    at += verbs[step->verb].length;
    if (step->id != 0) {
        at = aprec_put_number(at, step->id);
    }
    if (label != NULL) {
        *at++ = ' ';
        at = aprec_put_text(at, label);
    } else if (step->verb == APREC_MALLOC || step->verb == APREC_CALLOC) {
        at = aprec_put_field(at, aprec_new_object_of(step->id)->bytes);
    }
    aprec_end_line(at);
}

#endif

static inline aprec_scope aprec_current_scope(void) {
    static const aprec_scope outermost = {{0, 0}, 0, false};
    return aprec.scopes.count != 0 ? *APREC_LAST(aprec_scope, aprec.scopes) : outermost;
}

/* Returns the step's number, from 1. */
static inline uint32_t aprec_add_step(aprec_verb verb, uint32_t id) {
    aprec_step *const step = APREC_APPEND(aprec_step, aprec.steps);
    if (step != NULL) {
        step->place = aprec_current_scope().place;
        step->verb = verb;
        step->id = id;
        aprec.outer_steps += step->place.owner == 0;
    }
    return aprec.steps_written + (uint32_t)aprec.steps.count;
}

/* False if the step is already in the file. */
static bool aprec_remove_step(uint32_t step) {
    if (step > aprec.steps_written) {
        APREC_ITEMS(aprec_step, aprec.steps)[step - aprec.steps_written - 1].verb = APREC_REMOVED;
    }
    return step > aprec.steps_written;
}

/* Returns 0 when out of memory. */
static inline uint32_t aprec_take_id(uintptr_t bytes) {
    aprec_new_object *const added = APREC_APPEND(aprec_new_object, aprec.new_objects);
    if (added == NULL) {
        return 0;
    }
    added->name = NULL;
    added->bytes = bytes < APREC_MAX_OBJECT_BYTES ? (uint32_t)bytes : (uint32_t)APREC_MAX_OBJECT_BYTES;
    return aprec.ids_written + (uint32_t)aprec.new_objects.count;
}

#endif

typedef struct aprec_use {
    uint32_t id;
    uint32_t pattern;
    uint32_t steps_before; /* in its frame */
    aprec_place place;
} aprec_use;

typedef struct aprec_use_place {
    uint64_t key;
    size_t index; /* in `aprec.uses_before` */
} aprec_use_place;

/* Those that came before the log's event of this index. The pool's own are left to the backend under test. */
static void aprec_convert_uses(size_t event) {
    const bool is_pool_code = aprec.is_adding_to_pool || (aprec.draining && aprec.scopes.count == 1);
    const aprec_logged_use *const logged = APREC_ITEMS(aprec_logged_use, aprec.logged_uses);
    for (; aprec.converted_uses < aprec.logged_uses.count &&
           logged[aprec.converted_uses].events_before <= event;
         ++aprec.converted_uses) {
        const aprec_logged_use use = logged[aprec.converted_uses];
        const aprec_block *const block = aprec_block_at(use.key);
        const aprec_object *const object = block == NULL ? aprec_object_at(use.key) : NULL;
        const uint32_t id = block != NULL ? block->id : (object != NULL ? object->id : 0);
        const uint32_t bytes = block != NULL ? block->bytes : (object != NULL ? object->type.bytes : 0);
        aprec_use *const added =
            id != 0 && use.bytes <= bytes && !is_pool_code ? APREC_APPEND(aprec_use, aprec.uses) : NULL;
        if (added != NULL) {
            added->id = id;
            added->pattern = use.pattern;
            added->steps_before = (uint32_t)aprec.steps.count;
            added->place = aprec_current_scope().place;
        }
    }
}

/* A block that turned out to be an object has no line. */
static void aprec_drop_uses_of_removed_blocks(void) {
    aprec_use *const uses = APREC_ITEMS(aprec_use, aprec.uses);
    size_t kept = 0;
    for (size_t i = 0; i < aprec.uses.count; ++i) {
        if (uses[i].id <= aprec.ids_written || aprec_new_object_of(uses[i].id)->bytes != 0) {
            uses[kept++] = uses[i];
        }
    }
    aprec.uses.count = kept;
}

static inline uint64_t aprec_use_key(const aprec_array *uses, size_t index) {
    const aprec_use *const use = APREC_ITEMS(aprec_use, *uses) + index;
    return (uint64_t)use->pattern << 32 | use->id;
}

typedef struct aprec_repeat {
    size_t first_before, count;
} aprec_repeat;

/* The uses from `first` on, and short of `end`, that the frame before had in the same order. */
static aprec_repeat aprec_find_repeat(size_t first, size_t end) {
    const aprec_use_place *const place = (const aprec_use_place *)aprec_find(
        &aprec.use_places, sizeof *place, aprec_use_key(&aprec.uses, first));
    aprec_repeat found = {place != NULL ? place->index : aprec.uses_before.count, 0};
    while (first + found.count < end && found.first_before + found.count < aprec.uses_before.count &&
           aprec_use_key(&aprec.uses, first + found.count) ==
               aprec_use_key(&aprec.uses_before, found.first_before + found.count)) {
        ++found.count;
    }
    return found;
}

/* Writes one line for uses of the same place, from `first` on and short of `end`. Returns the next use. */
static size_t aprec_format_use_line(char *at, size_t first, size_t end) {
    enum { MOST_LISTED = 9, LEAST_REPEATED = 3 };
    const aprec_use *const uses = APREC_ITEMS(aprec_use, aprec.uses);
    const aprec_place place = uses[first].place;
    size_t next = first;
    for (; next < end && next - first < MOST_LISTED; ++next, ++aprec.uses_written) {
        const aprec_repeat repeat = aprec_find_repeat(next, place.owner == 0 ? end : next);
        if (repeat.count >= LEAST_REPEATED && next == first) {
            at = aprec_put_field(aprec_put_text(at, "repeat"), (uint32_t)repeat.first_before + 1);
            aprec_end_line(aprec_put_field(at, (uint32_t)repeat.count));
            aprec.uses_written += 1;
            return first + repeat.count;
        }
        if (repeat.count >= LEAST_REPEATED) {
            break;
        }
        if (next == first) {
            at = aprec_put_text(aprec_put_finally(aprec_put_finally(at, place.maker), place.owner), "use");
        }
        at = aprec_put_field(aprec_put_field(at, uses[next].id), uses[next].pattern);
    }
    aprec_end_line(at);
    return next;
}

/* Writes the uses from `first` on that come before this step; before the drain, all that are left. Returns
 * the next one. */
static size_t aprec_format_uses(size_t first, size_t step) {
    const aprec_use *const uses = APREC_ITEMS(aprec_use, aprec.uses);
    const size_t most_steps_before = step + 1 < aprec.steps.count ? step : aprec.steps.count;
    for (size_t end = first; first < aprec.uses.count && uses[first].steps_before <= most_steps_before;) {
        const aprec_place place = uses[first].place;
        while (end < aprec.uses.count && uses[end].steps_before <= most_steps_before &&
               uses[end].place.owner == place.owner && uses[end].place.maker == place.maker) {
            ++end;
        }
        char *const at = aprec_begin_line();
        if (at == NULL) {
            break;
        }
        first = aprec_format_use_line(at, first, end);
    }
    return first;
}

static void aprec_keep_uses_for_next_frame(void) {
    aprec_use *const uses = APREC_ITEMS(aprec_use, aprec.uses);
    const aprec_array spare = aprec.uses_before;
    aprec.uses_before = aprec.uses;
    aprec.uses_before.count = 0;
    for (size_t i = 0; i < aprec.uses.count; ++i) {
        if (uses[i].place.owner == 0) {
            uses[aprec.uses_before.count++] = uses[i];
        }
    }
    aprec.uses = spare;
    aprec.uses.count = 0;
    if (aprec.use_places.count != 0) {
        memset(aprec.use_places.slots, 0, aprec.use_places.capacity * sizeof(aprec_use_place));
        aprec.use_places.count = 0;
    }
    for (size_t i = aprec.uses_before.count; i-- > 0 && !aprec.failed;) {
        aprec_use_place *const place = (aprec_use_place *)aprec_insert(&aprec.use_places, sizeof *place,
                                                                       aprec_use_key(&aprec.uses_before, i));
        if (place != NULL) {
            place->index = i;
        }
    }
}

#endif

/* Writes all of it or none, so that the file ends with a whole frame. */
static void aprec_write(const char *text, size_t bytes) {
    const int error = aprec.failed ? 0 : aprec_write_all(aprec.file, text, bytes);
    if (error != 0) {
        aprec.write_error = error;
        aprec_fail(strerror(error));
        if (APREC_TRUNCATE(aprec.file, aprec.file_bytes) != 0) {
            return; /* a pipe or a device: the reader will skip the torn frame */
        }
    }
    aprec.file_bytes += bytes;
}

static void aprec_write_frame(uint64_t frame_ns, uint64_t drain_ns) {
    if (aprec.frames_written == APREC_MAX_FRAMES ||
        (uint64_t)aprec.steps_written + aprec.steps.count + aprec.uses_written + aprec.uses.count >
            APREC_MAX_STEPS ||
        aprec.declared_touches > APREC_MAX_TOUCHES) {
        aprec_fail("the trace is as long as poolbench can read");
    }
    for (size_t i = 0; i < aprec.renames.count && !aprec.failed; ++i) {
        aprec_format_rename(APREC_ITEMS(aprec_rename, aprec.renames) + i);
    }
    aprec_drop_uses_of_removed_blocks();
    for (size_t i = 0, use = 0; i < aprec.steps.count && !aprec.failed; ++i) {
        use = use < aprec.uses.count ? aprec_format_uses(use, i) : use;
        const aprec_step *const step = APREC_ITEMS(aprec_step, aprec.steps) + i;
        if (step->verb != APREC_REMOVED) {
            aprec_format_step(step);
        }
    }
    /* Watching makes a game several times slower, so its times would mislead. */
    char *at = APREC_WATCHES_MEMORY ? NULL : aprec_begin_line();
    if (at != NULL) {
        at = aprec_put_long_number(aprec_put_text(at, "#@ frame "), frame_ns);
        aprec_end_line(aprec_put_long_number(aprec_put_text(at, " "), drain_ns));
    }
    aprec_write(APREC_ITEMS(char, aprec.text), aprec.text.count);
    aprec.text.count = 0;
    aprec_keep_uses_for_next_frame();
    aprec.frames_written += 1;
    aprec.steps_written += (uint32_t)aprec.steps.count;
    aprec.ids_written += (uint32_t)aprec.new_objects.count;
    aprec.steps.count = aprec.new_objects.count = aprec.renames.count = 0;
}

#endif
/* Follows the stack of pools, and their drains. */
#ifndef APREC_POOLS_H
#define APREC_POOLS_H

/* Follows each object's references, and its entries in pools. */
#ifndef APREC_OBJECTS_H
#define APREC_OBJECTS_H

/* Follows the allocations that are not counted objects. */
#ifndef APREC_BLOCKS_H
#define APREC_BLOCKS_H

static inline void aprec_on_block_freed(uintptr_t address) {
    const aprec_block *const block = aprec_block_at(address);
    if (block != NULL) {
        aprec_add_step(APREC_FREE, block->id);
        aprec_erase(&aprec.blocks, sizeof *block, block);
    }
}

static inline void aprec_on_block_allocated(const aprec_event *event, size_t following) {
    aprec_on_block_freed(event->address); /* resized in place, or freed where no hook saw it */
    const bool is_object =
        following != 0 && event[1].hook == APREC_ALLOCATED && event[1].address == event->address;
    if (event->address == 0 || is_object || aprec.is_adding_to_pool) {
        return;
    }
    aprec_block *const block = (aprec_block *)aprec_insert(&aprec.blocks, sizeof *block, event->address);
    if (block != NULL) {
        block->id = aprec_take_id(event->detail);
        block->bytes = block->id != 0 ? aprec_new_object_of(block->id)->bytes : 0;
        block->step =
            aprec_add_step(event->hook == APREC_BLOCK_ZEROED ? APREC_CALLOC : APREC_MALLOC, block->id);
    }
}

#endif
/* Adds up, by class, how much of each surviving object a frame reads and writes. A replay does not need this,
 * but a workload file that is made from the trace does. */
#ifndef APREC_VISITS_H
#define APREC_VISITS_H

/* Turns the frame thread's loads and stores into uses, while the game runs.
 *
 * A touch is the first access to a line that the processor's first cache would not have, wherever in a line
 * the allocation starts. So a replay pays for the extra lines of a badly aligned object. All other accesses
 * count as work. A use is a row of touches in one allocation, and its pattern is what they do there. */
#ifndef APREC_PATTERNS_H
#define APREC_PATTERNS_H

/* Finds the allocation that an address lies in, while the game runs. The tables of objects and blocks cannot
 * tell, since they follow the log a frame later. */
#ifndef APREC_WATCHED_H
#define APREC_WATCHED_H

enum { APREC_WORD_BYTES = 8, APREC_SPAN_WORDS = 64, APREC_SPAN_BYTES = APREC_SPAN_WORDS * APREC_WORD_BYTES };
/* An allocation may start at any multiple of 16 bytes, so at four places in a cache line. */
enum { APREC_ALIGNMENT = 16, APREC_PLACES_IN_LINE = 4 };

/* An allocation, or 4 KB of a larger one. Each mask has a bit for each 64 bytes from `start`, so that nothing
 * depends on where the memory lies. */
typedef struct aprec_piece {
    uintptr_t start;
    uintptr_t key;   /* by which the table of objects or blocks knows it; 0 if its uses are not recorded */
    uintptr_t bytes; /* to the end of the allocation; 0 in a free piece, whose `key` is the next free one */
    uint64_t cached[APREC_PLACES_IN_LINE]; /* the lines that the first cache still has, for each start */
    uint64_t touched;                      /* with `written`: for visits.h */
    uint64_t written;
    uint64_t last_access; /* these three are numbers of touches */
    uint64_t last_touch;
    uint64_t found_by; /* the touch that read a pointer to it */
    uint32_t born_in;
    uint8_t last_line; /* of `last_touch` */
    bool is_object;
} aprec_piece;

typedef struct aprec_span {
    uint64_t key;
    size_t owners_end; /* in `aprec.owners`, which has the number of a piece, or 0, for each word */
} aprec_span;

/* NULL if nothing near the address was ever watched. */
static inline uint32_t *aprec_owner_of(uintptr_t address, bool adds) {
    const uint64_t key = (uint64_t)(address / APREC_SPAN_BYTES) + 1;
    aprec_span *const span = (aprec_span *)(adds ? aprec_insert(&aprec.spans, sizeof *span, key)
                                                 : aprec_find(&aprec.spans, sizeof *span, key));
    if (span != NULL && span->owners_end == 0) {
        void *const owners = aprec_append(&aprec.owners, sizeof(uint32_t), APREC_SPAN_WORDS);
        if (owners == NULL) {
            return NULL;
        }
        memset(owners, 0, APREC_SPAN_WORDS * sizeof(uint32_t));
        span->owners_end = aprec.owners.count;
    }
    return span != NULL ? APREC_ITEMS(uint32_t, aprec.owners) + span->owners_end - APREC_SPAN_WORDS +
                              address % APREC_SPAN_BYTES / APREC_WORD_BYTES
                        : NULL;
}

static inline aprec_piece *aprec_piece_at(uintptr_t address) {
    const uint32_t *const owner = aprec_owner_of(address, false);
    aprec_piece *const piece =
        owner != NULL && *owner != 0 ? APREC_ITEMS(aprec_piece, aprec.pieces) + *owner - 1 : NULL;
    /* An owner is never cleared, so its piece may be gone. */
    return piece != NULL && address - piece->start < piece->bytes &&
                   address - piece->start < APREC_MAX_VISITED_BLOCK_BYTES
               ? piece
               : NULL;
}

/* With the pieces that follow it. */
static void aprec_forget_pieces(aprec_piece *piece) {
    while (piece != NULL) {
        const uintptr_t next = piece->start + APREC_MAX_VISITED_BLOCK_BYTES;
        const bool has_next = piece->bytes > APREC_MAX_VISITED_BLOCK_BYTES;
        piece->bytes = 0;
        piece->key = aprec.free_piece;
        aprec.free_piece = (uint32_t)(piece - APREC_ITEMS(aprec_piece, aprec.pieces)) + 1;
        piece = has_next ? aprec_piece_at(next) : NULL;
    }
}

static void aprec_add_piece(uintptr_t start, uintptr_t bytes, uintptr_t key) {
    uint32_t number = aprec.free_piece;
    if (number != 0) {
        aprec.free_piece = (uint32_t)APREC_ITEMS(aprec_piece, aprec.pieces)[number - 1].key;
    } else if (APREC_APPEND(aprec_piece, aprec.pieces) != NULL) {
        number = (uint32_t)aprec.pieces.count;
    } else {
        return;
    }
    aprec_piece *const piece = APREC_ITEMS(aprec_piece, aprec.pieces) + number - 1;
    memset(piece, 0, sizeof *piece);
    piece->start = start;
    piece->key = key;
    piece->bytes = bytes;
    piece->born_in = aprec.frames_written;
    uint32_t *owner = NULL;
    for (uintptr_t at = 0; at < bytes && at < APREC_MAX_VISITED_BLOCK_BYTES; at += APREC_WORD_BYTES) {
        owner = at == 0 || (start + at) % APREC_SPAN_BYTES < APREC_WORD_BYTES
                    ? aprec_owner_of(start + at, true)
                    : owner + 1;
        if (owner == NULL) {
            return;
        }
        *owner = number;
    }
}

static void aprec_watch_allocation(uintptr_t start, uintptr_t bytes) {
    aprec_forget_pieces(aprec_piece_at(start)); /* resized in place, or freed where no hook saw it */
    for (uintptr_t at = 0; start != 0 && at < bytes && at < APREC_MAX_OBJECT_BYTES && !aprec.failed;
         at += APREC_MAX_VISITED_BLOCK_BYTES) {
        aprec_add_piece(start + at, bytes - at, bytes <= APREC_MAX_VISITED_BLOCK_BYTES ? start : 0);
    }
}

/* For each hook that the frame thread calls. */
static void aprec_watch_event(aprec_hook hook, uintptr_t address, uintptr_t detail) {
    if (hook == APREC_BLOCK_ALLOCATED || hook == APREC_BLOCK_ZEROED || hook == APREC_ALLOCATED) {
        aprec_watch_allocation(address, detail);
    }
    aprec_piece *const piece = aprec_piece_at(address);
    if (piece == NULL) {
        return;
    }
    if (hook == APREC_ALLOCATED) {
        piece->is_object = true;
        piece->key = 0;
    } else if (hook == APREC_CONSTRUCTED && piece->is_object && piece->key == 0) {
        piece->key = address;
    } else if (hook == APREC_BLOCK_FREED
                   ? piece->start == address
                   : hook == APREC_DESTROYED && piece->is_object && piece->key == address) {
        aprec_forget_pieces(piece);
    }
}

#endif

enum { APREC_CACHE_LINE_BYTES = 64, APREC_CACHED_TOUCHES = 256, APREC_MAX_WAIT = 63, APREC_MAX_WORK = 255 };

/* A pattern or an instruction. */
typedef struct aprec_numbered {
    uint64_t key;
    uint32_t number; /* from 1 */
    uint32_t bytes;  /* that a pattern needs */
} aprec_numbered;

static void aprec_declare_pattern(aprec_numbered *pattern) {
    pattern->number = (uint32_t)aprec.patterns.count;
    aprec.declared_touches += aprec.open_use.touch_count;
    char *at = aprec_begin_line();
    if (at != NULL) {
        at = aprec_put_field(aprec_put_field(aprec_put_text(at, "pattern"), pattern->number),
                             aprec.open_use.wait);
    }
    for (uint32_t i = 0; at != NULL && i < aprec.open_use.touch_count; ++i) {
        const aprec_touch touch = aprec.open_use.touches[i];
        at = aprec_put_field(aprec_put_text(at, touch.is_write ? " write" : " read"), touch.offset);
        at = aprec_extend_line(aprec_put_field(aprec_put_field(at, touch.work), touch.instruction));
        pattern->bytes = touch.offset < pattern->bytes ? pattern->bytes : touch.offset + 1U;
    }
    if (at != NULL) {
        aprec_end_line(at);
    }
}

/* Before each event, since the use must keep its place among them. */
static void aprec_close_use(void) {
    if (aprec.open_use.touch_count == 0) {
        return;
    }
    uint64_t hash = aprec.open_use.wait;
    for (uint32_t i = 0; i < aprec.open_use.touch_count; ++i) {
        const aprec_touch touch = aprec.open_use.touches[i];
        hash = aprec_hash(hash, (uint64_t)touch.offset << 48 | (uint64_t)touch.instruction << 32 |
                                    (uint64_t)touch.work << 24 | (uint64_t)touch.is_write << 16);
    }
    aprec_numbered *const pattern =
        (aprec_numbered *)aprec_insert(&aprec.patterns, sizeof *pattern, hash | 1);
    if (pattern != NULL && pattern->number == 0) {
        aprec_declare_pattern(pattern);
    }
    if (aprec.logged_uses.count == APREC_MAX_FRAME_USES) {
        aprec_fail("a frame touches too much; is autopool_record_frame_end called?");
    }
    aprec_logged_use *const use = aprec.failed ? NULL : APREC_APPEND(aprec_logged_use, aprec.logged_uses);
    if (use != NULL && pattern != NULL) {
        use->key = aprec.open_use.key;
        use->events_before = (uint32_t)aprec.log.count;
        use->pattern = pattern->number;
        use->bytes = pattern->bytes;
    }
    aprec.open_use.touch_count = 0;
}

static void aprec_add_touch(aprec_piece *piece, uintptr_t offset, bool is_write, uintptr_t code) {
    if (aprec.open_use.key != piece->key || aprec.open_use.touch_count == APREC_MAX_PATTERN_TOUCHES) {
        aprec_close_use();
    }
    piece->last_touch = ++aprec.touch_count;
    piece->last_line = (uint8_t)(offset / APREC_CACHE_LINE_BYTES);
    if (aprec.open_use.touch_count == 0) {
        const uint64_t wait = aprec.touch_count - piece->found_by;
        aprec.open_use.key = piece->key;
        aprec.open_use.wait = piece->found_by != 0 && wait <= APREC_MAX_WAIT ? (uint32_t)wait : 0;
    }
    aprec_numbered *const instruction =
        (aprec_numbered *)aprec_insert(&aprec.instructions, sizeof *instruction, (uint64_t)code + 1);
    if (instruction == NULL) {
        return;
    }
    instruction->number = instruction->number != 0 ? instruction->number : (uint32_t)aprec.instructions.count;
    aprec_touch *const touch = aprec.open_use.touches + aprec.open_use.touch_count++;
    touch->offset = (uint16_t)offset;
    touch->instruction = (uint16_t)instruction->number;
    touch->work = (uint8_t)(aprec.work < APREC_MAX_WORK ? aprec.work : (uint64_t)APREC_MAX_WORK);
    touch->is_write = is_write;
    aprec.work = 0;
}

/* What the pointer leads to cannot be touched before the pointer is there. If its line is not the latest to
 * be touched, the line came long before, and only the way to `holder` still counts. */
static inline void aprec_on_pointer_read(const aprec_piece *holder, uintptr_t address) {
    uintptr_t pointer = 0;
    memcpy(&pointer, (const void *)address, sizeof pointer);
    aprec_piece *const target = aprec_piece_at(pointer);
    const uint64_t touch = (address - holder->start) / APREC_CACHE_LINE_BYTES == holder->last_line
                               ? holder->last_touch
                               : holder->found_by;
    if (target != NULL && target != holder && touch > target->found_by) {
        target->found_by = touch;
    }
}

/* Returns whether the line was missing for any start of the piece. */
static inline bool aprec_bring_into_cache(aprec_piece *piece, uintptr_t offset) {
    if (aprec.touch_count - piece->last_access > APREC_CACHED_TOUCHES) {
        memset(piece->cached, 0, sizeof piece->cached);
    }
    piece->last_access = aprec.touch_count;
    bool was_missing = false;
    for (uintptr_t place = 0; place < APREC_PLACES_IN_LINE; ++place) {
        const uintptr_t moved = (offset + place * APREC_ALIGNMENT) % APREC_MAX_VISITED_BLOCK_BYTES;
        const uint64_t line = (uint64_t)1 << moved / APREC_CACHE_LINE_BYTES;
        was_missing = was_missing || (piece->cached[place] & line) == 0;
        piece->cached[place] |= line;
    }
    return was_missing;
}

/* Returns the piece, if its uses are recorded. */
static inline const aprec_piece *aprec_on_line_access(uintptr_t address, bool is_write, uintptr_t code) {
    aprec_piece *const piece = aprec_piece_at(address);
    if (piece == NULL) {
        return NULL;
    }
    const uint64_t line = (uint64_t)1 << (address - piece->start) / APREC_CACHE_LINE_BYTES;
    piece->touched |= line;
    piece->written |= is_write ? line : 0;
    if (piece->key == 0) {
        return NULL;
    }
    if (aprec_bring_into_cache(piece, address - piece->start)) {
        aprec_add_touch(piece, address - piece->start, is_write, code);
    }
    return piece;
}

/* `code` is the address of the instruction. */
static inline void aprec_on_access(uintptr_t address, size_t bytes, bool is_write, uintptr_t code) {
    enum { WIDEST_ACCESS = 16 };
    for (size_t at = 0; at < bytes && !aprec.failed; at += WIDEST_ACCESS) {
        const aprec_piece *const piece = aprec_on_line_access(address + at, is_write, code + (at != 0));
        if (piece != NULL && !is_write && bytes == sizeof(void *)) {
            aprec_on_pointer_read(piece, address);
        }
        aprec.work += 1;
    }
}

#endif

typedef struct aprec_class_visits {
    uint64_t key;
    aprec_visits sum;
    uint32_t label; /* 0 for blocks */
    uint32_t bytes;
    bool has_changed;
} aprec_class_visits;

static inline uint64_t aprec_count_bits(uint64_t bits) {
    uint64_t count = 0;
    for (; bits != 0; bits &= bits - 1) {
        ++count;
    }
    return count;
}

#define APREC_SUBTRACT (~(uint64_t)0)

/* `times` is 1 or APREC_SUBTRACT. */
static void aprec_add_visits(aprec_visits *sum, aprec_visits added, uint64_t times) {
    sum->watched += added.watched * times;
    sum->visited += added.visited * times;
    sum->lines += added.lines * times;
    sum->written_lines += added.written_lines * times;
}

static void aprec_add_class_visits(uint32_t label, uint32_t bytes, aprec_visits added, uint64_t times) {
    const uint64_t key = ((uint64_t)label << 32 | bytes) + 1;
    aprec_class_visits *const type = (aprec_class_visits *)aprec_insert(&aprec.visits, sizeof *type, key);
    if (type != NULL) {
        aprec_add_visits(&type->sum, added, times);
        type->label = label;
        type->bytes = bytes;
        type->has_changed = true;
    }
}

static void aprec_add_object_visits(const aprec_object *object, aprec_visits added, uint64_t times) {
    const char *const label = added.watched != 0 ? aprec_label(object->type) : NULL;
    if (label != NULL) {
        aprec_add_class_visits((uint32_t)(label - APREC_ITEMS(char, aprec.labels)) + 1, 0, added, times);
    }
}

static void aprec_add_piece_visits(const aprec_piece *piece) {
    const aprec_visits found = {1, piece->touched != 0, aprec_count_bits(piece->touched),
                                aprec_count_bits(piece->written)};
    aprec_object *const object = piece->is_object ? aprec_object_at(piece->key) : NULL;
    if (object != NULL && object->is_counted) {
        aprec_add_visits(&object->visits, found, 1);
        aprec_add_object_visits(object, found, 1);
    } else if (piece->key == 0) {
        aprec.drawn_lines += found.lines;
    } else if (!piece->is_object) {
        aprec_add_class_visits(0, (uint32_t)piece->bytes, found, 1);
    }
}

/* Only of what has lived through the whole frame. */
static void aprec_count_visits(void) {
    for (size_t index = 0; index < aprec.pieces.count; ++index) {
        aprec_piece *const piece = APREC_ITEMS(aprec_piece, aprec.pieces) + index;
        if (piece->bytes != 0 && piece->born_in != aprec.frames_written) {
            aprec_add_piece_visits(piece);
        }
        piece->touched = piece->written = 0;
    }
}

/* The ratio is rounded, and then counted in `unit`s. */
static char *aprec_put_ratio(char *at, uint64_t part, uint64_t whole, uint64_t unit) {
    *at++ = ' ';
    return aprec_put_long_number(at, whole != 0 ? (part + whole / 2) / whole * unit : 0);
}

static void aprec_format_visits(const aprec_class_visits *type) {
    char *at = aprec_begin_line();
    if (at == NULL) {
        return;
    }
    at = type->label != 0
             ? aprec_put_text(aprec_put_text(at, "visit "), APREC_ITEMS(char, aprec.labels) + type->label - 1)
             : aprec_put_number(aprec_put_text(at, "visit-malloc "), type->bytes);
    at = aprec_put_ratio(at, type->sum.lines, type->sum.visited, APREC_CACHE_LINE_BYTES);
    at = aprec_put_ratio(at, type->sum.written_lines, type->sum.visited, APREC_CACHE_LINE_BYTES);
    at = aprec_put_ratio(at, type->sum.visited * 100, type->sum.watched, 1);
    aprec_end_line(aprec_put_text(at, "%"));
}

/* Each line replaces the earlier one for its class, so a trace that is cut off has them too. */
static void aprec_end_watched_frame(void) {
    enum { FRAMES_BETWEEN_LINES = 8 };
    aprec_count_visits();
    if (aprec.frames_written % FRAMES_BETWEEN_LINES != 1) {
        return;
    }
    for (size_t index = 0; index < aprec.visits.capacity; ++index) {
        aprec_class_visits *const type =
            (aprec_class_visits *)(void *)aprec_slot(&aprec.visits, sizeof *type, index);
        if (type->has_changed) {
            type->has_changed = false;
            aprec_format_visits(type);
        }
    }
    char *const at = aprec_begin_line();
    if (at != NULL) {
        aprec_end_line(aprec_put_ratio(aprec_put_text(at, "draw"), aprec.drawn_lines, aprec.frames_written,
                                       APREC_CACHE_LINE_BYTES));
    }
}

#endif

static inline aprec_entry *aprec_entry_at(uint32_t number) {
    return APREC_ITEMS(aprec_entry, aprec.entries) + number - 1;
}

static inline uint32_t aprec_first_entry_of_top(void) {
    return APREC_LAST(aprec_level, aprec.levels)->first_entry;
}

static inline bool aprec_top_is_in_trace(void) {
    return aprec.levels_popped == 0 && aprec.levels_pushed == 0;
}

static inline void aprec_name(aprec_object *object, uintptr_t name) {
    if (object->type.name != NULL || object->id == 0 || name == 0) {
        return;
    }
    aprec_add_object_visits(object, object->visits, APREC_SUBTRACT);
    object->type.name = (const char *)name;
    aprec_add_object_visits(object, object->visits, 1);
    if (object->id > aprec.ids_written) {
        aprec_new_object_of(object->id)->name = (const char *)name;
        return;
    }
    aprec_rename *const rename = APREC_APPEND(aprec_rename, aprec.renames);
    if (rename != NULL) {
        rename->type = object->type;
        rename->id = object->id;
    }
}

/* Turns the object's newest entry back into an owned reference. True if the trace never shows the entry. */
static bool aprec_cancel_entry(aprec_object *object) {
    aprec_entry *const entry = aprec_entry_at(object->last_entry);
    entry->address = 0;
    object->last_entry = entry->previous;
    object->owned += 1;
    object->inlined = true;
    if (aprec_remove_step(entry->step)) {
        return true;
    }
    aprec_add_step(APREC_RETAIN, object->id);
    return false;
}

static void aprec_cancel_entries_from(uint32_t first_entry) {
    for (uint32_t number = (uint32_t)aprec.entries.count; number >= first_entry && !aprec.failed; --number) {
        if (aprec_entry_at(number)->address != 0) {
            aprec_cancel_entry(aprec_object_at(aprec_entry_at(number)->address));
        }
    }
}

/* For an object that ends with references left, as in a plain delete. */
static void aprec_end_object(aprec_object *object) {
    while (object->last_entry != 0) {
        aprec_cancel_entry(object);
    }
    for (; object->owned != 0; object->owned -= 1) {
        aprec_add_step(APREC_RELEASE, object->id);
    }
    aprec_erase(&aprec.objects, sizeof *object, object);
}

static inline void aprec_on_allocated(const aprec_event *event) {
    if (event->address == 0) {
        return;
    }
    const aprec_block *const block = aprec_block_at(event->address);
    if (block != NULL && !event->from_other_thread && block->id != 0 && aprec_remove_step(block->step)) {
        aprec_new_object_of(block->id)->bytes = 0; /* other events came between the two hooks */
        aprec_erase(&aprec.blocks, sizeof *block, block);
    }
    if (aprec.fresh_count == APREC_FRESH_ALLOCATIONS) {
        memmove(aprec.fresh, aprec.fresh + 1, --aprec.fresh_count * sizeof aprec.fresh[0]);
    }
    aprec.fresh[aprec.fresh_count].start = event->address;
    aprec.fresh[aprec.fresh_count++].bytes = event->detail != 0 ? event->detail : 1;
}

/* The fresh allocation that holds the address, or one of 0 bytes. */
static inline aprec_allocation aprec_claim_allocation(uintptr_t address) {
    const aprec_allocation none = {0, 0};
    for (size_t i = aprec.fresh_count; i-- > 0;) {
        const aprec_allocation found = aprec.fresh[i];
        if (address - found.start < found.bytes) {
            for (aprec.fresh_count -= 1; i < aprec.fresh_count; ++i) {
                aprec.fresh[i] = aprec.fresh[i + 1];
            }
            return found;
        }
    }
    return none;
}

/* Gives the object an ID and one reference. False when out of memory. */
static inline bool aprec_start_counting(aprec_object *object, uintptr_t bytes) {
    object->id = aprec_take_id(bytes);
    if (object->id == 0) {
        return false;
    }
    object->type = *aprec_new_object_of(object->id);
    object->owned = 1;
    object->is_counted = true;
    return true;
}

static inline void aprec_on_constructed(uintptr_t address) {
    aprec_object *object = aprec_object_at(address);
    if (object != NULL) {
        aprec_end_object(object); /* its memory was reused without a destructor */
    }
    const aprec_allocation memory = aprec_claim_allocation(address);
    object = (aprec_object *)aprec_insert(&aprec.objects, sizeof *object, address);
    if (object == NULL || memory.bytes == 0 || !aprec_start_counting(object, memory.bytes)) {
        return;
    }
    const aprec_place place = aprec_current_scope().place;
    object->maker = place.owner;
    object->born_in = aprec.outer_steps;
    object->inlined = place.maker != 0;
    aprec_add_step(APREC_NEW, object->id);
}

/* For an object that was made before the start, and whose size is therefore unknown. A replay makes it before
 * the first frame, so its line belongs to no finalizer. */
static aprec_object *aprec_add_old_object(uintptr_t address) {
    aprec_object *const object = (aprec_object *)aprec_insert(&aprec.objects, sizeof *object, address);
    aprec_step *const step =
        object != NULL && aprec_start_counting(object, 0) ? APREC_APPEND(aprec_step, aprec.steps) : NULL;
    if (step == NULL) {
        return NULL;
    }
    const aprec_step old = {{0, 0}, APREC_OLD, object->id};
    *step = old;
    object->is_old = true;
    return object;
}

static inline void aprec_add_entry(aprec_object *object, uint32_t step) {
    aprec_entry *const entry = APREC_APPEND(aprec_entry, aprec.entries);
    if (entry != NULL) {
        entry->address = (uintptr_t)object->address;
        entry->step = step;
        entry->previous = object->last_entry;
        object->last_entry = (uint32_t)aprec.entries.count;
    }
}

static inline void aprec_on_autoreleased(aprec_object *object) {
    if (object->owned == (object->is_old ? 1U : 0U) || !aprec_top_is_in_trace() ||
        aprec_current_scope().moved) {
        object->inlined = true;
        return;
    }
    object->owned -= 1;
    aprec_add_entry(object, aprec_add_step(APREC_AUTORELEASE, object->id));
}

/* Crosses off one of the object's entries in the pool being drained, sparing those added in this drain. */
static inline bool aprec_take_entry(aprec_object *object) {
    const uint32_t first = aprec_first_entry_of_top();
    uint32_t *link = &object->last_entry;
    if (*link < first) {
        return false;
    }
    while (*link >= aprec.first_entry_of_drain && aprec_entry_at(*link)->previous >= first) {
        link = &aprec_entry_at(*link)->previous;
    }
    aprec_entry_at(*link)->address = 0;
    *link = aprec_entry_at(*link)->previous;
    return true;
}

static inline void aprec_open_scope(aprec_place place, uint32_t release_at_end, bool moved) {
    aprec_scope *const scope = APREC_APPEND(aprec_scope, aprec.scopes);
    if (scope != NULL) {
        scope->place = place;
        scope->release_at_end = release_at_end;
        scope->moved = moved;
    }
}

static inline void aprec_open_inlined_scope(void) {
    const aprec_scope outer = aprec_current_scope();
    aprec_open_scope(outer.place, 0, outer.moved);
}

/* `deletion` is the next event if that begins this object's delete. True if a scope was opened for it. */
static inline bool aprec_on_released(aprec_object *object, bool from_other_thread,
                                     const aprec_event *deletion) {
    const bool by_drain =
        aprec.draining && aprec.scopes.count == 1 && !from_other_thread && aprec_take_entry(object);
    if (!by_drain) {
        if (object->is_old && object->owned == 1 && deletion == NULL) {
            return false; /* one of the references from before the start, and not the last */
        }
        if (object->owned == 0) {
            /* Create, then release: 2.x takes the object out of its pool again. */
            const bool exact = !object->inlined && !aprec.draining;
            object->inlined = !(aprec_cancel_entry(object) && exact && object->last_entry == 0);
        }
        object->owned -= 1;
    }
    const bool dies = object->owned == 0 && object->last_entry == 0;
    const bool finalizes = dies && deletion != NULL && !object->inlined &&
                           (by_drain || !aprec_current_scope().moved) &&
                           aprec.scopes.count < APREC_MAX_FINALLY_DEPTH;
    if (finalizes) {
        const aprec_place place = {object->id, object->born_in == aprec.outer_steps ? object->maker : 0};
        if (by_drain) {
            APREC_LAST(aprec_scope, aprec.scopes)->place = place;
        }
        aprec_open_scope(place, by_drain ? 0 : object->id, false);
    } else if (!by_drain) {
        aprec_add_step(APREC_RELEASE, object->id);
    }
    if (dies) {
        aprec_name(object, deletion != NULL ? deletion->detail : 0);
        object->is_counted = false;
    }
    return finalizes;
}

#endif

static void aprec_open_level(uint32_t reopened_by) {
    aprec_level *const level = APREC_APPEND(aprec_level, aprec.levels);
    if (level != NULL) {
        level->first_entry = (uint32_t)aprec.entries.count + 1;
        level->reopened_by = reopened_by;
    }
}

static void aprec_empty_top_level(void) {
    aprec_cancel_entries_from(aprec_first_entry_of_top());
    aprec.entries.count = aprec_first_entry_of_top() - 1;
}

/* A finalizer's pushes and pops must match, and a destructor's need not: so they wait for it to end. The
 * trace's root stands for whichever pool was open before the recording began. */
static void aprec_write_pushes_and_pops(void) {
    for (; aprec.levels_popped != 0; aprec.levels_popped -= 1) {
        aprec_empty_top_level();
        if (aprec.levels.count > 1) {
            aprec.levels.count -= 1;
            if (!aprec_remove_step(APREC_ITEMS(aprec_level, aprec.levels)[aprec.levels.count].reopened_by)) {
                aprec_add_step(APREC_POP, 0);
            }
        }
    }
    for (; aprec.levels_pushed != 0 && aprec.levels.count < APREC_MAX_POOL_DEPTH; aprec.levels_pushed -= 1) {
        aprec_add_step(APREC_PUSH, 0);
        aprec_open_level(0);
    }
}

static void aprec_on_drain_begin(bool is_top_pool) {
    aprec.first_entry_of_drain =
        aprec.draining ? aprec.first_entry_of_drain : (uint32_t)aprec.entries.count + 1;
    if (is_top_pool && aprec.scopes.count == 0 && aprec_top_is_in_trace()) {
        aprec.draining = true;
        aprec_open_scope(aprec_current_scope().place, 0, true);
        return;
    }
    if (!is_top_pool || aprec.levels_pushed == 0) {
        aprec_cancel_entries_from(is_top_pool && aprec.levels_popped == 0 ? aprec_first_entry_of_top() : 1);
    }
    aprec_open_inlined_scope();
}

/* What finalizers autoreleased, and this engine left for the next frame, stays in the pool. */
static void aprec_keep_entries_for_next_drain(void) {
    const uint32_t first = aprec_first_entry_of_top();
    const uint32_t last = (uint32_t)aprec.entries.count;
    for (uint32_t number = last; number >= first && !aprec.failed; --number) {
        const aprec_entry *const entry = aprec_entry_at(number);
        if (entry->address != 0 && number >= aprec.first_entry_of_drain) {
            aprec_object_at(entry->address)->last_entry = entry->previous;
        } else if (entry->address != 0) {
            aprec_cancel_entry(aprec_object_at(entry->address));
        }
    }
    aprec.entries.count = first - 1;
    for (uint32_t number = aprec.first_entry_of_drain; number <= last && !aprec.failed; ++number) {
        const aprec_entry entry = *aprec_entry_at(number);
        if (entry.address != 0) {
            aprec_object *const object = aprec_object_at(entry.address);
            object->inlined = true; /* some backends release it a frame sooner */
            aprec_add_entry(object, entry.step);
        }
    }
}

/* `drain` ends a frame, so any other drain is written as a pop and a push. */
static void aprec_end_drain(bool ends_frame) {
    aprec.draining = false;
    if (ends_frame) {
        aprec_keep_entries_for_next_drain();
        aprec_add_step(APREC_DRAIN, 0);
        return;
    }
    aprec_empty_top_level();
    aprec_add_step(APREC_POP, 0);
    if (aprec.levels.count > 1) {
        APREC_LAST(aprec_level, aprec.levels)->reopened_by = aprec_add_step(APREC_PUSH, 0);
    }
}

static inline void aprec_on_scope_end(aprec_hook hook, bool ends_frame) {
    if (aprec.scopes.count == 0) {
        if (hook == APREC_DRAIN_END) {
            aprec_cancel_entries_from(1); /* the recording began inside this drain */
        }
        return;
    }
    const uint32_t released = APREC_LAST(aprec_scope, aprec.scopes)->release_at_end;
    aprec.scopes.count -= 1;
    if (released != 0) {
        aprec_add_step(APREC_RELEASE, released);
    } else if (aprec.draining && aprec.scopes.count == 0) {
        aprec_end_drain(ends_frame);
    }
}

#endif

/* `following` events come after this one, in the same array. Returns how many of those it has dealt with. */
static inline size_t aprec_on_object_event(const aprec_event *event, size_t following) {
    const aprec_event *const next = following >= 1 && event[1].address == event->address ? event + 1 : NULL;
    const aprec_event *const deletion = next != NULL && next->hook == APREC_DELETE_BEGIN ? next : NULL;
    aprec_object *object = aprec_object_at(event->address);
    if (object == NULL && event->address != 0 &&
        (event->hook == APREC_RETAINED || (event->hook == APREC_RELEASED && deletion != NULL))) {
        object = aprec_add_old_object(event->address);
    }
    if (object == NULL) {
        return 0;
    }
    aprec_name(object, event->detail);
    if (event->hook == APREC_DESTROYED) {
        aprec_end_object(object);
    } else if (!object->is_counted || event->hook == APREC_NAMED || event->hook == APREC_DELETE_BEGIN) {
        return 0;
    } else if (event->hook == APREC_RELEASED) {
        return aprec_on_released(object, event->from_other_thread, deletion);
    } else if (event->hook == APREC_AUTORELEASED) {
        aprec_on_autoreleased(object);
    } else if (next != NULL && next->hook == APREC_RELEASED && following >= 2 &&
               event[2].hook == APREC_AUTORELEASED && event[2].address == event->address) {
        return 1; /* 2.x retains and releases as it adds to a pool, and so does the ccarray backend */
    } else {
        object->owned += 1;
        aprec_add_step(APREC_RETAIN, object->id);
    }
    return 0;
}

static APREC_ALWAYS_INLINE size_t aprec_on_event(const aprec_event *event, size_t following) {
    switch (event->hook) {
    case APREC_ALLOCATED:
        aprec_on_allocated(event);
        return 0;
    case APREC_CONSTRUCTED:
        aprec_on_constructed(event->address);
        return 0;
    case APREC_BLOCK_ALLOCATED:
    case APREC_BLOCK_ZEROED:
        aprec_on_block_allocated(event, following);
        return 0;
    case APREC_BLOCK_FREED:
        aprec_on_block_freed(event->address);
        return 0;
    case APREC_AUTORELEASE_BEGIN:
        aprec.is_adding_to_pool = true;
        return 0;
    case APREC_AUTORELEASED:
        aprec.is_adding_to_pool = false;
        return aprec_on_object_event(event, following);
    case APREC_DELETE_BEGIN:
        aprec_open_inlined_scope();
        return aprec_on_object_event(event, following);
    case APREC_DRAIN_BEGIN:
        aprec_on_drain_begin(event->detail != 0);
        return 0;
    case APREC_DELETE_END:
    case APREC_DRAIN_END:
        aprec_on_scope_end(event->hook, event->detail != 0);
        return 0;
    case APREC_PUSHED:
        aprec.levels_pushed += 1;
        return 0;
    case APREC_POPPED:
        aprec.levels_popped += aprec.levels_pushed == 0;
        aprec.levels_pushed -= aprec.levels_pushed != 0;
        return 0;
    default:
        return aprec_on_object_event(event, following);
    }
}

/* As finally lines, another thread's steps would tie the trace to one drain order. So they wait until no
 * scope is open, or the frame thread touches one of their objects. */
static void aprec_delay(const aprec_event *event) {
    aprec_event *const held = APREC_APPEND(aprec_event, aprec.delayed_events);
    if (held != NULL && event->address != 0) {
        aprec_insert(&aprec.delayed_addresses, sizeof(uint64_t), event->address);
    }
    if (held != NULL) {
        *held = *event;
    }
}

static void aprec_convert_delayed_events(void) {
    for (size_t i = 0; i < aprec.delayed_events.count && !aprec.failed; ++i) {
        const aprec_event *const event = APREC_ITEMS(aprec_event, aprec.delayed_events) + i;
        const void *const slot = aprec_find(&aprec.delayed_addresses, sizeof(uint64_t), event->address);
        if (slot != NULL) {
            aprec_erase(&aprec.delayed_addresses, sizeof(uint64_t), slot);
        }
        aprec_on_event(event, 0);
    }
    aprec.delayed_events.count = 0;
}

static void aprec_convert_log(void) {
    const aprec_event *const log = APREC_ITEMS(aprec_event, aprec.log);
    const size_t count = aprec.log.count;
    for (size_t i = 0; i < count && !aprec.failed; ++i) {
        if (i + APREC_PREFETCH_DISTANCE < count) {
            const size_t home = aprec_first_index(&aprec.objects, log[i + APREC_PREFETCH_DISTANCE].address);
            APREC_PREFETCH((const void *)((uintptr_t)aprec.objects.slots + home * sizeof(aprec_object)));
        }
        if (APREC_WATCHES_MEMORY) {
            aprec_convert_uses(i);
        }
        if (aprec.scopes.count == 0 && !aprec_top_is_in_trace()) {
            aprec_write_pushes_and_pops();
        }
        if (log[i].from_other_thread) {
            aprec_delay(log + i);
            continue;
        }
        if (aprec.delayed_events.count != 0 &&
            (aprec.scopes.count == 0 ||
             aprec_find(&aprec.delayed_addresses, sizeof(uint64_t), log[i].address))) {
            aprec_convert_delayed_events();
        }
        i += aprec.failed ? 0 : aprec_on_event(log + i, count - i - 1);
    }
    aprec_convert_uses(count);
    aprec.log.count = aprec.logged_uses.count = aprec.converted_uses = 0;
}

#endif
/* Times each frame and its drain. Writes the times to the file that POOLBENCH_FRAMES names, if it is set. */
#ifndef APREC_TIMES_H
#define APREC_TIMES_H

/* These belong to the frame thread. */
static struct aprec_times {
    uint64_t frame_began, drain_began, drain_ns;
    size_t open_drains;
    bool has_drain_hooks;
    int file;
} aprec_times;

APREC_SHARED bool aprec_timing = true; /* until the first frame finds that nobody asks */
static APREC_SHARED bool aprec_times_file_is_open;

static void aprec_give_up_timing(int error) {
    APREC_STORE(aprec_timing, false);
    APREC_STORE(aprec_times_file_is_open, false);
    if (error != 0) {
        fprintf(stderr, "autopool_recorder: cannot write to POOLBENCH_FRAMES: %s\n", strerror(error));
    }
}

static void aprec_open_times_file(void) {
    APREC_LOCK();
    if (APREC_LOAD(aprec_timing) && !APREC_LOAD(aprec_times_file_is_open)) {
        const char *const path = getenv("POOLBENCH_FRAMES");
        if (path == NULL || *path == '\0') {
            aprec_give_up_timing(0);
        } else if ((aprec_times.file = APREC_CREATE(path)) < 0) {
            aprec_give_up_timing(errno);
        } else {
            APREC_STORE(aprec_times_file_is_open, true);
            if (APREC_LOAD(aprec_frame_thread) == 0) {
                APREC_STORE(aprec_frame_thread, APREC_THIS_THREAD());
            }
        }
    }
    APREC_UNLOCK();
}

static void aprec_time_drain(aprec_hook hook) {
    aprec_times.has_drain_hooks = true;
    if (hook == APREC_DRAIN_BEGIN && aprec_times.open_drains++ == 0) {
        aprec_times.drain_began = aprec_now();
    } else if (hook == APREC_DRAIN_END && aprec_times.open_drains != 0) {
        if (--aprec_times.open_drains == 0) {
            aprec_times.drain_ns = aprec_now() - aprec_times.drain_began;
        }
    }
}

/* Not buffered, so that a game may end in any way. */
static void aprec_write_times(uint64_t frame_ns, uint64_t drain_ns) {
    char line[APREC_LINE_BYTES];
    char *end = aprec_put_long_number(line, frame_ns);
    if (aprec_times.has_drain_hooks) {
        *end++ = ' ';
        end = aprec_put_long_number(end, drain_ns);
    }
    *end++ = '\n';
    const int error = aprec_write_all(aprec_times.file, line, (size_t)(end - line));
    if (error != 0) {
        aprec_give_up_timing(error);
    }
}

#endif

static inline bool aprec_is_frame_thread(void) {
    return APREC_LOAD(aprec_frame_thread) == APREC_THIS_THREAD();
}

static inline bool aprec_is_about_block(aprec_hook hook) {
    return hook >= APREC_BLOCK_ALLOCATED && hook <= APREC_BLOCK_FREED;
}

/* Marks the drain that ends the frame. Only allocations may come after it, such as the free of the pool's
 * own array; they are moved into it. */
static void aprec_mark_last_drain(void) {
    aprec_event *const log = APREC_ITEMS(aprec_event, aprec.log);
    size_t after = aprec.log.count;
    while (after != 0 && aprec_is_about_block(log[after - 1].hook)) {
        --after;
    }
    if (after != 0 && log[after - 1].hook == APREC_DRAIN_END) {
        aprec_event end = log[after - 1];
        end.detail = true;
        memmove(log + after - 1, log + after, (aprec.log.count - after) * sizeof *log);
        log[aprec.log.count - 1] = end;
    }
}

/* False if the frame goes on. */
static bool aprec_record_frame(uint64_t frame_ns, uint64_t drain_ns) {
    aprec_mark_last_drain();
    aprec_convert_log();
    if (aprec.failed || aprec.scopes.count != 0) {
        return aprec.failed; /* a main loop run from a destructor: one long frame */
    }
    if (aprec.steps.count == 0 || APREC_LAST(aprec_step, aprec.steps)->verb != APREC_DRAIN) {
        /* The engine has not drained its top pool, so the line that ends the frame must find that empty. */
        aprec_write_pushes_and_pops();
        aprec_empty_top_level();
        aprec_add_step(APREC_DRAIN, 0);
    }
    if (APREC_WATCHES_MEMORY) {
        aprec_end_watched_frame();
    }
    aprec_write_frame(frame_ns, drain_ns);
    return true;
}

static void aprec_end_frame(void) {
    const uint64_t frame_ns = aprec_now() - aprec_times.frame_began;
    const uint64_t drain_ns = aprec_times.drain_ns < frame_ns ? aprec_times.drain_ns : frame_ns;
    if (APREC_LOAD(aprec_running) && !aprec_record_frame(frame_ns, drain_ns)) {
        return;
    }
    if (APREC_LOAD(aprec_times_file_is_open) && aprec_times.frame_began != 0) {
        aprec_write_times(frame_ns, drain_ns);
    }
    aprec_times.drain_ns = 0;
    aprec_times.frame_began = aprec_now();
}

static inline void aprec_log(aprec_array *log, aprec_hook hook, uintptr_t address, uintptr_t detail) {
    aprec_event *const event = APREC_ITEMS(aprec_event, *log) + log->count++;
    event->address = address;
    event->detail = detail;
    event->hook = hook;
    event->from_other_thread = log == &aprec_inbox;
}

static bool aprec_make_room(aprec_array *log) {
    return log->count < log->capacity ||
           (log->count < APREC_MAX_FRAME_EVENTS && aprec_grow(log, sizeof(aprec_event), 1));
}

static void aprec_note_from_other_thread(aprec_hook hook, uintptr_t address, uintptr_t detail) {
    APREC_LOCK();
    if (aprec_started) {
        if (aprec_make_room(&aprec_inbox)) {
            aprec_log(&aprec_inbox, hook, address, detail);
        } else {
            aprec_inbox_overflowed = true;
        }
        APREC_STORE(aprec_inbox_has_events, true);
    }
    APREC_UNLOCK();
}

/* Whatever lets the frame thread see another thread's object also lets it see the events of that object. So
 * taking the inbox in before its own next event puts the two in their true order. */
static void aprec_move_inbox_to_log(void) {
    APREC_LOCK();
    void *const room =
        aprec_inbox_overflowed ? NULL : aprec_append(&aprec.log, sizeof(aprec_event), aprec_inbox.count);
    if (room != NULL) {
        memcpy(room, aprec_inbox.items, aprec_inbox.count * sizeof(aprec_event));
    } else {
        aprec_fail("other threads' events did not fit in memory");
    }
    aprec_inbox.count = 0;
    APREC_STORE(aprec_inbox_has_events, false);
    APREC_UNLOCK();
}

static void aprec_note_on_frame_thread(aprec_hook hook, uintptr_t address, uintptr_t detail) {
    if (APREC_WATCHES_MEMORY && APREC_LOAD(aprec_running)) {
        aprec_close_use();
        aprec_watch_event(hook, address, detail);
    }
    if (hook == APREC_FRAME_END) {
        aprec_end_frame();
        return;
    }
    if (hook == APREC_FRAME_BEGIN) {
        aprec_times.frame_began = aprec_now();
        return;
    }
    if (APREC_LOAD(aprec_running)) {
        if (APREC_LOAD(aprec_inbox_has_events)) {
            aprec_move_inbox_to_log();
        }
        if (aprec_make_room(&aprec.log)) {
            aprec_log(&aprec.log, hook, address, detail);
        } else {
            aprec_fail("a frame's events did not fit in memory; is autopool_record_frame_end called?");
        }
    }
    if (hook >= APREC_DRAIN_BEGIN) {
        aprec_time_drain(hook);
    }
}

APREC_NOINLINE static void aprec_note_slow_path(aprec_hook hook, uintptr_t address, uintptr_t detail) {
    const int callers_errno = errno;
    if (hook >= APREC_FRAME_BEGIN && APREC_LOAD(aprec_timing) && !APREC_LOAD(aprec_times_file_is_open)) {
        aprec_open_times_file();
    }
    if (!aprec_is_frame_thread()) {
        if (hook < APREC_AUTORELEASED) {
            aprec_note_from_other_thread(hook, address, detail);
        } else if ((hook == APREC_AUTORELEASED || hook == APREC_DELETE_BEGIN) && detail != 0) {
            aprec_note_from_other_thread(APREC_NAMED, address, detail);
        }
    } else if (!APREC_LOAD(aprec.is_busy)) {
        APREC_STORE(aprec.is_busy, true);
        aprec_note_on_frame_thread(hook, address, detail);
        APREC_STORE(aprec.is_busy, false);
    }
    errno = callers_errno;
}

void aprec_note(aprec_hook hook, uintptr_t address, uintptr_t detail) {
    if (!APREC_WATCHES_MEMORY && aprec_is_frame_thread() && hook < APREC_DRAIN_BEGIN &&
        aprec.log.count < aprec.log.capacity && !APREC_LOAD(aprec.is_busy) &&
        !APREC_LOAD(aprec_inbox_has_events)) {
        aprec_log(&aprec.log, hook, address, detail);
    } else {
        aprec_note_slow_path(hook, address, detail);
    }
}

/* Returns whether it was started before. */
static bool aprec_set_started(bool started) {
    APREC_LOCK();
    const bool before = aprec_started;
    aprec_started = started;
    if (!started) {
        free(aprec_inbox.items);
        memset(&aprec_inbox, 0, sizeof aprec_inbox);
        aprec_inbox_overflowed = false;
        APREC_STORE(aprec_inbox_has_events, false);
    }
    APREC_UNLOCK();
    return before;
}

static void aprec_clean_up(void) {
    APREC_STORE(aprec_running, false);
    void *const owned[] = {
        aprec.log.items,          aprec.entries.items,        aprec.levels.items,
        aprec.scopes.items,       aprec.delayed_events.items, aprec.delayed_addresses.slots,
        aprec.steps.items,        aprec.new_objects.items,    aprec.labels.items,
        aprec.text.items,         aprec.objects.slots,        aprec.classes.slots,
        aprec.label_hashes.slots, aprec.blocks.slots,         aprec.renames.items,
        aprec.spans.slots,        aprec.visits.slots,         aprec.owners.items,
        aprec.pieces.items,       aprec.patterns.slots,       aprec.instructions.slots,
        aprec.logged_uses.items,  aprec.uses.items,           aprec.uses_before.items,
        aprec.use_places.slots};
    for (size_t i = 0; i < sizeof owned / sizeof owned[0]; ++i) {
        free(owned[i]);
    }
    memset(&aprec, 0, sizeof aprec);
    if (!APREC_LOAD(aprec_times_file_is_open)) {
        memset(&aprec_times, 0, sizeof aprec_times);
        APREC_STORE(aprec_frame_thread, 0);
    }
    aprec_set_started(false);
}

const char *autopool_record_start(const char *path) {
    static const char heading[] = "autopool-trace 3\n#@ recording\n";
    if (aprec_set_started(true)) {
        return "a recording has already been started";
    }
    aprec.file = APREC_CREATE(path);
    if (aprec.file >= 0) {
        aprec_open_level(0);
        aprec_write(heading, sizeof heading - 1);
    }
    if (aprec.file < 0 || aprec.failed) {
        snprintf(aprec_message, sizeof aprec_message, "cannot record to %.300s: %s", path,
                 strerror(aprec.file < 0           ? errno
                          : aprec.write_error != 0 ? aprec.write_error
                                                   : ENOMEM));
        if (aprec.file >= 0) {
            APREC_CLOSE(aprec.file);
        }
        aprec_clean_up();
        return aprec_message;
    }
    APREC_STORE(aprec_frame_thread, APREC_THIS_THREAD());
    aprec_times.frame_began = aprec_now();
    APREC_STORE(aprec_running, true);
    return NULL;
}

const char *autopool_record_stop(void) {
    static const char ending[] = "#@ end\n";
    if (!aprec_is_frame_thread() || aprec.levels.count == 0) {
        return "this thread has started no recording";
    }
    if (aprec.frames_written == 0) {
        aprec_fail("no frame ended; is autopool_record_frame_end called?");
    }
    aprec_write(ending, sizeof ending - 1);
    if (APREC_CLOSE(aprec.file) != 0) {
        aprec_fail(strerror(errno));
    }
    const bool failed = aprec.failed;
    aprec_clean_up();
    return failed ? aprec_message : NULL;
}

#endif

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

/* The functions that a compiler calls for each load and store, when it is asked to:
 *   gcc    -fsanitize=kernel-address
 *   clang  -fsanitize-coverage=func,trace-loads,trace-stores
 * No sanitizer's library is linked. */
#if defined(AUTOPOOL_RECORDER_WATCH_MEMORY) && !defined(APREC_ACCESSES_H)
#define APREC_ACCESSES_H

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

#endif
