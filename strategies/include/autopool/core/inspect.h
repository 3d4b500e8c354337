/* Looking inside the pools. Part of backend.h. */
#ifndef AUTOPOOL_CORE_INSPECT_H
#define AUTOPOOL_CORE_INSPECT_H

#include "refs.h"

/* A visitor that sees the objects in a pool, and not the tokens that stand for some. */
typedef struct autopool_visit {
    autopool_visitor visitor;
    void *context;
} autopool_visit;

static inline void autopool_visit_entry(void *context, const void *entry) {
    const autopool_visit *const visit = context;
    visit->visitor(visit->context, autopool_entry_object(entry));
}

static inline void autopool_core_visit(const autopool_level *level, autopool_visitor visitor, void *context) {
    autopool_visit visit = {visitor, context};
    backend.visit(level, autopool_visit_entry, &visit);
}

/* Crosses off the object or the Ref that is sought. */
static inline void autopool_match_entry(void *context, const void *object) {
    const void **const sought = context;
    if (*sought == object || (*sought == autopool_ref_of_object(object) && autopool_is_ref(object))) {
        *sought = NULL;
    }
}

static inline bool autopool_level_contains(const autopool_level *level, const void *object) {
    const void *sought = object;
    autopool_core_visit(level, autopool_match_entry, (void *)&sought);
    return sought != object;
}

static inline bool autopool_core_contains(const autopool *pool, const void *object, bool top_only) {
    const autopool_level *level = pool->top;
    while (level != NULL && !autopool_level_contains(level, object)) {
        level = top_only ? NULL : level->parent;
    }
    return level != NULL;
}

static inline void autopool_core_dump(const autopool *pool, FILE *out, autopool_visitor print_entry) {
    for (const autopool_level *level = pool->top; level != NULL; level = level->parent) {
        fprintf(out, "pool %zu \"%s\"\n", level->depth, level->name);
        autopool_core_visit(level, print_entry, out);
    }
}

#endif
