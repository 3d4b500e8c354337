/* poolbench report, and the end of a sweep. */
#include "harness/cli/arguments.h"
#include "harness/cli/result_commands.h"
#include "harness/report/exports.h"
#include "harness/report/html.h"
#include "harness/report/output.h"
#include "harness/report/tables.h"

#include <sys/stat.h>

#define REPORT_FILE "report.html"

static bool save_export(const run_data *run, const char *folder, const char *name,
                        void (*write)(FILE *, const run_data *), problem *why) {
    output file;
    if (!output_open(&file, folder, name, why)) {
        return false;
    }
    write(file.stream, run);
    return output_close(&file, why);
}

static bool save_plots(const gallery *drawn, const char *folder, problem *why) {
    char *const plots = text_format("%s/plots", folder);
    bool good = true;
    for (size_t index = 0; good && index < drawn->count; ++index) {
        const drawn_plot *const each = &drawn->plots[index];
        mkdir(plots, 0777); /* if this fails, so does the next step, which says why */
        output file;
        good = output_open(&file, plots, each->name, why);
        if (good) {
            fwrite(each->svg, 1, each->svg_bytes, file.stream);
            good = output_close(&file, why);
        }
    }
    free(plots);
    return good;
}

static bool save_html(const advice *each, const gallery *galleries, size_t count, const char *folder,
                      problem *why) {
    output file;
    if (!output_open(&file, folder, REPORT_FILE, why)) {
        return false;
    }
    write_report_html(file.stream, each, galleries, count);
    return output_close(&file, why);
}

/* The ranking is printed first, so that it is seen even if nothing can be saved. */
static bool report_run(const advice *given, gallery *drawn, const char *folder, problem *why) {
    document doc = {.out = stdout};
    describe_ranking(&doc, given, DETAIL_SHORT);
    describe_lost_cells(&doc, given->run);
    describe_advice(&doc, given, DETAIL_SHORT);
    *drawn = draw_plots(given);
    if (!save_export(given->run, folder, "summary.csv", write_summary_csv, why) ||
        !save_export(given->run, folder, "benchmark.json", write_benchmark_json, why) ||
        !save_plots(drawn, folder, why) || !save_html(given, drawn, 1, folder, why)) {
        return false;
    }
    doc_heading(&doc, "Report: %s/" REPORT_FILE, given->run->folder);
    if (drawn->lacks_gnuplot) {
        doc_line(&doc, "%s", drawn->why.text);
    }
    if (drawn->has_failed) {
        return problem_set(why, "%s", drawn->why.text);
    }
    return !run_has_failure(given->run) || problem_set(why, "%s has cells that failed", given->run->folder);
}

static exit_status report(const invocation *call, problem *why) {
    advice *const each = NEW_ARRAY(advice, call->run_count);
    gallery *const galleries = NEW_ARRAY(gallery, call->run_count);
    bool good = true;
    for (size_t index = 0; index < call->run_count; ++index) {
        each[index] = advise_by_default(&call->runs[index]);
        good = report_run(&each[index], &galleries[index], call->folders[index], why) && good;
    }
    if (call->run_count > 1 || call->option_count > 0) {
        const char *const folder =
            call->option_count > 0 ? call->options[call->option_count - 1].text : call->folders[0];
        document doc = {.out = stdout};
        describe_machines(&doc, each, call->run_count);
        mkdir(folder, 0777);
        if (save_html(each, galleries, call->run_count, folder, why)) {
            doc_heading(&doc, "Report of all runs: %s/" REPORT_FILE, folder);
        } else {
            good = false;
        }
    }
    for (size_t index = 0; index < call->run_count; ++index) {
        gallery_free(&galleries[index]);
        advice_free(&each[index]);
    }
    free(galleries);
    free(each);
    return good ? STATUS_DONE : STATUS_FAILED;
}

exit_status command_report(int argc, char **argv) {
    static const struct argp_option options[] = {
        {"out", 'o', "DIR", 0,
         "Where the " REPORT_FILE " of all runs goes. The default is the first run's folder", 0},
        {0},
    };
    static const command self = {options,
                                 "DIR...",
                                 "Make summary.csv, benchmark.json, the plots and " REPORT_FILE
                                 " again from each run's raw samples. "
                                 "Several runs are also shown side by side, and never pooled.\v"
                                 "Examples:\n"
                                 "  poolbench report results/mine\n"
                                 "  poolbench report results/desktop results/phone --out results/both",
                                 1,
                                 SIZE_MAX,
                                 report};
    return command_run(&self, argc, argv);
}

exit_status report_finished_sweep(const char *folder) {
    char name[] = "poolbench report";
    char end_of_options[] = "--";
    char *arguments[] = {name, end_of_options, text_format("%s", folder), NULL};
    const exit_status status = command_report(3, arguments);
    free(arguments[2]);
    return status;
}
