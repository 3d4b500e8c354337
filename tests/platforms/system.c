/* The calls of system.h, and what the heap needs from them when a thread ends. */
#include <autopool/store.h>
#include <autopool_heap.h>

#include "another_thread.h"

#include <string.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

static void bits_are_found(void) {
    for (uint32_t bit = 0; bit < 64; ++bit) {
        CHECK(autopool_lowest_bit(UINT64_MAX << bit) == bit);
        CHECK(autopool_highest_bit(UINT32_MAX >> bit / 2) == 31 - bit / 2);
    }
}

static void malloc_is_aligned(void) {
    void *blocks[100];
    for (size_t i = 0; i < 100; ++i) {
        blocks[i] = autopool_system_malloc(16 + i);
        CHECK(blocks[i] != NULL && (uintptr_t)blocks[i] % 16 == 0);
    }
    for (size_t i = 0; i < 100; ++i) {
        autopool_system_free(blocks[i]);
    }
}

static void a_block_is_given_back_without_its_neighbours(void) {
    const size_t block = AUTOPOOL_BLOCK_BYTES;
    char *const region = autopool_system_reserve(AUTOPOOL_REGION_BYTES);
    CHECK(region != NULL && (uintptr_t)region % AUTOPOOL_REGION_BYTES == 0);
    CHECK(autopool_system_commit(region, 3 * block));
    memset(region, 7, 3 * block);

    autopool_system_discard(region + block, block);
    memset(region + block, 8, block);
    autopool_system_decommit(region + block, block);
    CHECK(autopool_system_commit(region + block, block));
    memset(region + block, 9, block);

    CHECK(region[block - 1] == 7 && region[block] == 9 && region[2 * block] == 7);
    autopool_system_unreserve(region, AUTOPOOL_REGION_BYTES);
}

static void large_pages_are_not_promised_where_they_are_off(void) {
#ifdef __linux__
    if (prctl(PR_SET_THP_DISABLE, 1L, 0L, 0L, 0L) != 0) {
        return; /* as under an emulator */
    }
#endif
    void *const region = autopool_system_reserve(AUTOPOOL_REGION_BYTES);
    CHECK(region != NULL && !autopool_system_use_large_pages(region, AUTOPOOL_REGION_BYTES, true));
    autopool_system_unreserve(region, AUTOPOOL_REGION_BYTES);
}

static void the_clock_goes_on(void) {
    const uint64_t start = autopool_system_milliseconds();
    uint64_t now = start;
    while (now == start) {
        now = autopool_system_milliseconds();
    }
    CHECK(now > start);
}

static void allocate_one(void *object) {
    CHECK(autopool_system_first_module()->thread_value() == NULL);
    *(void **)object = autopool_heap_allocate(100);
}

static void a_thread_that_ends_keeps_no_page(void) {
    for (size_t i = 0; i < 20; ++i) {
        void *object = NULL;
        on_another_thread(allocate_one, &object);
        CHECK(object != NULL && autopool_heap_contains(object) != autopool_system_has_sanitizer());
        autopool_heap_free(object, 100);
    }
    autopool_heap_trim();
    CHECK(autopool_heap_bytes_held() == 0);
}

int main(void) {
    bits_are_found();
    malloc_is_aligned();
    a_block_is_given_back_without_its_neighbours();
    large_pages_are_not_promised_where_they_are_off();
    the_clock_goes_on();
    a_thread_that_ends_keeps_no_page();
    return EXIT_SUCCESS;
}
