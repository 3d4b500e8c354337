/* What each frame is told to do. Objects here are only their numbers in order of arrival. */
#include "tests/unit.h"
#include "tests/workloads/loading.h"
#include "workloads/synthetic/schedule.h"

enum { FRAMES = 40 };

static workload loaded;
static frame_schedule schedule;
static uintptr_t arrivals;

static void open_text(const char *keys) {
    char *const text =
        text_format("[workload]\nformat = 2\nwarmup_frames = 0\nframes = %d\n%s", FRAMES, keys);
    problem why = {""};
    load_text(&loaded, text, &why);
    assert_string_equal(why.text, "");
    free(text);
    schedule_open(&schedule, &loaded, 1);
    arrivals = 0;
}

static int close_schedule(void **state) {
    (void)state;
    schedule_close(&schedule);
    workload_free(&loaded);
    return 0;
}

static frame_work next_frame(void) {
    frame_work work = schedule_next_frame(&schedule);
    for (size_t i = 0; i < work.phase->creates_per_frame + work.burst_creates; ++i) {
        arrivals += 1;
        if ((work.choices[i] & CHOICE_RETAINED) != 0) {
            work.new_in_scene++->object = (void *)arrivals;
        }
        if ((work.choices[i] & CHOICE_SCRIPT_HELD) != 0) {
            work.new_in_script++->object = (void *)arrivals;
        }
    }
    return work;
}

static void the_scene_stays_in_order_of_arrival_and_no_array_grows(void **state) {
    (void)state;
    open_text("scene_traffic = 2\n[class a]\nretained = 50%\nlifetime = 8\nlifetime_spread = 100%\n");
    const size_t mapped_bytes = mapped_total_bytes();
    size_t releases = 0;
    for (uint32_t frame = 0; frame < FRAMES; ++frame) {
        const frame_work work = next_frame();
        releases += work.release_count;
        for (size_t i = 1; i < work.scene_count; ++i) {
            assert_true((uintptr_t)work.scene[i - 1].object < (uintptr_t)work.scene[i].object);
        }
    }
    assert_in_range(releases, 14000, 17000);
    assert_int_equal(mapped_total_bytes(), mapped_bytes);
}

static void phases_repeat_with_their_own_classes_and_rates(void **state) {
    (void)state;
    open_text("retained = 100%\nlifetime = forever\n[class a]\n[class b]\n[class c]\n"
              "[phase menu]\nduration = 3\ncreates_per_frame = 10\nclasses = a\nteardown_every = once\n"
              "[phase level]\nduration = 7\ncreates_per_frame = 500\nclasses = b x3, c\n"
              "burst_every = once\nburst_creates = 100\n");
    size_t made[2][3] = {{0}};
    for (uint32_t frame = 0; frame < FRAMES; ++frame) {
        const frame_work work = next_frame();
        const bool in_level = frame % 10 >= 3;
        assert_int_equal(work.phase->creates_per_frame, in_level ? 500 : 10);
        assert_int_equal(work.burst_creates, frame % 10 == 3 ? 100 : 0);
        assert_int_equal(work.release_count, frame % 10 == 0 && frame != 0 ? 30 + 3600 : 0);
        for (size_t i = 0; i < work.phase->creates_per_frame; ++i) {
            made[in_level][work.choices[i] & CHOICE_CLASS] += 1;
        }
    }
    assert_int_equal(made[false][0], 120);
    assert_int_equal(made[true][0], 0);
    assert_in_range(made[true][1], 10200, 10800);
}

static void a_script_releases_in_batches_newest_first(void **state) {
    (void)state;
    open_text("creates_per_frame = 5\ncollect_every = 10\n[class a]\nscript_held = 100%\n");
    for (uint32_t frame = 0; frame < FRAMES; ++frame) {
        const frame_work work = next_frame();
        assert_int_equal(work.release_count, frame % 10 == 0 && frame != 0 ? 50 : 0);
        for (size_t i = 0; i < work.release_count; ++i) {
            assert_int_equal((uintptr_t)work.releases[i], 5 * (size_t)frame - i);
        }
    }
    assert_int_equal(schedule_release_all(&schedule).release_count, 50);
}

static void a_script_keeps_what_is_still_in_the_scene(void **state) {
    (void)state;
    open_text("creates_per_frame = 1\ncollect_every = 10\n"
              "[class a]\nscript_held = 100%\nretained = 100%\nlifetime = 15\nlifetime_spread = 0\n");
    for (uint32_t frame = 0; frame <= 20; ++frame) {
        /* The scene lets one go in each frame from 15 on, and the collection in frame 20 finds those six. */
        assert_int_equal(next_frame().release_count, frame == 20 ? 1 + 6 : frame >= 15);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_scene_stays_in_order_of_arrival_and_no_array_grows, close_schedule),
        cmocka_unit_test_teardown(phases_repeat_with_their_own_classes_and_rates, close_schedule),
        cmocka_unit_test_teardown(a_script_releases_in_batches_newest_first, close_schedule),
        cmocka_unit_test_teardown(a_script_keeps_what_is_still_in_the_scene, close_schedule)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
