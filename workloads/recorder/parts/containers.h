/* A growing array and a hash table. */
#ifndef APREC_CONTAINERS_H
#define APREC_CONTAINERS_H

#include "state.h"

#define APREC_ITEMS(type, array) ((type *)(array).items)
#define APREC_LAST(type, array) (APREC_ITEMS(type, array) + (array).count - 1)
#define APREC_APPEND(type, array) ((type *)aprec_append(&(array), sizeof(type), 1))

APREC_NOINLINE static bool aprec_grow(aprec_array *array, size_t item_bytes, size_t more) {
    const size_t capacity = array->capacity + (array->capacity > more ? array->capacity : more + 64);
    void *const items =
        capacity < (size_t)-1 / 2 / item_bytes ? realloc(array->items, capacity * item_bytes) : NULL;
    if (items != NULL) {
        array->items = items;
        array->capacity = capacity;
    }
    return items != NULL;
}

/* Out of memory, ends the recording and returns NULL. */
static inline void *aprec_append(aprec_array *array, size_t item_bytes, size_t count) {
    if (array->capacity - array->count < count && !aprec_grow(array, item_bytes, count)) {
        aprec_fail("out of memory");
        return NULL;
    }
    array->count += count;
    return (char *)array->items + (array->count - count) * item_bytes;
}

static inline uint64_t aprec_hash(uint64_t so_far, uint64_t value) {
    return (so_far ^ (so_far >> 29) ^ value) * 0x9E3779B97F4A7C15ULL;
}

static inline size_t aprec_first_index(const aprec_table *table, uint64_t key) {
    return (size_t)((key * 0x9E3779B97F4A7C15ULL) >> 33) & (table->capacity - 1);
}

static inline uint64_t *aprec_slot(const aprec_table *table, size_t slot_bytes, size_t index) {
    return (uint64_t *)(void *)(table->slots + index * slot_bytes);
}

static inline uint64_t *aprec_probe(const aprec_table *table, size_t slot_bytes, uint64_t key) {
    for (size_t index = aprec_first_index(table, key);; index = (index + 1) & (table->capacity - 1)) {
        uint64_t *const slot = aprec_slot(table, slot_bytes, index);
        if (*slot == key || *slot == 0) {
            return slot;
        }
    }
}

static inline void *aprec_find(const aprec_table *table, size_t slot_bytes, uint64_t key) {
    uint64_t *const slot = table->count != 0 ? aprec_probe(table, slot_bytes, key) : NULL;
    return slot != NULL && *slot != 0 ? slot : NULL;
}

APREC_NOINLINE static bool aprec_rehash(aprec_table *table, size_t slot_bytes) {
    aprec_table larger = *table;
    larger.capacity = table->capacity != 0 ? 2 * table->capacity : 64;
    larger.slots = (char *)calloc(larger.capacity, slot_bytes);
    if (larger.slots == NULL) {
        aprec_fail("out of memory");
        return false;
    }
    for (size_t index = 0; index < table->capacity; ++index) {
        const uint64_t *const slot = aprec_slot(table, slot_bytes, index);
        if (*slot != 0) {
            memcpy(aprec_probe(&larger, slot_bytes, *slot), slot, slot_bytes);
        }
    }
    free(table->slots);
    *table = larger;
    return true;
}

/* The key's slot; a new one is zero but for the key. Out of memory, ends the recording and returns NULL. */
static inline void *aprec_insert(aprec_table *table, size_t slot_bytes, uint64_t key) {
    if (table->count >= table->capacity / 4 && !aprec_rehash(table, slot_bytes)) {
        return NULL;
    }
    uint64_t *const slot = aprec_probe(table, slot_bytes, key);
    table->count += *slot == 0;
    *slot = key;
    return slot;
}

/* Closes the gap, so that the table never fills with tombstones. */
static inline void aprec_erase(aprec_table *table, size_t slot_bytes, const void *slot) {
    const size_t mask = table->capacity - 1;
    size_t gap = (size_t)((const char *)slot - table->slots) / slot_bytes;
    for (size_t index = (gap + 1) & mask; *aprec_slot(table, slot_bytes, index) != 0;
         index = (index + 1) & mask) {
        const uint64_t *const next = aprec_slot(table, slot_bytes, index);
        if (((index - aprec_first_index(table, *next)) & mask) >= ((index - gap) & mask)) {
            memcpy(aprec_slot(table, slot_bytes, gap), next, slot_bytes);
            gap = index;
        }
    }
    memset(aprec_slot(table, slot_bytes, gap), 0, slot_bytes);
    table->count -= 1;
}

static inline aprec_object *aprec_object_at(uintptr_t address) {
    return (aprec_object *)aprec_find(&aprec.objects, sizeof(aprec_object), address);
}

static inline aprec_block *aprec_block_at(uintptr_t address) {
    return (aprec_block *)aprec_find(&aprec.blocks, sizeof(aprec_block), address);
}

#endif
