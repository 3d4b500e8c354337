#include "harness/report/exports.h"

#include "harness/report/words.h"

#include <jansson.h>

static void write_summary_row(FILE *out, const run_data *run, size_t case_index, setup which,
                              const char *name, figure found) {
    if (!isnan(found.value)) {
        write_csv_text(out, run->cases[case_index].workload);
        write_csv_text(out, run->cases[case_index].point);
        write_csv_text(out, run->backends[which.backend].name);
        write_csv_text(out, run->allocators[which.allocator]);
        fprintf(out, "%s,%s,%s,%s\n", name, show_exact(found.value).text, show_exact(found.low).text,
                show_exact(found.high).text);
    }
}

void write_summary_csv(FILE *out, const advice *given) {
    const run_data *const run = given->run;
    fputs("workload,point,backend,allocator,metric,value,low,high\n", out);
    for (size_t at = 0; at < run->case_count; ++at) {
        for (size_t number = 0; number < run_setup_count(run); ++number) {
            const setup which = run_setup(run, number);
            const run_cell *const cell = run_cell_at(run, at, which);
            for (metric_id id = 0; id < METRIC_COUNT; ++id) {
                write_summary_row(out, run, at, which, metrics[id].name, cell_figure(cell, id));
            }
            const late_frames counted = cell_late_frames(cell, given->budget_ns);
            write_summary_row(out, run, at, which, "frames_over_budget",
                              counted.is_lower_bound ? (figure){counted.late, counted.late, counted.total}
                                                     : (figure){counted.late, NAN, NAN});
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
        isfinite(sample->cpu_ns) ? sample->cpu_ns : sample->frame_ns, "time_unit", "ns"));
    for (metric_id id = 0; id < METRIC_COUNT; ++id) {
        if (metrics[id].summary != SUMMARY_GREATEST && isfinite(cell_value(cell, round, id))) {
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
void write_benchmark_json(FILE *out, const advice *given) {
    const run_data *const run = given->run;
    write_json(out, "{\"context\":",
               json_pack("{s:s, s:s, s:s, s:I, s:[]}", "date", run->plan.started, "host_name",
                         show_machine(run).text, "executable", "poolbench", "num_cpus",
                         (json_int_t)run->plan.machine.cpus, "caches"));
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
