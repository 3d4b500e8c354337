/* What the checked build knows of each object: the living, and the dead that are held back from reuse. */
#ifndef CHECKED_RECORDS_H
#define CHECKED_RECORDS_H

#include <autopool/wrapped.h>

enum { QUARANTINE_BYTES = 32 << 20, DEAD_FILL = 0xDD, RECORD_MAGIC = 0x41504F4C };

typedef enum life { DETACHED, ALIVE, FINALIZING, DEAD } life;

typedef struct record {
    _Alignas(AUTOPOOL_ALIGNMENT) struct record *next; /* among the living, or in quarantine */
    struct record **link;                             /* what points here, among the living */
    struct checked_pool *owner;
    const autopool_class *type;
    void *proxy;
    size_t size;
    size_t owned;        /* references that callers hold: the count, less the pending autoreleases */
    char class_name[48]; /* a copy, since a class need not outlive a dead object */
    life life;
    uint32_t magic;
} record;

typedef struct checked_pool {
    autopool *inner;
    const char *thread;
    record *living;
    record *oldest_dead;
    record *newest_dead;
    size_t living_bytes;
    size_t dead_bytes;
} checked_pool;

static inline void enrol(checked_pool *self, record *made) {
    made->life = ALIVE;
    made->owner = self;
    made->next = self->living;
    made->link = &self->living;
    if (made->next != NULL) {
        made->next->link = &made->next;
    }
    self->living = made;
    self->living_bytes += sizeof(record) + made->size;
}

static inline void free_record(record *dead) {
    AUTOPOOL_UNPOISON(dead + 1, dead->size);
    *(volatile uint32_t *)&dead->magic = 0;
    autopool_system_free(dead);
}

static inline void trim_quarantine(checked_pool *self, size_t bytes) {
    while (self->oldest_dead != NULL && self->dead_bytes > bytes) {
        record *const oldest = self->oldest_dead;
        self->oldest_dead = oldest->next;
        self->dead_bytes -= sizeof(record) + oldest->size;
        free_record(oldest);
    }
}

static inline void bury(record *dead) {
    checked_pool *const self = dead->owner;
    *dead->link = dead->next;
    if (dead->next != NULL) {
        dead->next->link = dead->link;
    }
    self->living_bytes -= sizeof(record) + dead->size;
    dead->life = DEAD;
    dead->next = NULL;
    memset(dead + 1, DEAD_FILL, dead->size);
    AUTOPOOL_POISON(dead + 1, dead->size);

    trim_quarantine(self, QUARANTINE_BYTES);
    *(self->oldest_dead != NULL ? &self->newest_dead->next : &self->oldest_dead) = dead;
    self->newest_dead = dead;
    self->dead_bytes += sizeof(record) + dead->size;
}

typedef struct class_tally {
    const autopool_class *type;
    size_t count;
} class_tally;

static inline int by_count_then_name(const void *left, const void *right) {
    const class_tally *const a = left;
    const class_tally *const b = right;
    return a->count != b->count ? (a->count < b->count ? 1 : -1)
                                : strcmp(autopool_class_name(a->type), autopool_class_name(b->type));
}

/* A line for each class among the `count` living; none if memory has run out. */
static inline void print_classes(const record *living, size_t count) {
    const size_t slots = 2 * count + 1;
    class_tally *const table = calloc(slots, sizeof *table);
    if (table == NULL) {
        return;
    }
    for (; living != NULL; living = living->next) {
        size_t slot = (size_t)((uintptr_t)living->type * UINT64_C(0x9E3779B97F4A7C15) >> 32) % slots;
        while (table[slot].type != NULL && table[slot].type != living->type) {
            slot = (slot + 1) % slots;
        }
        table[slot] = (class_tally){living->type, table[slot].count + 1};
    }
    size_t classes = 0;
    for (size_t slot = 0; slot < slots; ++slot) {
        if (table[slot].type != NULL) {
            table[classes++] = table[slot];
        }
    }
    qsort(table, classes, sizeof *table, by_count_then_name);
    for (size_t i = 0; i < classes; ++i) {
        fprintf(stderr, "  %zu %s\n", table[i].count, autopool_class_name(table[i].type));
    }
    free(table);
}

#endif
