/* Verdicts and their figures, on simulated runs whose truth is known. Today's setup is `vector` on glibc. */
#include "harness/stats/curves.h"
#include "tests/analysis/simulation.h"
#include "tests/unit.h"

enum { TRIALS = 100, TODAY = 0, OTHER = 1 };

/* Today's mean frame in the first workload is 1 ms, and a saving of 0.167 ms is worth a change. */
static simulation against(simulated_backend *pair, double other_frame, double noise) {
    pair[TODAY] = (simulated_backend){"vector", "pool file", 1, 1};
    pair[OTHER] = (simulated_backend){"other", "allocation", other_frame, 1.7};
    return two_backends(pair, 1, 1, noise);
}

typedef struct advised {
    run_data run;
    advice given;
} advised;

static const advice *advise_on(advised *made, const simulation *truth, goal wanted_goal) {
    made->run = simulation_load(truth);
    preferences wanted = preferences_default(&made->run);
    wanted.goal = wanted_goal;
    made->given = advise(&made->run, &wanted);
    preferences_free(&wanted);
    return &made->given;
}

static void advised_free(advised *made) {
    advice_free(&made->given);
    run_free(&made->run);
}

typedef struct tally {
    int of[VERDICT_COUNT];
} tally;

static tally advise_often(simulation truth) {
    tally counts = {{0}};
    for (truth.seed = 0; truth.seed < TRIALS; ++truth.seed) {
        advised made;
        ++counts.of[advise_on(&made, &truth, GOAL_FRAME)->verdict];
        advised_free(&made);
    }
    print_message("unsure %d, keep %d, too small %d, change %d\n", counts.of[VERDICT_UNSURE],
                  counts.of[VERDICT_KEEP], counts.of[VERDICT_TOO_SMALL], counts.of[VERDICT_CHANGE]);
    return counts;
}

static void noise_over_a_large_gain_is_never_keep(void **state) {
    (void)state;
    simulated_backend pair[2];
    simulation truth = against(pair, 1 / 2.45, 0.5);
    truth.rounds = 4;
    for (int is_light = 0; is_light < 2; ++is_light) {
        truth.lightness = is_light ? 0.95 : 0;
        const tally counts = advise_often(truth);
        assert_int_equal(counts.of[VERDICT_KEEP], 0);
        assert_in_range(counts.of[is_light ? VERDICT_CHANGE : VERDICT_TOO_SMALL], 0, 2);
        assert_in_range(counts.of[VERDICT_UNSURE], 30, TRIALS);
    }
}

static void equals_are_kept_when_the_run_is_quiet(void **state) {
    (void)state;
    simulated_backend pair[2];
    assert_in_range(advise_often(against(pair, 1, 0.02)).of[VERDICT_KEEP], 90, TRIALS);
    const tally noisy = advise_often(against(pair, 1, 0.3));
    assert_in_range(noisy.of[VERDICT_CHANGE] + noisy.of[VERDICT_TOO_SMALL], 0, 5);
}

static void a_saving_near_the_threshold_is_not_too_small(void **state) {
    (void)state;
    simulated_backend pair[2];
    const tally counts = advise_often(against(pair, 0.82, 0.03));
    assert_in_range(counts.of[VERDICT_TOO_SMALL] + counts.of[VERDICT_KEEP], 0, 5);
    assert_in_range(advise_often(against(pair, 0.9, 0.01)).of[VERDICT_TOO_SMALL], 90, TRIALS);
}

static void two_rounds_are_unsure(void **state) {
    (void)state;
    simulated_backend pair[2];
    const double frames[] = {0.2, 1, 5};
    for (size_t index = 0; index < sizeof frames / sizeof *frames; ++index) {
        simulation truth = against(pair, frames[index], 0);
        truth.rounds = 2;
        advised made;
        assert_int_equal(advise_on(&made, &truth, GOAL_FRAME)->verdict, VERDICT_UNSURE);
        assert_int_equal(made.given.doubt, DOUBT_FEW_ROUNDS);
        advised_free(&made);
    }
}

