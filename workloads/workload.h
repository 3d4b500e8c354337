/* What a frame does, as a workload file states it or a trace records it. docs/workloads.md gives the keys. */
#ifndef WORKLOADS_WORKLOAD_H
#define WORKLOADS_WORKLOAD_H

#include "workloads/input_limits.h"
#include "workloads/support/problem.h"

#include <stdint.h>

enum { WORKLOAD_FORMAT_VERSION = 1, WORKLOAD_DESCRIPTION_BYTES = 1024 };

/* "all", "forever" or "auto". */
#define WORKLOAD_UNBOUNDED UINT64_MAX

typedef enum toggle { TOGGLE_OFF, TOGGLE_ON } toggle;
typedef enum making { MAKE_CREATE, MAKE_NEW, MAKE_MANUAL } making;

/* An object begins with its tag and position. One that the scene updates has its velocity next. Then come the
 * pointers to its side allocations and children, or one to a table of them if they do not fit. */
enum { OBJECT_TAG_BYTES = 8, OBJECT_HEAD_BYTES = 16, OBJECT_POINTER_BYTES = 8 };

typedef struct workload_class {
    char name[LIMIT_NAME_BYTES + 1];
    uint64_t size;
    uint64_t fill;
    double share;
    double burst_share;
    toggle finalizer;
    making make;
    uint64_t side_allocations;
    uint64_t side_size;
    uint64_t children;
    char child[LIMIT_NAME_BYTES + 1];
    uint64_t autoreleases;
    double traffic;
    double retained;
    uint64_t lifetime;
    double lifetime_spread;

    size_t line;
    size_t child_index;
    bool in_scene;       /* it is retained, or under one that is */
    double tree_objects; /* itself and all under it */
    double tree_bytes;
} workload_class;

typedef struct workload {
    uint64_t format;
    char name[LIMIT_NAME_BYTES + 1];
    char description[WORKLOAD_DESCRIPTION_BYTES + 1];
    uint64_t creates_per_frame;
    uint64_t pool_every;
    uint64_t burst_every;
    uint64_t burst_creates;
    uint64_t teardown_every;
    toggle update;
    double scene_traffic;
    uint64_t draw_bytes;
    uint64_t heap_age;
    double frames_per_second; /* the key `pacing`; 0 for none */
    uint64_t warmup_frames;
    uint64_t frames;

    workload_class defaults; /* of these, only `fill` applies to a trace */
    workload_class *classes;
    size_t class_count;
    struct trace *trace; /* in place of classes */

    bool has_finalizers;
    double peak_bytes;    /* an estimate */
    double rough_seconds; /* for one process; only good for a time limit */
    uint64_t fingerprint; /* of all that changes the work */
} workload;

typedef struct workload_setting {
    const char *key; /* KEY, or CLASS.KEY */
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
