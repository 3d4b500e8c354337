/* Runs another program to its end, or to a time limit, and gathers what it prints. */
#ifndef HARNESS_PROCESS_H
#define HARNESS_PROCESS_H

#include "workloads/support/problem.h"

#include <stdint.h>
#include <sys/resource.h>

typedef struct process_request {
    char *const *arguments; /* the first is looked for in PATH */
    const char *input;      /* a file for its standard input; NULL for none */
    double seconds;
    bool discards_output;

    /* A measured process has a process group of its own, which is killed when it ends, and also when nobody
     * reads this process's output any more. Any other is asked to end with SIGTERM. */
    bool is_measured;
    /* Both may be NULL. The first runs in the new process, and the second a few times a second in this one.
     */
    void (*prepare)(const void *context);
    bool (*may_go_on)(const void *context);
    const void *context;
} process_request;

typedef enum process_end {
    PROCESS_EXITED,
    PROCESS_SIGNALLED,
    PROCESS_TIMED_OUT,
    PROCESS_REFUSED,    /* by may_go_on */
    PROCESS_INTERRUPTED /* this process was told to stop */
} process_end;

enum { PROCESS_CANNOT_START = 127, PROCESS_ERROR_BYTES = 1024 };

typedef struct process_result {
    process_end end;
    int code;     /* its exit status, or the signal */
    char *output; /* the caller frees it */
    char last_error_line[PROCESS_ERROR_BYTES];
    uint64_t wall_ns;
    struct rusage usage;
} process_result;

process_result process_run(const process_request *request);

/* From now on SIGINT, SIGTERM and SIGHUP interrupt process_run, so that the caller can tidy up. */
void process_catch_signals(void);
/* From now on they end this process again. */
void process_release_signals(void);
bool process_is_interrupted(void);
/* The signal that was caught, or 0. After this call processes can be run again. */
int process_take_signal(void);

#endif
