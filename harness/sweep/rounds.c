#include "harness/sweep/rounds.h"

#include "harness/run/sample_line.h"
#include "harness/sweep/folder.h"
#include "harness/sweep/programs.h"
#include "harness/sweep/progress.h"
#include "harness/sweep/workers.h"
#include "workloads/support/random.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* After GIVE_UP_AFTER measurements in a row that stayed disturbed, the machine is simply busy. Each then gets
 * one attempt, until one is not disturbed. */
enum { ATTEMPTS = 3, GIVE_UP_AFTER = 5, PAUSE_NS = 50000000 };

typedef struct sweep {
    sweep_plan *plan;
    const run_data *run;
    int samples;
    bool *stopped; /* for each case and setup: it failed or was skipped in this sweep */
    size_t disturbed_in_a_row;
    bool has_warned;
    progress progress;
    problem *why;
} sweep;

typedef struct measured {
    char *line; /* NULL if the sweep must stop */
    outcome outcome;
    problem reason;
} measured;

static void shuffle(size_t *order, size_t count, random_source *random) {
    for (size_t i = 0; i < count; ++i) {
        const size_t other = random_below(random, (uint32_t)i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}

static measured measure_once(const sweep *self, sample_place place) {
    sweep_plan *const plan = self->plan;
    const uint64_t timeout = plan->options->timeout_seconds;
    launch request = {.allocator = &plan->run.allocators[place.setup.allocator],
                      .seconds = timeout != NOT_GIVEN ? (double)timeout : 0};
    texts_add(&request.options, "--cpu=%" PRIu64, plan->run.machine.core);
    if (place.round != 0 && !plan->run.of_programs) {
        texts_add(&request.arguments, "--no-timeline");
    }
    measured result = {.outcome = OUTCOME_FAILED};
    char *text = nullptr;
    const answer given = (plan->run.of_programs ? programs_measure : workers_measure)(
        plan, &request, place.case_index, place.setup.backend, &text, &result.reason);
    run_sample sample = {0};
    if (given == ANSWER_NONE) {
        *self->why = result.reason;
    } else if (given == ANSWER_GIVEN && sample_parse(&sample, text, &result.reason)) {
        result.outcome = sample.outcome;
        result.line = sample_line(place, text);
        problem_set(&result.reason, "%s", sample.reason != nullptr ? sample.reason : "");
    } else {
        if (given == ANSWER_GIVEN) {
            problem_set(&result.reason, "the worker printed no valid sample: %s", result.reason.text);
        }
        result.line = failure_line(place, result.reason.text);
    }
    sample_free(&sample);
    free(text);
    return result;
}

static void print_note(const sweep *self, const problem *note) {
    progress_clear(&self->progress);
    problem_print(note, STATUS_FAILED);
}

/* The last attempt is stored even if it is disturbed. It then does not count, and the report says why. */
static measured measure(sweep *self, sample_place place) {
    measured result = measure_once(self, place);
    if (self->plan->run.keep_disturbed) {
        return result;
    }
    const int attempts = self->disturbed_in_a_row < GIVE_UP_AFTER ? ATTEMPTS : 1;
    for (int attempt = 1; attempt < attempts && result.outcome == OUTCOME_DISTURBED; ++attempt) {
        free(result.line);
        nanosleep(&(struct timespec){0, (long)attempt * PAUSE_NS}, nullptr);
        result = measure_once(self, place);
    }
    self->disturbed_in_a_row = result.outcome == OUTCOME_DISTURBED ? self->disturbed_in_a_row + 1 : 0;
    if (self->disturbed_in_a_row == GIVE_UP_AFTER && !self->has_warned) {
        problem note;
        problem_set(&note,
                    "other work keeps taking processor %" PRIu64 ", and such samples do not count. Stop that "
                    "work, or name another processor with --cpu. --resume measures them again",
                    self->plan->run.machine.core);
        print_note(self, &note);
        self->has_warned = true;
    }
    return result;
}

static bool record(sweep *self, size_t case_index, size_t setup_number, size_t round) {
    const setup which = run_setup(self->run, setup_number);
    const measured result = measure(self, (sample_place){self->plan->run.id, case_index, round, which});
    const bool recorded =
        result.line != nullptr && (folder_append(self->samples, result.line) ||
                                   problem_at(self->why, self->run->folder, 0,
                                              "cannot write " RUN_SAMPLES_FILE ": %s", strerror(errno)));
    free(result.line);
    if (recorded && (result.outcome == OUTCOME_FAILED || result.outcome == OUTCOME_SKIPPED)) {
        self->stopped[case_index * run_setup_count(self->run) + setup_number] = true;
        problem note;
        problem_set(&note, "%s, %s on %s: %s: %s", self->run->cases[case_index].label,
                    self->run->backends[which.backend].name, self->run->allocators[which.allocator],
                    outcome_names[result.outcome], result.reason.text);
        print_note(self, &note);
    }
    return recorded;
}

static bool measure_case(sweep *self, size_t case_index, const size_t *setups, size_t round) {
    const run_data *const run = self->run;
    for (size_t i = 0; i < run_setup_count(run); ++i) {
        const setup which = run_setup(run, setups[i]);
        if ((which.backend == run->floor.backend && !setup_equals(which, run->floor)) ||
            run_is_settled(run, case_index, which.backend, which.allocator, round)) {
            continue;
        }
        if (!self->stopped[case_index * run_setup_count(run) + setups[i]] &&
            !record(self, case_index, setups[i], round)) {
            return false;
        }
        progress_step(&self->progress);
    }
    return true;
}

bool rounds_measure(sweep_plan *plan, const run_data *so_far, int samples, problem *why) {
    const size_t cells = so_far->case_count * run_setup_count(so_far);
    sweep self = {.plan = plan,
                  .run = so_far,
                  .samples = samples,
                  .stopped = NEW_ARRAY(bool, cells),
                  .progress = progress_start(so_far->unmeasured + so_far->disturbed),
                  .why = why};
    size_t *const cases = NEW_ARRAY(size_t, so_far->case_count);
    size_t *const setups = NEW_ARRAY(size_t, run_setup_count(so_far));
    random_source random = {plan->run.seed};
    bool going = true;
    /* A case's processes stay together, so that those which a ratio pairs meet the same machine. */
    for (size_t round = 0; going && round < so_far->rounds; ++round) {
        shuffle(cases, so_far->case_count, &random);
        for (size_t i = 0; going && i < so_far->case_count; ++i) {
            shuffle(setups, run_setup_count(so_far), &random);
            going = measure_case(&self, cases[i], setups, round);
        }
    }
    progress_clear(&self.progress);
    free(setups);
    free(cases);
    free(self.stopped);
    return going;
}
