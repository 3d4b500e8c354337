/* A backend compiled with AUTOPOOL_WRAPPED exports this table in place of autopool.h, so that a layer such as
 * the checked build can stand in front of any backend. */
#ifndef AUTOPOOL_WRAPPED_H
#define AUTOPOOL_WRAPPED_H

#include "core/types.h"

typedef struct autopool_calls {
    autopool_description (*describe)(void);
    autopool *(*open)(void);
    size_t (*close)(autopool *pool);
    void *(*new_sized)(autopool *pool, const autopool_class *type, size_t size);
    void *(*new_detached)(const autopool_class *type, size_t size);
    void (*adopt)(autopool *pool, void *object);
    void (*discard)(autopool *pool, void *object);
    void (*retain)(autopool *pool, void *object);
    void (*release)(autopool *pool, void *object);
    void *(*autorelease)(autopool *pool, void *object);
    bool (*push)(autopool *pool, const char *name);
    void (*pop)(autopool *pool);
    void (*drain)(autopool *pool);
    size_t (*count)(const void *object);
    bool (*contains)(const autopool *pool, const void *object, bool top_only);
    bool (*is_draining)(const autopool *pool);
    size_t (*bytes_held)(const autopool *pool);
    void (*dump)(const autopool *pool, FILE *out, autopool_visitor print_entry);
    bool (*add_as_ref)(autopool *pool, autopool_level *level, void *object);
    void (*drain_level)(autopool *pool, autopool_level *level);
    void (*visit)(const autopool_level *level, autopool_visitor visitor, void *context);
} autopool_calls;

AUTOPOOL_HIDDEN extern const autopool_calls autopool_wrapped;

static inline const char *autopool_class_name(const autopool_class *type) {
    return type->name != NULL ? type->name : "unnamed";
}

static inline void autopool_print_entry(FILE *out, const void *object, const char *class_name, size_t count) {
    fprintf(out, "  %p %s count %zu\n", object, class_name, count);
}

#endif
