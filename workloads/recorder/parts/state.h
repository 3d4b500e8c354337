/* The limits and the state of a recording. */
#ifndef APREC_STATE_H
#define APREC_STATE_H

#include "hooks.h"

#include "system.h"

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
