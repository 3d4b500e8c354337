/* What the checked build knows of Refs, and of the memory that it gave them, by address. A Ref may be
 * anywhere and go to any thread, so there is one table for the process, under its lock. */
#ifndef CHECKED_REF_RECORDS_H
#define CHECKED_REF_RECORDS_H

#include "reports.h"

#include <autopool/list.h>

typedef enum ref_record_kind { REF_OBJECT, REF_MEMORY } ref_record_kind;

typedef struct ref_record {
    autopool_link link; /* among the living, or in quarantine */
    struct ref_record *next_in_bucket;
    void *address;
    ref_record_kind kind;
    bool is_dead;

    size_t bytes; /* of REF_MEMORY; a REF_OBJECT has the rest */

    uint16_t mark;
    size_t pending; /* its references that belong to pools */
    origin *made_at;
    /* As of the latest call: a destructor can no longer ask the object, and its module may be unloaded. */
    const char *name_source;
    bool is_from_typeid;
    char class_name[128];
} ref_record;

/* Each call needs autopool_ref_lock. */

/* NULL if there is none. */
ref_record *autopool_checked_find(const void *address, ref_record_kind kind);
/* A zeroed record, in place of any that the address has. NULL when out of memory. */
ref_record *autopool_checked_add(void *address, ref_record_kind kind);
/* The record stays for a while as a dead one. Its memory is held back from reuse, and then freed. */
void autopool_checked_bury(ref_record *record);
void autopool_checked_visit_living(void (*visitor)(void *context, ref_record *record), void *context);

#endif
