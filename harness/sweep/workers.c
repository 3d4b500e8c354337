#include "harness/sweep/workers.h"

#include "harness/launcher/protocol.h"
#include "harness/sweep/allocators.h"
#include "harness/sweep/cases.h"
#include "harness/sweep/catalog.h"
#include "harness/sweep/files.h"

#include <inttypes.h>
#include <sys/stat.h>

static struct timespec time_built(const char *path) {
    struct stat file = {0};
    stat(path, &file);
    return file.st_mtim;
}

static void add_backend(sweep_plan *plan, const known_backend *known) {
    run_plan *const run = &plan->run;
    for (size_t i = 0; i < run->backend_count; ++i) {
        if (plan->workers[i].path == known->path) {
            return;
        }
    }
    run_backend backend = known->described;
    backend.fingerprint = file_fingerprint(known->path, &run->texts);
    plan->workers[run->backend_count] = (worker_file){known->path, time_built(known->path)};
    LIST_APPEND(run->backends, run->backend_count, backend);
}

static bool choose_backends(sweep_plan *plan, const backend_catalog *all, problem *why) {
    const text_list *const asked = &plan->options->backends;
    const size_t floor = all->count - 1;
    plan->workers = NEW_ARRAY(worker_file, all->count);
    for (size_t i = 0; i < (asked->count != 0 ? asked->count : all->count); ++i) {
        const size_t index =
            asked->count != 0 ? LIST_CHOOSE(all->items, all->count, "backend", asked->items[i], why) : i;
        if (index == all->count) {
            return false;
        }
        if (index != floor) {
            add_backend(plan, &all->items[index]);
        }
    }
    add_backend(plan, &all->items[floor]);
    return plan->run.backend_count > 1 ||
           problem_set(why, "name a backend besides the floor, which is never ranked");
}

/* A worker that is told its allocator fails unless that serves malloc. */
static bool prove_allocator(sweep_plan *plan, run_allocator *allocator, problem *why) {
    launch request = {.worker = plan->workers[plan->run.backend_count - 1].path, .allocator = allocator};
    texts_add(&request.arguments, "--describe");
    char *text = nullptr;
    if (target_launch(&plan->target, &request, &text, why) != ANSWER_GIVEN) {
        return problem_set(why, "allocator '%s': %s", allocator->name, why->text);
    }
    allocator_note_version(allocator, text, &plan->run.texts);
    free(text);
    return true;
}

bool workers_plan(sweep_plan *plan, problem *why) {
    const sweep_options *const options = plan->options;
    if (options->warmup_frames != NOT_GIVEN) {
        return problem_set(why, "--warmup is for --program; for a workload, use --vary warmup_frames=N");
    }
    backend_catalog all;
    bool good = catalog_backends(&all, &plan->target, &plan->run.texts, why) &&
                choose_backends(plan, &all, why) &&
                allocators_choose(&plan->run, &options->allocators, &options->tunings, &plan->target, why);
    free(all.items);
    for (size_t i = 0; good && i < plan->run.allocator_count; ++i) {
        good = prove_allocator(plan, &plan->run.allocators[i], why);
    }
    return good && cases_choose(plan, why);
}

answer workers_measure(sweep_plan *plan, launch *request, size_t case_index, size_t backend, char **text,
                       problem *why) {
    const run_case *const item = &plan->run.cases[case_index];
    const case_start *const start = &plan->starts[case_index];
    const worker_file *const worker = &plan->workers[backend];
    request->worker = worker->path;
    request->seconds = request->seconds > 0 ? request->seconds : start->seconds;
    texts_add(&request->arguments, "--seed=%" PRIu64, plan->run.seed);
    texts_add(&request->arguments, "--fingerprint=%s", item->fingerprint);
    texts_add(&request->arguments, "--sample=%" PRIu64, sample_tail_length(item->frames, plan->run.rounds));
    for (size_t i = 0; i < item->keys.count; ++i) {
        texts_add(&request->arguments, "--set=%s=%s", item->keys.items[i], item->values.items[i]);
    }
    const char *const path =
        target_file(&plan->target, start->path, why); /* it was sent when it was chosen */
    texts_add(&request->arguments, "%s%s", path[0] == '-' ? "./" : "", path);

    const answer given = target_launch(&plan->target, request, text, why);
    const struct timespec built = time_built(worker->path);
    if (built.tv_sec != worker->built.tv_sec || built.tv_nsec != worker->built.tv_nsec) {
        problem_at(why, worker->path, 0, "the worker was rebuilt during the sweep");
        return ANSWER_NONE;
    }
    return given;
}
