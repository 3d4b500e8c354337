/* What a frame does, as a workload file states it or a trace records it. docs/workloads.md gives the keys. */
#ifndef WORKLOADS_WORKLOAD_H
#define WORKLOADS_WORKLOAD_H

#include "workloads/input_limits.h"
#include "workloads/support/problem.h"

#include <stdint.h>

enum { WORKLOAD_FORMAT_VERSION = 2, WORKLOAD_DESCRIPTION_BYTES = 1024 };

/* "all", "forever", "once" or "auto". */
constexpr uint64_t WORKLOAD_UNBOUNDED = UINT64_MAX;

typedef enum toggle { TOGGLE_OFF, TOGGLE_ON } toggle;
typedef enum making { MAKE_CREATE, MAKE_NEW, MAKE_MANUAL } making;
typedef enum program_language { LANGUAGE_CPP, LANGUAGE_C } program_language;

/* One item of a list such as "label x2, sprite". */
typedef struct listed_class {
    uint32_t index;
    uint32_t times;
} listed_class;

/* Of one object and all under it. */
typedef struct tree_totals {
    double objects;
    double bytes;
    double make_ns; /* rough */
    double visit_ns;
    uint32_t levels;
} tree_totals;

typedef struct workload_class {
    char name[LIMIT_NAME_BYTES + 1];
    uint64_t size;
    uint64_t fill;
    uint64_t reads;
    uint64_t writes;
    double share;
    double burst_share;
    toggle finalizer;
    making make;
    uint64_t side_allocations;
    uint64_t temporary_allocations;
    uint64_t side_size;
    double side_size_spread;
    uint64_t children;
    char child[LIMIT_CLASS_LIST_BYTES + 1];
    uint64_t autoreleases;
    double traffic;
    double retained;
    uint64_t lifetime;
    double lifetime_spread;
    double script_held;

    size_t line;
    listed_class child_kinds[LIMIT_CHILD_KINDS]; /* `child`, each multiplied by `children` */
    size_t child_kind_count;
    tree_totals tree;
} workload_class;

typedef struct workload_phase {
    char name[LIMIT_NAME_BYTES + 1];
    uint64_t duration;
    char classes[LIMIT_CLASS_LIST_BYTES + 1];
    uint64_t creates_per_frame;
    uint64_t pool_every;
    uint64_t burst_every;
    uint64_t burst_creates;
    uint64_t teardown_every;
    uint64_t collect_every;
    toggle update;
    double scene_traffic;

    size_t line;
    uint32_t
        class_weights[LIMIT_WORKLOAD_CLASSES]; /* `classes`: what each class's shares are multiplied by */
} workload_phase;

typedef struct workload {
    uint64_t format;
    char name[LIMIT_NAME_BYTES + 1];
    char description[WORKLOAD_DESCRIPTION_BYTES + 1];
    program_language language;
    uint64_t draw_bytes;
    uint64_t heap_age;
    double frames_per_second; /* the key `pacing`; 0 for none */
    uint64_t warmup_frames;
    uint64_t frames;

    workload_class defaults; /* of these, only `fill`, `reads` and `writes` apply to a trace */
    workload_class *classes;
    size_t class_count;
    workload_phase phase_defaults;
    workload_phase *phases; /* a file that states none has one, which has no name and never ends */
    size_t phase_count;
    struct trace *trace; /* in place of classes and phases */

    bool has_finalizers;
    double peak_bytes;    /* an estimate */
    double rough_seconds; /* for one process; only good for a time limit */
    uint64_t fingerprint; /* of all that changes the work */
} workload;

typedef struct workload_setting {
    const char *key; /* KEY, CLASS.KEY or PHASE.KEY */
    const char *value;
} workload_setting;

/* By its name: .trace or .gz. */
bool workload_is_trace(const char *path);

/* Reads a workload file or a trace, and applies `settings`. No count of frames is left
 * "auto". On failure nothing is left to free. */
bool workload_load(workload *loaded, const char *path, const workload_setting *settings, size_t setting_count,
                   problem *why);
void workload_free(workload *loaded);

#endif
