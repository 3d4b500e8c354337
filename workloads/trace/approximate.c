#include "workloads/trace/approximate.h"

#include "workloads/object.h"
#include "workloads/trace/words.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int by_value(const void *one, const void *other) {
    return (*(const uint32_t *)one > *(const uint32_t *)other) -
           (*(const uint32_t *)one < *(const uint32_t *)other);
}

static int by_most_made(const void *one, const void *other, void *classes) {
    const int order = by_value(&classes_at(classes, *(const uint32_t *)other)->census.made,
                               &classes_at(classes, *(const uint32_t *)one)->census.made);
    return order != 0 ? order : by_value(one, other);
}

trace_profile trace_profile_of(const trace *loaded) {
    class_table classes = loaded->classes;
    const uint32_t frames = loaded->facts.trace_frames;
    trace_profile profile = {.types = or_exit(calloc(classes.count + 1, sizeof(uint32_t))),
                             .frame_creates = or_exit(calloc(frames, sizeof(uint32_t)))};
    for (uint32_t type = 0; type < classes.count; ++type) {
        if (classes_at(&classes, type)->census.made != 0) {
            profile.types[profile.type_count++] = type;
        }
    }
    qsort_r(profile.types, profile.type_count, sizeof(uint32_t), by_most_made, &classes);
    for (uint32_t frame = 0; frame < frames; ++frame) {
        profile.frame_creates[frame] = ((const trace_frame *)loaded->frames.data)[frame].creates;
    }
    qsort(profile.frame_creates, frames, sizeof(uint32_t), by_value);
    profile.median_creates = profile.frame_creates[frames / 2];
    return profile;
}

void trace_profile_free(trace_profile *profile) {
    free(profile->types);
    free(profile->frame_creates);
}

/* What a workload file allows: its objects hold a tag, the fields that an update moves, and their children.
 */
enum { LEAST_BYTES = 16, LEAST_PARENT_BYTES = 24, MOST_CALLS_ON_AN_OBJECT = 1000 };

typedef struct written_class {
    const trace_class *type;
    char name[LIMIT_NAME_BYTES + 1];
    uint32_t top_level; /* how many were made other than as children */
    uint32_t children;
    const struct written_class *child;
} written_class;

typedef struct approximation {
    const trace *loaded;
    written_class classes[LIMIT_WORKLOAD_CLASSES];
    uint32_t count;
} approximation;

/* Leaves room for a suffix, and cuts no UTF-8 sequence in two. */
static void copy_as_name(char name[LIMIT_NAME_BYTES + 1], const char *text, size_t length) {
    enum { MOST_BYTES = LIMIT_NAME_BYTES - 8 };
    if (length > MOST_BYTES) {
        for (length = MOST_BYTES; length > 1 && ((unsigned char)text[length] & 0xC0) == 0x80;) {
            --length;
        }
    }
    for (size_t i = 0; i < length; ++i) {
        name[i] = text[i];
        if ((unsigned char)text[i] <= ' ' || strchr("[]=,;#\x7f", text[i]) != nullptr) {
            name[i] = '_';
        }
    }
    name[length] = '\0';
}

static bool is_name_taken(const approximation *self, const char *name) {
    for (uint32_t i = 0; i < self->count; ++i) {
        if (same_word(self->classes[i].name, name)) {
            return true;
        }
    }
    return false;
}

static void add_class(approximation *self, const trace_class *type) {
    written_class *const added = &self->classes[self->count];
    *added = (written_class){.type = type, .top_level = type->census.made};
    copy_as_name(added->name, type->name, strlen(type->name));
    const size_t length = strlen(added->name);
    for (uint32_t suffix = self->count; is_name_taken(self, added->name); suffix += LIMIT_WORKLOAD_CLASSES) {
        snprintf(added->name + length, sizeof added->name - length, "_%u", suffix);
    }
    self->count += 1;
}

