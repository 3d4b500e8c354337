/* Stands between a backend and its memory, by the linker's --wrap: counts allocations, and refuses some. */
#ifndef CONTRACT_ALLOCATOR_H
#define CONTRACT_ALLOCATOR_H

#include <stddef.h>
#include <stdint.h>

typedef struct allocator_totals {
    uint64_t requests;
    uint64_t refusals;
    size_t blocks; /* not yet freed */
    size_t bytes;  /* in those */
} allocator_totals;

allocator_totals allocator_now(void);
/* Grants `granted` more requests, refuses the next `refused`, and grants the rest. */
void allocator_refuse(uint64_t granted, uint64_t refused);

#endif
