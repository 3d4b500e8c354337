/* run.json: what a run measures, and on which machine. docs/results.md gives the format. No text here is
 * NULL: one that the file lacks is empty. */
#ifndef HARNESS_RUN_PLAN_H
#define HARNESS_RUN_PLAN_H

#include "harness/lists.h"

#include <stdio.h>
#include <stdlib.h>

#define RUN_PLAN_FILE "run.json"
#define RUN_FLOOR "floor"
constexpr size_t RUN_NONE = SIZE_MAX;

enum { RUN_FORMAT_VERSION = 2 };

/* Zeroed room for `count` items. */
#define NEW_ARRAY(type, count) ((type *)or_exit(calloc((count) + 1, sizeof(type))))

/* What an engine must change, least first. No backend states the first: it is what keeping one's own takes.
 * The last is that of a user's own program, whose change is already made. */
typedef enum effort {
    EFFORT_ALLOCATOR,
    EFFORT_HEAP,
    EFFORT_POOL_FILE,
    EFFORT_BASE_CLASS,
    EFFORT_ALLOCATION,
    EFFORT_PROGRAM,
    EFFORT_COUNT
} effort;
extern const char *const effort_names[EFFORT_COUNT];

/* A backend, or a user's own program. */
typedef struct run_backend {
    const char *name, *summary, *drain_order;
    const char *command; /* of a program */
    const char *compiler, *benchmark_library;
    const char *fingerprint; /* of the executable */
    uint64_t header_bytes;
    effort adoption;
    bool lacks_link_time_optimisation;
} run_backend;

typedef struct run_allocator {
    const char *name;
    const char *library; /* the path that is preloaded, if any */
    const char *version, *fingerprint;
    text_list tuning; /* each is VARIABLE=VALUE */
} run_allocator;

typedef struct run_case {
    const char *workload, *description, *point, *series, *fingerprint;
    text_list keys, values;                      /* what is varied */
    uint64_t frames, warmup_frames;              /* 0 for a program, which chooses its own */
    double recorded_frame_ns, recorded_drain_ns; /* the game's own means, if its trace has them */
    bool has_finalizers;
    bool is_trace;
    bool plays_uses; /* the reads and writes that a recording has, and not a guess at them */

    /* These follow from the above. */
    const char *label;        /* the workload and its point */
    bool is_headline;         /* it stands for its workload: the plain case, or any point if there is none */
    size_t first_of_workload; /* the index of the first case of the same workload */
} run_case;

typedef struct run_machine {
    const char *cpu, *architecture, *system, *kernel, *libc, *huge_pages;
    const char *device; /* a fingerprint that tells two machines of one model apart */
    uint64_t cpus, memory_bytes;
    uint64_t usable_bytes; /* what a process could count on when the run began */
    /* The core that was measured on. Its kind is empty if the run is older than these. */
    uint64_t core, core_max_khz;
    const char *core_kind, *governor;
} run_machine;

typedef struct run_plan {
    uint64_t format, rounds, seed;
    const char *id; /* each sample repeats it */
    const char *version, *started, *preset;
    text_list command;
    const char *on;      /* --on */
    const char *today;   /* --today, as BACKEND:ALLOCATOR */
    double budget_ns;    /* --budget, or 0 */
    bool of_programs;    /* its backends are the user's own programs, and it has no floor */
    bool keep_disturbed; /* --keep-disturbed: samples count even if other work took their core */
    uint64_t floor_allocator;
    run_machine machine;
    run_backend *backends;
    run_allocator *allocators;
    run_case *cases;
    size_t backend_count, allocator_count, case_count;

    text_list texts;      /* owns the texts above */
    void *labelled_cases; /* a search tree */
} run_plan;

/* Reads any format up to RUN_FORMAT_VERSION. Control characters become '?'. Needs freeing, also on failure.
 */
bool plan_read(run_plan *plan, const char *path, problem *why);
/* The text of run.json. The caller frees it. */
char *plan_text(const run_plan *plan);
void plan_free(run_plan *plan);

/* Call it once, when the plan has all its cases. It fills in what follows from them. */
void plan_index_cases(run_plan *plan);
/* The index of the case with this label, or RUN_NONE. */
size_t plan_find_case(const run_plan *plan, const char *label);

/* Fails, and names the difference, unless samples of the two may be mixed. */
bool plan_matches(const run_plan *now, const run_plan *stored, problem *why);

/* These read what a process printed about itself. `texts` owns the result's texts. */
bool backend_parse(run_backend *backend, const char *json, text_list *texts, problem *why);
bool machine_parse(run_machine *machine, const char *json, text_list *texts, problem *why);
const char *allocator_version_parse(const char *json, text_list *texts);
/* The caller frees the result. */
char *machine_text(const run_machine *machine);

#endif
