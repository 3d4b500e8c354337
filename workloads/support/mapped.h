/* A growing array straight from the kernel. The harness keeps its own data in these, so that it neither
 * shapes the heap under test nor counts as that heap's memory. Zeroed, it is empty. */
#ifndef WORKLOADS_SUPPORT_MAPPED_H
#define WORKLOADS_SUPPORT_MAPPED_H

#include <stddef.h>

typedef struct mapped {
    void *data;
    size_t bytes;
    size_t capacity;
} mapped;

bool mapped_reserve(mapped *array, size_t capacity);

/* Adds `bytes` at the end and returns them, or NULL when out of memory. `data` may move. Bytes that were
 * never used before are zero. */
static inline void *mapped_extend(mapped *array, size_t bytes) {
    if ((array->data == nullptr || bytes > array->capacity - array->bytes) &&
        !mapped_reserve(array, array->bytes + bytes)) {
        return nullptr;
    }
    array->bytes += bytes;
    return (char *)array->data + array->bytes - bytes;
}

/* Drops the unused capacity and makes the rest resident, so that using it faults no page. `data` stays. */
void mapped_settle(mapped *array);
/* A settled array of zeros. Ends the program when out of memory. */
mapped mapped_resident(size_t bytes);
void mapped_free(mapped *array);

/* The capacity of all arrays; once each is settled, their resident size. */
size_t mapped_total_bytes(void);

#endif
