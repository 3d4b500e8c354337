#include <autopool/store.h>

#include <string.h>

typedef enum block_state { SPARE, UNCOMMITTED, BLOCK_STATES } block_state;

typedef struct region {
    autopool_link links[BLOCK_STATES];
    uint32_t blocks[BLOCK_STATES]; /* a bit for each block in that state */
} region;
_Static_assert(sizeof(region) <= AUTOPOOL_STORE_HEAD_BYTES, "the rest of the head is the clients'");

static const uint32_t all_blocks = UINT32_MAX - 1;

/* A large page is resident as a whole, so only a store that is large already asks for them. */
enum { REGIONS_BEFORE_LARGE_PAGES = 3, RESERVE_TRIES = 64 };

static region *region_of(const void *address) {
    return (region *)(void *)autopool_region_start(address);
}

static char *block_at(region *head, uint32_t number) {
    return (char *)head + (size_t)number * AUTOPOOL_BLOCK_BYTES;
}

static void add_blocks(autopool_store *store, region *head, block_state state, uint32_t blocks) {
    if (head->blocks[state] != 0) {
        autopool_list_remove(&store->regions[state], &head->links[state]);
    }
    autopool_list_prepend(&store->regions[state], &head->links[state]);
    head->blocks[state] |= blocks;
}

static void remove_blocks(autopool_store *store, region *head, block_state state, uint32_t blocks) {
    if ((head->blocks[state] &= ~blocks) == 0) {
        autopool_list_remove(&store->regions[state], &head->links[state]);
    }
}

/* A refused place is held meanwhile, so that the next one is another. */
static region *reserve_region(const autopool_store *store, uint32_t tries) {
    region *const head = tries != 0 ? autopool_system_reserve(AUTOPOOL_REGION_BYTES) : NULL;
    if (head == NULL || store->note_region == NULL || store->note_region(head, true)) {
        return head;
    }
    region *const other = reserve_region(store, tries - 1);
    autopool_system_unreserve(head, AUTOPOOL_REGION_BYTES);
    return other;
}

static void unreserve_region(const autopool_store *store, region *head) {
    if (store->note_region != NULL) {
        store->note_region(head, false);
    }
    autopool_system_unreserve(head, AUTOPOOL_REGION_BYTES);
}

static bool add_region(autopool_store *store) {
    region *const head = reserve_region(store, RESERVE_TRIES);
    if (head == NULL) {
        return false;
    }
    const bool is_whole = autopool_system_use_large_pages(head, AUTOPOOL_REGION_BYTES,
                                                          store->region_count >= REGIONS_BEFORE_LARGE_PAGES);
    const size_t committed = is_whole ? AUTOPOOL_REGION_BYTES : AUTOPOOL_BLOCK_BYTES;
    if (!autopool_system_commit(head, committed)) {
        unreserve_region(store, head);
        return false;
    }
    AUTOPOOL_POISON(block_at(head, 1), AUTOPOOL_REGION_BYTES - AUTOPOOL_BLOCK_BYTES);
    *head = (region){0};
    add_blocks(store, head, is_whole ? SPARE : UNCOMMITTED, all_blocks);
    store->spare += is_whole ? AUTOPOOL_REGION_BLOCKS - 1 : 0;
    store->region_count += 1;
    return true;
}

static void free_if_uncommitted(autopool_store *store, region *head) {
    if (head->blocks[UNCOMMITTED] == all_blocks) {
        remove_blocks(store, head, UNCOMMITTED, all_blocks);
        store->region_count -= 1;
        AUTOPOOL_UNPOISON(head, AUTOPOOL_REGION_BYTES);
        autopool_system_decommit(head, AUTOPOOL_BLOCK_BYTES);
        unreserve_region(store, head);
    }
}

char *autopool_store_take(autopool_store *store) {
    if (store->spare == 0 && store->regions[UNCOMMITTED].first == NULL && !add_region(store)) {
        return NULL;
    }
    const block_state state = store->spare != 0 ? SPARE : UNCOMMITTED;
    region *const head = region_of(store->regions[state].first);
    const uint32_t number = autopool_lowest_bit(head->blocks[state]);
    char *const block = block_at(head, number);
    if (state == UNCOMMITTED && !autopool_system_commit(block, AUTOPOOL_BLOCK_BYTES)) {
        free_if_uncommitted(store, head);
        return NULL;
    }
    remove_blocks(store, head, state, UINT32_C(1) << number);
    store->spare -= state == SPARE;
    store->used += 1;
    if (store->used > store->most_used[0]) {
        store->most_used[0] = store->used;
    }
    return block;
}

