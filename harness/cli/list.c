/* poolbench list */
#include "harness/cli/arguments.h"
#include "harness/cli/commands.h"
#include "harness/sweep/allocators.h"
#include "harness/sweep/catalog.h"
#include "workloads/keys.h"

#include <inttypes.h>

static bool print_backends(problem *why) {
    text_list texts = {0};
    backend_catalog all;
    const bool listed = catalog_backends_here(&all, &texts, why);
    for (size_t i = 0; listed && i < all.count; ++i) {
        const run_backend *const backend = &all.items[i].described;
        printf("%s  %-18s %s\n", i == 0 ? "Backends\n" : "", backend->name, backend->summary);
        const bool is_one_line = backend->adoption == EFFORT_HEAP;
        if (i + 1 < all.count) { /* no engine adopts the floor */
            printf("  %-18s header of %" PRIu64 " bytes; %s%s; drains %s\n", "", backend->header_bytes,
                   is_one_line ? "an engine adds one line" : "an engine changes its ",
                   is_one_line ? "" : effort_names[backend->adoption], backend->drain_order);
        }
    }
    free(all.items);
    texts_free(&texts);
    return listed;
}

static bool print_workloads(problem *why) {
    workload_catalog all = catalog_workloads();
    bool loads = true;
    for (size_t i = 0; loads && i < all.paths.count; ++i) {
        workload loaded;
        loads = workload_load(&loaded, all.paths.items[i], nullptr, 0, why);
        if (loads) {
            printf("  %-18s %s\n", loaded.name, loaded.description);
            workload_free(&loaded);
        }
    }
    workload_catalog_free(&all);
    return loads;
}

static exit_status list(const invocation *call, problem *why) {
    (void)call;
    if (!print_backends(why)) {
        return STATUS_BAD_INPUT;
    }
    puts("\nAllocators");
    allocators_print(stdout);
    puts("\nWorkloads");
    if (!print_workloads(why)) {
        return STATUS_BAD_INPUT;
    }
    puts("\nKeys, with their defaults");
    keys_print(stdout);
    why->text[0] = '\0';
    return STATUS_DONE;
}

exit_status command_list(int argc, char **argv) {
    static const command self = {
        nullptr,
        nullptr,
        "Shows the backends, the allocators known by name, the built-in workloads, and "
        "the keys of a workload.\v"
        "Example, with a folder of your own workers:\n  "
        "POOLBENCH_WORKERS=my-build/workers poolbench list",
        0,
        0,
        list};
    return command_run_without_runs(&self, argc, argv);
}
