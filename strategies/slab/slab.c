/* An autorelease sets the object's bit in its group, and a pool lists groups, not objects. So a drain frees
 * the dead 64 at a time, and reads an object only to finalize it. docs/backends.md tells the whole design. */
#include "counts.h"
#include "entries.h"

enum {
    GROUPS_AHEAD = 4,  /* how early a drain asks for a group */
    CLOSE_STRIDE = 128 /* the processor fetches ahead through slots up to this size by itself */
};

static inline const autopool_class *class_of(const void *object) {
    return page_of(object)->type;
}

static void unqueue(slab *self, slab_group *group, slot_mask bit) {
    group->queued &= ~bit;
    if (group->queued == 0) {
        slab_group **link = &self->queued_groups;
        while (*link != group) {
            link = &rare_of(*link)->next_queued;
        }
        *link = rare_of(group)->next_queued;
    }
}

static void forget_references(autopool *pool, void *object) {
    const slab_slot slot = slot_of(object);
    if (is_among(slot, slot.group->twice)) {
        slot.group->twice &= ~bit_of(slot);
        slot.group->more &= ~bit_of(slot);
        if (is_among(slot, slot.group->queued)) {
            unqueue((slab *)pool, slot.group, bit_of(slot));
        }
    }
}

static inline void free_slot(autopool *pool, const void *object, slab_slot slot) {
    if (AUTOPOOL_UNLIKELY(object == ((slab *)pool)->presumed)) {
        stop_presuming(pool);
    }
    free_slots((slab *)pool, slot.group, bit_of(slot), 1);
}

static inline void free_object(autopool *pool, void *object) {
    free_slot(pool, object, slot_of(object));
}

static inline void release(autopool *pool, void *object) {
    const slab_slot slot = slot_of(object);
    if (drop_slot(slot) && autopool_core_finalize(pool, object, class_of(object))) {
        free_slot(pool, object, slot);
    }
}

static void defer(autopool *pool, void *object) {
    slab *const self = (slab *)pool;
    const slab_slot slot = slot_of(object);
    if (slot.group->queued == 0) {
        rare_of(slot.group)->next_queued = self->queued_groups;
        self->queued_groups = slot.group;
    }
    slot.group->queued |= bit_of(slot);
}

static void *take_deferred(autopool *pool) {
    slab *const self = (slab *)pool;
    slab_group *const group = self->queued_groups;
    if (group == NULL) {
        return NULL;
    }
    void *const object = first_object(row_of(group), group->queued);
    unqueue(self, group, group->queued & -group->queued);
    return object;
}

AUTOPOOL_SLOW_PATH static void release_each(autopool *pool, const slab_group *group, slot_mask slots) {
    const slab_row row = row_of(group);
    for (; slots != 0; slots &= slots - 1) {
        autopool_core_release(pool, first_object(row, slots));
    }
}

/* Returns the slots whose objects died. */
static inline slot_mask finalize_slots(autopool *pool, slab_group *group, slot_mask dying) {
    void (*const finalize)(autopool *, void *) = page_of(group)->type->finalize;
    const slab_row row = row_of(group);
    /* Drawing has pushed them out of the cache, and they lie too far apart for the processor to guess. */
    for (slot_mask left = row.stride > CLOSE_STRIDE ? dying : 0; left != 0; left &= left - 1) {
        AUTOPOOL_PREFETCH(first_object(row, left));
    }
    pool->finalizer_depth += 1;
    for (slot_mask left = dying; left != 0; left &= left - 1) {
        const slab_slot slot = {group, first_slot(left)};
        if (AUTOPOOL_UNLIKELY(is_among(slot, group->twice))) { /* an earlier finalizer retained it */
            lower_counts(group, bit_of(slot));
            dying ^= bit_of(slot);
        } else {
            finalize(pool, first_object(row, left));
            poison_slots(group, bit_of(slot));
        }
    }
    pool->finalizer_depth -= 1;
    return dying;
}

static inline void drain_record(autopool *pool, slab_record record) {
    slab_group *const group = record.group;
    const slot_mask entries = take_entries(pool, record);
    if (autopool_core_is_deep(pool)) {
        release_each(pool, group, entries);
        return;
    }
    slot_mask dying = lower_counts(group, entries);
    if (page_of(group)->type->finalize != NULL) {
        dying = finalize_slots(pool, group, dying);
    }
    if (dying != 0) {
        free_slots((slab *)pool, group, dying, dying == UINT64_MAX ? GROUP_SLOTS : count_slots(dying));
    }
}

static inline void look_ahead(const slab_level *level) {
    if (level->record_count > GROUPS_AHEAD) {
        const slab_group *const group = level->records[level->record_count - 1 - GROUPS_AHEAD].group;
        AUTOPOOL_PREFETCH(group);
        AUTOPOOL_PREFETCH(page_of(group));
    }
}

static bool drain(autopool *pool, autopool_level *base) {
    slab_level *const level = (slab_level *)base;
    do {
        autopool_entries_release_all(pool, &level->loose.entries);
        while (level->record_count != 0) {
            look_ahead(level);
            drain_record(pool, level->records[--level->record_count]);
        }
    } while (level->loose.entries.count != 0);
    return false;
}

static bool open_level(autopool *pool, autopool_level *level) {
    ((slab_level *)level)->owner = (slab *)pool;
    return true;
}

static void close_level(autopool *pool, autopool_level *base) {
    const slab_level *const level = (slab_level *)base;
    autopool_array_close(pool, base);
    autopool_memory_free(pool, level->records, level->record_capacity * sizeof(slab_record));
}

static void drained(autopool *pool, bool end_of_frame) {
    if (autopool_blocks_tick(pool, &((slab *)pool)->blocks, end_of_frame)) {
        sweep_bins((slab *)pool, false);
        autopool_blocks_trim_arrays(pool, &((slab *)pool)->blocks);
    }
}

static void open_slab(autopool *pool) {
    slab *const self = (slab *)pool;
    for (size_t i = 0; i < sizeof self->buckets / sizeof self->buckets[0]; ++i) {
        self->buckets[i] = &self->no_bin;
    }
}

static size_t close_slab(autopool *pool) {
    sweep_bins((slab *)pool, true);
    return autopool_blocks_close(pool, &((slab *)pool)->blocks, page_alive);
}

static const autopool_headerless headerless = {
    .create = create,
    .retain = retain,
    .release = release,
    .drop = drop,
    .count = count,
    .class_of = class_of,
    .forget = forget_references,
    .free = free_object,
    .defer = defer,
    .take_deferred = take_deferred,
};

static const autopool_backend backend = {
    .name = "slab",
    .summary = "pages of equal slots without headers; a drain frees 64 objects at a time",
    .drain_order = "by place in memory; what a finalizer autoreleases goes in the same drain",
    .adoption = AUTOPOOL_ADOPT_ALLOCATION,
    .pool_bytes = sizeof(slab),
    .level_bytes = sizeof(slab_level),
    .add = add,
    .drain = drain,
    .visit = visit,
    .open_level = open_level,
    .close_level = close_level,
    .pushing = stop_presuming,
    .open = open_slab,
    .close = close_slab,
    .drained = drained,
    .allocate = allocate,
    .headerless = &headerless,
};
