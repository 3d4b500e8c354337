/* The untimed play finds what the timed frames of C++ do not count. */
#include "harness/worker/counting.h"
#include "tests/unit.h"
#include "workloads/allocation.h"

enum { FRAMES = 3, BODY_BYTES = 48, HEADER_BYTES = 16 };

static const autopool_class plain = {"plain", BODY_BYTES, nullptr};
static void *kept[FRAMES];
static size_t released_at_finish;

static void start(void) {}

static uint64_t keep_one_of_two(autopool *pool, uint32_t frame) {
    kept[frame] = autopool_new(pool, &plain);
    assert_non_null(autopool_create(pool, &plain));
    return 2;
}

static void finish(autopool *pool) {
    for (size_t i = 0; i < released_at_finish; ++i) {
        autopool_release(pool, kept[i]);
    }
}

static bool play(mapped *counted, problem *why) {
    const scenario played = {.warmup_frames = 1,
                             .frames = FRAMES - 1,
                             .start = start,
                             .update = keep_one_of_two,
                             .finish = finish};
    played_allocation.counts_objects = false;
    return counting_play(&played, counted, why);
}

static void each_frame_has_its_live_bytes(void **state) {
    (void)state;
    mapped counted;
    problem why;
    released_at_finish = FRAMES;
    assert_true(play(&counted, &why));
    for (size_t frame = 0; frame < FRAMES; ++frame) {
        assert_int_equal(((uint64_t *)counted.data)[frame], (frame + 2) * (HEADER_BYTES + BODY_BYTES));
    }
}

static void an_object_that_stays_alive_fails_it(void **state) {
    (void)state;
    mapped counted;
    problem why;
    released_at_finish = FRAMES - 1;
    assert_false(play(&counted, &why));
    assert_string_equal(why.text, "1 objects were still alive at close");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_frame_has_its_live_bytes),
                                       cmocka_unit_test(an_object_that_stays_alive_fails_it)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
