/* The calls under autopool_ref.hpp. Programs use that header and not this one.
 *
 * `ref` is the address of a Ref: a vtable pointer, a 32-bit count, a 16-bit mark, and 16 bits for the
 * backend. */
#ifndef AUTOPOOL_REF_H
#define AUTOPOOL_REF_H

#include "../autopool.h"

#include <stdint.h>

#ifdef __cplusplus
#define AUTOPOOL_REF_NOTHROW noexcept
extern "C" {
#else
#define AUTOPOOL_REF_NOTHROW
#endif

typedef void (*autopool_ref_destroyer)(void *ref);

/* What the C code needs of the C++ code, and of the backend that this is linked with. */
typedef struct autopool_ref_calls {
    autopool_ref_destroyer destroy;
    const char *(*class_name)(const void *ref, bool *is_from_typeid);
    const struct autopool_ref_backend *backend;
} autopool_ref_calls;

/* A function and not a table, since a static in a C++ header would keep a plugin from being unloaded. */
typedef void (*autopool_ref_binder)(autopool_ref_calls *calls);

const struct autopool_ref_backend *autopool_ref_linked_backend(void) AUTOPOOL_REF_NOTHROW;
void autopool_ref_fail(const char *call, const char *cause) AUTOPOOL_REF_NOTHROW;

/* Objects. A call that returns false or NULL has run out of memory, unless its comment says otherwise. */

/* As autopool_heap_try_allocate and autopool_heap_try_free. */
void *autopool_ref_try_allocate(size_t size) AUTOPOOL_REF_NOTHROW;
bool autopool_ref_try_free(void *memory, size_t size) AUTOPOOL_REF_NOTHROW;
/* Sets all that follows the vtable pointer. */
void autopool_ref_construct(void *ref) AUTOPOOL_REF_NOTHROW;
void autopool_ref_destruct(void *ref) AUTOPOOL_REF_NOTHROW;
uint32_t autopool_ref_get_count(const void *ref) AUTOPOOL_REF_NOTHROW;
void autopool_ref_retain(void *ref, autopool_ref_binder bind) AUTOPOOL_REF_NOTHROW;
void autopool_ref_release(void *ref, autopool_ref_destroyer destroy,
                          autopool_ref_binder bind) AUTOPOOL_REF_NOTHROW;
bool autopool_ref_autorelease(void *ref, autopool_ref_binder bind) AUTOPOOL_REF_NOTHROW;

/* Stacks of pools. */

typedef struct autopool_ref_stack autopool_ref_stack;

autopool_ref_stack *autopool_ref_stack_open(autopool_ref_binder bind) AUTOPOOL_REF_NOTHROW;
void autopool_ref_stack_enter(autopool_ref_stack *stack) AUTOPOOL_REF_NOTHROW;
void autopool_ref_stack_leave(autopool_ref_stack *stack) AUTOPOOL_REF_NOTHROW;
size_t autopool_ref_stack_close(autopool_ref_stack *stack) AUTOPOOL_REF_NOTHROW;
/* NULL if the calling thread has no pool. */
autopool *autopool_ref_current_pool(void) AUTOPOOL_REF_NOTHROW;

/* One pool of a stack. Without a stack, it is the calling thread's root pool (depth 1) or top pool (depth 0).
 */
typedef struct autopool_ref_scope {
    autopool_ref_stack *stack;
    size_t depth;
} autopool_ref_scope;

bool autopool_ref_scope_push(autopool_ref_scope *scope, const char *name,
                             autopool_ref_binder bind) AUTOPOOL_REF_NOTHROW;
void autopool_ref_scope_pop(autopool_ref_scope *scope) AUTOPOOL_REF_NOTHROW;
bool autopool_ref_scope_add(const autopool_ref_scope *scope, void *ref,
                            autopool_ref_binder bind) AUTOPOOL_REF_NOTHROW;
void autopool_ref_scope_clear(const autopool_ref_scope *scope) AUTOPOOL_REF_NOTHROW;
bool autopool_ref_scope_contains(const autopool_ref_scope *scope, const void *ref) AUTOPOOL_REF_NOTHROW;
bool autopool_ref_scope_is_clearing(const autopool_ref_scope *scope) AUTOPOOL_REF_NOTHROW;
/* The scope that pushed the calling thread's top pool, or NULL if none did. */
autopool_ref_scope *autopool_ref_top_scope(void) AUTOPOOL_REF_NOTHROW;

#ifdef __cplusplus
}
#endif

#endif
