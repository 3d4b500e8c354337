#include "harness/sweep/planning.h"

#include "harness/run/run.h"
#include "harness/sweep/allocators.h"
#include "harness/sweep/cases.h"
#include "harness/sweep/catalog.h"
#include "harness/sweep/machine.h"
#include "workloads/input_limits.h"

#include <time.h>

static bool contains(const json_t *list, const json_t *item) {
    for (size_t i = 0; i < json_array_size(list); ++i) {
        if (json_array_get(list, i) == item) {
            return true;
        }
    }
    return false;
}

static bool choose_backends(json_t *chosen, const json_t *asked, problem *why) {
    json_t *const all = catalog_backends(why);
    json_t *const floor = json_array_get(all, json_array_size(all) - 1);
    bool found = all != NULL;
    for (size_t i = 0; found && i < json_array_size(json_array_size(asked) != 0 ? asked : all); ++i) {
        json_t *const backend = json_array_size(asked) != 0
                                    ? list_find(all, "backend", text_at(asked, i), why)
                                    : json_array_get(all, i);
        found = backend != NULL;
        if (found && backend != floor && !contains(chosen, backend)) {
            json_array_append(chosen, backend);
        }
    }
    found = found && (json_array_size(chosen) != 0 ||
                      problem_set(why, "name a backend besides the floor, which is never ranked"));
    json_array_append(chosen, floor);
    json_decref(all);
    return found;
}

/* Moves what only this machine needs out of each object, and into a list. */
static void take_out(const json_t *objects, const char *key, json_t *taken) {
    for (size_t i = 0; i < json_array_size(objects); ++i) {
        json_array_append(taken, json_object_get(json_array_get(objects, i), key));
        json_object_del(json_array_get(objects, i), key);
    }
}

bool plan_choose(sweep_plan *plan, const sweep_options *options, problem *why) {
    json_t *const backends = json_array();
    json_t *const allocators = json_array();
    json_t *const cases = json_array();
    char started[32];
    const time_t now = time(NULL);
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    *plan =
        (sweep_plan){json_pack("{si ss ss sO ss sI sI so so so so}", "format", RUN_FORMAT_VERSION, "version",
                               POOLBENCH_VERSION, "started", started, "command", options->command, "preset",
                               preset_names[options->preset], "rounds", (json_int_t)options->rounds, "seed",
                               (json_int_t)options->seed, "machine", machine_describe(), "backends", backends,
                               "allocators", allocators, "cases", cases),
                     json_array(), json_array()};
    if (!choose_backends(backends, options->backends, why)) {
        return false;
    }
    take_out(backends, "path", plan->workers);
    for (size_t i = 0; i < json_array_size(backends); ++i) {
        json_object_set_new(json_array_get(backends, i), "worker",
                            file_fingerprint(text_at(plan->workers, i)));
    }
    const char *const floor = text_at(plan->workers, json_array_size(backends) - 1);
    if (!allocators_choose(allocators, options->allocators, options->tunings, floor, why)) {
        return false;
    }
    const size_t per_case = json_array_size(backends) * json_array_size(allocators) * options->rounds;
    const bool chosen = cases_choose(cases, options, LIMIT_MEASUREMENTS / per_case, why);
    take_out(cases, "launch", plan->launches);
    return chosen;
}

void sweep_plan_free(sweep_plan *plan) {
    json_decref(plan->run);
    json_decref(plan->workers);
    json_decref(plan->launches);
}

static const char *name_of(const json_t *item) {
    const char *const name = text_in(item, json_object_get(item, "name") != NULL ? "name" : "workload");
    return name != NULL ? name : "";
}

bool sweep_plan_matches(const sweep_plan *plan, const json_t *stored, problem *why) {
    static const char *const parts[] = {"rounds", "seed", "backends", "allocators", "cases"};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; ++i) {
        const json_t *const now = json_object_get(plan->run, parts[i]);
        const json_t *const then = json_object_get(stored, parts[i]);
        if (json_equal(now, then)) {
            continue;
        }
        problem_set(why, "the %s changed since it began", parts[i]);
        for (size_t j = 0; json_array_size(now) == json_array_size(then) && j < json_array_size(now); ++j) {
            if (!json_equal(json_array_get(now, j), json_array_get(then, j))) {
                problem_append(why, " (the first that differs is '%s')", name_of(json_array_get(now, j)));
                break;
            }
        }
        return false;
    }
    /* Not its memory, which varies a little from one boot to the next. */
    static const char *const facts[] = {"cpu", "architecture", "kernel", "libc", "huge_pages"};
    for (size_t i = 0; i < sizeof facts / sizeof facts[0]; ++i) {
        if (!json_equal(json_object_get(json_object_get(plan->run, "machine"), facts[i]),
                        json_object_get(json_object_get(stored, "machine"), facts[i]))) {
            return problem_set(why, "the machine's %s changed since it began", facts[i]);
        }
    }
    return true;
}
