/* The machine that is measured: this one, or the one that --on reaches. All work there is the launcher's. */
#ifndef HARNESS_SWEEP_TARGET_H
#define HARNESS_SWEEP_TARGET_H

#include "harness/run/plan.h"
#include "harness/sweep/remote.h"

typedef struct target {
    char *build;         /* the folder, here, that has its launcher and workers */
    bool is_cross_build; /* its libraries and allocators are then in build/lib */
    bool is_remote;
    remote remote;
    const char *launcher;  /* as the target knows it */
    const char *loader;    /* of a remote one */
    text_list libraries;   /* the names of those that were sent */
    text_list here, there; /* the files that were sent */
} target;

/* `on` and `build` may be NULL. Needs closing, also on failure. */
bool target_open(target *self, const char *on, const char *build, const char *run_id, problem *why);
void target_close(target *self);

/* Each gives the path by which the target knows the file, and sends it the first time. NULL on failure. The
 * second is for an executable or a library, and also sends the libraries that it needs. */
const char *target_file(target *self, const char *path, problem *why);
const char *target_code(target *self, const char *path, problem *why);

typedef struct launch {
    text_list options;              /* the launcher's */
    const char *worker;             /* its path here; may be NULL */
    text_list arguments;            /* the worker's */
    const run_allocator *allocator; /* may be NULL */
    double seconds;                 /* 0 for a short question */
} launch;

typedef enum answer {
    ANSWER_GIVEN,
    ANSWER_FAILED, /* what was launched failed */
    ANSWER_NONE    /* the launcher could not be reached, or was stopped */
} answer;

/* Frees the request's lists. The caller frees `*text`, which is NULL unless an answer is given. */
answer target_launch(target *self, launch *request, char **text, problem *why);

#endif
