#include "workloads/synthetic/sizing.h"

#include "workloads/synthetic/file.h"

#include <math.h>

/* A rough model of cost, only to choose a count of frames that is the same on every machine and backend. */
static const double ns_per_object = 8, ns_per_byte = 0.03, ns_per_update = 3, ns_per_drawn_byte = 0.015;
static const double measured_ns = 40e6;
enum { LEAST_WARMUP = 8, LEAST_FRAMES = 50, MOST_FRAMES = 400, PACED_FRAMES = 60, HEADER_BYTES = 32 };

static bool link_child(const workload *loaded, workload_class *type, problem *why) {
    if (type->children == 0) {
        return true;
    }
    if (type->child[0] == '\0') {
        return problem_set(why, "it has children, but no key 'child' names their class");
    }
    type->child_index = workload_find_class(loaded, type->child, why);
    return type->child_index < loaded->class_count;
}

static bool weigh_tree(workload *loaded, workload_class *root, problem *why) {
    double objects = 1;
    workload_class *type = root;
    for (size_t depth = 0; depth <= LIMIT_CHILD_DEPTH; ++depth) {
        type->in_scene |= root->retained > 0;
        root->tree_objects += objects;
        root->tree_bytes +=
            objects * (double)(type->size + HEADER_BYTES + type->children * OBJECT_POINTER_BYTES +
                               type->side_allocations * (type->side_size + HEADER_BYTES));
        if (type->children == 0) {
            return root->tree_objects <= LIMIT_CREATES_PER_FRAME ||
                   problem_set(why, "its tree is past the limit of %d objects", LIMIT_CREATES_PER_FRAME);
        }
        objects *= (double)type->children;
        type = &loaded->classes[type->child_index];
    }
    return problem_set(why, "its children go round in a circle, or past the limit of %d levels",
                       LIMIT_CHILD_DEPTH);
}

static bool check_layout(const workload_class *type, problem *why) {
    const bool has_parts = type->side_allocations + type->children != 0;
    if (has_parts && type->finalizer == TOGGLE_OFF) {
        return problem_set(why, "it needs a finalizer to free its side allocations and children");
    }
    if (has_parts && type->size < OBJECT_HEAD_BYTES + OBJECT_POINTER_BYTES) {
        return problem_set(why,
                           "it needs a size of at least %d to point to its side allocations and children",
                           OBJECT_HEAD_BYTES + OBJECT_POINTER_BYTES);
    }
    return !type->in_scene || type->size >= OBJECT_HEAD_BYTES ||
           problem_set(why, "it needs a size of at least %d to be updated in the scene", OBJECT_HEAD_BYTES);
}

static bool check_classes(workload *loaded, const char *path, problem *why) {
    enum { LINK, WEIGH, CHECK };
    for (int pass = LINK; pass <= CHECK; ++pass) {
        for (workload_class *type = loaded->classes; type < loaded->classes + loaded->class_count; ++type) {
            if (!(pass == LINK    ? link_child(loaded, type, why)
                  : pass == WEIGH ? weigh_tree(loaded, type, why)
                                  : check_layout(type, why))) {
                return problem_at(why, path, type->line, "class '%s': %s", type->name, why->text);
            }
            loaded->has_finalizers |= type->finalizer == TOGGLE_ON;
        }
    }
    return true;
}

bool workload_chances(const workload *loaded, bool in_burst, double chances[LIMIT_WORKLOAD_CLASSES]) {
    double total = 0;
    for (size_t i = 0; i < loaded->class_count; ++i) {
        chances[i] = in_burst ? loaded->classes[i].burst_share : loaded->classes[i].share;
        total += chances[i];
    }
    if (total == 0) {
        return in_burst && workload_chances(loaded, false, chances);
    }
    for (size_t i = 0; i < loaded->class_count; ++i) {
        chances[i] /= total;
    }
    return true;
}

typedef struct amounts {
    double objects, bytes;         /* in a frame with a burst */
    double mean_calls, mean_bytes; /* in an average frame */
    double scene_objects, scene_bytes, scene_entries_per_frame;
    double longest_life; /* of those that end */
} amounts;

