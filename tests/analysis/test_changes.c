/* Comparisons of simulated runs whose truth is known. */
#include "harness/stats/changes.h"
#include "tests/analysis/simulation.h"
#include "tests/unit.h"

enum { TRIALS = 100 };

static const simulated_backend twins[] = {{"a", "pool file", 1, 1}, {"b", "pool file", 1, 1}};
static const simulated_backend one_slowed[] = {{"a", "pool file", 1, 1}, {"b", "pool file", 1.15, 1}};
static const simulated_backend both_slowed[] = {{"a", "pool file", 1.15, 1}, {"b", "pool file", 1.15, 1}};

typedef struct tally {
    int of[COMPARISON_VERDICT_COUNT];
} tally;

static tally compare_often(simulation before, simulation after) {
    tally counts = {{0}};
    for (uint64_t trial = 0; trial < TRIALS; ++trial) {
        before.seed = trial;
        after.seed = TRIALS + trial;
        run_data runs[] = {simulation_load(&before), simulation_load(&after)};
        comparison made = compare_runs(&runs[0], &runs[1], DEFAULT_THRESHOLD);
        ++counts.of[made.verdict];
        comparison_free(&made);
        run_free(&runs[0]);
        run_free(&runs[1]);
    }
    print_message("no regression %d, regression %d, unsure %d\n", counts.of[0], counts.of[1], counts.of[2]);
    return counts;
}

static void equal_quiet_runs_pass(void **state) {
    (void)state;
    const simulation quiet = two_backends(twins, 1, 3, 0.02);
    const tally counts = compare_often(quiet, quiet);
    assert_in_range(counts.of[COMPARISON_NO_REGRESSION], 85, TRIALS);
    assert_in_range(counts.of[COMPARISON_REGRESSION], 0, 2);
}

static void a_slower_machine_is_no_regression(void **state) {
    (void)state;
    simulation slower = two_backends(twins, 2, 2, 0.08);
    slower.machine_slowdown = 0.3;
    assert_in_range(compare_often(two_backends(twins, 2, 2, 0.08), slower).of[COMPARISON_REGRESSION], 0, 5);
}

static void slower_against_the_floor_is_a_regression(void **state) {
    (void)state;
    tally counts = compare_often(two_backends(twins, 1, 3, 0.05), two_backends(one_slowed, 1, 3, 0.05));
    assert_in_range(counts.of[COMPARISON_REGRESSION], 85, TRIALS);
    assert_in_range(counts.of[COMPARISON_NO_REGRESSION], 0, 2);
    counts = compare_often(two_backends(twins, 1, 1, 0.03), two_backends(both_slowed, 1, 1, 0.03));
    assert_in_range(counts.of[COMPARISON_REGRESSION], 80, TRIALS);
    assert_in_range(counts.of[COMPARISON_NO_REGRESSION], 0, 2);
}

static void noise_does_not_pass_a_large_regression(void **state) {
    (void)state;
    const simulated_backend much_slowed[] = {{"a", "pool file", 1, 1}, {"b", "pool file", 1.82, 1}};
    const tally counts = compare_often(two_backends(twins, 1, 1, 0.5), two_backends(much_slowed, 1, 1, 0.5));
    assert_int_equal(counts.of[COMPARISON_NO_REGRESSION], 0);
}

static void disturbed_rounds_are_no_regression(void **state) {
    (void)state;
    simulation calm = two_backends(twins, 1, 1, 0.02);
    calm.of_programs = true; /* so that no floor makes up for the load */
    simulation loaded = calm;
    loaded.disturbed_rounds = 4;
    assert_in_range(compare_often(calm, loaded).of[COMPARISON_REGRESSION], 0, 5);
}

static double one_cell_doubled(size_t case_index, setup which) {
    return case_index == 2 && which.backend == 1 && which.allocator == 1 ? 2 : 1;
}

static void one_slow_cell_is_named(void **state) {
    (void)state;
    simulation truth = two_backends(twins, 3, 10, 0.02);
    run_data before = simulation_load(&truth);
    truth.seed = 1;
    truth.distort = one_cell_doubled;
    run_data after = simulation_load(&truth);
    comparison made = compare_runs(&before, &after, DEFAULT_THRESHOLD);
    const change last = made.changes[made.change_count - 1];
    assert_int_equal(last.kind, CHANGE_REGRESSION);
    assert_true(one_cell_doubled(last.scope.case_index, (setup){last.scope.backend, last.scope.allocator}) ==
                2);
    assert_near(last.ratio.value, 2, 0.1);
    comparison_free(&made);
    run_free(&before);
    run_free(&after);
}

static double spike_everywhere(size_t case_index, setup which) {
    (void)case_index;
    (void)which;
    return 10e6;
}

static void spikes_that_the_floor_shares_may_be_the_machine(void **state) {
    (void)state;
    simulation truth = two_backends(twins, 1, 1, 0);
    run_data before = simulation_load(&truth);
    truth.spike = spike_everywhere;
    run_data after = simulation_load(&truth);
    comparison made = compare_runs(&before, &after, 0.2);
    assert_int_equal(made.verdict, COMPARISON_UNSURE);
    comparison_free(&made);
    run_free(&before);
    run_free(&after);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_quiet_runs_pass),
        cmocka_unit_test(a_slower_machine_is_no_regression),
        cmocka_unit_test(slower_against_the_floor_is_a_regression),
        cmocka_unit_test(noise_does_not_pass_a_large_regression),
        cmocka_unit_test(disturbed_rounds_are_no_regression),
        cmocka_unit_test(one_slow_cell_is_named),
        cmocka_unit_test(spikes_that_the_floor_shares_may_be_the_machine),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
