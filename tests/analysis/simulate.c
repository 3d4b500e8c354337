/* Writes a simulated run for the script tests. SLOWDOWN is the share by which `paged` is slower than usual,
 * and each KEY is a member of `simulation`. */
#include "tests/analysis/simulation.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static double setting(char **arguments, const char *key) {
    for (; *arguments != nullptr; ++arguments) {
        if (strncmp(*arguments, key, strlen(key)) == 0) {
            return strtod(*arguments + strlen(key), nullptr);
        }
    }
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 8) {
        fputs("usage: simulate DIR SEED ROUNDS WORKLOADS GRID_SIDE NOISE SLOWDOWN [KEY=NUMBER]...\n", stderr);
        return STATUS_BAD_INPUT;
    }
    const simulated_backend backends[] = {
        {"ccarray", "pool file", 1.2, 1},
        {"vector", "pool file", 1, 1},
        {"vector_keep", "pool file", 0.9, 1},
        {"intrusive", "base class", 0.8, 1.05},
        {"arena", "allocation", 0.7, 3},
        {"paged", "allocation", 0.5 * (1 + strtod(argv[7], nullptr)), 1.25},
    };
    mkdir(argv[1], 0777);
    simulation_write(&(simulation){.seed = strtoull(argv[2], nullptr, 10),
                                   .rounds = strtoul(argv[3], nullptr, 10),
                                   .backends = backends,
                                   .backend_count = sizeof backends / sizeof *backends,
                                   .allocator_count = 3,
                                   .allocator_step = 0.1,
                                   .workload_count = strtoul(argv[4], nullptr, 10),
                                   .grid_side = strtoul(argv[5], nullptr, 10),
                                   .noise = strtod(argv[6], nullptr),
                                   .machine_slowdown = setting(argv + 8, "machine_slowdown="),
                                   .heating = setting(argv + 8, "heating="),
                                   .lightness = setting(argv + 8, "lightness="),
                                   .spike_ns = setting(argv + 8, "spike_ns="),
                                   .load_points = (size_t)setting(argv + 8, "load_points="),
                                   .disturbed_rounds = (size_t)setting(argv + 8, "disturbed_rounds="),
                                   .of_programs = setting(argv + 8, "of_programs=") != 0},
                     argv[1]);
    return STATUS_DONE;
}
