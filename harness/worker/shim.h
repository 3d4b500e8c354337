/* Google Benchmark and the global operators of C++, for C. */
#ifndef HARNESS_WORKER_SHIM_H
#define HARNESS_WORKER_SHIM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct shim_counter {
    const char *name; /* NULL ends a list */
    double value;
} shim_counter;

/* Each repetition calls `begin`, then `iterate` as often as `iterations` says, then `end`. */
typedef struct shim_benchmark {
    const char *name;
    int64_t iterations;
    void *context;
    void (*begin)(void *context);
    double (*iterate)(void *context); /* returns the seconds that count */
    const shim_counter *(*end)(void *context);
} shim_benchmark;

/* Takes Google Benchmark's flags out of the arguments. For --help it calls `help`, lists them, and exits. */
void shim_initialize(int *argc, char **argv, void (*help)(void));

/* Prints as those flags ask. False if they let nothing run. */
bool shim_run(const shim_benchmark *benchmark);
/* Prints nothing, and gives the CPU time of an iteration. False unless it ran once, in full. */
bool shim_run_quietly(const shim_benchmark *benchmark, double *cpu_ns);

const char *shim_library(void);

/* From now on, played objects come from operator new and are not counted. Their other allocations come from
 * operator new[]. `out_of_memory` must not return. */
void shim_allocate_as_cpp(void (*out_of_memory)(void));

#ifdef __cplusplus
}
#endif

#endif
