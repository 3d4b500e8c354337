/* What the checked build knows of each C object: the living, and the dead that are held back from reuse. */
#ifndef CHECKED_RECORDS_H
#define CHECKED_RECORDS_H

#include "pools.h"

enum { RECORD_MAGIC = 0x41504F4C };

typedef enum life { DETACHED, ALIVE, FINALIZING, DEAD } life;

typedef struct record {
    _Alignas(AUTOPOOL_ALIGNMENT) struct record *next; /* among the living, or in quarantine */
    struct record **link;                             /* what points here, among the living */
    struct checked_pool *owner;
    const autopool_class *type;
    void *proxy;
    origin *made_at;
    size_t size;
    size_t owned;        /* references that callers hold: the count, less the pending autoreleases */
    char class_name[48]; /* a copy, since a class need not outlive a dead object */
    life life;
    uint32_t magic;
} record;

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
    free(dead->made_at);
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

static inline subject subject_of(const record *about) {
    return (subject){about + 1, about->class_name, false, about->type, about->made_at};
}

#endif
