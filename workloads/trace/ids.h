/* Numbers a trace's IDs 0, 1, 2... in the order in which they first appear. Zeroed, it is empty. */
#ifndef WORKLOADS_TRACE_IDS_H
#define WORKLOADS_TRACE_IDS_H

#include "workloads/support/mapped.h"

#include <stdint.h>

typedef struct id_table {
    uint32_t count;
    uint32_t counted; /* the IDs began 1, 2... up to this, and those need no storage */
    mapped others;    /* of uint64_t: the rest */
    mapped buckets;   /* of uint32_t: a place in `others` plus 1, or 0; only while parsing */
} id_table;

/* Adds `id` if it is new. False when out of memory. */
bool ids_index(id_table *self, uint64_t id, uint32_t *index);
void ids_prefetch(const id_table *self, uint64_t id);
uint64_t ids_at(const id_table *self, uint32_t index);

#endif
