/* A user's backend that needs a link beside each object, and knows nothing of Refs. */
#include <autopool/backend.h>

static bool add(autopool *pool, void *object) {
    if (!autopool_array_add(pool, object)) {
        return false;
    }
    memset(autopool_link_of(object), 0xFF, backend.link_bytes);
    return true;
}

static bool drain(autopool *pool, autopool_level *level) {
    autopool_entries_release_all(pool, autopool_array_of(level));
    return false;
}

static const autopool_backend backend = {
    .name = "linked",
    .summary = "writes to each object's link",
    .drain_order = "last to first; what a finalizer autoreleases goes in the same drain",
    .adoption = AUTOPOOL_ADOPT_BASE_CLASS,
    .level_bytes = sizeof(autopool_array_level),
    .link_bytes = AUTOPOOL_ALIGNMENT,
    .add = add,
    .drain = drain,
    .visit = autopool_array_visit,
    .close_level = autopool_array_close,
};
