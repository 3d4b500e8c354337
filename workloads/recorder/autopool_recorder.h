/* Made by scripts/join-recorder from workloads/recorder/parts. Make your changes there. */
/* autopool_recorder.h: records an engine's reference counting as a trace that poolbench can replay.
 *
 * For C and C++, with gcc or clang on a POSIX system. In one source file, define
 * AUTOPOOL_RECORDER_IMPLEMENTATION before including this. AUTOPOOL_RECORDER_DISABLED compiles the hooks away.
 * docs/recording.md shows where each hook goes.
 *
 * A hook only appends to a log. The log becomes text in autopool_record_frame_end, between two frames, so the
 * times noted in the trace stay close to the game's own. */
/* What an engine calls. */
#ifndef AUTOPOOL_RECORDER_H
#define AUTOPOOL_RECORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Call both on the thread that runs the frames, at any moment. Each returns NULL, or a message that is valid
 * until the next start. Stop leaves out the unfinished frame. If the recording had ended by itself (a full
 * disk, say), stop tells why, and the file holds the whole frames before that. */
const char *autopool_record_start(const char *path);
const char *autopool_record_stop(void);

/* What the hooks are made of. */
typedef enum aprec_hook {
    APREC_ALLOCATED,
    APREC_CONSTRUCTED,
    APREC_RETAINED,
    APREC_RELEASED,
    APREC_DESTROYED,
    APREC_AUTORELEASED, /* from here on, only the frame thread's calls count */
    APREC_DELETE_BEGIN,
    APREC_DELETE_END,
    APREC_PUSHED,
    APREC_POPPED,
    APREC_DRAIN_BEGIN,
    APREC_DRAIN_END,
    APREC_FRAME_BEGIN,
    APREC_FRAME_END
} aprec_hook;

extern bool aprec_running;
void aprec_note(aprec_hook hook, uintptr_t address, uintptr_t detail);

static inline void aprec_call(aprec_hook hook, const void *address, uintptr_t detail) {
#ifdef AUTOPOOL_RECORDER_DISABLED
    (void)hook, (void)address, (void)detail;
#else
    if (__builtin_expect(__atomic_load_n(&aprec_running, __ATOMIC_RELAXED), 0)) {
        aprec_note(hook, (uintptr_t)address, detail);
    }
#endif
}

/* The hooks. `ref` is the address of the counted base: `this` in its methods. Call each before the count
 * changes. A `name` is the object's class, plain or from typeid; it may be NULL, and must outlive the
 * recording. */

