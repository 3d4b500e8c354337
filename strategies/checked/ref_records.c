#include "ref_records.h"

#include <autopool/ref_state.h>

typedef struct checked_refs {
    ref_record **buckets;
    size_t bucket_count;
    size_t record_count;
    autopool_list living;
    autopool_list quarantine; /* the newest first */
    size_t dead_bytes;
} checked_refs;

static ref_record **bucket_of(const checked_refs *all, const void *address) {
    return &all->buckets[(size_t)((uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15) >> 32) %
                         all->bucket_count];
}

static void put_in_bucket(void *all, ref_record *record) {
    ref_record **const bucket = bucket_of(all, record->address);
    record->next_in_bucket = *bucket;
    *bucket = record;
}

void autopool_checked_visit_living(void (*visitor)(void *context, ref_record *record), void *context) {
    const checked_refs *const all = *autopool_ref_checked_state();
    for (autopool_link *link = all != NULL ? all->living.first : NULL; link != NULL; link = link->next) {
        visitor(context, (ref_record *)link);
    }
}

/* With room for one more record. NULL when out of memory. */
static checked_refs *table_with_room(void) {
    checked_refs **const place = autopool_ref_checked_state();
    if (*place == NULL && (*place = calloc(1, sizeof **place)) == NULL) {
        return NULL;
    }
    checked_refs *const all = *place;
    if (all->record_count == all->bucket_count) {
        checked_refs grown = *all;
        grown.bucket_count = 2 * all->bucket_count + 255;
        if ((grown.buckets = calloc(grown.bucket_count, sizeof(ref_record *))) == NULL) {
            return NULL;
        }
        autopool_checked_visit_living(put_in_bucket, &grown);
        for (autopool_link *dead = all->quarantine.first; dead != NULL; dead = dead->next) {
            put_in_bucket(&grown, (ref_record *)dead);
        }
        free((void *)all->buckets);
        *all = grown;
    }
    return all;
}

static ref_record **link_to(const checked_refs *all, const void *address, ref_record_kind kind) {
    ref_record **link = bucket_of(all, address);
    while (*link != NULL && ((*link)->address != address || (*link)->kind != kind)) {
        link = &(*link)->next_in_bucket;
    }
    return link;
}

ref_record *autopool_checked_find(const void *address, ref_record_kind kind) {
    const checked_refs *const all = *autopool_ref_checked_state();
    return all != NULL && all->bucket_count != 0 ? *link_to(all, address, kind) : NULL;
}

static void forget(checked_refs *all, ref_record *record) {
    *link_to(all, record->address, record->kind) = record->next_in_bucket;
    all->record_count -= 1;
    autopool_list_remove(record->is_dead ? &all->quarantine : &all->living, &record->link);
    if (record->is_dead) {
        all->dead_bytes -= sizeof *record + record->bytes;
    }
    if (record->is_dead && record->kind == REF_MEMORY) {
        autopool_system_free(record->address);
    }
    free(record->made_at);
    free(record);
}

ref_record *autopool_checked_add(void *address, ref_record_kind kind) {
    checked_refs *const all = table_with_room();
    ref_record *const record = all != NULL ? malloc(sizeof *record) : NULL;
    if (record == NULL) {
        return NULL;
    }
    ref_record *const old = *link_to(all, address, kind);
    if (old != NULL) {
        forget(all, old);
    }
    *record = (ref_record){.address = address, .kind = kind};
    put_in_bucket(all, record);
    autopool_list_prepend(&all->living, &record->link);
    all->record_count += 1;
    return record;
}

void autopool_checked_bury(ref_record *record) {
    checked_refs *const all = *autopool_ref_checked_state();
    while (all->dead_bytes > QUARANTINE_BYTES) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it does not see that the record leaves the list. */
        forget(all, (ref_record *)all->quarantine.last);
    }
    record->is_dead = true;
    autopool_list_remove(&all->living, &record->link);
    autopool_list_prepend(&all->quarantine, &record->link);
    all->dead_bytes += sizeof *record + record->bytes;
    if (record->kind == REF_MEMORY) {
        memset(record->address, DEAD_FILL, record->bytes);
        if (autopool_system_has_sanitizer()) {
            forget(all, record); /* it holds the memory back itself, and sees each use of it */
        }
    }
}
