/* As in cocos2d-x 2.x, an object that is released once too often is taken out of its pools. */
#include "tests/unit.h"

#include <autopool.h>

static size_t deaths;

static void count_death(autopool *pool, void *object) {
    (void)pool;
    (void)object;
    deaths += 1;
}

static const autopool_class sprite = {"Sprite", 64, count_death};

static void create_then_release(autopool *pool, void *object) {
    (void)object;
    autopool_release(pool, autopool_create(pool, &sprite));
}

static void it_leaves_every_pool_and_its_neighbours_stay(void **state) {
    (void)state;
    deaths = 0;
    autopool *const pool = autopool_open();
    void *const before = autopool_create(pool, &sprite);
    void *const object = autopool_create(pool, &sprite);
    void *const after = autopool_create(pool, &sprite);
    assert_true(autopool_push(pool, NULL));
    autopool_retain(pool, object);
    autopool_autorelease(pool, object);
    autopool_release(pool, object);
    autopool_release(pool, object);
    assert_int_equal(deaths, 1);
    autopool_pop(pool);
    assert_true(autopool_in_top_pool(pool, before) && autopool_in_top_pool(pool, after));
    assert_int_equal(autopool_close(pool), 0);
    assert_int_equal(deaths, 3);
}

static void a_finalizer_may_do_it_too(void **state) {
    (void)state;
    static const autopool_class careless = {"Careless", 8, create_then_release};
    deaths = 0;
    autopool *const pool = autopool_open();
    for (size_t i = 0; i < 10; ++i) {
        autopool_create(pool, &sprite);
        autopool_create(pool, &careless);
    }
    autopool_drain(pool);
    assert_int_equal(deaths, 20);
    assert_int_equal(autopool_close(pool), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_leaves_every_pool_and_its_neighbours_stay),
                                       cmocka_unit_test(a_finalizer_may_do_it_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
