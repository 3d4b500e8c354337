/* What the calls of ref.h share, on every backend and checked build. strategies/ref has the slow paths. */
#ifndef AUTOPOOL_REF_STATE_H
#define AUTOPOOL_REF_STATE_H

#include "core/types.h"
#include "ref.h"

/* A Ref's count, mark and spare bits lie as the end of an autopool_header does. So a backend takes the
 * address after them for an object, and treats it as any other. */
enum { AUTOPOOL_REF_BYTES = sizeof(void *) + sizeof(autopool_header) - offsetof(autopool_header, count) };

/* The mark stands in `units`, above all that a C object has there. It tells which stack counts the Ref. */
enum { AUTOPOOL_MARK_UNCOUNTED = AUTOPOOL_UNITS_LIMIT };

static inline void *autopool_object_of_ref(const void *ref) {
    return (char *)(uintptr_t)ref + AUTOPOOL_REF_BYTES;
}

static inline void *autopool_ref_of_object(const void *object) {
    return (char *)(uintptr_t)object - AUTOPOOL_REF_BYTES;
}

static inline uint32_t *autopool_ref_count(const void *ref) {
    return autopool_count_of(autopool_object_of_ref(ref));
}

static inline uint16_t autopool_ref_mark(const void *ref) {
    return *autopool_units_of(autopool_object_of_ref(ref));
}

/* Not for an object that waits behind the depth guard. */
static inline bool autopool_is_ref(const void *object) {
    return *autopool_units_of(object) >= AUTOPOOL_MARK_UNCOUNTED;
}

/* How the stacks reach a backend or its checked build. */
typedef struct autopool_ref_backend {
    autopool_description (*describe)(void);
    bool is_checked;
    autopool *(*open)(void);
    size_t (*close)(autopool *pool, uint16_t mark); /* returns the C objects that were alive */
    void (*claim)(autopool *pool);
    bool (*push)(autopool *pool, const char *name);
    void (*pop)(autopool *pool);
    autopool *(*inner)(autopool *pool); /* the one that has the levels */
    bool (*add)(autopool *pool, autopool_level *level, void *ref, autopool_ref_binder bind);
    void (*drain)(autopool *pool, autopool_level *level);
    bool (*contains)(const autopool_level *level, const void *ref);
} autopool_ref_backend;

typedef struct autopool_ref_thread {
    autopool *pool; /* of `stack`, or NULL */
    uint16_t mark;  /* for the Refs that it makes; 0 only in autopool_unknown_ref_thread */
    uint32_t destructor_depth;

    /* Since the stack was entered. A constructor cannot see whether its object came from `new`, so it claims
     * an allocation if there is one left, and only then gives the Ref the mark. */
    size_t allocated;
    size_t claimed;
    size_t destroyed;

    autopool_ref_stack *stack;
    autopool_ref_stack *default_stack; /* opened on first use; it serves while no other is entered */

    /* Refs behind the depth guard. Each entry holds one reference. */
    void **waiting;
    size_t waiting_count;
    size_t waiting_capacity;
} autopool_ref_thread;

/* The calling thread; or, in a later module and before first use, one that takes no fast path. */
extern const autopool_ref_thread autopool_unknown_ref_thread;
extern AUTOPOOL_FAST_THREAD_LOCAL autopool_ref_thread *autopool_ref_thread_cache;
#define autopool_known_ref_thread AUTOPOOL_OF_THIS_THREAD(autopool_ref_thread_cache)

/* NULL when out of memory. Aborts if `backend`, which may be NULL, is not the one that other modules have. */
autopool_ref_thread *autopool_ref_find_thread(const autopool_ref_backend *backend);
/* The calling thread's pool, which is opened if there is none. NULL when out of memory. */
autopool *autopool_ref_need_pool(autopool_ref_binder bind);
uint16_t autopool_ref_count_birth_slowly(const autopool_ref_backend *linked);
void autopool_ref_count_death_slowly(uint16_t mark);
/* Destroys a Ref whose count has reached 0, under the depth guard. */
void autopool_ref_destroy(void *ref, autopool_ref_destroyer destroy);
void autopool_ref_print_entry(FILE *out, const void *ref);

/* The process's lock. The two calls after these need it. */
void autopool_ref_lock(void);
void autopool_ref_unlock(void);
/* Of the module that opened the first pool. */
const autopool_ref_calls *autopool_ref_shared_calls(void);
struct checked_refs **autopool_ref_checked_state(void);

static inline bool autopool_ref_thread_is_known(const autopool_ref_thread *thread) {
    return AUTOPOOL_LIKELY(thread->mark != 0);
}

static inline autopool_ref_thread *autopool_ref_this_thread(const autopool_ref_backend *linked) {
    autopool_ref_thread *const known = autopool_known_ref_thread;
    return autopool_ref_thread_is_known(known) ? known : autopool_ref_find_thread(linked);
}

static inline uint16_t autopool_ref_claim(autopool_ref_thread *thread) {
    thread->claimed += 1;
    return thread->mark;
}

/* Returns the mark for a new Ref. */
static inline uint16_t autopool_ref_count_birth(const autopool_ref_backend *linked) {
    autopool_ref_thread *const known = autopool_known_ref_thread;
    return AUTOPOOL_LIKELY(known->claimed != known->allocated) ? autopool_ref_claim(known)
                                                               : autopool_ref_count_birth_slowly(linked);
}

static inline void autopool_ref_count_death(uint16_t mark) {
    autopool_ref_thread *const known = autopool_known_ref_thread;
    if (AUTOPOOL_LIKELY(mark == known->mark)) {
        known->destroyed += 1;
    } else {
        autopool_ref_count_death_slowly(mark);
    }
}

#endif
