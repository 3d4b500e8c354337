/* Objects are bumped out of a block, and the block is reused whole once its last object has died. */
#include <autopool/backend.h>
#include <autopool/blocks.h>
#include <autopool/heap_objects.h>

/* Larger objects come from malloc, so a block's unused end is at most a quarter of it. */
enum { LARGEST_PLACED = AUTOPOOL_BLOCK_BYTES / 4 };

/* More than a block has objects, so the block that is being bumped never falls empty. */
enum { HOLDS_OF_CURRENT = AUTOPOOL_BLOCK_BYTES, ROOM_BITS = 32 };

typedef struct arena_block {
    autopool_block block;
    uint32_t holds; /* its live objects; while it is being bumped, HOLDS_OF_CURRENT less those that died */
} arena_block;

typedef struct arena {
    autopool pool;
    /* The low half has the bytes left before the footer, and the high half the objects made in the block. So
     * one addition keeps both. */
    uint64_t progress;
    arena_block *current;
    autopool_blocks blocks;
    autopool_block_client client;
} arena;

static inline void let_go(arena *self, arena_block *block, uint32_t holds) {
    if (AUTOPOOL_UNLIKELY((block->holds -= holds) == 0)) {
        autopool_blocks_give(&self->blocks, &self->client, &block->block);
    }
}

static inline uint32_t holds_besides_objects(const arena *self) {
    return HOLDS_OF_CURRENT - (uint32_t)(self->progress >> ROOM_BITS);
}

static inline bool is_current_empty(const arena *self) {
    return self->current != NULL && self->current->holds == holds_besides_objects(self);
}

static void start_block(arena *self) {
    self->current->holds = HOLDS_OF_CURRENT;
    self->progress = AUTOPOOL_BLOCK_BYTES - AUTOPOOL_BLOCK_FOOTER_BYTES;
}

static void leave_block(arena *self) {
    if (self->current != NULL) {
        let_go(self, self->current, holds_besides_objects(self));
    }
    self->current = NULL;
    self->progress = 0;
}

AUTOPOOL_SLOW_PATH static bool next_block(arena *self) {
    leave_block(self);
    self->current = autopool_blocks_take(&self->pool, &self->blocks, &self->client);
    if (self->current != NULL) {
        start_block(self);
    }
    return self->current != NULL;
}

static inline void *allocate(autopool *pool, const autopool_class *type, size_t size) {
    arena *const self = (arena *)pool;
    if (AUTOPOOL_UNLIKELY(size > LARGEST_PLACED)) {
        return autopool_malloc_instead(pool, type, size);
    }
    const size_t bytes = sizeof(autopool_header) + autopool_round_up(size, AUTOPOOL_ALIGNMENT);
    if (AUTOPOOL_UNLIKELY(bytes > (uint32_t)self->progress) && !next_block(self)) {
        return NULL;
    }
    char *const start = (char *)self->current - (uint32_t)self->progress;
    self->progress += (UINT64_C(1) << ROOM_BITS) - bytes;
    AUTOPOOL_UNPOISON(start, sizeof(autopool_header) + size);
    return autopool_header_place_sized(start, type, AUTOPOOL_ASAN ? bytes : 0);
}

static inline void free_placed(autopool *pool, void *object) {
    autopool_header *const header = autopool_header_of(object);
    AUTOPOOL_POISON(header, autopool_placed_bytes(object));
    let_go((arena *)pool, autopool_block_of(header), 1);
}

static bool drain(autopool *pool, autopool_level *level) {
    autopool_entries_release_all(pool, autopool_array_of(level));
    return false;
}

/* Lets go of what a spike left: its last block, and its entries. */
AUTOPOOL_SLOW_PATH static void end_period(arena *self) {
    if (is_current_empty(self)) {
        leave_block(self);
    }
    autopool_blocks_trim_arrays(&self->pool, &self->blocks);
}

static void drained(autopool *pool, bool end_of_frame) {
    arena *const self = (arena *)pool;
    if (is_current_empty(self)) {
        start_block(self);
    }
    if (autopool_blocks_tick(pool, &self->blocks, end_of_frame)) {
        end_period(self);
    }
    if (AUTOPOOL_UNLIKELY(self->blocks.store.giving_pace != 0)) {
        autopool_blocks_discard_arrays(pool, &self->blocks);
    }
}

static size_t alive_in(void *footer) {
    return ((const arena_block *)footer)->holds;
}

static size_t close_arena(autopool *pool) {
    leave_block((arena *)pool);
    return autopool_blocks_close(pool, &((arena *)pool)->blocks, alive_in);
}

/* A Ref may outlive the pool and be deleted on any thread, so its blocks are the heap's. */
static inline void *try_allocate_ref(autopool *pool, size_t size) {
    (void)pool;
    return autopool_heap_try_allocate_as_arena(size);
}

static const autopool_backend backend = {
    .name = "arena",
    .summary = "objects bumped out of 64 KB blocks; a survivor pins its block",
    .drain_order = "last to first; what a finalizer autoreleases goes in the same drain",
    .adoption = AUTOPOOL_ADOPT_ALLOCATION,
    .through_ref = true,
    .pool_bytes = sizeof(arena),
    .level_bytes = sizeof(autopool_array_level),
    .add = autopool_array_add,
    .drain = drain,
    .visit = autopool_array_visit,
    .close_level = autopool_array_close,
    .close = close_arena,
    .drained = drained,
    .allocate = allocate,
    .free_placed = free_placed,
    .try_allocate_ref = try_allocate_ref,
    .try_free_ref = autopool_heap_try_free_ref,
};
