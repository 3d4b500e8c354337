/* Rankings and ties, on simulated runs whose truth is known. */
#include "harness/stats/advice.h"
#include "tests/analysis/simulation.h"
#include "tests/unit.h"

enum { TRIALS = 100 };

static const simulated_backend twins[] = {{"a", "pool file", 1, 1}, {"b", "pool file", 1, 1}};
static const simulated_backend one_slowed[] = {{"a", "pool file", 1, 1}, {"b", "pool file", 1.15, 1}};

/* How often the losing backend, at its best, is told apart from the winner. */
static int times_separated(simulation truth) {
    int count = 0;
    for (truth.seed = 0; truth.seed < TRIALS; ++truth.seed) {
        run_data run = simulation_load(&truth);
        advice given = advise_by_default(&run);
        count += !ranking_find_backend(&given.ranking, 1 - given.winner.place->setup.backend)->tied;
        advice_free(&given);
        run_free(&run);
    }
    print_message("separated %d of %d\n", count, TRIALS);
    return count;
}

static void equals_are_tied(void **state) {
    (void)state;
    assert_in_range(times_separated(two_backends(twins, 1, 1, 0.1)), 0, 10);
    assert_in_range(times_separated(two_backends(twins, 3, 3, 0.05)), 0, 5);
}

static void a_slowed_backend_is_not_tied(void **state) {
    (void)state;
    assert_in_range(times_separated(two_backends(one_slowed, 1, 1, 0.04)), 85, TRIALS);
    assert_in_range(times_separated(two_backends(one_slowed, 1, 10, 0.1)), 95, TRIALS);
}

static void a_sure_difference_within_the_margin_is_a_tie(void **state) {
    (void)state;
    const simulated_backend close[] = {{"a", "pool file", 1, 1}, {"b", "pool file", 1.02, 1}};
    assert_int_equal(times_separated(two_backends(close, 1, 1, 0)), 0);
}

static void the_cheapest_tie_is_offered(void **state) {
    (void)state;
    const simulated_backend backends[] = {
        {"today", "pool file", 2, 1}, {"hungry", "allocation", 1, 3}, {"lean", "allocation", 1.02, 1}};
    run_data run = simulation_load(&(simulation){.rounds = 6,
                                                 .backends = backends,
                                                 .backend_count = 3,
                                                 .allocator_count = 2,
                                                 .allocator_step = 0.005,
                                                 .workload_count = 1});
    advice given = advise_by_default(&run);
    assert_true(setup_equals(given.winner.place->setup, (setup){1, 1}));
    assert_true(setup_equals(given.cheapest_tie.place->setup, (setup){2, 0}));
    advice_free(&given);
    run_free(&run);
}

static void more_comparisons_need_more_evidence(void **state) {
    (void)state;
    double ratios[] = {0.02, 0.06, 0.08, 0.12, 0.14, 0.2};
    const estimate found = estimate_trimmed(ratios, 6);
    assert_true(is_surely_greater(found, 1));
    assert_false(is_surely_greater(found, 17));
}

/* b is twice as fast in all but the first workload's plain case, where it is slower. */
static double b_wins_elsewhere(size_t case_index, setup which) {
    return which.backend != 1 ? 1 : case_index == 0 ? 1.2 : 0.5;
}

static void points_and_plain_objects_weigh_nothing(void **state) {
    (void)state;
    simulation truth = two_backends(twins, 1, 2, 0.01);
    truth.plain_workloads = 1;
    truth.grid_side = 3;
    truth.distort = b_wins_elsewhere;
    run_data run = simulation_load(&truth);
    advice given = advise_by_default(&run);
    assert_int_equal(given.winner.place->setup.backend, 0);
    assert_int_equal(given.verdict, VERDICT_KEEP);
    assert_int_equal(given.loss_count, 10);
    advice_free(&given);

    preferences wanted = preferences_default(&run);
    wanted.weights[1] = 1;
    given = advise(&run, &wanted);
    assert_int_equal(given.winner.place->setup.backend, 1);
    assert_near(given.winner.by_goal.speedup.value, 1 / sqrt(1.2 * 0.5), 0.02);
    advice_free(&given);
    preferences_free(&wanted);
    run_free(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equals_are_tied),
        cmocka_unit_test(a_slowed_backend_is_not_tied),
        cmocka_unit_test(a_sure_difference_within_the_margin_is_a_tie),
        cmocka_unit_test(the_cheapest_tie_is_offered),
        cmocka_unit_test(more_comparisons_need_more_evidence),
        cmocka_unit_test(points_and_plain_objects_weigh_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
