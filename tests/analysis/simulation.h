/* Runs whose truth is known, with seeded noise like a shared machine's. */
#ifndef TESTS_ANALYSIS_SIMULATION_H
#define TESTS_ANALYSIS_SIMULATION_H

#include "harness/run/run.h"
#include "workloads/support/random.h"

typedef struct simulated_backend {
    const char *name, *adoption;
    double frame, memory; /* as multiples of the case's own; the memory is what the workload adds */
} simulated_backend;

/* Zero is no change, in all but the seed, the rounds and the counts. */
typedef struct simulation {
    uint64_t seed;
    size_t rounds;
    const simulated_backend *backends; /* the floor is added after them */
    size_t backend_count;
    size_t allocator_count;  /* up to 3: glibc, jemalloc, mimalloc */
    double allocator_step;   /* each is this share faster than the one before */
    size_t workload_count;   /* w0, w1 and so on */
    size_t plain_workloads;  /* how many of the last have no finalizers */
    size_t grid_side;        /* w0 is also swept over this many values of two keys */
    double noise;            /* between processes; with it come drift between rounds, and outliers of +50% */
    double machine_slowdown; /* of everything, the floor too */
    double heating;          /* everything is this share slower in the last round than in the first */
    size_t heated_round;     /* from which it is so; 0 for a steady rise */
    double lightness;        /* every frame is this share shorter */
    double spike_ns;         /* w0 has one frame this much slower, times its backend's `frame` */
    size_t load_points; /* w0 is also varied over 100, 200, 400... creates a frame; time is in proportion */
    size_t disturbed_rounds; /* the first ones, in which every process has half of the core */
    bool of_programs;        /* no floor, and the samples of a program that writes no drain times */
    /* Multiplies the true frame time of a cell. May be NULL. */
    double (*distort)(size_t case_index, setup which);
    /* Gives how much slower a cell's one spike is, in place of `spike_ns`. May be NULL. */
    double (*spike)(size_t case_index, setup which);
} simulation;

/* For cmocka, whose own comparison is of floats and passes a NaN. */
#define assert_near(found, wanted, tolerance) assert_true(fabs((found) - (wanted)) <= (tolerance))

double simulated_normal(random_source *random);
/* What multiplies one process's times. */
double simulated_noise(random_source *random, double noise);

/* Eight rounds of the first two of `backends`. */
simulation two_backends(const simulated_backend *backends, size_t allocators, size_t workloads, double noise);

/* The folder must exist. */
void simulation_write(const simulation *truth, const char *folder);
/* Writes the run to a scratch folder, and reads it back. */
run_data simulation_load(const simulation *truth);

#endif
