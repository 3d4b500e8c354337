#include "workloads/synthetic/sizing.h"

#include "workloads/synthetic/phases.h"
#include "workloads/synthetic/schedule.h"
#include "workloads/synthetic/trees.h"

#include <math.h>

/* The rest of the rough model of cost in trees.c. */
static const double ns_per_entry = 2, ns_per_pair = 4, ns_per_drawn_byte = 0.012;
static const double measured_ns = 30e6;
enum { LEAST_WARMUP = 8, LEAST_FRAMES = 30, MOST_FRAMES = 400, LEAST_PACED_FRAMES = 10 };

/* What one phase makes, and what of that is alive at most. */
typedef struct amounts {
    double objects, bytes; /* in a frame with a burst */
    double make_ns;        /* in an average frame */
    double scene_entries, scene_visit_ns;
    double kept_bytes;   /* by the scene and the script */
    double longest_life; /* of those that end */
} amounts;

static double as_frames(uint64_t count) {
    return count != 0 && count != WORKLOAD_UNBOUNDED ? (double)count : INFINITY;
}

static double cycle_frames(const workload *loaded) {
    double frames = 0;
    for (size_t i = 0; i < loaded->phase_count; ++i) {
        frames += (double)loaded->phases[i].duration;
    }
    return workload_has_phases(loaded) ? frames : INFINITY;
}

/* The longest wait for an event that this phase has `every` so many frames, and another phase may have. */
static double longest_wait(const workload *loaded, uint64_t every, bool in_any_phase) {
    return fmin(as_frames(every), in_any_phase ? cycle_frames(loaded) : INFINITY);
}

/* How many of a phase's frames or bursts lie in a window of frames, at most. */
static double times_in_window(const workload *loaded, const workload_phase *phase, double every,
                              double window) {
    if (!workload_has_phases(loaded)) {
        return fmax(1, ceil(window / every));
    }
    const double cycle = cycle_frames(loaded);
    const double in_phase = fmax(1, ceil((double)phase->duration / every));
    const double rest = fmod(window, cycle);
    return floor(window / cycle) * in_phase + (rest > 0 ? fmin(in_phase, fmax(1, ceil(rest / every))) : 0);
}

static void add_creates(const workload *loaded, const workload_phase *phase, bool in_burst,
                        double frames_played, amounts *sum) {
    double chances[LIMIT_WORKLOAD_CLASSES];
    if ((in_burst && !phase_has_bursts(phase)) || !phase_chances(loaded, phase, in_burst, chances)) {
        return;
    }
    bool has_teardown = false;
    bool has_collection = false;
    for (size_t i = 0; i < loaded->phase_count; ++i) {
        has_teardown |= loaded->phases[i].teardown_every != 0;
        has_collection |= loaded->phases[i].collect_every != 0;
    }
    const double until_teardown = longest_wait(loaded, phase->teardown_every, has_teardown);
    const double until_collection = longest_wait(loaded, phase->collect_every, has_collection);
    const double every = in_burst ? as_frames(phase->burst_every) : 1;
    const double span = workload_has_phases(loaded) ? (double)phase->duration : frames_played;
    for (size_t i = 0; i < loaded->class_count; ++i) {
        const workload_class *const type = &loaded->classes[i];
        const double made = chances[i] * (double)(in_burst ? phase->burst_creates : phase->creates_per_frame);
        const double life = fmin(fmin(as_frames(type->lifetime), until_teardown), frames_played);
        const double in_scene = made * type->retained * times_in_window(loaded, phase, every, life);
        const double garbage = made * type->script_held *
                               times_in_window(loaded, phase, every, fmin(until_collection, frames_played));
        const double longest = fmin(as_frames(type->lifetime) * (1 + type->lifetime_spread), until_teardown);
        sum->objects += made * type->tree.objects;
        sum->bytes += made * type->tree.bytes;
        sum->make_ns += made * type->tree.make_ns / fmin(every, span);
        sum->scene_entries += in_scene;
        sum->scene_visit_ns += in_scene * type->tree.visit_ns;
        sum->kept_bytes += (in_scene + garbage) * (type->tree.bytes + sizeof(held_object) + sizeof(void *));
        sum->longest_life =
            in_scene > 0 && isfinite(longest) ? fmax(sum->longest_life, longest) : sum->longest_life;
    }
}

typedef struct estimate {
    double most_objects; /* made in one frame */
    double peak_bytes;
    double frame_ns;
    double longest_life;
} estimate;

/* What a phase keeps stays until a later phase tears the scene down, also across the end of a cycle. */
static amounts kept_during(const workload *loaded, const amounts *by_phase, size_t index) {
    amounts sum = {0};
    for (size_t back = 0; back < loaded->phase_count; ++back) {
        const size_t earlier = (index + loaded->phase_count - back) % loaded->phase_count;
        sum.scene_entries += by_phase[earlier].scene_entries;
        sum.scene_visit_ns += by_phase[earlier].scene_visit_ns;
        sum.kept_bytes += by_phase[earlier].kept_bytes;
        if (loaded->phases[earlier].teardown_every != 0) {
            break;
        }
    }
    return sum;
}

