#include "workloads/workload.h"

#include "workloads/keys.h"
#include "workloads/support/text.h"
#include "workloads/synthetic/file.h"
#include "workloads/synthetic/names.h"
#include "workloads/synthetic/phases.h"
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
    char *point = nullptr;
    while (fnmatch("?*.@(ini|trace|gz)", stem, FNM_EXTMATCH | FNM_CASEFOLD) == 0 &&
           (point = strrchr(stem, '.')) != nullptr) {
        *point = '\0';
    }
    const bool named = text_copy_label(loaded->name, LIMIT_NAME_BYTES, stem, why);
    free(stem);
    return named;
}

static bool set_in_one(workload *loaded, const workload_key *key, const char *name, const char *value,
                       problem *why) {
    if (key->scope == SCOPE_WORKLOAD || loaded->trace != nullptr ||
        (key->scope == SCOPE_PHASE && !workload_has_phases(loaded))) {
        return problem_set(why, "%s is not set class by class here, nor phase by phase", key->name);
    }
    if (key->scope == SCOPE_PHASE) {
        const size_t index = workload_find_phase(loaded, name, why);
        return index < loaded->phase_count && key_set(key, &loaded->phases[index], value, why);
    }
    const size_t index = workload_find_class(loaded, name, why);
    return index < loaded->class_count && key_set(key, &loaded->classes[index], value, why);
}

static bool set_in_all(workload *loaded, const workload_key *key, const char *value, problem *why) {
    bool set = key_set(key, key_default_owner(key, loaded), value, why);
    for (size_t i = 0; set && key->scope == SCOPE_CLASS && i < loaded->class_count; ++i) {
        set = key_set(key, &loaded->classes[i], value, why);
    }
    for (size_t i = 0; set && key->scope == SCOPE_PHASE && i < loaded->phase_count; ++i) {
        set = key_set(key, &loaded->phases[i], value, why);
    }
    return set;
}

static bool apply(workload *loaded, workload_setting setting, problem *why) {
    const char *const point = strrchr(setting.key, '.');
    const workload_key *const key = key_find(point != nullptr ? point + 1 : setting.key, why);
    if (key == nullptr) {
        return false;
    }
    if (key->is_label) {
        return problem_set(why, "%s changes no work, so it cannot be varied", key->name);
    }
    if (loaded->trace != nullptr && !key->for_traces) {
        return problem_set(why,
                           "%s does not apply to a trace; `poolbench inspect --write-workload` makes a "
                           "workload file that has it",
                           key->name);
    }
    if (point == nullptr) {
        return set_in_all(loaded, key, setting.value, why);
    }
    char *const name = or_exit(strndup(setting.key, (size_t)(point - setting.key)));
    const bool applied = set_in_one(loaded, key, name, setting.value, why);
    free(name);
    return applied;
}

/* A description may state a value that a setting has replaced. The note is left out if it does not fit. */
static void describe_settings(workload *loaded, const workload_setting *settings, size_t count) {
    problem note = {""};
    for (size_t i = 0; i < count; ++i) {
        problem_append(&note, "%s%s = %s", i == 0 ? "" : " and ", settings[i].key, settings[i].value);
    }
    char *const text = text_format("%s; changed here to have %s", loaded->description, note.text);
    if (count != 0 && loaded->description[0] != '\0') {
        text_copy_label(loaded->description, WORKLOAD_DESCRIPTION_BYTES, text, &note);
    }
    free(text);
}

/* What a trace knows about its game replaces the defaults, which are guesses. */
static void take_defaults_from_trace(workload *loaded) {
    const trace_facts facts = trace_facts_of(loaded->trace);
    if (facts.has_whole_heap) {
        loaded->heap_age = 0;
    }
    if (facts.draw_bytes != TRACE_NOT_STATED) {
        loaded->draw_bytes = facts.draw_bytes;
    }
}

static void size_up_trace(workload *loaded) {
    static const double seconds_per_create = 1e-7, seconds_per_drawn_byte = 2e-11,
                        seconds_per_visited_byte = 5e-11, seconds_per_use = 2e-8;
    const trace_facts facts = trace_facts_of(loaded->trace);
    snprintf(loaded->description, sizeof loaded->description, "a trace of %u frames", facts.trace_frames);
    if (loaded->warmup_frames == WORKLOAD_UNBOUNDED) {
        loaded->warmup_frames = facts.warmup_frames;
    }
    if (loaded->frames == WORKLOAD_UNBOUNDED) {
        /* A trace that is played once still ends with its last frame, whatever the warm-up. */
        const bool plays_once = facts.warmup_frames + facts.frames == facts.trace_frames &&
                                loaded->warmup_frames < facts.trace_frames;
        loaded->frames = plays_once ? facts.trace_frames - loaded->warmup_frames : facts.frames;
    }
    loaded->has_finalizers = facts.has_finalizers;
    loaded->peak_bytes = (double)facts.peak_live_bytes;
    loaded->rough_seconds =
        (double)(loaded->warmup_frames + loaded->frames + facts.trace_frames) *
        ((double)(facts.creates + facts.mallocs) / facts.trace_frames * seconds_per_create +
         (double)(facts.visited_bytes + facts.malloc_bytes) / facts.trace_frames * seconds_per_visited_byte +
         (double)facts.uses / facts.trace_frames * seconds_per_use +
         (double)loaded->draw_bytes * seconds_per_drawn_byte);
    loaded->fingerprint = facts.fingerprint;
}

static bool load(workload *loaded, const char *path, const workload_setting *settings, size_t setting_count,
                 problem *why) {
    const char *const file_name = basename(path);
    keys_set_defaults(loaded);
    if (workload_is_trace(path) ? (loaded->trace = trace_load(path, why)) == nullptr
                                : !workload_file_read(loaded, path, why)) {
        return false;
    }
    if (loaded->name[0] == '\0' && !name_after_file(loaded, file_name, why)) {
        return problem_at(why, path, 0, "the file's name: %s", why->text);
    }
    if (loaded->trace != nullptr) {
        take_defaults_from_trace(loaded);
    }
    for (size_t i = 0; i < setting_count; ++i) {
        if (!apply(loaded, settings[i], why)) {
            return problem_set(why, "%s with %.128s=%.64s: %s", loaded->name, settings[i].key,
                               settings[i].value, why->text);
        }
    }
    if (loaded->trace != nullptr) {
        size_up_trace(loaded);
    } else if (!workload_read_lists(loaded, path, why) || !workload_size_up(loaded, path, why)) {
        return false;
    }
    describe_settings(loaded, settings, setting_count);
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
    free(loaded->phases);
    trace_free(loaded->trace);
    *loaded = (workload){0};
}