/* With half of the core, a saving of 0.1 ms would read as 0.2 ms, which is worth a change. */
static void disturbed_samples_do_not_count(void **state) {
    (void)state;
    simulated_backend pair[2];
    simulation truth = against(pair, 0.9, 0);
    truth.disturbed_rounds = 4;
    advised made;
    assert_int_equal(advise_on(&made, &truth, GOAL_FRAME)->verdict, VERDICT_TOO_SMALL);
    assert_near(made.given.winner.frame.today, 1e6, 1);
    assert_int_equal(made.run.disturbed, 3 * 4);
    assert_false(run_is_settled(&made.run, 0, TODAY, 0, 3));
    assert_true(run_is_settled(&made.run, 0, TODAY, 0, 4));
    advised_free(&made);

    truth.disturbed_rounds = 5;
    assert_int_equal(advise_on(&made, &truth, GOAL_FRAME)->verdict, VERDICT_NONE);
    assert_int_equal(made.given.doubt, DOUBT_DISTURBED);
    assert_true(isnan(cell_figure(&made.run.cells[0], METRIC_FRAME).value));
    advised_free(&made);
}

static double spike_of_19_or_4(size_t case_index, setup which) {
    return case_index != 0 ? 0 : which.backend == TODAY ? 19e6 : 4e6;
}

static double spike_of_4_or_19(size_t case_index, setup which) {
    return spike_of_19_or_4(case_index, (setup){which.backend == TODAY ? OTHER : TODAY, 0});
}

/* In a usual frame the other backend is faster, equal, and slower by too little to matter. */
static void a_cut_spike_is_worth_a_change(void **state) {
    (void)state;
    simulated_backend pair[2];
    const double frames[] = {0.5, 1, 1.5};
    for (size_t index = 0; index < sizeof frames / sizeof *frames; ++index) {
        simulation truth = against(pair, frames[index], 0.02);
        truth.lightness = 0.9;
        truth.workload_count = 3;
        truth.spike = spike_of_19_or_4;
        advised made;
        const advice *const given = advise_on(&made, &truth, GOAL_FRAME);
        assert_int_equal(given->verdict, VERDICT_CHANGE);
        assert_true(given->cuts_spike);
        assert_int_equal(given->winner.place->setup.backend, OTHER);
        assert_int_equal(given->winner.slowest.case_index, 0);
        assert_near(given->winner.slowest.saving.value, 15e6, 1.5e6);
        assert_near(given->cases[0].today_late.late, 1, 0);
        assert_near(given->cases[0].winner_late.late, 0, 0);
        advised_free(&made);
    }
}

static void a_new_spike_is_not_recommended(void **state) {
    (void)state;
    simulated_backend pair[2];
    simulation truth = against(pair, 0.5, 0.02);
    truth.spike = spike_of_4_or_19;
    advised made;
    const advice *const given = advise_on(&made, &truth, GOAL_FRAME);
    assert_int_equal(given->ranking.places[0].setup.backend, OTHER);
    assert_int_equal(given->verdict, VERDICT_KEEP);
    assert_true(given->leader_worsens_spike);
    advised_free(&made);
}

static void the_tail_goal_takes_one_spike_whole(void **state) {
    (void)state;
    simulated_backend pair[2];
    simulation truth = against(pair, 1, 0);
    truth.lightness = 0.99;
    truth.spike = spike_of_19_or_4;
    advised made;
    const advice *const given = advise_on(&made, &truth, GOAL_TAIL);
    assert_near(given->winner.by_goal.today, 19e6, 0.1e6);
    assert_near(given->winner.by_goal.other, 4e6, 0.1e6);
    advised_free(&made);
}

static void a_spike_in_the_warm_up_is_the_slowest_frame(void **state) {
    (void)state;
    run_sample sample = {0};
    problem why;
    assert_true(sample_parse(&sample,
                             "{\"status\":\"ok\",\"frames\":3000,\"frame_ns\":4e4,\"frame_tail_ns\":[5e4],"
                             "\"peak_rss_bytes\":1,\"warmup_max_ns\":21e6}",
                             &why));
    const run_cell cell = {.outcome = OUTCOME_OK, .samples = &sample, .rounds = 1};
    assert_near(cell_figure(&cell, METRIC_FRAME_SLOWEST).value, 21e6, 1);
    assert_near(cell_figure(&cell, METRIC_FRAME_MAX).value, 21e6, 1);
    assert_near(cell_figure(&cell, METRIC_FRAME_P99).value, 5e4, 1);
    /* Without counts of all frames, only the listed ones can be counted. */
    assert_true(cell_late_frames(&cell, 1e4).is_lower_bound);
    sample_free(&sample);
}

/* Ratios within a round do not show that the machine's speed drifts between rounds. */
static void a_savings_interval_covers_the_machines_drift(void **state) {
    (void)state;
    simulated_backend pair[2];
    simulation truth = against(pair, 0.2, 0.1);
    int covered = 0;
    for (truth.seed = 0; truth.seed < TRIALS; ++truth.seed) {
        advised made;
        const figure saving = advise_on(&made, &truth, GOAL_FRAME)->winner.frame.saving;
        covered += saving.low <= 0.8e6 && 0.8e6 <= saving.high;
        advised_free(&made);
    }
    assert_in_range(covered, 92, TRIALS);
}

