#include "harness/report/exports.h"

#include "harness/report/describe.h"
#include "harness/stats/metrics.h"

void write_summary_csv(FILE *out, const run_data *run) {
    fputs("workload,point,backend,allocator,metric,value,low,high\n", out);
    for (size_t at = 0; at < run->case_count; ++at) {
        for (size_t number = 0; number < run_setup_count(run); ++number) {
            const setup which = run_setup(run, number);
            for (metric_id id = 0; id < METRIC_COUNT; ++id) {
                const figure found = cell_figure(run_cell_at(run, at, which), id);
                if (!isnan(found.value)) {
                    write_csv_text(out, run->cases[at].workload);
                    write_csv_text(out, run->cases[at].point);
                    write_csv_text(out, run->backends[which.backend].name);
                    write_csv_text(out, run->allocators[which.allocator]);
                    fprintf(out, "%s,%s,%s,%s\n", metrics[id].name, show_exact(found.value).text,
                            show_exact(found.low).text, show_exact(found.high).text);
                }
            }
        }
    }
}

static json_t *repetition_json(const char *name, size_t family, const run_cell *cell, size_t round) {
    const run_sample *const sample = &cell->samples[round];
    json_t *const row = or_exit(json_pack(
        "{s:s, s:I, s:i, s:s, s:s, s:I, s:I, s:i, s:I, s:f, s:f, s:s}", "name", name, "family_index",
        (json_int_t)family, "per_family_instance_index", 0, "run_name", name, "run_type", "iteration",
        "repetitions", (json_int_t)cell->rounds, "repetition_index", (json_int_t)round, "threads", 1,
        "iterations", (json_int_t)sample->frames, "real_time", sample->frame_ns, "cpu_time",
        isnan(sample->cpu_ns) ? sample->frame_ns : sample->cpu_ns, "time_unit", "ns"));
    for (metric_id id = 0; id < METRIC_COUNT; ++id) {
        if (metrics[id].of_process != NULL) {
            json_object_set_new(row, metrics[id].name, json_real(cell_value(cell, round, id)));
        }
    }
    return row;
}

static void write_json(FILE *out, const char *before, json_t *value) {
    fputs(before, out);
    json_dumpf(value, out, JSON_COMPACT | JSON_REAL_PRECISION(10));
    json_decref(value);
}

/* Row by row, so that the largest run needs no more memory than the smallest. */
void write_benchmark_json(FILE *out, const run_data *run) {
    const json_t *const machine = json_object_get(run->shown, "machine");
    write_json(out, "{\"context\":",
               json_pack("{s:O*, s:s, s:s, s:O*, s:[]}", "date", json_object_get(run->shown, "started"),
                         "host_name", show_machine(run).text, "executable", "poolbench", "num_cpus",
                         json_object_get(machine, "cpus"), "caches"));
    fputs(",\n\"benchmarks\":[", out);
    const char *separator = "\n";
    size_t family = 0;
    for (size_t at = 0; at < run->case_count; ++at) {
        const run_case *const item = &run->cases[at];
        for (size_t number = 0; number < run_setup_count(run); ++number) {
            const setup which = run_setup(run, number);
            const run_cell *const cell = run_cell_at(run, at, which);
            char *const name =
                text_format("%s%s%s/%s/%s", item->workload, *item->point != '\0' ? "/" : "", item->point,
                            run->backends[which.backend].name, run->allocators[which.allocator]);
            for (size_t round = 0; round < cell->rounds; ++round) {
                if (!isnan(cell_value(cell, round, METRIC_FRAME))) {
                    write_json(out, separator, repetition_json(name, family, cell, round));
                    separator = ",\n";
                }
            }
            family += cell->outcome == OUTCOME_OK;
            free(name);
        }
    }
    fputs("\n]}\n", out);
}
