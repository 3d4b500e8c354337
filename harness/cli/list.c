#include "harness/cli/commands.h"
#include "harness/sweep/allocators.h"
#include "harness/sweep/catalog.h"
#include "workloads/keys.h"

#include <argp.h>

static void print_backend(const json_t *backend, bool is_floor) {
    problem lines[2];
    problem_set(&lines[0], "%-18s %s", text_in(backend, "name"), text_in(backend, "summary"));
    problem_set(&lines[1],
                "%-18s header of %" JSON_INTEGER_FORMAT " bytes; an engine changes its %s; drains %s", "",
                json_integer_value(json_object_get(backend, "header_bytes")), text_in(backend, "adoption"),
                text_in(backend, "drain_order"));
    for (size_t i = 0; i < (is_floor ? 1U : 2U); ++i) {
        printf("  %s\n", lines[i].text);
    }
}

static bool print_workloads(problem *why) {
    json_t *const workloads = catalog_workloads();
    bool loads = true;
    for (size_t i = 0; loads && i < json_array_size(workloads); ++i) {
        workload loaded;
        loads = workload_load(&loaded, text_in(json_array_get(workloads, i), "path"), NULL, 0, why);
        if (loads) {
            printf("  %-18s %s\n", loaded.name, loaded.description);
            workload_free(&loaded);
        }
    }
    json_decref(workloads);
    return loads;
}

exit_status command_list(int argc, char **argv) {
    static const struct argp parser = {.doc = "Shows the backends, the allocators known by name, the "
                                              "built-in workloads, and the keys of a workload.\v"
                                              "Example, with a folder of your own workers:\n  "
                                              "POOLBENCH_WORKERS=my-build/workers poolbench list"};
    argp_parse(&parser, argc, argv, 0, NULL, NULL);
    problem why;
    json_t *const backends = catalog_backends(&why);
    if (backends == NULL) {
        return problem_print(&why, STATUS_BAD_INPUT);
    }
    puts("Backends");
    for (size_t i = 0; i < json_array_size(backends); ++i) {
        print_backend(json_array_get(backends, i), i + 1 == json_array_size(backends));
    }
    json_decref(backends);
    puts("\nAllocators");
    allocators_print(stdout);
    puts("\nWorkloads");
    if (!print_workloads(&why)) {
        return problem_print(&why, STATUS_BAD_INPUT);
    }
    puts("\nKeys, with their defaults");
    keys_print(stdout);
    return STATUS_DONE;
}