static estimate estimate_after(const workload *loaded, double frames_played) {
    amounts by_phase[LIMIT_WORKLOAD_PHASES] = {0};
    for (size_t i = 0; i < loaded->phase_count; ++i) {
        add_creates(loaded, &loaded->phases[i], false, frames_played, &by_phase[i]);
        add_creates(loaded, &loaded->phases[i], true, frames_played, &by_phase[i]);
    }
    estimate all = {.frame_ns = (double)loaded->draw_bytes * ns_per_drawn_byte};
    for (size_t i = 0; i < loaded->phase_count; ++i) {
        const workload_phase *const phase = &loaded->phases[i];
        const amounts kept = kept_during(loaded, by_phase, i);
        const double pairs = kept.scene_entries * phase->scene_traffic;
        const double part = workload_has_phases(loaded) ? (double)phase->duration / cycle_frames(loaded) : 1;
        all.most_objects = fmax(all.most_objects, by_phase[i].objects);
        all.peak_bytes = fmax(all.peak_bytes, by_phase[i].bytes + kept.kept_bytes + pairs * sizeof(uint32_t));
        all.frame_ns += part * (by_phase[i].make_ns + kept.scene_visit_ns +
                                kept.scene_entries * ns_per_entry + pairs * ns_per_pair);
        all.longest_life = fmax(all.longest_life, by_phase[i].longest_life);
    }
    return all;
}

/* Whole cycles, so that the mean has its right part of each phase, burst, teardown and collection. */
static uint64_t whole_cycles(const workload *loaded, double frames) {
    bool has_script = false;
    for (size_t i = 0; i < loaded->class_count; ++i) {
        has_script |= loaded->classes[i].script_held > 0;
    }
    const workload_phase *const only = &loaded->phases[0];
    const uint64_t periods[] = {only->burst_every, only->teardown_every,
                                has_script ? only->collect_every : 0};
    double cycle = 1;
    for (size_t i = 0; i < sizeof periods / sizeof periods[0]; ++i) {
        cycle = periods[i] != WORKLOAD_UNBOUNDED ? fmax(cycle, (double)periods[i]) : cycle;
    }
    cycle = workload_has_phases(loaded) ? cycle_frames(loaded) : cycle;
    return (uint64_t)fmin(ceil(frames / cycle) * cycle, LIMIT_FRAMES);
}

static void choose_frames(workload *loaded) {
    if (loaded->warmup_frames == WORKLOAD_UNBOUNDED) {
        loaded->warmup_frames =
            whole_cycles(loaded, fmax(LEAST_WARMUP, estimate_after(loaded, 1).longest_life));
    }
    if (loaded->frames == WORKLOAD_UNBOUNDED) {
        const double frame_ns = estimate_after(loaded, (double)loaded->warmup_frames + LEAST_FRAMES).frame_ns;
        const double frames = loaded->frames_per_second > 0
                                  ? fmax(loaded->frames_per_second, LEAST_PACED_FRAMES)
                                  : fmax(measured_ns / (frame_ns + 1), LEAST_FRAMES);
        loaded->frames = whole_cycles(loaded, fmin(frames, MOST_FRAMES));
    }
}

static bool check_shares(const workload *loaded, const workload_phase *phase, problem *why) {
    double chances[LIMIT_WORKLOAD_CLASSES];
    if ((phase->creates_per_frame != 0 && !phase_chances(loaded, phase, false, chances)) ||
        (phase_has_bursts(phase) && !phase_chances(loaded, phase, true, chances))) {
        return problem_set(why, "every class has share 0, so none can be made");
    }
    return true;
}

bool workload_size_up(workload *loaded, const char *path, problem *why) {
    if (!workload_add_up_trees(loaded, path, why)) {
        return false;
    }
    for (const workload_phase *phase = loaded->phases; phase < loaded->phases + loaded->phase_count;
         ++phase) {
        if (!check_shares(loaded, phase, why)) {
            return phase_problem(phase, path, why);
        }
    }
    if (workload_has_phases(loaded) && cycle_frames(loaded) > LIMIT_FRAMES) {
        return problem_at(why, path, 0, "the phases together are past the limit of %d frames", LIMIT_FRAMES);
    }
    choose_frames(loaded);
    const double frames_played = (double)(loaded->warmup_frames + loaded->frames);
    const estimate all = estimate_after(loaded, frames_played);
    if (all.most_objects == 0) {
        return problem_at(why, path, 0, "it makes no objects");
    }
    if (all.most_objects > LIMIT_CREATES_PER_FRAME + 0.5) {
        return problem_at(why, path, 0, "%.0f objects in one frame are past the limit of %d",
                          all.most_objects, LIMIT_CREATES_PER_FRAME);
    }
    loaded->peak_bytes = all.peak_bytes;
    loaded->rough_seconds = frames_played * all.frame_ns * 1e-9;
    return true;
}
