/* The player on one backend. */
#include "tests/trace/checks.h"
#include "workloads/support/mapped.h"

static void assert_events(const char *text, const char *expected) {
    trace *const loaded = must_load(text);
    char *const events = events_of(loaded);
    assert_string_equal(events, expected);
    free(events);
    trace_free(loaded);
}

static bool is_valid_here(const char *text, problem *why) {
    trace *const loaded = must_load(text);
    const bool is_valid = trace_check(loaded, why);
    trace_free(loaded);
    return is_valid;
}

static void prints_finalizers_alone(void **state) {
    (void)state;
    assert_events(
        PRELUDE "class empty 0\ncreate 1 p\ncreate 18446744073709551615 empty\ndrain\nnew 3 s\ncreate 4 s\n",
        "7: 18446744073709551615\n");
    assert_events(PRELUDE "create 1 p\ncreate 2 s\nfinally 2 release 1\nretain 1\ndrain\n", "8: 2\n");
}

static void defers_steps_in_order(void **state) {
    (void)state;
    assert_events(PRELUDE
                  "new 1 s\nnew 2 s\nnew 3 s\nnew 4 s\nfinally 2 release 4\nfinally 1 finally 2 release 3\n"
                  "finally 1 release 2\nrelease 1\n",
                  "11: 1 2 4 3\n");
    assert_events(PRELUDE
                  "new 1 s\nfinally 1 push\nfinally 1 create 2 s\nfinally 1 drain\nfinally 1 create 3 s\n"
                  "finally 1 pop\nrelease 1\n",
                  "10: 1 2 3\n");
}

/* Each object of a drain retains another. It is valid only if that one comes later. */
static void needs_the_order_that_the_backend_has(void **state) {
    (void)state;
    problem why[2];
    const bool first_to_last =
        is_valid_here(PRELUDE "create 1 s\ncreate 2 s\nfinally 1 retain 2\ndrain\n", &why[0]);
    const bool last_to_first =
        is_valid_here(PRELUDE "create 1 s\ncreate 2 s\nfinally 2 retain 1\ndrain\n", &why[1]);
    assert_true(first_to_last != last_to_first);
    assert_has(why[first_to_last].text,
               first_to_last ? ":6: retain 1: the object is" : ":6: retain 2: the object is");
    assert_has(why[first_to_last].text, autopool_describe().name);

    /* Nothing tells of a plain object's death, unless the player sees to it. */
    const bool plain_last = is_valid_here(PRELUDE "create 1 s\ncreate 2 p\nfinally 1 retain 2\ndrain\n", why);
    const bool plain_first =
        is_valid_here(PRELUDE "create 1 p\ncreate 2 s\nfinally 2 retain 1\ndrain\n", why);
    assert_true(plain_last != plain_first);
}

/* Object 2 died a frame later in the game than it does on a backend that drains until it is empty. */
static void takes_a_recorded_finalizer_late(void **state) {
    (void)state;
    trace *const loaded =
        must_load(PRELUDE "#@ recording\ncreate 1 s\nnew 2 s\nnew 3 s\nfinally 1 autorelease 2\n"
                          "drain\nfinally 2 release 3\ndrain\n#@ end\n");
    char *const events = events_of(loaded);
    if (strcmp(events, "9: 1\n11: 2 3\n") != 0) {
        assert_string_equal(events, "9: 1 2\n10: 3\n");
    }
    free(events);
    trace_free(loaded);
}

static void survives_deep_chains(void **state) {
    (void)state;
    enum { LENGTH = 1000000 };
    built_text text;
    built_text events;
    builder_begin(&text, PRELUDE "new 1 s\n");
    builder_begin(&events, "");
    fprintf(events.out, "%d: 1", 2 * LENGTH + 3);
    for (int id = 2; id <= LENGTH; ++id) {
        fprintf(text.out, "new %d s\nfinally %d release %d\n", id, id - 1, id);
        fprintf(events.out, " %d", id);
    }
    fputs("release 1\n", text.out);
    fputs("\n", events.out);
    assert_events(builder_end(&text), builder_end(&events));
    free(text.text);
    free(events.text);
}

static void survives_a_long_line_of_finally(void **state) {
    (void)state;
    enum { LENGTH = 100000 };
    built_text text;
    builder_begin(&text, PRELUDE);
    for (int id = 1; id <= LENGTH; ++id) {
        fprintf(text.out, "finally %d ", id);
    }
    fputs("new 999999 s\n", text.out);
    for (int id = 1; id <= LENGTH; ++id) {
        fprintf(text.out, "new %d s\nrelease %d\n", id, id);
    }
    fputs("release 999999\n", text.out);
    trace *const loaded = must_load(builder_end(&text));
    char *const events = events_of(loaded);
    assert_has(events, "\n200004: 100000\n200005: 999999\n");
    free(events);
    trace_free(loaded);
    free(text.text);
}

static void loops_and_leaves_nothing_alive(void **state) {
    (void)state;
    /* Two frames of 2 and 1 objects; 1 more after the last drain, and 1 when the pools are drained at the
     * end. */
    trace *const loaded = must_load(PRELUDE "new 1 s\nretain 1\ncreate 2 p\ndrain\npush\nnew 3 p\ndrain\n"
                                            "create 4 s\nfinally 4 create 5 s\nfinally 1 create 6 s\n");
    const scenario *const played =
        trace_scenario(loaded, (trace_options){.fill = SIZE_MAX, .warmup_frames = 2, .frames = 5});
    const size_t bytes = mapped_total_bytes();
    const play_result first = play_scenario(played);
    assert_int_equal(first.creates, 3 * 3 + 2);
    assert_int_equal(first.alive, 0);
    assert_int_equal(play_scenario(played).checksum, first.checksum);
    assert_int_equal(mapped_total_bytes(), bytes);
    assert_int_not_equal(
        play_scenario(trace_scenario(loaded, (trace_options){.warmup_frames = 2, .frames = 7})).checksum,
        first.checksum);
    assert_int_equal(trace_scenario(loaded, (trace_options){0})->frames, trace_facts_of(loaded).frames);
    trace_free(loaded);
}

/* The second trace would be a misuse if its pool were drained, which it never asks for. */
static void plays_a_trace_without_a_drain_as_one_frame(void **state) {
    (void)state;
    static const char *const texts[] = {PRELUDE "create 1 s\nnew 2 p\n",
                                        PRELUDE "create 1 s\ncreate 2 s\nfinally 1 retain 1\n"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; ++i) {
        trace *const loaded = must_load(texts[i]);
        const play_result result = play_scenario(
            trace_scenario(loaded, (trace_options){.fill = 8, .warmup_frames = 1, .frames = 3}));
        assert_int_equal(result.creates, 8);
        assert_int_equal(result.alive, 0);
        trace_free(loaded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_finalizers_alone),
        cmocka_unit_test(defers_steps_in_order),
        cmocka_unit_test(needs_the_order_that_the_backend_has),
        cmocka_unit_test(takes_a_recorded_finalizer_late),
        cmocka_unit_test(survives_deep_chains),
        cmocka_unit_test(survives_a_long_line_of_finally),
        cmocka_unit_test(loops_and_leaves_nothing_alive),
        cmocka_unit_test(plays_a_trace_without_a_drain_as_one_frame),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
