/* poolbench report. */
#include "harness/cli/preferences.h"
#include "harness/cli/result_commands.h"
#include "harness/report/exports.h"
#include "harness/report/output.h"
#include "harness/report/page.h"
#include "harness/report/terminal.h"
#include "harness/report/warnings.h"

#include <sys/stat.h>

#define REPORT_FILE "report.html"

static bool save_export(const advice *given, const char *folder, const char *name,
                        void (*write)(FILE *, const advice *), problem *why) {
    output file;
    if (!output_open(&file, folder, name, why)) {
        return false;
    }
    write(file.stream, given);
    return output_close(&file, why);
}

static bool save_picture(picture drawn, const char *folder, const char *name, const char *ending,
                         problem *why) {
    output file;
    if (!output_open(&file, folder, label_format("%s.%s", name, ending).text, why)) {
        return false;
    }
    fwrite(drawn.bytes, 1, drawn.size, file.stream);
    return output_close(&file, why);
}

static bool save_plots(const gallery *drawn, const char *folder, problem *why) {
    char *const plots = text_format("%s/plots", folder);
    bool good = true;
    for (size_t index = 0; good && index < drawn->plot_count; ++index) {
        const drawn_plot *const each = &drawn->plots[index];
        mkdir(plots, 0777); /* if this fails, so does the next step, which says why */
        good = save_picture(each->svg, plots, each->name, "svg", why) &&
               save_picture(each->png, plots, each->name, "png", why);
    }
    free(plots);
    return good;
}

static bool save_page(const run_report *reports, size_t count, const char *folder, problem *why) {
    output file;
    if (!output_open(&file, folder, REPORT_FILE, why)) {
        return false;
    }
    write_page(file.stream, reports, count);
    return output_close(&file, why);
}

/* The answer is printed first, so that it is seen even if nothing can be saved. */
static bool report_run(run_report *made, const advice *given, const char *folder, problem *why) {
    *made = (run_report){.given = given, .curves = curves_find(given)};
    print_summary(stdout, given, &made->curves);
    fflush(stdout);
    made->plots = draw_plots(given, &made->curves);
    if (!save_export(given, folder, "summary.csv", write_summary_csv, why) ||
        !save_export(given, folder, "benchmark.json", write_benchmark_json, why) ||
        !save_plots(&made->plots, folder, why) || !save_page(made, 1, folder, why)) {
        return false;
    }
    printf("\nReport: %s/" REPORT_FILE "\n", given->run->folder);
    if (made->plots.lacks_gnuplot) {
        printf("  %s\n", made->plots.why.text);
    }
    if (made->plots.has_failed) {
        return problem_set(why, "%s", made->plots.why.text);
    }
    if (given->verdict == VERDICT_NONE && given->doubt == DOUBT_DISTURBED) {
        return problem_set(why, "%s has too few measurements that were not disturbed", given->run->folder);
    }
    return !run_has_failure(given->run) ||
           problem_set(why, "%s has measurements that failed", given->run->folder);
}

/* NULL if there is to be no page but each run's own. */
static const char *shared_folder(const invocation *call) {
    const char *folder = call->run_count > 1 ? call->folders[0] : nullptr;
    for (size_t index = 0; index < call->option_count; ++index) {
        folder = call->options[index].key == 'o' ? call->options[index].text : folder;
    }
    return folder;
}

static bool report_together(const run_report *reports, size_t count, const char *folder, problem *why) {
    if (count > 1) {
        print_runs(stdout, reports[0].given, count);
    }
    mkdir(folder, 0777);
    if (!save_page(reports, count, folder, why)) {
        return false;
    }
    printf("\nReport of all runs: %s/" REPORT_FILE "\n", folder);
    return true;
}

static bool report_runs(const invocation *call, const advice *each, problem *why) {
    run_report *const reports = NEW_ARRAY(run_report, call->run_count);
    bool good = true;
    for (size_t index = 0; index < call->run_count; ++index) {
        fputs(index > 0 ? "\n" : "", stdout);
        good = report_run(&reports[index], &each[index], call->folders[index], why) && good;
    }
    if (shared_folder(call) != nullptr) {
        good = report_together(reports, call->run_count, shared_folder(call), why) && good;
    }
    for (size_t index = 0; index < call->run_count; ++index) {
        gallery_free(&reports[index].plots);
        curves_free(&reports[index].curves);
    }
    free(reports);
    return good;
}

/* The options are checked against every run before any file is written. */
static exit_status report(const invocation *call, problem *why) {
    advice *const each = NEW_ARRAY(advice, call->run_count);
    size_t count = 0;
    while (count < call->run_count && advise_as_asked(&each[count], call, &call->runs[count], why)) {
        ++count;
    }
    exit_status status = STATUS_BAD_INPUT;
    if (count == call->run_count) {
        status = report_runs(call, each, why) ? STATUS_DONE : STATUS_FAILED;
    } else if (call->run_count > 1) {
        problem_set(why, "%s: %s", call->runs[count].folder, why->text);
    }
    for (size_t index = 0; index < count; ++index) {
        advice_free(&each[index]);
    }
    free(each);
    return status;
}

exit_status command_report(int argc, char **argv) {
    static const struct argp_option options[] = {
        TODAY_OPTION,
        BUDGET_OPTION,
        {"out", 'o', "DIR", 0,
         "Where the " REPORT_FILE " of all runs goes. The default is the first run's folder", 0},
        {0},
    };
    static const command self = {options,
                                 "DIR...",
                                 "Make summary.csv, benchmark.json, the plots and " REPORT_FILE
                                 " again from each run's raw samples. "
                                 "Several runs are also shown side by side; their samples are never mixed.\v"
                                 "Examples:\n"
                                 "  poolbench report results/mine\n"
                                 "  poolbench report results/mine --today ccarray:glibc --budget 4ms\n"
                                 "  poolbench report results/desktop results/phone --out results/both",
                                 1,
                                 SIZE_MAX,
                                 report};
    return command_run(&self, argc, argv);
}