void autopool_store_give(autopool_store *store, char *block) {
    AUTOPOOL_POISON(block, AUTOPOOL_BLOCK_BYTES);
    add_blocks(store, region_of(block), SPARE, UINT32_C(1) << autopool_block_number(block));
    store->used -= 1;
    store->spare += 1;
}

/* Decommits one stretch of spare blocks, of at most `most`, and returns its length. */
static uint32_t decommit_stretch(autopool_store *store, region *head, size_t most) {
    const uint32_t first = autopool_lowest_bit(head->blocks[SPARE]);
    const uint32_t stretch = autopool_lowest_bit(~(head->blocks[SPARE] >> first));
    const uint32_t count = stretch < most ? stretch : (uint32_t)most;
    const uint32_t blocks = ((UINT32_C(1) << count) - 1) << first;
    if (head->blocks[UNCOMMITTED] == 0) {
        /* Or the system would fill the gap again, to make a large page. */
        autopool_system_use_large_pages(head, AUTOPOOL_REGION_BYTES, false);
    }
    autopool_system_decommit(block_at(head, first), (size_t)count * AUTOPOOL_BLOCK_BYTES);
    remove_blocks(store, head, SPARE, blocks);
    add_blocks(store, head, UNCOMMITTED, blocks);
    store->spare -= count;
    free_if_uncommitted(store, head);
    return count;
}

void autopool_store_shrink(autopool_store *store, size_t blocks) {
    while (blocks != 0 && store->spare != 0) {
        blocks -= decommit_stretch(store, region_of(store->regions[SPARE].last), blocks);
    }
}

size_t autopool_store_needed(const autopool_store *store) {
    size_t most = 0;
    for (size_t period = 0; period < AUTOPOOL_REMEMBERED_PERIODS; ++period) {
        most = store->most_used[period] > most ? store->most_used[period] : most;
    }
    /* The margin lets frames of uneven size pass without a call to the system, and keeps a large page whole.
     */
    const size_t least_margin = most >= (size_t)REGIONS_BEFORE_LARGE_PAGES * (AUTOPOOL_REGION_BLOCKS - 1)
                                    ? AUTOPOOL_REGION_BLOCKS
                                    : 1;
    return most + (most / 8 > least_margin ? most / 8 : least_margin);
}

void autopool_store_end_period(autopool_store *store) {
    memmove(store->most_used + 1, store->most_used, sizeof store->most_used - sizeof store->most_used[0]);
    store->most_used[0] = store->used;
}

static bool end_frame(autopool_store *store) {
    const bool ends_period = ++store->frames == AUTOPOOL_PERIOD_FRAMES;
    if (ends_period) {
        store->frames = 0;
        autopool_store_end_period(store);
    } else if (store->giving_pace == 0) {
        return false;
    }
    const size_t held = store->used + store->spare;
    const size_t needed = autopool_store_needed(store);
    const size_t surplus = held > needed ? held - needed : 0;
    const size_t pace = (surplus + AUTOPOOL_GIVING_FRAMES - 1) / AUTOPOOL_GIVING_FRAMES;
    store->giving_pace = surplus != 0 && store->giving_pace > pace ? store->giving_pace : pace;
    autopool_store_shrink(store, surplus < store->giving_pace ? surplus : store->giving_pace);
    return ends_period;
}

/* A program may push and pop for each frame and never drain, or pop a thousand times within a frame. So the
 * outermost pop ends a frame. An inner one does only if no outer one has come for long, or if they come as
 * slowly as frames do. */
static bool ends_frame(autopool_store *store, size_t rank) {
    enum { TIMED_POPS = 32, SHORTEST_FRAME_MS = 4 };
    if (rank >= store->outer_rank) {
        store->outer_rank = rank;
        store->inner_pops_per_frame = store->inner_pops;
        store->inner_pops = 0;
        return true;
    }
    if (++store->inner_pops % TIMED_POPS == 0) {
        const uint64_t now = autopool_system_milliseconds();
        if (store->inner_pops != TIMED_POPS &&
            now - store->timed_pop_ms >= (uint64_t)TIMED_POPS * SHORTEST_FRAME_MS) {
            store->inner_pops_per_frame = 0;
        }
        store->timed_pop_ms = now;
    }
    return store->inner_pops > 2 * store->inner_pops_per_frame;
}

bool autopool_store_drained(autopool_store *store, bool is_drain, size_t depth) {
    return ends_frame(store, is_drain ? SIZE_MAX : SIZE_MAX - depth) && end_frame(store);
}
