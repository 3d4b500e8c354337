/* A list through the objects' headers. An object has one link, so further autoreleases into the same pool are
 * counted beside it, and only those into another pool need an entry in an array. So do C++ Refs, which have
 * no link. */
#include <autopool/backend.h>

typedef struct list_link {
    _Alignas(AUTOPOOL_ALIGNMENT) void *next;
    uint32_t depth;   /* of the pool whose list holds the object; 0 for none */
    uint32_t repeats; /* its autoreleases into that pool, less one */
} list_link;

typedef struct list_level {
    autopool_array_level overflow;
    void *first;
} list_level;

static inline bool add(autopool *pool, void *object) {
    list_level *const level = (list_level *)pool->top;
    list_link *const link = autopool_link_of(object);
    if (AUTOPOOL_LIKELY(link->depth == 0)) {
        link->next = level->first;
        link->depth = (uint32_t)pool->top->depth;
        level->first = object;
        return true;
    }
    if (link->depth == pool->top->depth) {
        link->repeats += 1;
        return true;
    }
    return autopool_array_add(pool, object);
}

static bool drain(autopool *pool, autopool_level *base) {
    list_level *const level = (list_level *)base;
    do {
        autopool_entries_release_all(pool, autopool_array_of(base));
        while (level->first != NULL) {
            void *const object = level->first;
            list_link *const link = autopool_link_of(object);
            level->first = link->next;
            AUTOPOOL_PREFETCH((void *)((uintptr_t)link->next - autopool_prefix_bytes()));
            autopool_header_of(object)->count -= link->repeats;
            link->depth = 0;
            link->repeats = 0;
            autopool_core_release(pool, object);
        }
    } while (level->overflow.entries.count != 0);
    return false;
}

static void visit(const autopool_level *level, autopool_visitor visitor, void *context) {
    autopool_array_visit(level, visitor, context);
    for (const void *object = ((const list_level *)level)->first; object != NULL;) {
        const list_link *const link = autopool_link_of(object);
        for (size_t i = 0; i <= link->repeats; ++i) {
            visitor(context, object);
        }
        object = link->next;
    }
}

static const autopool_backend backend = {
    .name = "intrusive",
    .summary = "a list through the objects' headers: a first autorelease allocates nothing",
    .drain_order =
        "last to first, by first autorelease; what a finalizer autoreleases goes in the same drain",
    .adoption = AUTOPOOL_ADOPT_BASE_CLASS,
    .level_bytes = sizeof(list_level),
    .link_bytes = sizeof(list_link),
    .has_separate_levels = true,
    .add = add,
    .add_unlinked = autopool_array_add,
    .drain = drain,
    .visit = visit,
    .close_level = autopool_array_close,
};
