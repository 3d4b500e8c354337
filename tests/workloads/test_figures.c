/* How the worker turns its readings into a sample's figures. The readings of memory are made up here. */
#include "harness/worker/memory.h"
#include "tests/unit.h"
#include "workloads/support/frame_times.h"

#include <stdlib.h>

static process_memory reading;
static bool can_reset_peak;

process_memory process_read_memory(void) {
    return reading;
}

uint64_t process_read_resident_bytes(void) {
    return reading.resident_bytes;
}

bool process_reset_peak(void) {
    reading.peak_bytes = can_reset_peak ? reading.resident_bytes : reading.peak_bytes;
    return can_reset_peak;
}

static void become(uint64_t resident_bytes) {
    reading.resident_bytes = resident_bytes;
    reading.peak_bytes = resident_bytes > reading.peak_bytes ? resident_bytes : reading.peak_bytes;
}

/* Loading took 500. A run starts at 100, warms up to 120, is read at 150, and ends at 135 with 5 more of
 * code. */
static memory_figures figures_with(bool can_reset, uint64_t unread_peak) {
    can_reset_peak = can_reset;
    reading = (process_memory){.resident_bytes = 100, .peak_bytes = 500, .code_bytes = 10};
    memory_watch watch = memory_watch_start();
    become(120);
    memory_watch_end_warmup(&watch);
    reading.code_bytes += 5;
    become(150);
    memory_watch_read(&watch);
    become(unread_peak);
    become(135);
    return memory_watch_end(&watch);
}

static void memory_leaves_out_loading_background_and_code(void **state) {
    (void)state;
    const memory_figures figures = figures_with(true, 200);
    assert_int_equal(figures.peak_bytes, 200);
    assert_int_equal(figures.added_bytes, 95);
    assert_int_equal(figures.growth_bytes, 10);
}

static void a_peak_that_cannot_be_reset_counts_only_if_it_rises(void **state) {
    (void)state;
    assert_int_equal(figures_with(false, 200).peak_bytes, 150);
    assert_int_equal(figures_with(false, 600).peak_bytes, 600);
}

static void counts_keep_each_frame_on_its_side_of_a_budget(void **state) {
    (void)state;
    uint64_t times[] = {16700001, 4000000, 99, 3999999, 4000001, 1234, 1300, 16700000, 999999};
    const size_t count = sizeof times / sizeof times[0];
    frame_times_sort(times, count);
    json_t *const counts = frame_counts_json(times, count);
    char *const text = json_dumps(counts, JSON_COMPACT);
    assert_string_equal(text,
                        "[[99,1],[1300,2],[1000000,1],[4000000,2],[4010000,1],[16700000,1],[16800000,1]]");
    free(text);
    json_decref(counts);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_leaves_out_loading_background_and_code),
                                       cmocka_unit_test(a_peak_that_cannot_be_reset_counts_only_if_it_rises),
                                       cmocka_unit_test(counts_keep_each_frame_on_its_side_of_a_budget)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
