#include "workloads/support/mapped.h"

#include "workloads/support/problem.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t total_bytes;

static size_t page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static size_t whole_pages(size_t bytes) {
    return bytes != 0 ? (bytes + page_bytes() - 1) & ~(page_bytes() - 1) : page_bytes();
}

bool mapped_reserve(mapped *array, size_t capacity) {
    if (array->data != nullptr && capacity <= array->capacity) {
        return true;
    }
    if (capacity > PTRDIFF_MAX / 2) {
        return false;
    }
    const size_t grown = array->capacity + array->capacity / 4;
    const size_t bytes = whole_pages(capacity > grown ? capacity : grown);
    void *const data = array->data != nullptr
                           ? mremap(array->data, array->capacity, bytes, MREMAP_MAYMOVE)
                           : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED) {
        return false;
    }
    total_bytes += bytes - array->capacity;
    array->data = data;
    array->capacity = bytes;
    return true;
}

void mapped_settle(mapped *array) {
    if (array->data == nullptr) {
        return;
    }
    const size_t kept = whole_pages(array->bytes);
    if (kept < array->capacity && munmap((char *)array->data + kept, array->capacity - kept) == 0) {
        total_bytes -= array->capacity - kept;
        array->capacity = kept;
    }
    const size_t step = page_bytes();
    volatile char *const data = array->data;
    for (size_t at = 0; at < kept; at += step) {
        data[at] = data[at];
    }
}

mapped mapped_resident(size_t bytes) {
    mapped array = {0};
    or_exit(mapped_extend(&array, bytes));
    mapped_settle(&array);
    return array;
}

void mapped_free(mapped *array) {
    if (array->data != nullptr) {
        munmap(array->data, array->capacity);
        total_bytes -= array->capacity;
    }
    *array = (mapped){0};
}

size_t mapped_total_bytes(void) {
    return total_bytes;
}
