#include "harness/run/reading.h"
#include "harness/run/sample_json.h"

#include <string.h>
#include <unistd.h>

static size_t cell_count(const run_data *run) {
    return run->case_count * run_setup_count(run);
}

/* A cell is as bad as its worst process, but it can spare up to half of its samples to disturbance. */
static void judge_cell(run_data *run, run_cell *cell, setup which) {
    size_t counts[OUTCOME_COUNT] = {0};
    for (size_t round = 0; round < cell->rounds; ++round) {
        run_sample *const sample = &cell->samples[round];
        if (sample->outcome == OUTCOME_DISTURBED && run->plan.keep_disturbed) {
            sample->outcome = OUTCOME_OK;
            ++run->disturbed_kept;
        }
        ++counts[sample->outcome];
        if (sample->outcome > cell->outcome) {
            cell->outcome = sample->outcome;
            cell->reason = sample->reason;
        }
    }
    cell->stopped = cell->outcome > OUTCOME_DISTURBED;
    if (cell->outcome == OUTCOME_DISTURBED) {
        cell->disturbed = counts[OUTCOME_DISTURBED];
        run->disturbed += cell->disturbed;
        if (counts[OUTCOME_OK] >= cell->disturbed) {
            cell->outcome = OUTCOME_OK;
        } else {
            cell->reason = "something else used the same core during most of its rounds";
        }
    }
    if (which.backend != run->floor.backend || which.allocator == run->floor.allocator) {
        run->planned += cell->rounds;
        run->unmeasured += cell->stopped ? 0 : counts[OUTCOME_MISSING];
    }
}

/* Fails each cell whose checksum in this round is not that of a strict majority. */
static void check_agreement(run_cell *cells, size_t count, size_t round) {
    uint64_t leader = 0;
    size_t lead = 0;
    for (size_t index = 0; index < count; ++index) { /* Boyer and Moore's vote */
        const run_sample *const sample = &cells[index].samples[round];
        if (sample->outcome == OUTCOME_OK) {
            leader = lead == 0 ? sample->checksum : leader;
            lead = sample->checksum == leader ? lead + 1 : lead - 1;
        }
    }
    size_t voters = 0;
    size_t votes = 0;
    for (size_t index = 0; index < count; ++index) {
        const run_sample *const sample = &cells[index].samples[round];
        voters += sample->outcome == OUTCOME_OK;
        votes += sample->outcome == OUTCOME_OK && sample->checksum == leader;
    }
    for (size_t index = 0; index < count; ++index) {
        const run_sample *const sample = &cells[index].samples[round];
        if (sample->outcome == OUTCOME_OK && (sample->checksum != leader || 2 * votes <= voters)) {
            cells[index].outcome = OUTCOME_FAILED;
            cells[index].reason =
                "its checksum disagrees with other cells of the case: they did different work";
        }
    }
}

static bool read_cells(run_data *run, const char *folder, problem *why) {
    run->cells = NEW_ARRAY(run_cell, cell_count(run));
    run->samples = NEW_ARRAY(run_sample, cell_count(run) * run->rounds);
    for (size_t index = 0; index < cell_count(run); ++index) {
        run->cells[index] = (run_cell){.samples = &run->samples[index * run->rounds], .rounds = run->rounds};
    }
    /* Both, in this order: resuming a compressed run appends to a new plain file. */
    const char *const endings[] = {".gz", ""};
    bool good = true;
    for (size_t index = 0; good && index < sizeof endings / sizeof *endings; ++index) {
        char *const path = text_format("%s/" RUN_SAMPLES_FILE "%s", folder, endings[index]);
        good = access(path, F_OK) != 0 || samples_read(run, path, why);
        free(path);
    }
    return good;
}

static void take_from_plan(run_data *run) {
    const run_plan *const plan = &run->plan;
    run->rounds = (size_t)plan->rounds;
    run->backends = plan->backends;
    run->backend_count = plan->backend_count;
    run->cases = plan->cases;
    run->case_count = plan->case_count;
    run->allocators = NEW_ARRAY(const char *, run->allocator_count = plan->allocator_count);
    for (size_t index = 0; index < plan->allocator_count; ++index) {
        run->allocators[index] = plan->allocators[index].name;
    }
    run->floor = (setup){run_find_backend(run, RUN_FLOOR), (size_t)plan->floor_allocator};
}

bool run_load(run_data *run, const char *folder, problem *why) {
    *run = (run_data){.folder = make_printable(text_format("%s", folder))};
    char *const path = text_format("%s/" RUN_PLAN_FILE, folder);
    const bool planned = plan_read(&run->plan, path, why);
    free(path);
    if (planned) {
        take_from_plan(run);
    }
    if (!planned || !read_cells(run, folder, why)) {
        run_free(run);
        return false;
    }
    const size_t setups = run_setup_count(run);
    for (size_t case_index = 0; case_index < run->case_count; ++case_index) {
        run_cell *const cells = &run->cells[case_index * setups];
        for (size_t number = 0; number < setups; ++number) {
            judge_cell(run, &cells[number], run_setup(run, number));
        }
        for (size_t round = 0; round < run->rounds; ++round) {
            check_agreement(cells, setups, round);
        }
    }
    return true;
}

void run_free(run_data *run) {
    for (size_t index = 0; run->cells != nullptr && index < cell_count(run); ++index) {
        timeline_free(&run->cells[index].timeline);
        for (size_t round = 0; round < run->rounds; ++round) {
            sample_free(&run->cells[index].samples[round]);
        }
    }
    free(run->cells);
    free(run->samples);
    free(run->allocators);
    free(run->folder);
    plan_free(&run->plan);
    *run = (run_data){0};
}

const run_cell *run_cell_at(const run_data *run, size_t case_index, setup which) {
    static const run_cell absent;
    const bool exists = case_index < run->case_count && which.backend < run->backend_count &&
                        which.allocator < run->allocator_count;
    return exists ? &run->cells[cell_number(run, case_index, which)] : &absent;
}

bool run_is_settled(const run_data *run, size_t case_index, size_t backend, size_t allocator, size_t round) {
    const run_cell *const cell = run_cell_at(run, case_index, (setup){backend, allocator});
    return cell->stopped || (round < cell->rounds && cell->samples[round].outcome == OUTCOME_OK);
}

size_t run_find_backend(const run_data *run, const char *name) {
    for (size_t index = 0; index < run->backend_count; ++index) {
        if (strcmp(run->backends[index].name, name) == 0) {
            return index;
        }
    }
    return RUN_NONE;
}

size_t run_find_allocator(const run_data *run, const char *name) {
    for (size_t index = 0; index < run->allocator_count; ++index) {
        if (strcmp(run->allocators[index], name) == 0) {
            return index;
        }
    }
    return RUN_NONE;
}

size_t run_find_case(const run_data *run, const run_case *like) {
    return plan_find_case(&run->plan, like->label);
}
