#include "workloads/workload.h"

#include "workloads/keys.h"
#include "workloads/support/text.h"
#include "workloads/synthetic/file.h"
#include "workloads/synthetic/sizing.h"
#include "workloads/trace/trace.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

bool workload_is_trace(const char *path) {
    return fnmatch("*.@(trace|gz)", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static bool name_after_file(workload *loaded, const char *file_name, problem *why) {
    char *const stem = or_exit(strdup(file_name));
    char *point = NULL;
    while (fnmatch("?*.@(ini|trace|gz)", stem, FNM_EXTMATCH | FNM_CASEFOLD) == 0 &&
           (point = strrchr(stem, '.')) != NULL) {
        *point = '\0';
    }
    const bool named = text_copy_label(loaded->name, LIMIT_NAME_BYTES, stem, why);
    free(stem);
    return named;
}

static bool set_in_class(workload *loaded, const workload_key *key, const char *class_name, size_t length,
                         const char *value, problem *why) {
    if (!key->of_class || loaded->trace != NULL) {
        return problem_set(why, "%s is not set class by class", key->name);
    }
    char *const name = or_exit(strndup(class_name, length));
    const size_t index = workload_find_class(loaded, name, why);
    free(name);
    return index < loaded->class_count && key_set(key, &loaded->classes[index], value, why);
}

static bool apply(workload *loaded, workload_setting setting, problem *why) {
    const char *const point = strrchr(setting.key, '.');
    const workload_key *const key = key_find(point != NULL ? point + 1 : setting.key, why);
    if (key == NULL) {
        return false;
    }
    if (key->is_label) {
        return problem_set(why, "%s changes no work, so it cannot be varied", key->name);
    }
    if (loaded->trace != NULL && !key->for_traces) {
        return problem_set(why,
                           "%s does not apply to a trace; `poolbench inspect --write-workload` makes a "
                           "workload file that has it",
                           key->name);
    }
    if (point != NULL) {
        return set_in_class(loaded, key, setting.key, (size_t)(point - setting.key), setting.value, why);
    }
    bool applied = key_set(key, key->of_class ? (void *)&loaded->defaults : loaded, setting.value, why);
    for (size_t i = 0; applied && key->of_class && i < loaded->class_count; ++i) {
        applied = key_set(key, &loaded->classes[i], setting.value, why);
    }
    return applied;
}

static void size_up_trace(workload *loaded) {
    static const double seconds_per_create = 1e-7, seconds_per_drawn_byte = 2e-11;
    const trace_facts facts = trace_facts_of(loaded->trace);
    snprintf(loaded->description, sizeof loaded->description, "a trace of %u frames", facts.trace_frames);
    if (loaded->warmup_frames == WORKLOAD_UNBOUNDED) {
        loaded->warmup_frames = facts.warmup_frames;
    }
    if (loaded->frames == WORKLOAD_UNBOUNDED) {
        loaded->frames = facts.frames;
    }
    loaded->has_finalizers = facts.has_finalizers;
    loaded->peak_bytes = (double)facts.peak_live_bytes;
    loaded->rough_seconds = (double)(loaded->warmup_frames + loaded->frames + facts.trace_frames) *
                            ((double)facts.creates / facts.trace_frames * seconds_per_create +
                             (double)loaded->draw_bytes * seconds_per_drawn_byte);
    loaded->fingerprint = facts.fingerprint;
}

static bool load(workload *loaded, const char *path, const workload_setting *settings, size_t setting_count,
                 problem *why) {
    const char *const file_name = basename(path);
    keys_set_defaults(loaded);
    if (workload_is_trace(path) ? (loaded->trace = trace_load(path, why)) == NULL
                                : !workload_file_read(loaded, path, why)) {
        return false;
    }
    if (loaded->name[0] == '\0' && !name_after_file(loaded, file_name, why)) {
        return problem_at(why, path, 0, "the file's name: %s", why->text);
    }
    for (size_t i = 0; i < setting_count; ++i) {
        if (!apply(loaded, settings[i], why)) {
            return problem_set(why, "%s with %.128s=%.64s: %s", loaded->name, settings[i].key,
                               settings[i].value, why->text);
        }
    }
    if (loaded->trace != NULL) {
        size_up_trace(loaded);
    } else if (!workload_size_up(loaded, path, why)) {
        return false;
    }
    loaded->peak_bytes += (double)(loaded->draw_bytes + loaded->heap_age);
    loaded->fingerprint ^= keys_fingerprint(loaded);
    if (loaded->peak_bytes > (double)LIMIT_LIVE_BYTES) {
        return problem_at(why, path, 0, "it needs about %.0f GB of live memory, past the limit of %.0f GB",
                          loaded->peak_bytes / 0x1p30, (double)LIMIT_LIVE_BYTES / 0x1p30);
    }
    const double seconds =
        loaded->rough_seconds +
        (loaded->frames_per_second > 0 ? (double)loaded->frames / loaded->frames_per_second : 0);
    return seconds <= LIMIT_PROCESS_SECONDS ||
           problem_at(why, path, 0, "one measurement would take about %.0f s, past the limit of %d s",
                      seconds, LIMIT_PROCESS_SECONDS);
}

bool workload_load(workload *loaded, const char *path, const workload_setting *settings, size_t setting_count,
                   problem *why) {
    *loaded = (workload){0};
    if (!load(loaded, path, settings, setting_count, why)) {
        workload_free(loaded);
        return false;
    }
    return true;
}

void workload_free(workload *loaded) {
    free(loaded->classes);
    trace_free(loaded->trace);
    *loaded = (workload){0};
}
