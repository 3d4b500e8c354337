#include "harness/sweep/cases.h"

#include "harness/sweep/catalog.h"
#include "harness/sweep/machine.h"
#include "workloads/support/text.h"
#include "workloads/trace/trace.h"
#include "workloads/workload.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MOST_VARIED_KEYS = 8, LEAST_SECONDS = 60, SLOWNESS_ALLOWED = 100 };

typedef struct preset_series {
    const char *workload;
    const char *varied[2];
    bool suits_any; /* it is run on the workloads that the user names */
} preset_series;

static const preset_series full_preset[] = {
    {"sprite-churn-v2", {"creates_per_frame=100,1000,10000,100000"}, true},
    {"temporaries", {"creates_per_frame=100,1000,10000,100000"}, false},
    {"sprite-churn-v3", {"size=32,128,512,2048,4096"}, true},
    {"sprite-churn-v2", {"retained=0%,5%,25%,100%"}, true},
    {"sprite-churn-v3", {"size=64,256,1024", "retained=1%,10%,50%"}, false},
    {"alloc-throughput", {"make=create,new,manual"}, false},
    {"level-load", {"pool_every=10,1000,100000"}, false},
};

typedef struct chooser {
    json_t *cases;
    json_t *labels; /* a set, to find a case that is given twice */
    const sweep_options *options;
    size_t most;
    problem *why;
} chooser;

static json_t *launch_of(const chooser *self, const workload *loaded, const char *path,
                         const workload_setting *settings, size_t count) {
    json_t *const arguments = json_pack("[oo]", json_sprintf("--seed=%" PRIu64, self->options->seed),
                                        json_sprintf("--fingerprint=%" PRIx64, loaded->fingerprint));
    /* Enough of the slowest frames for an exact p99, should one round have them all. */
    json_array_append_new(
        arguments, json_sprintf("--sample=%" PRIu64, loaded->frames * self->options->rounds / 100 + 2));
    for (size_t i = 0; i < count; ++i) {
        json_array_append_new(arguments, json_sprintf("--set=%s=%s", settings[i].key, settings[i].value));
    }
    char *const no_option = text_format("%s%s", path[0] == '-' ? "./" : "", path);
    json_array_append_new(arguments, json_string_nocheck(no_option));
    free(no_option);
    const double paced =
        loaded->frames_per_second > 0 ? (double)loaded->frames / loaded->frames_per_second : 0;
    return json_pack("{so sf}", "arguments", arguments, "seconds",
                     LEAST_SECONDS + paced + SLOWNESS_ALLOWED * loaded->rough_seconds);
}

static json_t *case_of(const workload *loaded, const workload_setting *settings, size_t count) {
    json_t *const varied = json_object();
    json_t *point = json_string("");
    json_t *series = json_string("");
    for (size_t i = 0; i < count; ++i) {
        json_t *const before[] = {point, series};
        point = json_sprintf("%s%s%s=%s", json_string_value(point), i != 0 ? ";" : "", settings[i].key,
                             settings[i].value);
        series = json_sprintf("%s%s%s", json_string_value(series), i != 0 ? ";" : "", settings[i].key);
        json_object_set_new(varied, settings[i].key, json_string(settings[i].value));
        json_decref(before[0]);
        json_decref(before[1]);
    }
    json_t *const made =
        json_pack("{ss ss so so so so sb sI sI}", "workload", loaded->name, "description",
                  loaded->description, "point", point, "varied", varied, "series", series, "fingerprint",
                  json_sprintf("%016" PRIx64, loaded->fingerprint), "has_finalizers", loaded->has_finalizers,
                  "frames", (json_int_t)loaded->frames, "warmup_frames", (json_int_t)loaded->warmup_frames);
    const trace_facts facts = loaded->trace != NULL ? trace_facts_of(loaded->trace) : (trace_facts){0};
    if (facts.recorded_frame_ns > 0) {
        json_object_set_new(made, "recorded_frame_ns", json_real(facts.recorded_frame_ns));
        json_object_set_new(made, "recorded_drain_ns", json_real(facts.recorded_drain_ns));
    }
    if (facts.note != NULL) {
        fprintf(stderr, "poolbench: %s\n", facts.note);
    }
    return made;
}

static bool add_case(chooser *self, const char *path, const workload_setting *settings, size_t count) {
    workload loaded;
    if (!workload_load(&loaded, path, settings, count, self->why)) {
        return false;
    }
    json_t *const made = case_of(&loaded, settings, count);
    json_object_set_new(made, "launch", launch_of(self, &loaded, path, settings, count));
    json_array_append_new(self->cases, made);
    char *const label = text_format("%s%s%s", loaded.name, count != 0 ? " at " : "", text_in(made, "point"));
    const double usable = machine_usable_bytes();
    bool added = true;
    if (json_object_get(self->labels, label) != NULL) {
        added = problem_at(self->why, path, 0, "%s is given twice; each workload needs its own name", label);
    } else if (loaded.peak_bytes > usable) {
        added = problem_at(self->why, path, 0, "%s needs about %.0f MB of memory, and %.0f MB are available",
                           label, loaded.peak_bytes / 0x1p20, usable / 0x1p20);
    }
    json_object_set_new(self->labels, label, json_true());
    free(label);
    workload_free(&loaded);
    return added;
}

