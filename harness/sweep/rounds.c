#include "harness/sweep/rounds.h"

#include "harness/sweep/child.h"
#include "harness/sweep/folder.h"
#include "harness/sweep/progress.h"
#include "workloads/support/random.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

typedef struct sweep {
    const sweep_plan *plan;
    const sweep_options *options;
    const run_data *run;
    int samples;
    bool *stopped;          /* for each case and setup: it failed or was skipped in this sweep */
    struct timespec *built; /* for each worker */
    progress progress;
    problem *why;
} sweep;

static void shuffle(size_t *order, size_t count, random_source *random) {
    for (size_t i = 0; i < count; ++i) {
        const size_t other = random_below(random, (uint32_t)i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}

static struct timespec time_built(const sweep *self, size_t backend) {
    struct stat file = {0};
    stat(text_at(self->plan->workers, backend), &file);
    return file.st_mtim;
}

static json_t *failure(problem *why) {
    /* A worker's last words may be any bytes. */
    json_t *reason = json_string(why->text);
    if (reason == NULL) {
        for (char *at = why->text; *at != '\0'; ++at) {
            *at = (char)((uint8_t)*at > INT8_MAX ? '?' : *at);
        }
        reason = json_string(why->text);
    }
    return json_pack("{ss so}", "status", outcome_names[OUTCOME_FAILED], "reason", reason);
}

static json_t *measure(const sweep *self, size_t case_index, setup which) {
    const json_t *const launch = json_array_get(self->plan->launches, case_index);
    const uint64_t timeout = self->options->timeout_seconds;
    problem why;
    json_t *const result = child_run(
        (child_job){text_at(self->plan->workers, which.backend), json_object_get(launch, "arguments"),
                    json_array_get(json_object_get(self->plan->run, "allocators"), which.allocator),
                    self->options->cpu,
                    timeout != 0 ? (double)timeout : json_number_value(json_object_get(launch, "seconds"))},
        &why);
    if (text_in(result, "status") != NULL) {
        return result;
    }
    if (result != NULL) {
        problem_set(&why, "the worker printed no sample");
        json_decref(result);
    }
    return failure(&why);
}

static bool record(sweep *self, size_t case_index, size_t setup_number, size_t round) {
    const setup which = run_setup(self->run, setup_number);
    json_t *const sample =
        json_pack("{sI sI sI sI}", "case", (json_int_t)case_index, "backend", (json_int_t)which.backend,
                  "allocator", (json_int_t)which.allocator, "round", (json_int_t)round);
    json_object_update_missing_new(sample, measure(self, case_index, which));
    if (round != 0) {
        json_object_del(sample, "timeline");
    }
    const struct timespec built = time_built(self, which.backend);
    bool recorded = true;
    if (built.tv_sec != self->built[which.backend].tv_sec ||
        built.tv_nsec != self->built[which.backend].tv_nsec) {
        recorded = problem_at(self->why, text_at(self->plan->workers, which.backend), 0,
                              "the worker was rebuilt during the sweep");
    } else if (!folder_append(self->samples, sample)) {
        recorded = problem_at(self->why, self->run->folder, 0, "cannot write " RUN_SAMPLES_FILE ": %s",
                              strerror(errno));
    } else if (strcmp(text_in(sample, "status"), outcome_names[OUTCOME_OK]) != 0) {
        self->stopped[case_index * run_setup_count(self->run) + setup_number] = true;
        problem note;
        problem_set(&note, "%s, %s on %s: %s: %s", self->run->cases[case_index].label,
                    self->run->backends[which.backend].name, self->run->allocators[which.allocator],
                    text_in(sample, "status"), text_in(sample, "reason"));
        progress_clear(&self->progress);
        problem_print(&note, STATUS_FAILED);
    }
    json_decref(sample);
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

bool rounds_measure(const sweep_plan *plan, const sweep_options *options, const run_data *so_far, int samples,
                    problem *why) {
    sweep self = {plan,
                  options,
                  so_far,
                  samples,
                  NEW_ARRAY(bool, so_far->case_count *run_setup_count(so_far)),
                  NEW_ARRAY(struct timespec, so_far->backend_count),
                  progress_start(so_far->unmeasured),
                  why};
    for (size_t backend = 0; backend < so_far->backend_count; ++backend) {
        self.built[backend] = time_built(&self, backend);
    }
    size_t *const cases = NEW_ARRAY(size_t, so_far->case_count);
    size_t *const setups = NEW_ARRAY(size_t, run_setup_count(so_far));
    random_source random = {options->seed};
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
    free(self.built);
    free(self.stopped);
    return going;
}
