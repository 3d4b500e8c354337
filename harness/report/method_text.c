#include "harness/report/method_text.h"

#include "harness/shell.h"

#include <inttypes.h>

static void describe_rounds(document *doc, const run_data *run) {
    doc_line(doc,
             "Each measurement is a new process, held on one core, with one %s and one allocator. A round "
             "measures "
             "every case on every setup once, in shuffled order. This run has %zu round%s.",
             backend_word(run), run->rounds, plural(run->rounds));
    doc_line(
        doc,
        "Two setups are compared within each round. The highest and the lowest fifth of the rounds are left "
        "out, which gives the typical round. The 95%% interval comes from how much the rounds differ.");
    if (run->floor.backend != RUN_NONE) {
        doc_line(doc,
                 "The floor does the same work on the same objects with no pool and no allocator. It is an "
                 "estimate of the least time that any backend could take, and it is never ranked.");
    }
}

static void describe_command(document *doc, const run_data *run) {
    char *const words = shell_join(&run->plan.command);
    doc_line(doc, "To repeat this run:");
    doc_block(doc, BLOCK_CODE, "poolbench %s", words);
    free(words);
}

static void add_fact(document *doc, const char *name, const char *value) {
    if (*value != '\0') {
        doc_cell(doc, "%s", name);
        doc_cell(doc, "%s", value);
    }
}

static void describe_machine(document *doc, const run_plan *plan) {
    const run_machine *const machine = &plan->machine;
    doc_columns(doc, "fact", "value", nullptr);
    add_fact(doc, "processor", machine->cpu);
    add_fact(doc, "architecture", machine->architecture);
    add_fact(doc, "cores", machine->cpus > 0 ? show_count((double)machine->cpus).text : "");
    if (*machine->core_kind != '\0') {
        add_fact(doc, "measured on",
                 label_format("core %" PRIu64 ": %s", machine->core, machine->core_kind).text);
    }
    add_fact(doc, "its highest speed",
             machine->core_max_khz > 0 ? label_format("%.2f GHz", (double)machine->core_max_khz / 1e6).text
                                       : "");
    add_fact(doc, "speed governor", machine->governor);
    add_fact(doc, "memory",
             machine->memory_bytes > 0
                 ? label_format("%.1f GB", (double)machine->memory_bytes / MEGABYTE / 1024).text
                 : "");
    add_fact(doc, "system", machine->system);
    add_fact(doc, "kernel", machine->kernel);
    add_fact(doc, "C library", machine->libc);
    add_fact(doc, "huge pages", machine->huge_pages);
    add_fact(doc, "reached through", plan->on);
    add_fact(doc, "started", plan->started);
    add_fact(doc, "preset", plan->preset);
    add_fact(doc, "seed", label_format("%" PRIu64, plan->seed).text);
    add_fact(doc, "poolbench", plan->version);
    doc_table_end(doc);
}

static void describe_builds(document *doc, const run_data *run) {
    const bool of_workers = !run->plan.of_programs;
    doc_columns(doc, backend_word(run), "fingerprint of the executable", of_workers ? "compiler" : nullptr,
                "timed by", "header bytes", "order of a drain", nullptr);
    for (const run_backend *backend = run->backends; backend < run->backends + run->backend_count;
         ++backend) {
        doc_cell(doc, "%s", backend->name);
        doc_cell(doc, "%s", backend->fingerprint);
        if (of_workers) {
            doc_cell(doc, "%s", backend->compiler);
            doc_cell(doc, "%s", backend->benchmark_library);
            doc_value(doc, (double)backend->header_bytes, UNIT_COUNT);
            doc_cell(doc, "%s", backend->drain_order);
        }
    }
    doc_table_end(doc);
}

void describe_method(document *doc, const run_data *run) {
    doc_section(doc, "method", "Method and machine");
    describe_rounds(doc, run);
    describe_command(doc, run);
    doc_fold(doc, FOLD_WITHOUT_NUMBER, false, "The machine");
    describe_machine(doc, &run->plan);
    doc_fold_end(doc);
    doc_fold(doc, FOLD_WITHOUT_NUMBER, false, label_format("How each %s was built", backend_word(run)).text);
    describe_builds(doc, run);
    doc_fold_end(doc);
}
