/* A pool's entries are bits in the groups, and the pool itself lists only groups.
 *
 * A group's `doomed` mask has its ready slots as well as its entries. So taking a slot out of `ready` makes
 * it an entry with no further write, which is all that create does. `new` does the same, in the hope that an
 * autorelease comes next, and notes the object as `presumed`. If anything else comes, the entry is taken
 * back. */
#ifndef SLAB_ENTRIES_H
#define SLAB_ENTRIES_H

#include "bins.h"

/* A group with entries in this pool, and those that it had in a lower one. */
typedef struct slab_record {
    slab_group *group;
    slot_mask saved_entries;
    autopool_level *saved_level;
} slab_record;

typedef struct slab_level {
    autopool_array_level loose; /* objects from malloc, and second entries for one slot */
    const slab *owner;
    slab_record *records;
    size_t record_count;
    size_t record_capacity;
} slab_level;

static inline slot_mask entries_of(const slab_group *group) {
    return group->doomed & ~group->ready;
}

static inline void take_back_entry(const void *object) {
    const slab_slot slot = slot_of(object);
    slot.group->doomed &= ~bit_of(slot);
}

static inline void stop_presuming(autopool *pool) {
    slab *const self = (slab *)pool;
    if (AUTOPOOL_UNLIKELY(self->presumed != NULL)) {
        take_back_entry(self->presumed);
        self->presumed = NULL;
    }
}

/* For a group that the top pool does not list. */
static inline void *take_without_entry(const slab_bin *bin, size_t size) {
    slab_group *const group = bin->group;
    group->doomed ^= group->ready & -group->ready;
    return take_slot(bin, size);
}

AUTOPOOL_SLOW_PATH static void *allocate_slowly(slab *self, const autopool_class *type, size_t size) {
    const slab_bin *bin = NULL;
    if (!prepare_bin(self, type, size, &bin)) {
        return NULL;
    }
    return bin != NULL ? take_without_entry(bin, size) : allocate_loose(self, type, size);
}

static inline void *allocate(autopool *pool, const autopool_class *type, size_t size) {
    slab *const self = (slab *)pool;
    const slab_bin *const bin = ready_bin(self, type, size);
    if (AUTOPOOL_UNLIKELY(bin == NULL)) {
        return allocate_slowly(self, type, size);
    }
    if (AUTOPOOL_UNLIKELY(bin->group->level != pool->top)) {
        return take_without_entry(bin, size);
    }
    if (AUTOPOOL_UNLIKELY(self->presumed != NULL)) {
        take_back_entry(self->presumed);
    }
    return self->presumed = take_slot(bin, size);
}

AUTOPOOL_SLOW_PATH static bool grow_records(autopool *pool, slab_level *level) {
    const size_t capacity = 2 * level->record_capacity + 8;
    slab_record *const records = autopool_memory_resize(
        pool, level->records, level->record_capacity * sizeof *records, capacity * sizeof *records);
    if (records == NULL) {
        return false;
    }
    level->records = records;
    level->record_capacity = capacity;
    return true;
}

AUTOPOOL_SLOW_PATH static bool add_loose(autopool *pool, void *object) {
    return autopool_array_add(pool, object);
}

static inline bool add_group(autopool *pool, slab_slot slot) {
    slab_level *const level = (slab_level *)pool->top;
    if (AUTOPOOL_UNLIKELY(level->record_count == level->record_capacity) && !grow_records(pool, level)) {
        return false;
    }
    level->records[level->record_count++] =
        (slab_record){slot.group, entries_of(slot.group), slot.group->level};
    slot.group->level = pool->top;
    slot.group->doomed = slot.group->ready | bit_of(slot);
    return true;
}

static inline bool add(autopool *pool, void *object) {
    slab *const self = (slab *)pool;
    if (AUTOPOOL_LIKELY(object == self->presumed)) {
        self->presumed = NULL;
        return true;
    }
    if (!autopool_is_headerless(object)) {
        return add_loose(pool, object);
    }
    const slab_slot slot = slot_of(object);
    if (slot.group->level != pool->top) {
        return add_group(pool, slot);
    }
    if (is_among(slot, slot.group->doomed)) {
        return add_loose(pool, object);
    }
    slot.group->doomed |= bit_of(slot);
    return true;
}

AUTOPOOL_SLOW_PATH AUTOPOOL_FLATTEN static void *create_slowly(autopool *pool, const autopool_class *type) {
    return autopool_core_new_then_add(pool, type);
}

static inline void *create(autopool *pool, const autopool_class *type) {
    const slab_bin *const bin = ready_bin((slab *)pool, type, type->size);
    if (AUTOPOOL_UNLIKELY(bin == NULL) || AUTOPOOL_UNLIKELY(bin->group->level != pool->top)) {
        return create_slowly(pool, type);
    }
    return take_slot(bin, type->size);
}

/* Returns the group's entries in the pool, and gives it back those that it had before. */
static inline slot_mask take_entries(autopool *pool, slab_record record) {
    stop_presuming(pool);
    const slot_mask entries = entries_of(record.group);
    record.group->doomed = record.group->ready | record.saved_entries;
    record.group->level = record.saved_level;
    return entries;
}

/* A group that a higher pool has taken over has this pool's entries in that pool's record. */
static void visit(const autopool_level *base, autopool_visitor visitor, void *context) {
    const slab *const self = ((const slab_level *)base)->owner;
    autopool_array_visit(base, visitor, context);
    for (const autopool_level *holder = base; holder != NULL; holder = holder->child) {
        const slab_level *const level = (const slab_level *)holder;
        for (size_t i = 0; i < level->record_count; ++i) {
            const slab_record *const record = &level->records[i];
            slot_mask slots = record->saved_level == base ? record->saved_entries : 0;
            slots |= record->group->level == base ? entries_of(record->group) : 0;
            for (; slots != 0; slots &= slots - 1) {
                const void *const object = first_object(row_of(record->group), slots);
                if (object != self->presumed) {
                    visitor(context, object);
                }
            }
        }
    }
}

#endif
