/* The stack of pools, and looking inside it. */
#include "contract.h"

#include <string.h>

static void drain_takes_the_top_pool_only(autopool *pool) {
    size_t outer = 0;
    size_t inner = 0;
    probe_create(pool, &outer);
    CHECK(autopool_push(pool, "inner"));
    probe_create(pool, &inner);
    autopool_drain(pool);
    CHECK(inner == 1 && outer == 0 && autopool_depth(pool) == 2);
    probe_create(pool, &inner);
    autopool_pop(pool);
    CHECK(inner == 2 && outer == 0 && autopool_depth(pool) == 1);
    autopool_pop(pool);
    CHECK(outer == 1 && autopool_depth(pool) == 1);
    probe_create(pool, &outer);
    autopool_drain(pool);
    CHECK(outer == 2);
}

static void autorelease_again(autopool *pool, probe *object, size_t times) {
    for (size_t i = 0; i < times; ++i) {
        autopool_retain(pool, object);
        CHECK(autopool_autorelease(pool, object) == object);
    }
}

/* The numbers are those at which a narrow counter would wrap. */
static void each_autorelease_is_one_release(autopool *pool) {
    static const size_t times[] = {1, 0, 255, 256, 65535, 65536, 65537, 2};
    size_t deaths = 0;
    size_t count = 1;
    probe *const object = probe_create(pool, &deaths);
    for (size_t i = 0; i < LENGTH(times); ++i) {
        CHECK(autopool_push(pool, NULL));
        autorelease_again(pool, object, times[i]);
        count += times[i];
    }
    for (size_t i = LENGTH(times); i-- > 0;) {
        CHECK(autopool_count(pool, object) == count && autopool_in_any_pool(pool, object));
        CHECK(autopool_in_top_pool(pool, object) == (times[i] != 0));
        autopool_pop(pool);
        count -= times[i];
    }
    autorelease_again(pool, object, 70000);
    CHECK(deaths == 0);
    autopool_drain(pool);
    CHECK(deaths == 1);
}

static void an_object_moves_to_an_outer_pool(autopool *pool) {
    size_t deaths = 0;
    CHECK(autopool_push(pool, NULL));
    probe *const result = probe_create(pool, &deaths);
    autopool_retain(pool, result);
    autopool_pop(pool);
    CHECK(!autopool_in_any_pool(pool, result) && autopool_autorelease(pool, result) == result);
    CHECK(autopool_push(pool, NULL));
    autopool_pop(pool);
    CHECK(deaths == 0 && autopool_in_top_pool(pool, result));
    autopool_drain(pool);
    CHECK(deaths == 1);
}

static void pools_nest_deeply(autopool *pool) {
    enum { DEPTH = 70000 };
    size_t deaths = 0;
    probe *const everywhere = probe_new(pool, &deaths);
    for (size_t i = 0; i < DEPTH; ++i) {
        CHECK(autopool_push(pool, NULL));
        probe_create(pool, &deaths);
        autorelease_again(pool, everywhere, 1);
    }
    for (size_t i = 0; i < DEPTH; ++i) {
        CHECK(deaths == i && autopool_depth(pool) == DEPTH + 1 - i);
        CHECK(autopool_count(pool, everywhere) == DEPTH + 1 - i);
        autopool_pop(pool);
    }
    autopool_release(pool, everywhere);
    CHECK(deaths == DEPTH + 1);
}

static void autopools_share_nothing(autopool *pool) {
    size_t ours = 0;
    size_t theirs = 0;
    autopool *const other = autopool_open();
    CHECK(other != NULL && autopool_push(other, NULL) && autopool_depth(pool) == 1);
    for (size_t i = 0; i < 100; ++i) {
        probe_create(pool, &ours);
        probe_create(other, &theirs);
    }
    CHECK(autopool_close(other) == 0 && theirs == 100 && ours == 0);
    autopool_drain(pool);
    CHECK(ours == 100);
}

static void dump_lists_every_entry(autopool *pool) {
    size_t deaths = 0;
    probe *const object = probe_create(pool, &deaths);
    char name[] = "a name that is longer than the thirty-one bytes kept";
    CHECK(autopool_push(pool, name));
    name[0] = '?';
    autorelease_again(pool, object, 2);
    CHECK(autopool_push(pool, NULL));

    char entry[64];
    char expected[512];
    char dumped[sizeof expected] = "";
    snprintf(entry, sizeof entry, "  %p Probe count 3\n", (void *)object);
    snprintf(expected, sizeof expected,
             "pool 3 \"\"\npool 2 \"a name that is longer than the \"\n%s%spool 1 \"root\"\n%s", entry, entry,
             entry);
    FILE *const out = tmpfile();
    CHECK(out != NULL);
    autopool_dump(pool, out);
    CHECK(fseek(out, 0, SEEK_SET) == 0);
    CHECK(fread(dumped, 1, sizeof dumped - 1, out) != 0);
    CHECK(fclose(out) == 0 && strcmp(dumped, expected) == 0);
    while (deaths == 0) {
        autopool_pop(pool);
    }
}

void pool_cases(void) {
    RUN(drain_takes_the_top_pool_only);
    RUN(each_autorelease_is_one_release);
    RUN(an_object_moves_to_an_outer_pool);
    RUN(pools_nest_deeply);
    RUN(autopools_share_nothing);
    RUN(dump_lists_every_entry);
}
