/* Intervals cover as often as they claim, on noise like a shared machine's. */
#include "harness/stats/ranking.h"
#include "harness/stats/slowdown.h"
#include "tests/analysis/simulation.h"
#include "tests/unit.h"

static bool covers(figure found, double truth) {
    return found.low <= truth && truth <= found.high;
}

static void quantiles_match_closed_forms(void **state) {
    (void)state;
    const double risks[] = {0.5, 0.05, 1e-3, 1e-6};
    for (size_t index = 0; index < sizeof risks / sizeof *risks; ++index) {
        const double inside = 1 - risks[index];
        assert_near(student_quantile(risks[index], 1) / tan(inside * M_PI / 2), 1, 1e-4);
        assert_near(student_quantile(risks[index], 2) / (inside * sqrt(2 / (1 - inside * inside))), 1, 1e-4);
    }
    assert_near(student_quantile(0.05, 5), 2.5706, 1e-3);
    assert_near(student_quantile(0.05, 1e9), 1.96, 5e-3);
}

static void a_worked_example(void **state) {
    (void)state;
    /* 2 to 5 are kept; 2 2 3 4 5 5 have squares of 9.5 about their mean, so the variance is 9.5 / (4 * 3). */
    double values[] = {5, 1000, NAN, 2, 3, 1, 4};
    const figure found = estimate_figure(estimate_trimmed(values, 7), RISK);
    assert_near(found.value, 3.5, 1e-9);
    assert_near(found.high, 3.5 + 3.1824 * sqrt(9.5 / 12), 1e-3);
}

static void two_rounds_give_no_interval(void **state) {
    (void)state;
    double values[] = {1, 3};
    const figure found = estimate_figure(estimate_trimmed(values, 2), RISK);
    assert_near(found.value, 2, 1e-9);
    assert_false(figure_has_interval(found));
}

static double coverage(size_t rounds, size_t cases) {
    enum { TRIALS = 4000 };
    random_source random = {rounds * 100 + cases};
    int covered = 0;
    for (int trial = 0; trial < TRIALS; ++trial) {
        estimate mean = {0};
        for (size_t at = 0; at < cases; ++at) {
            const double noise = 0.02 + 0.08 * random_unit(&random);
            double ratios[16];
            for (size_t round = 0; round < rounds; ++round) {
                const double one = simulated_noise(&random, noise);
                ratios[round] = log(1.15 * one / simulated_noise(&random, noise));
            }
            estimate_add(&mean, estimate_trimmed(ratios, rounds), 1 / (double)cases);
        }
        covered += covers(estimate_exp(mean, RISK), 1.15);
    }
    return covered * 1000.0 / TRIALS;
}

static void ratios_cover_at_few_rounds(void **state) {
    (void)state;
    for (size_t rounds = FEWEST_ROUNDS; rounds <= 12; ++rounds) {
        const double alone = coverage(rounds, 1);
        const double together = coverage(rounds, 8);
        print_message("%2zu rounds: %.1f%% in one case, %.1f%% over eight\n", rounds, alone / 10,
                      together / 10);
        assert_in_range(alone, rounds < 6 ? 915 : 935, 980);
        assert_in_range(together, 935, 980);
    }
}

static void a_cells_figures_cover(void **state) {
    (void)state;
    enum { TRIALS = 500, ROUNDS = 6 };
    const simulated_backend only = {"only", "pool file", 1, 1};
    simulation truth = {.rounds = ROUNDS,
                        .backends = &only,
                        .backend_count = 1,
                        .allocator_count = 1,
                        .workload_count = 1,
                        .noise = 0.05};
    figure percentiles[TRIALS];
    double own_percentiles[TRIALS * ROUNDS];
    int means = 0;
    for (size_t trial = 0; trial < TRIALS; ++trial) {
        truth.seed = trial;
        run_data run = simulation_load(&truth);
        means += covers(cell_figure(&run.cells[0], METRIC_FRAME), 1e6);
        percentiles[trial] = cell_figure(&run.cells[0], METRIC_FRAME_P99);
        assert_true(covers(percentiles[trial], percentiles[trial].value));
        for (size_t round = 0; round < ROUNDS; ++round) { /* of 200 frames, the third slowest */
            own_percentiles[trial * ROUNDS + round] = run.cells[0].samples[round].frame_tail_ns.values[2];
        }
        run_free(&run);
    }
    const double typical = median(own_percentiles, sizeof own_percentiles / sizeof *own_percentiles);
    int tails = 0;
    for (size_t trial = 0; trial < TRIALS; ++trial) {
        tails += covers(percentiles[trial], typical);
    }
    print_message("of %d: frame_ns covered %d, frame_p99_ns %d\n", TRIALS, means, tails);
    assert_in_range(means, 460, 492);
    assert_in_range(tails, 470, 495);
}

static int times_slowdown_found(double heating, size_t heated_round) {
    const simulated_backend twins[] = {{"a", "pool file", 1, 1}, {"b", "pool file", 1, 1}};
    simulation truth = two_backends(twins, 1, 2, 0.04);
    truth.heating = heating;
    truth.heated_round = heated_round;
    int count = 0;
    for (truth.seed = 0; truth.seed < 100; ++truth.seed) {
        run_data run = simulation_load(&truth);
        count += !isnan(run_slowdown(&run).value);
        run_free(&run);
    }
    print_message("a slowdown of %g from round %zu was found %d times\n", heating, heated_round, count);
    return count;
}

static void a_machine_that_slows_down_is_noticed(void **state) {
    (void)state;
    assert_in_range(times_slowdown_found(0, 0), 0, 5);
    assert_in_range(times_slowdown_found(-0.3, 0), 0, 0);
    assert_in_range(times_slowdown_found(0.4, 0), 85, 100);
    assert_in_range(times_slowdown_found(0.4, 1), 85, 100);
    assert_in_range(times_slowdown_found(0.4, 5), 85, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_match_closed_forms),
        cmocka_unit_test(a_worked_example),
        cmocka_unit_test(two_rounds_give_no_interval),
        cmocka_unit_test(ratios_cover_at_few_rounds),
        cmocka_unit_test(a_cells_figures_cover),
        cmocka_unit_test(a_machine_that_slows_down_is_noticed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