static void figures_agree_with_each_other(void **state) {
    (void)state;
    simulated_backend pair[2];
    simulation truth = against(pair, 0.4, 0.2);
    truth.allocator_count = 3;
    truth.workload_count = 3;
    advised made;
    const advice *const given = advise_on(&made, &truth, GOAL_FRAME);
    const double today = advice_level(given, given->today, METRIC_FRAME);
    const double best = advice_level(given, given->winner.place->setup, METRIC_FRAME);
    assert_near(today - best, given->winner.frame.saving.value, 1e-3);
    assert_near(today / best, given->winner.frame.speedup.value, 1e-9);
    assert_near(gain_price(given->winner.memory).value, 1.7, 1e-9);
    for (size_t place = 0; place < given->ranking.count; ++place) {
        const ranked_setup entry = given->ranking.places[place];
        assert_near(advice_level(given, entry.setup, METRIC_FRAME) / best, entry.ratio.value, 1e-9);
        for (metric_id id = METRIC_FRAME_P99; id < METRIC_FRAME_MAX; ++id) {
            const run_cell *const cell = run_cell_at(&made.run, 0, entry.setup);
            assert_true(cell_figure(cell, id).value <= cell_figure(cell, id + 1).value);
        }
    }
    advised_free(&made);
}

/* The cases are the plain one, then 100, 200, 400, 800, 1,600 and 3,200 creates a frame. */
static double other_loses_below_400(size_t case_index, setup which) {
    return which.backend == OTHER && (case_index == 1 || case_index == 2) ? 3 : 1;
}

static void a_curve_names_its_winners_and_its_break_even(void **state) {
    (void)state;
    simulated_backend pair[2];
    simulation truth = against(pair, 0.5, 0);
    truth.load_points = 6;
    truth.distort = other_loses_below_400;
    advised made;
    curve_list curves = curves_find(advise_on(&made, &truth, GOAL_FRAME));
    assert_int_equal(curves.count, 1);
    const curve *const along = curves.items;
    assert_int_equal(along->stretch_count, 2);
    assert_int_equal(along->stretches[0].winner.backend, TODAY);
    assert_int_equal(along->stretches[1].winner.backend, OTHER);
    assert_string_equal(along->points[along->stretches[1].first].value, "400");
    assert_near(gain_price(along->stretches[1].memory).value, 1.7, 1e-9);
    assert_int_equal(along->break_even.kind, BREAK_EVEN_BETWEEN);
    assert_near(along->break_even.objects, USUAL_BUDGET_NS / 100 / 250, 0.01); /* it saves 250 ns an object */
    curves_free(&curves);
    advised_free(&made);
}

static void break_even_is_not_guessed_past_the_points(void **state) {
    (void)state;
    simulated_backend pair[2];
    simulation truth = against(pair, 0.5, 0);
    truth.load_points = 3;
    truth.grid_side = 2;
    advised made;
    curve_list curves = curves_find(advise_on(&made, &truth, GOAL_FRAME));
    assert_int_equal(curves.count, 5); /* the grid has two rows and two columns */
    assert_int_equal(curves.items[0].break_even.kind, BREAK_EVEN_NONE);
    assert_int_equal(curves.items[4].break_even.kind, BREAK_EVEN_ABOVE);
    assert_near(curves.items[4].break_even.objects, 400, 0);
    curves_free(&curves);
    advised_free(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_over_a_large_gain_is_never_keep),
        cmocka_unit_test(equals_are_kept_when_the_run_is_quiet),
        cmocka_unit_test(a_saving_near_the_threshold_is_not_too_small),
        cmocka_unit_test(two_rounds_are_unsure),
        cmocka_unit_test(disturbed_samples_do_not_count),
        cmocka_unit_test(a_cut_spike_is_worth_a_change),
        cmocka_unit_test(a_new_spike_is_not_recommended),
        cmocka_unit_test(the_tail_goal_takes_one_spike_whole),
        cmocka_unit_test(a_spike_in_the_warm_up_is_the_slowest_frame),
        cmocka_unit_test(a_savings_interval_covers_the_machines_drift),
        cmocka_unit_test(figures_agree_with_each_other),
        cmocka_unit_test(a_curve_names_its_winners_and_its_break_even),
        cmocka_unit_test(break_even_is_not_guessed_past_the_points),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