/* A circle of children is too deep as well. */
static bool is_too_deep(const approximation *self) {
    for (uint32_t i = 0; i < self->count; ++i) {
        uint32_t depth = 0;
        for (const written_class *type = self->classes[i].child; type != nullptr; type = type->child) {
            if (++depth == LIMIT_CHILD_DEPTH) {
                return true;
            }
        }
    }
    return false;
}

/* A workload's class has whole children of one class. What does not fit that stays at the top level, so each
 * class is still made as often as in the trace. */
static void adopt_children(approximation *self, written_class *parent) {
    const class_census *const census = &parent->type->census;
    for (written_class *child = self->classes; child != self->classes + self->count; ++child) {
        if (census->children == 0 || child->type != classes_at(&self->loaded->classes, census->child_type)) {
            continue;
        }
        parent->child = child;
        const uint32_t seen = (uint32_t)lround((double)census->children / census->died);
        const uint32_t left = is_too_deep(self) ? 0 : child->top_level / census->made;
        parent->children = seen < left ? seen : left;
        parent->child = parent->children != 0 ? child : nullptr;
        child->top_level -= parent->children * census->made;
    }
}

static void write_survival(FILE *out, const written_class *written) {
    /* Children that stayed at the top level live as long there as they did with their parents. */
    const class_census *const census = &written->type->census;
    const struct survival *const own = &census->survivors[0];
    const struct survival *const owned = &census->survivors[1];
    const double stayed = (double)written->top_level - (census->made - census->died_as_child);
    const double weight = stayed > 0 ? stayed / census->died_as_child : 0;
    const double count = own->count + weight * owned->count;
    if (count == 0 || written->top_level == 0) {
        return;
    }
    fprintf(out, "retained = %.4g%%\n", 100 * fmin(1, count / written->top_level));
    if (count == own->alive_at_end) {
        fputs("lifetime = forever\n", out);
        return;
    }
    const double mean = (own->frames + weight * owned->frames) / count;
    const double variance = (own->frames_squared + weight * owned->frames_squared) / count - mean * mean;
    /* Lifetimes spread evenly by s to each side have a standard deviation of s / sqrt(3). */
    fprintf(out, "lifetime = %.0f\nlifetime_spread = %.0f%%\n", mean,
            100 * fmin(1, sqrt(3 * fmax(0, variance)) / mean));
}

static void write_allocations(FILE *out, const trace *loaded, const trace_class *type) {
    const class_census *const census = &type->census;
    const double blocks = fmin(round((double)census->blocks / census->made), MOST_CALLS_ON_AN_OBJECT);
    if (blocks == 0) {
        return;
    }
    /* Only a finalizer can free a side allocation. */
    const double temporary =
        type->is_plain ? blocks : round(blocks * loaded->temporary_blocks / loaded->small_blocks);
    fprintf(out, "side_allocations = %.0f\ntemporary_allocations = %.0f\nside_size = %.0f\n",
            blocks - temporary, temporary, fmax(1, (double)census->block_bytes / census->blocks));
}

static void write_class(FILE *out, const trace *loaded, const written_class *written) {
    const trace_class *const type = written->type;
    const uint32_t least_size = written->child != nullptr ? LEAST_PARENT_BYTES : LEAST_BYTES;
    fprintf(out, "\n[class %s]\nsize = %u\nshare = %u\nfinalizer = %s\n", written->name,
            type->size > least_size ? type->size : least_size, written->top_level,
            type->is_plain ? "no" : "yes");
    if (written->child != nullptr) {
        fprintf(out, "children = %u\nchild = %s\n", written->children, written->child->name);
    }
    const double autoreleases = round((double)type->census.autoreleases / type->census.made);
    if (autoreleases == 0) {
        fputs("make = manual\n", out);
    } else if (autoreleases > 1) {
        fprintf(out, "autoreleases = %.0f\n", fmin(autoreleases, MOST_CALLS_ON_AN_OBJECT));
    }
    if (type->visit.reads != VISIT_AUTO) {
        fprintf(out, "reads = %.0f\nwrites = %.0f\n", (double)type->visit.reads * type->visit.share,
                (double)type->visit.writes * type->visit.share);
    }
    write_allocations(out, loaded, type);
    write_survival(out, written);
}

