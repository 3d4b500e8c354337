/* That a worker makes Refs where a C++ engine would, and only there. */
#include "harness/worker/timed/calls.h"
#include "tests/unit.h"

#include <autopool/ref_state.h>

static int finalized;

static void count(autopool *pool, void *object) {
    (void)pool;
    (void)object;
    finalized += 1;
}

static const autopool_class small = {"small", 24, count};
static const autopool_class too_large_for_a_page = {"large", 100000, count};

static void play(bool expects_refs) {
    finalized = 0;
    autopool *const pool = played_open();
    void *const kept = played_create(pool, &small);
    assert_int_equal(autopool_is_ref(kept), expects_refs);
    played_retain(pool, kept);

    assert_true(played_push(pool, "nested"));
    assert_non_null(played_autorelease(pool, autopool_new(pool, &too_large_for_a_page)));
    played_pop(pool);
    assert_int_equal(finalized, 1);

    played_drain(pool);
    assert_int_equal(finalized, 1);
    played_release(pool, kept);
    assert_int_equal(finalized, 2);

    assert_true(played_push(pool, "never popped"));
    assert_non_null(played_create(pool, &small));
    assert_int_equal(played_close(pool), 0);
    assert_int_equal(finalized, 3);
}

static void objects_are_those_of_c_until_cpp_is_chosen(void **state) {
    (void)state;
    play(false);
    played_as_cpp();
    play(EXPECTS_REFS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(objects_are_those_of_c_until_cpp_is_chosen)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