static void add_creates(const workload *loaded, bool in_burst, double frames_played, amounts *sum) {
    const double every = in_burst ? (double)loaded->burst_every : 1;
    double chances[LIMIT_WORKLOAD_CLASSES];
    if (every == 0 || !workload_chances(loaded, in_burst, chances)) {
        return;
    }
    for (size_t i = 0; i < loaded->class_count; ++i) {
        const workload_class *const type = &loaded->classes[i];
        const double made =
            chances[i] * (double)(in_burst ? loaded->burst_creates : loaded->creates_per_frame);
        const double until_teardown = loaded->teardown_every != 0 ? (double)loaded->teardown_every : INFINITY;
        const double life = type->lifetime != WORKLOAD_UNBOUNDED ? (double)type->lifetime : INFINITY;
        const double kept =
            made * type->retained * ceil(fmin(fmin(life, until_teardown), frames_played) / every);
        const double longest = fmin(life * (1 + type->lifetime_spread), until_teardown);
        sum->objects += made * type->tree_objects;
        sum->bytes += made * type->tree_bytes;
        sum->mean_calls += made * type->tree_objects * ((double)type->autoreleases + type->traffic) / every;
        sum->mean_bytes += made * type->tree_bytes / every;
        sum->scene_objects += kept * type->tree_objects;
        sum->scene_bytes += kept * type->tree_bytes;
        sum->scene_entries_per_frame += made * type->retained / every;
        sum->longest_life =
            kept > 0 && isfinite(longest) ? fmax(sum->longest_life, longest) : sum->longest_life;
    }
}

static amounts amounts_after(const workload *loaded, double frames_played) {
    amounts sum = {0};
    add_creates(loaded, false, frames_played, &sum);
    add_creates(loaded, true, frames_played, &sum);
    return sum;
}

/* Whole cycles, so that the mean has its right part of bursts and teardowns. */
static uint64_t whole_cycles(const workload *loaded, double frames) {
    const double cycle =
        fmax(1, (double)(loaded->burst_every > loaded->teardown_every ? loaded->burst_every
                                                                      : loaded->teardown_every));
    return (uint64_t)fmin(ceil(frames / cycle) * cycle, LIMIT_FRAMES);
}

static double rough_frame_ns(const workload *loaded, amounts sum) {
    return sum.mean_calls * ns_per_object + sum.mean_bytes * ns_per_byte +
           sum.scene_objects * (1 + loaded->scene_traffic) * ns_per_update +
           (double)loaded->draw_bytes * ns_per_drawn_byte;
}

static void choose_frames(workload *loaded) {
    if (loaded->warmup_frames == WORKLOAD_UNBOUNDED) {
        loaded->warmup_frames =
            whole_cycles(loaded, fmax(LEAST_WARMUP, amounts_after(loaded, 1).longest_life));
    }
    if (loaded->frames == WORKLOAD_UNBOUNDED) {
        const double frame_ns =
            rough_frame_ns(loaded, amounts_after(loaded, (double)loaded->warmup_frames + LEAST_FRAMES));
        const double frames = fmin(fmax(measured_ns / (frame_ns + 1), LEAST_FRAMES), MOST_FRAMES);
        loaded->frames = whole_cycles(loaded, loaded->frames_per_second > 0 ? PACED_FRAMES : frames);
    }
}

bool workload_size_up(workload *loaded, const char *path, problem *why) {
    if (!check_classes(loaded, path, why)) {
        return false;
    }
    double chances[LIMIT_WORKLOAD_CLASSES];
    if (loaded->creates_per_frame != 0 && !workload_chances(loaded, false, chances)) {
        return problem_at(why, path, 0, "every class has share 0, so none can be made");
    }
    choose_frames(loaded);
    const double frames_played = (double)(loaded->warmup_frames + loaded->frames);
    const amounts sum = amounts_after(loaded, frames_played);
    if (sum.objects == 0) {
        return problem_at(why, path, 0, "it makes no objects");
    }
    if (sum.objects > LIMIT_CREATES_PER_FRAME + 0.5) {
        return problem_at(why, path, 0, "%.0f objects in one frame are past the limit of %d", sum.objects,
                          LIMIT_CREATES_PER_FRAME);
    }
    /* The plan has 12 bytes for each entry of the scene, and 4 for each pair of its traffic. */
    const double plan_bytes =
        frames_played * (12 * sum.scene_entries_per_frame + 4 * loaded->scene_traffic * sum.scene_objects);
    loaded->peak_bytes = sum.bytes + sum.scene_bytes + plan_bytes;
    loaded->rough_seconds = frames_played * rough_frame_ns(loaded, sum) * 1e-9;
    return true;
}
