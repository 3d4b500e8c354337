#include "harness/sweep/cases.h"

#include "harness/sweep/catalog.h"
#include "harness/sweep/grid.h"
#include "workloads/trace/trace.h"
#include "workloads/workload.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LEAST_SECONDS = 60, SLOWNESS_ALLOWED = 100 };

typedef struct preset_series {
    const char *workload;
    const char *varied[2];
    bool suits_any; /* it is run on the workloads that the user names */
} preset_series;

static const preset_series full_preset[] = {
    {"sprite-churn-v2", {"creates_per_frame=10,100,1000,10000"}, true},
    {"temporaries", {"creates_per_frame=100,1000,10000,100000"}, false},
    {"sprite-churn-v3", {"size=32,128,512,2048,4096"}, true},
    {"sprite-churn-v2", {"retained=0%,5%,25%,100%"}, true},
    {"sprite-churn-v3", {"size=64,256,1024", "retained=1%,10%,50%"}, false},
    {"alloc-throughput", {"make=create,new,manual"}, false},
    {"level-load", {"pool_every=10,1000,100000"}, false},
};

static void describe_case(run_case *made, const workload *loaded, text_list *texts) {
    const trace_facts facts = loaded->trace != nullptr ? trace_facts_of(loaded->trace) : (trace_facts){0};
    made->workload = texts_add(texts, "%s", loaded->name);
    made->description = texts_add(texts, "%s", loaded->description);
    made->fingerprint = texts_add(texts, "%016" PRIx64, loaded->fingerprint);
    made->has_finalizers = loaded->has_finalizers;
    made->is_trace = loaded->trace != nullptr;
    made->plays_uses = trace_plays_uses(facts, loaded->defaults.reads, loaded->defaults.writes);
    made->frames = loaded->frames;
    made->warmup_frames = loaded->warmup_frames;
    made->recorded_frame_ns = facts.recorded_frame_ns;
    made->recorded_drain_ns = facts.recorded_drain_ns;
    if (facts.note != nullptr) {
        fprintf(stderr, "poolbench: %s\n", facts.note);
    }
}

static double seconds_allowed(const workload *loaded) {
    const double paced =
        loaded->frames_per_second > 0 ? (double)loaded->frames / loaded->frames_per_second : 0;
    return LEAST_SECONDS + paced + SLOWNESS_ALLOWED * loaded->rough_seconds;
}

static bool add_case(sweep_plan *plan, const char *path, const grid *points, size_t point, problem *why) {
    run_plan *const run = &plan->run;
    plan->starts = list_grow(plan->starts, run->case_count, sizeof *plan->starts);
    run_case *const made = grid_add_case(points, point, run);
    workload_setting settings[MOST_VARIED_KEYS];
    for (size_t i = 0; i < made->keys.count; ++i) {
        settings[i] = (workload_setting){made->keys.items[i], made->values.items[i]};
    }
    workload loaded;
    if (!workload_load(&loaded, path, settings, made->keys.count, why)) {
        return false;
    }
    describe_case(made, &loaded, &run->texts);
    plan->starts[run->case_count - 1] =
        (case_start){texts_add(&run->texts, "%s", path), seconds_allowed(&loaded)};
    const double needed = loaded.peak_bytes;
    const double usable = (double)run->machine.usable_bytes;
    workload_free(&loaded);
    if (needed > usable) {
        return problem_at(why, path, 0, "%s%s%s needs about %.0f MB of memory, and %.0f MB are available",
                          made->workload, made->keys.count != 0 ? " at " : "", made->point, needed / 0x1p20,
                          usable / 0x1p20);
    }
    return target_file(&plan->target, path, why) != nullptr;
}

static bool add_series(sweep_plan *plan, const char *path, const text_list *varied, problem *why) {
    grid points;
    bool added = grid_read(&points, varied, &plan->run, why);
    for (size_t point = 0; added && point < points.point_count; ++point) {
        added = add_case(plan, path, &points, point, why);
    }
    grid_free(&points);
    return added;
}

static bool add_preset_series(sweep_plan *plan, const char *path, const preset_series *series, problem *why) {
    text_list varied = {0};
    for (size_t i = 0; i < sizeof series->varied / sizeof *series->varied && series->varied[i] != nullptr;
         ++i) {
        texts_add(&varied, "%s", series->varied[i]);
    }
    const bool added = add_series(plan, path, &varied, why);
    texts_free(&varied);
    return added;
}

static bool add_workload(sweep_plan *plan, const char *name, const workload_catalog *built_in, problem *why) {
    const size_t found = LIST_CHOOSE(built_in->names.items, built_in->names.count, "workload", name, why);
    if (found == built_in->names.count && strpbrk(name, "/.") == nullptr && access(name, F_OK) != 0) {
        problem_append(why, ", or the path of a workload file or trace");
        return false;
    }
    const sweep_options *const options = plan->options;
    const char *const path = found < built_in->names.count ? built_in->paths.items[found] : name;
    bool added = add_series(plan, path, &options->varied, why);
    if (options->preset != PRESET_FULL || options->varied.count != 0 || workload_is_trace(path)) {
        return added;
    }
    for (size_t i = 0; added && i < sizeof full_preset / sizeof full_preset[0]; ++i) {
        const preset_series *const series = &full_preset[i];
        if (options->workloads.count != 0 ? series->suits_any : strcmp(series->workload, name) == 0) {
            added = add_preset_series(plan, path, series, why);
        }
    }
    return added;
}

bool cases_choose(sweep_plan *plan, problem *why) {
    workload_catalog built_in = catalog_workloads();
    const text_list *const names =
        plan->options->workloads.count != 0 ? &plan->options->workloads : &built_in.names;
    bool chosen = names->count != 0 || problem_set(why, "the built-in workloads are missing");
    for (size_t i = 0; chosen && i < names->count; ++i) {
        chosen = add_workload(plan, names->items[i], &built_in, why);
    }
    workload_catalog_free(&built_in);
    return chosen;
}
