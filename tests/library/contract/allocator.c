#include "allocator.h"

#include <errno.h>
#include <malloc.h>
#include <stdbool.h>

/* Gives `real_NAME` and `wrap_NAME` the symbols that the linker looks for. */
#define TEXT(name) #name
#define SYMBOL(prefix, name) TEXT(prefix) name
#define WRAPPED(result, name, parameters)                                                                    \
    result real_##name parameters __asm__(SYMBOL(__USER_LABEL_PREFIX__, "__real_" #name));                   \
    __attribute__((used))                                                                                    \
    result wrap_##name parameters __asm__(SYMBOL(__USER_LABEL_PREFIX__, "__wrap_" #name))

WRAPPED(void *, malloc, (size_t size));
WRAPPED(void *, calloc, (size_t count, size_t size));
WRAPPED(void *, realloc, (void *block, size_t size));
WRAPPED(void, free, (void *block));
WRAPPED(void *, autopool_system_reserve, (size_t bytes));
WRAPPED(void, autopool_system_unreserve, (void *start, size_t bytes));
WRAPPED(bool, autopool_system_commit, (void *start, size_t bytes));
WRAPPED(void, autopool_system_decommit, (void *start, size_t bytes));

#ifdef __EMSCRIPTEN__ /* whose JavaScript calls these two by name */
__attribute__((export_name("malloc"))) void *wrap_malloc(size_t size);
__attribute__((export_name("free"))) void wrap_free(void *block);
#endif

/* What is committed in one call may be decommitted in several. */
enum { COUNTED_BLOCK_BYTES = 4096 };

/* Volatile, since a compiler takes it that malloc changes none of a program's variables. */
static volatile allocator_totals totals;
static volatile uint64_t grants_left;
static volatile uint64_t refusals_left;

allocator_totals allocator_now(void) {
    return totals;
}

void allocator_refuse(uint64_t granted, uint64_t refused) {
    grants_left = granted;
    refusals_left = refused;
}

static bool grant(void) {
    totals.requests += 1;
    if (grants_left != 0) {
        grants_left -= 1;
    } else if (refusals_left != 0) {
        refusals_left -= 1;
        totals.refusals += 1;
        return false;
    }
    return true;
}

static size_t size_of(void *block) {
#ifdef _WIN32
    return block != NULL ? _msize(block) : 0;
#else
    return malloc_usable_size(block);
#endif
}

static void *count_in(void *block) {
    totals.blocks += block != NULL;
    totals.bytes += size_of(block);
    return block;
}

static void *count_out(void *block) {
    totals.blocks -= block != NULL;
    totals.bytes -= size_of(block);
    return block;
}

void *wrap_malloc(size_t size) {
    return grant() ? count_in(real_malloc(size)) : NULL;
}

void *wrap_calloc(size_t count, size_t size) {
    return grant() ? count_in(real_calloc(count, size)) : NULL;
}

void *wrap_realloc(void *block, size_t size) {
    return grant() ? count_in(real_realloc(count_out(block), size)) : NULL;
}

#ifndef _WIN32
WRAPPED(void *, aligned_alloc, (size_t alignment, size_t size));
WRAPPED(int, posix_memalign, (void **block, size_t alignment, size_t size));

void *wrap_aligned_alloc(size_t alignment, size_t size) {
    return grant() ? count_in(real_aligned_alloc(alignment, size)) : NULL;
}

int wrap_posix_memalign(void **block, size_t alignment, size_t size) {
    const int error = grant() ? real_posix_memalign(block, alignment, size) : ENOMEM;
    count_in(error == 0 ? *block : NULL);
    return error;
}
#endif

void wrap_free(void *block) {
    real_free(count_out(block));
}

/* Addresses count only once they are committed, even where they come from malloc. */
void *wrap_autopool_system_reserve(size_t bytes) {
    const allocator_totals before = totals;
    void *const start = real_autopool_system_reserve(bytes);
    totals.blocks = before.blocks;
    totals.bytes = before.bytes;
    return start;
}

void wrap_autopool_system_unreserve(void *start, size_t bytes) {
    const allocator_totals before = totals;
    real_autopool_system_unreserve(start, bytes);
    totals = before;
}

bool wrap_autopool_system_commit(void *start, size_t bytes) {
    if (!grant() || !real_autopool_system_commit(start, bytes)) {
        return false;
    }
    totals.blocks += bytes / COUNTED_BLOCK_BYTES;
    totals.bytes += bytes;
    return true;
}

void wrap_autopool_system_decommit(void *start, size_t bytes) {
    totals.blocks -= bytes / COUNTED_BLOCK_BYTES;
    totals.bytes -= bytes;
    real_autopool_system_decommit(start, bytes);
}