/* Appends [KEY, [VALUE...]]. */
static bool add_axis(json_t *axes, const char *text, problem *why) {
    const char *const equals = strchr(text, '=');
    if (equals == NULL) {
        return problem_set(why, "--vary %s: expected KEY=V1,V2", text);
    }
    char *const copy = or_exit(strndup(text, (size_t)(equals - text)));
    char *const key = text_trim(copy);
    for (char *letter = strrchr(key, '.') != NULL ? strrchr(key, '.') : key; *letter != '\0'; ++letter) {
        *letter = (char)tolower((uint8_t)*letter);
    }
    json_t *const values = json_array();
    list_split(values, equals + 1);
    json_t *const axis = json_pack("[so]", key, values);
    free(copy);
    json_array_append_new(axes, axis);
    for (size_t i = 0; i + 1 < json_array_size(axes); ++i) {
        if (strcasecmp(text_at(json_array_get(axes, i), 0), text_at(axis, 0)) == 0) {
            return problem_set(why, "--vary %s: the key is varied twice", text);
        }
    }
    for (size_t i = 0; i < json_array_size(values); ++i) {
        if (text_at(values, i)[0] == '0' && isdigit((uint8_t)text_at(values, i)[1])) {
            return problem_set(
                why, "--vary %s: '%s' looks like part of a number, but commas part the values: write 1000",
                text, text_at(values, i));
        }
    }
    return json_array_size(axes) <= MOST_VARIED_KEYS ||
           problem_set(why, "past the limit of %d varied keys", MOST_VARIED_KEYS);
}

static bool add_grid(chooser *self, const char *path, const json_t *axes) {
    const size_t count = json_array_size(axes);
    double points = 1;
    for (size_t i = 0; i < count; ++i) {
        points *= (double)json_array_size(json_array_get(json_array_get(axes, i), 1));
    }
    if (points + (double)json_array_size(self->cases) > (double)self->most) {
        return problem_set(self->why,
                           "the sweep is past the limit of %d measurements (workloads, times points, "
                           "backends, allocators and rounds)",
                           LIMIT_MEASUREMENTS);
    }
    for (size_t point = 0; point < (size_t)points; ++point) {
        workload_setting settings[MOST_VARIED_KEYS];
        for (size_t i = count, rest = point; i-- > 0;) {
            const json_t *const values = json_array_get(json_array_get(axes, i), 1);
            settings[i] = (workload_setting){text_at(json_array_get(axes, i), 0),
                                             text_at(values, rest % json_array_size(values))};
            rest /= json_array_size(values);
        }
        if (!add_case(self, path, settings, count)) {
            return false;
        }
    }
    return true;
}

/* Frees `varied`. */
static bool add_series(chooser *self, const char *path, json_t *varied) {
    json_t *const axes = json_array();
    bool added = true;
    for (size_t i = 0; added && i < json_array_size(varied); ++i) {
        added = add_axis(axes, text_at(varied, i), self->why);
    }
    added = added && add_grid(self, path, axes);
    json_decref(axes);
    json_decref(varied);
    return added;
}

static bool add_workload(chooser *self, const char *name, const json_t *built_in) {
    const json_t *const found = list_find(built_in, "workload", name, self->why);
    if (found == NULL && strpbrk(name, "/.") == NULL && access(name, F_OK) != 0) {
        problem_append(self->why, ", or the path of a workload file or trace");
        return false;
    }
    const sweep_options *const options = self->options;
    const char *const path = found != NULL ? text_in(found, "path") : name;
    bool added = add_series(self, path, json_incref(options->varied));
    if (options->preset != PRESET_FULL || json_array_size(options->varied) != 0 || workload_is_trace(path)) {
        return added;
    }
    for (size_t i = 0; added && i < sizeof full_preset / sizeof full_preset[0]; ++i) {
        const preset_series *const series = &full_preset[i];
        if (json_array_size(options->workloads) != 0 ? series->suits_any
                                                     : strcmp(series->workload, name) == 0) {
            added = add_series(self, path, json_pack("[ss*]", series->varied[0], series->varied[1]));
        }
    }
    return added;
}

bool cases_choose(json_t *cases, const sweep_options *options, size_t most, problem *why) {
    chooser self = {cases, json_object(), options, most, why};
    json_t *const built_in = catalog_workloads();
    const bool named = json_array_size(options->workloads) != 0;
    bool chosen =
        named || json_array_size(built_in) != 0 || problem_set(why, "the built-in workloads are missing");
    for (size_t i = 0; chosen && i < json_array_size(named ? options->workloads : built_in); ++i) {
        chosen = add_workload(
            &self, named ? text_at(options->workloads, i) : text_in(json_array_get(built_in, i), "name"),
            built_in);
    }
    json_decref(built_in);
    json_decref(self.labels);
    return chosen;
}