static void write_rates(FILE *out, const trace_profile *profile, uint32_t frames, double top_level_share) {
    const uint64_t burst_from = 3 * (uint64_t)profile->median_creates + 10;
    double creates[2] = {0};
    uint32_t bursts = 0;
    for (uint32_t frame = 0; frame < frames; ++frame) {
        const bool is_burst = profile->frame_creates[frame] > burst_from;
        creates[is_burst] += profile->frame_creates[frame] * top_level_share;
        bursts += is_burst;
    }
    const double usual = creates[false] / (frames - bursts);
    fprintf(out, "creates_per_frame = %.0f\n", fmax(1, usual));
    if (bursts != 0) {
        fprintf(out, "burst_every = %.0f\nburst_creates = %.0f\n", (double)frames / bursts,
                creates[true] / bursts - usual);
    }
}

static void write_workload(FILE *out, const approximation *self, const trace_profile *profile) {
    const trace *const loaded = self->loaded;
    double made = 0;
    double top_level = 0;
    /* The retains that the file's other keys already make. */
    double explained_retains = 0;
    for (const written_class *type = self->classes; type != self->classes + self->count; ++type) {
        const class_census *const census = &type->type->census;
        made += census->made;
        top_level += type->top_level;
        explained_retains += census->died_as_child + census->survivors[0].count +
                             fmax(0, (double)census->autoreleases - census->made);
    }
    char name[LIMIT_NAME_BYTES + 1];
    const char *const file = basename(loaded->path);
    copy_as_name(name, file, strcspn(file, "."));
    fprintf(out,
            "# Written by poolbench inspect. Each share is how many the trace made, other than as children.\n"
            "[workload]\nformat = 2\nname = %s-like\ndescription = An approximation of the trace %s\n",
            name, name);
    write_rates(out, profile, loaded->facts.trace_frames, top_level / made);
    fprintf(out, "make = %s\ntraffic = %.2f\n",
            loaded->counts[STEP_CREATE] >= loaded->counts[STEP_NEW] ? "create" : "new",
            fmin(fmax(0, loaded->counts[STEP_RETAIN] - explained_retains) / made, MOST_CALLS_ON_AN_OBJECT));
    if (loaded->facts.draw_bytes != TRACE_NOT_STATED) {
        fprintf(out, "draw_bytes = %" PRIu64 "\n", loaded->facts.draw_bytes);
    }
    if (loaded->counts[STEP_PUSH] != 0) {
        fprintf(out, "pool_every = %.0f\n",
                fmin(fmax(1, top_level / loaded->counts[STEP_PUSH]), LIMIT_CREATES_PER_FRAME));
    }
    for (uint32_t i = 0; i < self->count; ++i) {
        write_class(out, loaded, &self->classes[i]);
    }
}

bool trace_write_workload(const trace *loaded, const trace_profile *profile, const char *path, problem *why) {
    if (profile->type_count == 0) {
        return problem_at(why, loaded->path, 0, "the trace makes no objects, so no workload is like it");
    }
    FILE *const out = fopen(path, "wx");
    if (out == nullptr) {
        return problem_at(why, path, 0, "cannot create: %s", strerror(errno));
    }
    approximation *const self = or_exit(calloc(1, sizeof *self));
    self->loaded = loaded;
    for (uint32_t i = 0; i < profile->type_count && i < LIMIT_WORKLOAD_CLASSES; ++i) {
        add_class(self, classes_at(&loaded->classes, profile->types[i]));
    }
    for (uint32_t i = 0; i < self->count; ++i) {
        adopt_children(self, &self->classes[i]);
    }
    write_workload(out, self, profile);
    free(self);
    const bool failed = ferror(out) != 0;
    if (fclose(out) != 0 || failed) {
        problem_at(why, path, 0, "cannot write: %s", strerror(errno));
        remove(path);
        return false;
    }
    return true;
}
