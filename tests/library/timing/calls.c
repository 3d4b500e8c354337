/* Nanoseconds an object for each call, with 10,000 objects and with ten times as many. */
#include "clock.h"

#include <autopool.h>

enum { USUAL = 10000, MOST = 10 * USUAL, ROUNDS = 7, OBJECTS_PER_CLASS = 100, MOST_ROWS = 32 };

static autopool_class classes[MOST / OBJECTS_PER_CLASS];
static void *objects[MOST];
static volatile size_t sink;

static struct row {
    const char *call;
    double ns[2][ROUNDS];
} rows[MOST_ROWS];
static size_t row_count;

#define ONCE(label, statement)                                                                               \
    do {                                                                                                     \
        const double start = now_ns();                                                                       \
        statement;                                                                                           \
        rows[row_count].call = label;                                                                        \
        rows[row_count++].ns[count == MOST][round] = (now_ns() - start) / (double)count;                     \
    } while (0)
#define EACH(label, statement) ONCE(label, for (size_t i = 0; i < count; ++i) { statement; })

static void finalize(autopool *pool, void *object) {
    (void)pool;
    sink = object != NULL;
}

static void time_round(size_t count, size_t round, FILE *nowhere) {
    const autopool_class *const type = &classes[0];
    autopool *const pool = autopool_open();
    row_count = 0;
    /* One frame untimed, so that the rest meet memory that is already there. */
    for (size_t i = 0; i < count; ++i) {
        autopool_create(pool, type);
    }
    autopool_drain(pool);
    EACH("create", objects[i] = autopool_create(pool, type));
    ONCE("drain", autopool_drain(pool));
    EACH("new", objects[i] = autopool_new(pool, type));
    EACH("retain", autopool_retain(pool, objects[i]));
    EACH("autorelease", autopool_autorelease(pool, objects[i]));
    EACH("count", sink = autopool_count(pool, objects[i]));
    void *const absent = autopool_new(pool, type);
    ONCE("in_top_pool", sink = autopool_in_top_pool(pool, absent));
    ONCE("in_any_pool", sink = autopool_in_any_pool(pool, absent));
    autopool_release(pool, absent);
    ONCE("dump", autopool_dump(pool, nowhere));
    ONCE("drain, all survive", autopool_drain(pool));
    EACH("release", autopool_release(pool, objects[i]));
    EACH("new_sized", objects[i] = autopool_new_sized(pool, type, 136));
    EACH("discard", autopool_discard(pool, objects[i]));
    EACH("new_detached", objects[i] = autopool_new_detached(type, type->size));
    EACH("adopt", autopool_adopt(pool, objects[i]));
    EACH("release, adopted", autopool_release(pool, objects[i]));
    EACH("push and pop", (autopool_push(pool, "inner"), autopool_pop(pool)));
    EACH("depth, bytes, draining",
         sink = autopool_depth(pool) + autopool_bytes_held(pool) + autopool_is_draining(pool));
    EACH("open and close", autopool_close(autopool_open()));
    EACH("new, many classes", objects[i] = autopool_new(pool, &classes[i / OBJECTS_PER_CLASS]));
    ONCE("close, all alive", sink = autopool_close(pool));
}

int main(void) {
    /* The checked build lists the living there. */
    FILE *const nowhere = freopen("/dev/null", "w", stderr);
    if (nowhere == NULL) {
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < sizeof classes / sizeof classes[0]; ++i) {
        classes[i] = (autopool_class){"String", 56, finalize};
    }
    for (size_t round = 0; round < ROUNDS; ++round) {
        time_round(USUAL, round, nowhere);
        time_round(MOST, round, nowhere);
    }
    printf("  %-24s %9d %9d %7s\n", "ns an object, among", USUAL, MOST, "ratio");
    for (struct row *row = rows; row < rows + row_count; ++row) {
        const double usual = median(row->ns[0], ROUNDS);
        const double most = median(row->ns[1], ROUNDS);
        printf("  %-24s %9.2f %9.2f %7.2f\n", row->call, usual, most, most / usual);
    }
    return EXIT_SUCCESS;
}
