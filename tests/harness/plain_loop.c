/* alloc-throughput and temporaries as a programmer would write them out, for scripts/check-overhead.
 * Prints the mean nanoseconds of a frame. With BARE there is no pool, but an array over malloc and free; with
 * COUNTED too, each object has the count and class that any pool needs. */
#include "harness/worker/surroundings.h"
#include "workloads/support/clock.h"
#include "workloads/support/problem.h"
#include "workloads/support/random.h"

#include <autopool.h>
#include <stdlib.h>
#include <string.h>

enum { OBJECTS = 10000, TEMPORARIES = 5000, CHOICES = 1 << 17, WARMUP_FRAMES = 8, FRAMES = 300 };
enum { OBJECT_BYTES = 64, STRING_BYTES = 56, ARRAY_BYTES = 32, STRING_PERCENT = 70 };

static uint64_t checksum;
static uint8_t is_string[CHOICES];
static autopool *pool;

static void finalize(autopool *unused, void *object) {
    (void)unused;
    checksum += *(const uint64_t *)object;
}

static const autopool_class object_class = {"object", OBJECT_BYTES, NULL};
static const autopool_class temporary_classes[] = {{"array", ARRAY_BYTES, finalize},
                                                   {"string", STRING_BYTES, finalize}};

#ifdef BARE
typedef struct header {
    const autopool_class *type;
    size_t count;
} header;

static header *entries[OBJECTS];
static size_t entry_count;

static void *create(const autopool_class *type) {
    header *const start = entries[entry_count++] = malloc(COUNTED * sizeof(header) + type->size);
    if (COUNTED && start != NULL) {
        *start = (header){type, 1};
        return start + 1;
    }
    return start;
}

static void drain(const autopool_class *usual) {
    for (size_t i = 0; i < entry_count; ++i) {
        header *const start = entries[i];
        if (!COUNTED || --start->count == 0) {
            const autopool_class *const type = COUNTED ? start->type : usual;
            if (type->finalize != NULL) {
                type->finalize(pool, start + COUNTED);
            }
            free(start);
        }
    }
    entry_count = 0;
}
#else
static void *create(const autopool_class *type) {
    return autopool_create(pool, type);
}

static void drain(const autopool_class *type) {
    (void)type;
    autopool_drain(pool);
}
#endif

static void make_objects(uint64_t serial) {
    for (uint64_t i = serial; i < serial + OBJECTS; ++i) {
        uint64_t *const object = create(&object_class);
        if (object == NULL) {
            abort();
        }
        *object = i;
    }
}

static void make_temporaries(uint64_t serial) {
    for (uint64_t i = serial; i < serial + TEMPORARIES; ++i) {
        const autopool_class *const type = &temporary_classes[is_string[i % CHOICES]];
        char *const object = create(type);
        if (object == NULL) {
            abort();
        }
        /* Two fills that overlap, so that the choice of class is no branch. */
        memset(object, 1, ARRAY_BYTES);
        memset(object + type->size - ARRAY_BYTES, 1, ARRAY_BYTES);
        memcpy(object, &i, sizeof i);
    }
}

int main(int argc, char **argv) {
    const bool temporaries = argc == 2 && strcmp(argv[1], "temporaries") == 0;
    random_source random = {1};
    for (size_t i = 0; i < CHOICES; ++i) {
        is_string[i] = random_below(&random, 100) < STRING_PERCENT;
    }
    const mapped scratch = mapped_resident(4 << 20);
    surroundings_age_heap(8 << 20, 1);
    pool = or_exit(autopool_open());
    uint64_t total_ns = 0;
    for (uint64_t frame = 0; frame < WARMUP_FRAMES + FRAMES; ++frame) {
        const uint64_t started = clock_ns();
        (temporaries ? make_temporaries : make_objects)(frame * TEMPORARIES);
        const uint64_t updated = clock_ns();
        if (frame < WARMUP_FRAMES) {
            surroundings_load_asset();
        }
        surroundings_draw(&scratch);
        const uint64_t drawn = clock_ns();
        drain(temporaries ? temporary_classes : &object_class);
        total_ns += frame < WARMUP_FRAMES ? 0 : updated - started + clock_ns() - drawn;
    }
    printf("%.0f\n", (double)total_ns / FRAMES);
    return autopool_close(pool) == 0 && temporaries == (checksum != 0) ? 0 : 1;
}
