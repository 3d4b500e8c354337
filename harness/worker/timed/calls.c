/* A Ref is played by the calls of autopool/ref.h, in the order in which autopool_ref.hpp makes them. Its
 * class lies where its vtable pointer would, and the class's finalizer is its virtual destructor. */
#include "calls.h"

#include "workloads/input_limits.h"

#include <autopool/ref_state.h>
#include <autopool_heap.h>

/* 0 for the floor, which has no Refs. */
#ifndef WORKER_HAS_REFS
#define WORKER_HAS_REFS 1
#endif

/* A program has no such layer, so it must cost no call. Left to itself, gcc keeps some out of line. */
#define PLAYED_INLINE AUTOPOOL_ALWAYS_INLINE AUTOPOOL_FAST_PATH

static bool refs_are_chosen;

static struct {
    autopool_ref_stack *stack;
    autopool *pool;
    size_t pushed;
    autopool_ref_scope scopes[LIMIT_POOL_DEPTH];
} refs;

/* Link-time optimisation knows the description, so the other backends do not pay for this test. */
static inline AUTOPOOL_ALWAYS_INLINE bool plays_refs(void) {
    return WORKER_HAS_REFS && AUTOPOOL_LIKELY(refs_are_chosen) && autopool_describe().through_ref;
}

void played_as_cpp(void) {
    refs_are_chosen = autopool_describe().through_ref;
}

AUTOPOOL_FLATTEN static void destroy(void *ref) {
    void *const object = autopool_object_of_ref(ref);
    autopool_header *const header = autopool_header_of(object);
    if (header->type->finalize != nullptr) {
        header->type->finalize(refs.pool, object);
    }
    autopool_ref_destruct(ref);
    if (!autopool_ref_try_free(header, sizeof *header + header->type->size)) {
        autopool_system_free(header);
    }
}

static const char *class_name(const void *ref, bool *is_from_typeid) {
    *is_from_typeid = false;
    return autopool_header_of(autopool_object_of_ref(ref))->type->name;
}

static void bind(autopool_ref_calls *calls) {
    *calls = (autopool_ref_calls){destroy, class_name, autopool_ref_linked_backend()};
}

autopool *played_open(void) {
    if (!plays_refs()) {
        return (autopool_open)();
    }
    refs.stack = autopool_ref_stack_open(bind);
    return refs.pool = autopool_ref_current_pool();
}

size_t played_close(autopool *pool) {
    if (!plays_refs()) {
        return (autopool_close)(pool);
    }
    while (refs.pushed != 0) {
        played_pop(pool);
    }
    return autopool_ref_stack_close(refs.stack);
}

PLAYED_INLINE void *played_new(autopool *pool, const autopool_class *type, size_t size) {
    if (!plays_refs()) {
        return (autopool_new_sized)(pool, type, size);
    }
    const size_t bytes = sizeof(autopool_header) + size;
    autopool_header *header = autopool_ref_try_allocate(bytes);
    if (AUTOPOOL_UNLIKELY(header == nullptr) && (header = autopool_system_malloc(bytes)) == nullptr) {
        return nullptr;
    }
    autopool_ref_construct(autopool_ref_of_object(header + 1));
    header->type = type;
    return header + 1;
}

PLAYED_INLINE void *played_autorelease(autopool *pool, void *object) {
    if (!plays_refs()) {
        return (autopool_autorelease)(pool, object);
    }
    return AUTOPOOL_LIKELY(autopool_ref_autorelease(autopool_ref_of_object(object), bind)) ? object : nullptr;
}

/* A player ends the program when memory runs out, so a failure need not undo the `new`. */
PLAYED_INLINE void *played_create(autopool *pool, const autopool_class *type) {
    if (!plays_refs()) {
        return (autopool_create)(pool, type);
    }
    void *const object = played_new(pool, type, type->size);
    return AUTOPOOL_LIKELY(object != nullptr) ? played_autorelease(pool, object) : nullptr;
}

PLAYED_INLINE void played_retain(autopool *pool, void *object) {
    if (plays_refs()) {
        autopool_ref_retain(autopool_ref_of_object(object), bind);
    } else {
        (autopool_retain)(pool, object);
    }
}

PLAYED_INLINE void played_release(autopool *pool, void *object) {
    if (plays_refs()) {
        autopool_ref_release(autopool_ref_of_object(object), destroy, bind);
    } else {
        (autopool_release)(pool, object);
    }
}

bool played_push(autopool *pool, const char *name) {
    if (!plays_refs()) {
        return (autopool_push)(pool, name);
    }
    const bool is_pushed =
        refs.pushed < LIMIT_POOL_DEPTH && autopool_ref_scope_push(&refs.scopes[refs.pushed], name, bind);
    refs.pushed += is_pushed;
    return is_pushed;
}

void played_pop(autopool *pool) {
    if (!plays_refs() || refs.pushed == 0) {
        (autopool_pop)(pool);
        return;
    }
    /* Its finalizers may push, so it keeps its place until it has ended. */
    autopool_ref_scope_pop(&refs.scopes[refs.pushed - 1]);
    refs.pushed -= 1;
}

void played_drain(autopool *pool) {
    if (plays_refs()) {
        autopool_ref_scope_clear(&(autopool_ref_scope){0});
    } else {
        (autopool_drain)(pool);
    }
}

size_t played_bytes_held(const autopool *pool) {
    return (autopool_bytes_held)(pool) + (plays_refs() ? autopool_heap_bytes_held() : 0);
}
