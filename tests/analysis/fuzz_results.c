/* The input is a run.json, a zero byte, and a samples.jsonl. What loads is analysed and written out, but for
 * the plots. A seed: { cat run.json; printf '\0'; cat samples.jsonl; } */
#include "harness/report/advice_json.h"
#include "harness/report/comparison_json.h"
#include "harness/report/exports.h"
#include "harness/report/page.h"
#include "harness/stats/changes.h"

#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static char folder[] = P_tmpdir "/poolbench-fuzz.XXXXXX";
static char *paths[2];

static void remove_folder(void) {
    unlink(paths[0]);
    unlink(paths[1]);
    rmdir(folder);
}

static void save(const char *path, const uint8_t *data, size_t size) {
    FILE *const file = or_exit(fopen(path, "w"));
    fwrite(data, 1, size, file);
    fclose(file);
}

static void analyse(const run_data *run) {
    FILE *const out = or_exit(fopen("/dev/null", "w"));
    advice given = advise_by_default(run);
    print_advice_json(out, &given);
    write_summary_csv(out, &given);
    write_benchmark_json(out, &given);
    run_report report = {.given = &given, .curves = curves_find(&given)};
    write_page(out, &report, 1);
    curves_free(&report.curves);
    advice_free(&given);
    comparison made = compare_runs(run, run, DEFAULT_THRESHOLD);
    if (made.regression_count > 0) {
        abort();
    }
    print_comparison_json(out, &made);
    comparison_free(&made);
    fclose(out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (paths[0] == nullptr) {
        or_exit(mkdtemp(folder));
        paths[0] = text_format("%s/" RUN_PLAN_FILE, folder);
        paths[1] = text_format("%s/" RUN_SAMPLES_FILE, folder);
        atexit(remove_folder);
    }
    const size_t plan_size = strnlen((const char *)data, size);
    const size_t samples_at = plan_size < size ? plan_size + 1 : size;
    save(paths[0], data, plan_size);
    save(paths[1], data + samples_at, size - samples_at);
    run_data run;
    problem why;
    if (run_load(&run, folder, &why)) {
        analyse(&run);
        run_free(&run);
    }
    return 0;
}
