#include "allocator.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdbool.h>

/* Gives `real_NAME` and `wrap_NAME` the symbols that the linker looks for. */
#define TEXT(name) #name
#define SYMBOL(prefix, name) TEXT(prefix) name
#define WRAPPED(result, name, parameters)                                                                    \
    result real_##name parameters __asm__(SYMBOL(__USER_LABEL_PREFIX__, "__real_" #name));                   \
    __attribute__((used)) result wrap_##name parameters __asm__(                                             \
        SYMBOL(__USER_LABEL_PREFIX__, "__wrap_" #name))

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

/* In a static link, the C library's own calls come here too: calloc may call malloc, say. They do not count.
 */
#ifdef _WIN32
static volatile unsigned
    depth; /* MinGW's _Thread_local would call malloc, and the cases run one thread at a time */
#else
static _Thread_local volatile unsigned depth;
#endif
#define UNCOUNTED(statement) (depth += 1, (void)(statement), depth -= 1)

allocator_totals allocator_now(void) {
    return totals;
}

void allocator_refuse(uint64_t granted, uint64_t refused) {
    grants_left = granted;
    refusals_left = refused;
}

static bool grant(void) {
    if (depth != 0) {
        return true;
    }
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

static void *count_in(void *block, size_t (*size_of)(void *block)) {
    if (block != NULL && depth == 0) {
        totals.blocks += 1;
        totals.bytes += size_of(block);
    }
    return block;
}

static void count_out(void *block, size_t (*size_of)(void *block)) {
    if (block != NULL && depth == 0) {
        totals.blocks -= 1;
        totals.bytes -= size_of(block);
    }
}

static size_t malloc_size_of(void *block) {
#ifdef _WIN32
    return _msize(block);
#else
    return malloc_usable_size(block);
#endif
}

void *wrap_malloc(size_t size) {
    void *block = NULL;
    if (grant()) {
        UNCOUNTED(block = real_malloc(size));
    }
    return count_in(block, malloc_size_of);
}

void *wrap_calloc(size_t count, size_t size) {
    void *block = NULL;
    if (grant()) {
        UNCOUNTED(block = real_calloc(count, size));
    }
    return count_in(block, malloc_size_of);
}

void *wrap_realloc(void *old, size_t size) {
    void *block = NULL;
    if (grant()) {
        count_out(old, malloc_size_of);
        UNCOUNTED(block = real_realloc(old, size));
    }
    return count_in(block, malloc_size_of);
}

void wrap_free(void *block) {
    count_out(block, malloc_size_of);
    UNCOUNTED(real_free(block));
}

#ifdef _WIN32
WRAPPED(void *, autopool_system_aligned_malloc, (size_t alignment, size_t size));
WRAPPED(void, autopool_system_aligned_free, (void *block));

/* _aligned_malloc keeps the address that malloc gave it just before the block. */
static size_t aligned_size_of(void *block) {
    return _msize(((void **)block)[-1]);
}

void *wrap_autopool_system_aligned_malloc(size_t alignment, size_t size) {
    return grant() ? count_in(real_autopool_system_aligned_malloc(alignment, size), aligned_size_of) : NULL;
}

void wrap_autopool_system_aligned_free(void *block) {
    count_out(block, aligned_size_of);
    real_autopool_system_aligned_free(block);
}
#else
WRAPPED(void *, aligned_alloc, (size_t alignment, size_t size));
WRAPPED(int, posix_memalign, (void **block, size_t alignment, size_t size));
WRAPPED(int, pthread_create,
        (pthread_t * thread, const pthread_attr_t *how, void *(*work)(void *), void *argument));

void *wrap_aligned_alloc(size_t alignment, size_t size) {
    void *block = NULL;
    if (grant()) {
        UNCOUNTED(block = real_aligned_alloc(alignment, size));
    }
    return count_in(block, malloc_size_of);
}

int wrap_posix_memalign(void **block, size_t alignment, size_t size) {
    int error = ENOMEM;
    if (grant()) {
        UNCOUNTED(error = real_posix_memalign(block, alignment, size));
    }
    count_in(error == 0 ? *block : NULL, malloc_size_of);
    return error;
}

int wrap_pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*work)(void *), void *argument) {
    int error;
    UNCOUNTED(error = real_pthread_create(thread, how, work, argument));
    return error;
}
#endif

/* Addresses count only once they are committed, even where they come from malloc. */
void *wrap_autopool_system_reserve(size_t bytes) {
    void *start;
    UNCOUNTED(start = real_autopool_system_reserve(bytes));
    return start;
}

void wrap_autopool_system_unreserve(void *start, size_t bytes) {
    UNCOUNTED(real_autopool_system_unreserve(start, bytes));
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