/* In operator new. `memory` may be NULL. */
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
/* After the object has been added to the pool. */
static inline void autopool_record_autorelease(const void *ref, const char *name) {
    aprec_call(APREC_AUTORELEASED, ref, (uintptr_t)name);
}
/* Around the `delete this` in release. */
static inline void autopool_record_delete_begin(const void *ref, const char *name) {
    aprec_call(APREC_DELETE_BEGIN, ref, (uintptr_t)name);
}
static inline void autopool_record_delete_end(void) {
    aprec_call(APREC_DELETE_END, NULL, 0);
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
/* Optional: without it, a frame's time includes the wait since the last frame. */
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

#if defined(AUTOPOOL_RECORDER_IMPLEMENTATION) && !defined(AUTOPOOL_RECORDER_IMPLEMENTED)
#define AUTOPOOL_RECORDER_IMPLEMENTED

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

/* A growing array and a hash table. */
#ifndef APREC_CONTAINERS_H
#define APREC_CONTAINERS_H

/* The limits and the state of a recording. */
#ifndef APREC_STATE_H
#define APREC_STATE_H

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Within what poolbench reads. Each `finally` of a line counts as a step there. */
enum { APREC_MAX_STEPS = 200000000 / 3, APREC_MAX_FRAMES = 2000000, APREC_MAX_POOL_DEPTH = 1000 };
enum { APREC_MAX_OBJECT_BYTES = 64 << 20, APREC_MAX_NAMED_CLASSES = 65000, APREC_NAME_BYTES = 96 };
/* Short of the depth at which a backend starts to put finalizers off. */
enum { APREC_MAX_FINALLY_DEPTH = 200 };
enum { APREC_MAX_FRAME_EVENTS = 1 << 25, APREC_FRESH_ALLOCATIONS = 64 };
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

typedef struct aprec_object {
    uint64_t address;
    uint32_t id;
    uint32_t owned;      /* references that no entry in the trace's pools stands for */
    uint32_t last_entry; /* its newest entry, from 1; 0 for none */
    uint32_t maker;      /* with `born_in`: see aprec_place */
    uint32_t born_in;
    bool inlined; /* a replay may finalize it at another moment, so it gets no finally lines */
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

/* All of this belongs to the frame thread. */
static struct aprec_state {
    aprec_array log;
    uint64_t frame_began, drain_began, drain_ns;
    size_t open_drains;

    aprec_table objects;
    aprec_allocation fresh[APREC_FRESH_ALLOCATIONS];
    size_t fresh_count;
    aprec_array entries, levels, scopes;
    aprec_array delayed_events; /* other threads' events, while a scope is open */
    aprec_table delayed_addresses;
    size_t levels_popped, levels_pushed; /* by the engine, and not yet in the trace */
    bool draining;                       /* the outermost scope is a drain that the trace will have */
    uint32_t first_entry_of_drain;
    uint32_t outer_steps; /* those that are no finally line */

    aprec_array steps, new_objects; /* of the frame under way */
    uint32_t steps_written, ids_written, frames_written;
    aprec_table classes, label_hashes;
    aprec_array labels, text;
    int file;
    off_t file_bytes;
    int write_error;
    bool failed;
} aprec;

bool aprec_running;
static __thread bool aprec_is_frame_thread;
static char aprec_message[512];

/* Shared between threads, under the lock. */
static pthread_mutex_t aprec_lock = PTHREAD_MUTEX_INITIALIZER;
static bool aprec_started;
static aprec_array aprec_inbox;
static bool aprec_inbox_overflowed;
static bool aprec_inbox_has_events;

static void aprec_fail(const char *cause) {
    if (!aprec.failed) {
        aprec.failed = true;
        snprintf(aprec_message, sizeof aprec_message, "the recording ended after %lu whole frames: %s",
                 (unsigned long)aprec.frames_written, cause);
        __atomic_store_n(&aprec_running, false, __ATOMIC_RELAXED);
    }
}

#endif

#define APREC_ITEMS(type, array) ((type *)(array).items)
#define APREC_LAST(type, array) (APREC_ITEMS(type, array) + (array).count - 1)
#define APREC_APPEND(type, array) ((type *)aprec_append(&(array), sizeof(type), 1))

__attribute__((noinline)) static bool aprec_grow(aprec_array *array, size_t item_bytes, size_t more) {
    const size_t capacity = array->capacity + (array->capacity > more ? array->capacity : more + 64);
    void *const items =
        capacity < PTRDIFF_MAX / item_bytes ? realloc(array->items, capacity * item_bytes) : NULL;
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

__attribute__((noinline)) static bool aprec_rehash(aprec_table *table, size_t slot_bytes) {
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

static inline aprec_object *aprec_object_at(uintptr_t address) {
    return (aprec_object *)aprec_find(&aprec.objects, sizeof(aprec_object), address);
}

static inline aprec_entry *aprec_entry_at(uint32_t number) {
    return APREC_ITEMS(aprec_entry, aprec.entries) + number - 1;
}

static inline uint32_t aprec_first_entry_of_top(void) {
    return APREC_LAST(aprec_level, aprec.levels)->first_entry;
}

static inline bool aprec_top_is_in_trace(void) {
    return aprec.levels_popped == 0 && aprec.levels_pushed == 0;
}

static inline void aprec_name(const aprec_object *object, uintptr_t name) {
    if (object->id > aprec.ids_written && name != 0) {
        APREC_ITEMS(aprec_new_object, aprec.new_objects)
        [object->id - aprec.ids_written - 1].name = (const char *)name;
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
    if (aprec.fresh_count == APREC_FRESH_ALLOCATIONS) {
        memmove(aprec.fresh, aprec.fresh + 1, --aprec.fresh_count * sizeof aprec.fresh[0]);
    }
    aprec.fresh[aprec.fresh_count].start = event->address;
    aprec.fresh[aprec.fresh_count++].bytes = event->detail != 0 ? event->detail : 1;
}

/* Returns the size of the fresh allocation that holds the address, or 0. */
static inline uintptr_t aprec_claim_allocation(uintptr_t address) {
    for (size_t i = aprec.fresh_count; i-- > 0;) {
        const aprec_allocation found = aprec.fresh[i];
        if (address - found.start < found.bytes) {
            for (aprec.fresh_count -= 1; i < aprec.fresh_count; ++i) {
                aprec.fresh[i] = aprec.fresh[i + 1];
            }
            return found.bytes;
        }
    }
    return 0;
}

static inline void aprec_on_constructed(uintptr_t address) {
    aprec_object *object = aprec_object_at(address);
    if (object != NULL) {
        aprec_end_object(object); /* its memory was reused without a destructor */
    }
    const uintptr_t bytes = aprec_claim_allocation(address);
    aprec_new_object *const birth = bytes != 0 ? APREC_APPEND(aprec_new_object, aprec.new_objects) : NULL;
    object = birth != NULL ? (aprec_object *)aprec_insert(&aprec.objects, sizeof *object, address) : NULL;
    if (object == NULL) {
        return;
    }
    const aprec_place place = aprec_current_scope().place;
    birth->name = NULL;
    birth->bytes = bytes < APREC_MAX_OBJECT_BYTES ? (uint32_t)bytes : (uint32_t)APREC_MAX_OBJECT_BYTES;
    object->id = aprec.ids_written + (uint32_t)aprec.new_objects.count;
    object->owned = 1;
    object->maker = place.owner;
    object->born_in = aprec.outer_steps;
    object->inlined = place.maker != 0;
    aprec_add_step(APREC_NEW, object->id);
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
    if (object->owned == 0 || !aprec_top_is_in_trace() || aprec_current_scope().moved) {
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
        aprec_erase(&aprec.objects, sizeof *object, object);
    }
    return finalizes;
}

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

/* `following` events come after this one, in the same array. Returns how many of those it has dealt with. */
static inline size_t aprec_on_object_event(const aprec_event *event, size_t following) {
    aprec_object *const object = aprec_object_at(event->address);
    if (object == NULL) {
        return 0; /* on the stack, a member, born before the recording, or dying */
    }
    const aprec_event *const next = following >= 1 && event[1].address == event->address ? event + 1 : NULL;
    if (event->hook == APREC_RELEASED) {
        return aprec_on_released(object, event->from_other_thread,
                                 next != NULL && next->hook == APREC_DELETE_BEGIN ? next : NULL);
    }
    if (event->hook == APREC_AUTORELEASED) {
        aprec_name(object, event->detail);
        aprec_on_autoreleased(object);
    } else if (event->hook == APREC_DESTROYED) {
        aprec_end_object(object);
    } else if (next != NULL && next->hook == APREC_RELEASED && following >= 2 &&
               event[2].hook == APREC_AUTORELEASED && event[2].address == event->address) {
        return 1; /* 2.x retains and releases as it adds to a pool, and so does the ccarray backend */
    } else {
        object->owned += 1;
        aprec_add_step(APREC_RETAIN, object->id);
    }
    return 0;
}

__attribute__((always_inline)) static inline size_t aprec_on_event(const aprec_event *event,
                                                                   size_t following) {
    switch (event->hook) {
    case APREC_ALLOCATED:
        aprec_on_allocated(event);
        return 0;
    case APREC_CONSTRUCTED:
        aprec_on_constructed(event->address);
        return 0;
    case APREC_DELETE_BEGIN:
        aprec_open_inlined_scope();
        return 0;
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
            __builtin_prefetch((const void *)((uintptr_t)aprec.objects.slots + home * sizeof(aprec_object)));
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
    aprec.log.count = 0;
}

#endif
/* Writes the steps of a frame as lines of a trace. */
#ifndef APREC_TEXT_H
#define APREC_TEXT_H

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
__attribute__((noinline)) static uint32_t aprec_declare_class(aprec_new_object birth) {
    char label[APREC_LINE_BYTES / 2];
    char *end = aprec_put_class_name(label, birth.name != NULL ? birth.name : "");
    *end++ = '_';
    end = aprec_put_number(end, birth.bytes);
    *end++ = '\0';

    uint64_t hash = 0;
    for (const char *letter = label; letter != end; ++letter) {
        hash = (hash ^ (hash >> 29) ^ (unsigned char)*letter) * 0x9E3779B97F4A7C15ULL;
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

static inline void aprec_format_step(const aprec_step *step) {
    static const struct {
        char text[15];
        unsigned char length;
    } verbs[] = {{"new ", 4}, {"retain ", 7}, {"release ", 8}, {"autorelease ", 12},
                 {"push", 4}, {"pop", 3},     {"drain", 5}};
    const char *const label =
        step->verb == APREC_NEW
            ? aprec_label(APREC_ITEMS(aprec_new_object, aprec.new_objects)[step->id - aprec.ids_written - 1])
            : NULL;
    char *at = (char *)aprec_append(&aprec.text, 1, APREC_LINE_BYTES);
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
    }
    *at++ = '\n';
    aprec.text.count = (size_t)(at - APREC_ITEMS(char, aprec.text));
}

/* Writes all of it or none, so that the file ends with a whole frame. */
static void aprec_write(const char *text, size_t bytes) {
    for (size_t done = 0; done < bytes && !aprec.failed;) {
        const ssize_t written = write(aprec.file, text + done, bytes - done);
        if (written > 0) {
            done += (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            aprec.write_error = written == 0 ? ENOSPC : errno;
            aprec_fail(strerror(aprec.write_error));
            if (ftruncate(aprec.file, aprec.file_bytes) != 0) {
                return; /* a pipe or a device: the reader will skip the torn frame */
            }
        }
    }
    aprec.file_bytes += (off_t)bytes;
}

static void aprec_write_frame(uint64_t frame_ns) {
    if (aprec.frames_written == APREC_MAX_FRAMES ||
        aprec.steps.count > APREC_MAX_STEPS - aprec.steps_written) {
        aprec_fail("the trace is as long as poolbench can read");
    }
    aprec.text.count = 0;
    for (size_t i = 0; i < aprec.steps.count && !aprec.failed; ++i) {
        const aprec_step *const step = APREC_ITEMS(aprec_step, aprec.steps) + i;
        if (step->verb != APREC_REMOVED) {
            aprec_format_step(step);
        }
    }
    char *const mark = (char *)aprec_append(&aprec.text, 1, APREC_LINE_BYTES);
    if (mark != NULL) {
        const int length =
            snprintf(mark, APREC_LINE_BYTES, "#@ frame %llu %llu\n", (unsigned long long)frame_ns,
                     (unsigned long long)(aprec.drain_ns < frame_ns ? aprec.drain_ns : frame_ns));
        aprec_write(APREC_ITEMS(char, aprec.text), aprec.text.count - APREC_LINE_BYTES + (size_t)length);
    }
    aprec.frames_written += 1;
    aprec.steps_written += (uint32_t)aprec.steps.count;
    aprec.ids_written += (uint32_t)aprec.new_objects.count;
    aprec.steps.count = aprec.new_objects.count = 0;
}

#endif

static uint64_t aprec_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static void aprec_end_frame(void) {
    const uint64_t frame_ns = aprec_now() - aprec.frame_began;
    if (aprec.log.count != 0 && APREC_LAST(aprec_event, aprec.log)->hook == APREC_DRAIN_END) {
        APREC_LAST(aprec_event, aprec.log)->detail = true;
    }
    aprec_convert_log();
    if (aprec.failed || aprec.scopes.count != 0) {
        return; /* a main loop run from a destructor: one long frame */
    }
    if (aprec.steps.count == 0 || APREC_LAST(aprec_step, aprec.steps)->verb != APREC_DRAIN) {
        /* The engine has not drained its top pool, so the line that ends the frame must find that empty. */
        aprec_write_pushes_and_pops();
        aprec_empty_top_level();
        aprec_add_step(APREC_DRAIN, 0);
    }
    aprec_write_frame(frame_ns);
    aprec.drain_ns = 0;
    aprec.frame_began = aprec_now();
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
    pthread_mutex_lock(&aprec_lock);
    if (aprec_started) {
        if (aprec_make_room(&aprec_inbox)) {
            aprec_log(&aprec_inbox, hook, address, detail);
        } else {
            aprec_inbox_overflowed = true;
        }
        __atomic_store_n(&aprec_inbox_has_events, true, __ATOMIC_RELAXED);
    }
    pthread_mutex_unlock(&aprec_lock);
}

/* Whatever lets the frame thread see another thread's object also lets it see the events of that object. So
 * taking the inbox in before its own next event puts the two in their true order. */
static void aprec_move_inbox_to_log(void) {
    pthread_mutex_lock(&aprec_lock);
    void *const room =
        aprec_inbox_overflowed ? NULL : aprec_append(&aprec.log, sizeof(aprec_event), aprec_inbox.count);
    if (room != NULL) {
        memcpy(room, aprec_inbox.items, aprec_inbox.count * sizeof(aprec_event));
    } else {
        aprec_fail("other threads' events did not fit in memory");
    }
    aprec_inbox.count = 0;
    __atomic_store_n(&aprec_inbox_has_events, false, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&aprec_lock);
}

__attribute__((noinline)) static void aprec_note_slow_path(aprec_hook hook, uintptr_t address,
                                                           uintptr_t detail) {
    const int callers_errno = errno;
    if (!aprec_is_frame_thread) {
        if (hook < APREC_AUTORELEASED) {
            aprec_note_from_other_thread(hook, address, detail);
        }
    } else if (hook == APREC_FRAME_END) {
        aprec_end_frame();
    } else if (hook == APREC_FRAME_BEGIN) {
        aprec.frame_began = aprec_now();
    } else {
        if (__atomic_load_n(&aprec_inbox_has_events, __ATOMIC_RELAXED)) {
            aprec_move_inbox_to_log();
        }
        if (aprec_make_room(&aprec.log)) {
            aprec_log(&aprec.log, hook, address, detail);
        } else {
            aprec_fail("a frame's events did not fit in memory; is autopool_record_frame_end called?");
        }
        if (hook == APREC_DRAIN_BEGIN && aprec.open_drains++ == 0) {
            aprec.drain_began = aprec_now();
        } else if (hook == APREC_DRAIN_END && aprec.open_drains != 0 && --aprec.open_drains == 0) {
            aprec.drain_ns = aprec_now() - aprec.drain_began;
        }
    }
    errno = callers_errno;
}

void aprec_note(aprec_hook hook, uintptr_t address, uintptr_t detail) {
    if (aprec_is_frame_thread && hook < APREC_DRAIN_BEGIN && aprec.log.count < aprec.log.capacity &&
        !__atomic_load_n(&aprec_inbox_has_events, __ATOMIC_RELAXED)) {
        aprec_log(&aprec.log, hook, address, detail);
    } else {
        aprec_note_slow_path(hook, address, detail);
    }
}

/* Returns whether it was started before. */
static bool aprec_set_started(bool started) {
    pthread_mutex_lock(&aprec_lock);
    const bool before = aprec_started;
    aprec_started = started;
    if (!started) {
        free(aprec_inbox.items);
        memset(&aprec_inbox, 0, sizeof aprec_inbox);
        aprec_inbox_overflowed = false;
        __atomic_store_n(&aprec_inbox_has_events, false, __ATOMIC_RELAXED);
    }
    pthread_mutex_unlock(&aprec_lock);
    return before;
}

static void aprec_clean_up(void) {
    __atomic_store_n(&aprec_running, false, __ATOMIC_RELAXED);
    void *const owned[] = {aprec.log.items,         aprec.entries.items,        aprec.levels.items,
                           aprec.scopes.items,      aprec.delayed_events.items, aprec.delayed_addresses.slots,
                           aprec.steps.items,       aprec.new_objects.items,    aprec.labels.items,
                           aprec.text.items,        aprec.objects.slots,        aprec.classes.slots,
                           aprec.label_hashes.slots};
    for (size_t i = 0; i < sizeof owned / sizeof owned[0]; ++i) {
        free(owned[i]);
    }
    memset(&aprec, 0, sizeof aprec);
    aprec_is_frame_thread = false;
    aprec_set_started(false);
}

const char *autopool_record_start(const char *path) {
    static const char heading[] = "autopool-trace 1\n#@ recording\n";
    if (aprec_set_started(true)) {
        return "a recording has already been started";
    }
    aprec.file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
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
            close(aprec.file);
        }
        aprec_clean_up();
        return aprec_message;
    }
    aprec_is_frame_thread = true;
    aprec.frame_began = aprec_now();
    __atomic_store_n(&aprec_running, true, __ATOMIC_RELAXED);
    return NULL;
}

const char *autopool_record_stop(void) {
    static const char ending[] = "#@ end\n";
    if (!aprec_is_frame_thread) {
        return "this thread has started no recording";
    }
    if (aprec.frames_written == 0) {
        aprec_fail("no frame ended; is autopool_record_frame_end called?");
    }
    aprec_write(ending, sizeof ending - 1);
    if (close(aprec.file) != 0) {
        aprec_fail(strerror(errno));
    }
    const bool failed = aprec.failed;
    aprec_clean_up();
    return failed ? aprec_message : NULL;
}

#endif

#endif
