#include "workloads/trace/ids.h"

#include "workloads/input_limits.h"
#include "workloads/support/random.h"

enum { LEAST_BUCKETS = 1024, LOOK_AHEAD = 16 };

static size_t bucket_count(const id_table *self) {
    return self->buckets.bytes / sizeof(uint32_t);
}

static size_t home_of(const id_table *self, uint64_t id) {
    return (size_t)random_mix(id) & (bucket_count(self) - 1);
}

/* A bucket keeps more bits of the hash above the place, so that most probes need not fetch the ID. */
enum { PLACE_BITS = 28, PLACE_MASK = (1 << PLACE_BITS) - 1 };
static_assert((int)LIMIT_TRACE_STEPS < (int)PLACE_MASK, "every step may name a new ID");

static uint32_t mark_of(uint64_t id) {
    return (uint32_t)(random_mix(id) >> 32) & ~(uint32_t)PLACE_MASK;
}

/* The bucket that holds `id`, or the empty one where it belongs. */
static uint32_t *bucket_of(const id_table *self, uint64_t id) {
    uint32_t *const buckets = self->buckets.data;
    const uint64_t *const others = self->others.data;
    const uint32_t mark = mark_of(id);
    size_t at = home_of(self, id);
    while (buckets[at] != 0 &&
           ((buckets[at] ^ mark) > PLACE_MASK || others[(buckets[at] ^ mark) - 1] != id)) {
        at = (at + 1) & (bucket_count(self) - 1);
    }
    return &buckets[at];
}

void ids_prefetch(const id_table *self, uint64_t id) {
    if (self->buckets.data != nullptr) {
        __builtin_prefetch((const uint32_t *)self->buckets.data + home_of(self, id));
    }
}

static bool grow(id_table *self) {
    const size_t buckets = bucket_count(self) != 0 ? 2 * bucket_count(self) : LEAST_BUCKETS;
    mapped_free(&self->buckets);
    if (mapped_extend(&self->buckets, buckets * sizeof(uint32_t)) == nullptr) {
        return false;
    }
    mapped_settle(&self->buckets);
    const uint64_t *const others = self->others.data;
    const uint32_t stored = self->count - self->counted;
    for (uint32_t place = 0; place < stored; ++place) {
        if (place + LOOK_AHEAD < stored) {
            ids_prefetch(self, others[place + LOOK_AHEAD]);
        }
        *bucket_of(self, others[place]) = mark_of(others[place]) | (place + 1);
    }
    return true;
}

bool ids_index(id_table *self, uint64_t id, uint32_t *index) {
    if (self->count == self->counted && id == (uint64_t)self->counted + 1) {
        self->count = ++self->counted;
    }
    if (id <= self->counted) {
        *index = (uint32_t)id - 1;
        return true;
    }
    const uint32_t stored = self->count - self->counted;
    if (stored >= bucket_count(self) / 8 * 5 && !grow(self)) {
        return false;
    }
    uint32_t *const bucket = bucket_of(self, id);
    if (*bucket == 0) {
        uint64_t *const kept = mapped_extend(&self->others, sizeof id);
        if (kept == nullptr) {
            return false;
        }
        *kept = id;
        *bucket = mark_of(id) | (stored + 1);
        self->count += 1;
    }
    *index = self->counted + (*bucket & PLACE_MASK) - 1;
    return true;
}

uint64_t ids_at(const id_table *self, uint32_t index) {
    return index < self->counted ? index + 1 : ((const uint64_t *)self->others.data)[index - self->counted];
}
