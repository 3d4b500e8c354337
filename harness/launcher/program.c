#include "harness/launcher/program.h"

#include "harness/launcher/cores.h"
#include "harness/launcher/executables.h"
#include "harness/launcher/facts.h"
#include "harness/launcher/probe/probe.h"
#include "workloads/support/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SYSTEM_HINT ". To measure it with the malloc that it has, use --allocator system"

static bool check_proof(const char *path, json_t *sample, problem *why) {
    const fact wrong = fact_after(path, PROOF_WRONG);
    const fact served = fact_after(path, PROOF_SERVED);
    if (wrong.is_known) {
        return problem_set(why, "%s" SYSTEM_HINT, wrong.text);
    }
    json_object_set_new(sample, "allocator_version", json_string(served.text));
    return served.is_known ||
           problem_set(why, "the allocator did not reach the process that opened " FRAMES_VARIABLE
                            ": it is linked statically or to another C library, or LD_PRELOAD was changed on "
                            "the way, or it did not open that exact path" SYSTEM_HINT);
}

static double nanoseconds_of(struct timeval time) {
    return (double)time.tv_sec * NS_PER_SECOND + (double)time.tv_usec * 1000;
}

/* A program may sleep, so its wall time says nothing by itself. But while it runs, its core is either its
 * own, or idle, or taken by others. Others delay it only in the share of the time in which it is awake. */
static void add_busy_times(json_t *sample, const process_result *result, double idle_ns) {
    const double cpu_ns = nanoseconds_of(result->usage.ru_utime) + nanoseconds_of(result->usage.ru_stime);
    if (cpu_ns > 0 && !isnan(idle_ns)) {
        const double others_ns = fmax(0, (double)result->wall_ns - cpu_ns - idle_ns - core_tick_ns());
        json_object_set_new(sample, "busy_cpu_ns", json_real(cpu_ns));
        json_object_set_new(sample, "busy_wall_ns",
                            json_real(cpu_ns + others_ns * cpu_ns / (cpu_ns + idle_ns)));
    }
}

static json_t *run_program(const job *prepared, const program_options *options, problem *why) {
    const double idle_before_ns = core_idle_ns(prepared->core);
    process_result result;
    const bool ran = job_run(prepared, &result, why);
    const double idle_ns = core_idle_ns(prepared->core) - idle_before_ns;
    free(result.output);
    json_t *const sample = ran ? frames_sample(prepared->frames_path, options->frames, why) : nullptr;
    if (sample != nullptr) {
        json_object_set_new(sample, "peak_rss_bytes",
                            json_integer((json_int_t)result.usage.ru_maxrss * 1024));
        json_object_set_new(sample, "page_faults",
                            json_integer(result.usage.ru_minflt + result.usage.ru_majflt));
        add_busy_times(sample, &result, idle_ns);
    }
    return sample;
}

static void add_probe(job *base, const char *probe, const char *proof_path) {
    close(open(proof_path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
    texts_add(&base->variables, PROOF_VARIABLE "=%s", proof_path);
    texts_add(&base->variables, MALLOC_VARIABLE "=%s",
              base->preloaded.count != 0 ? base->preloaded.items[0] : "");
    /* First, so that the allocator is what the probe finds after itself. */
    text_list preloaded = {0};
    texts_add(&preloaded, "%s", probe);
    texts_add_all(&preloaded, &base->preloaded);
    texts_free(&base->preloaded);
    base->preloaded = preloaded;
}

json_t *program_measure(job *base, const program_options *options, problem *why) {
    /* The probe would miss this if the shell opened the frames file for it. */
    if (options->probe != nullptr && !executables_are_dynamic(options->command, why)) {
        problem_append(why, SYSTEM_HINT);
        return nullptr;
    }
    text_list paths = {0};
    char *const pattern = texts_add(&paths, "%s/poolbench-XXXXXX", options->scratch);
    /* A whole path, since the program may change its folder. */
    char *const folder = mkdtemp(pattern) != nullptr ? realpath(pattern, nullptr) : nullptr;
    if (folder == nullptr) {
        problem_at(why, options->scratch, 0, "cannot make a folder for the frames: %s", strerror(errno));
        exit((int)problem_print(why, STATUS_FAILED));
    }
    const char *const proof_path = texts_add(&paths, "%s/proof", folder);
    base->frames_path = texts_add(&paths, "%s/frames", folder);
    texts_add(&base->variables, FRAMES_VARIABLE "=%s", base->frames_path);
    texts_add(&base->arguments, "sh");
    texts_add(&base->arguments, "-c");
    texts_add(&base->arguments, "%s", options->command);
    if (options->probe != nullptr) {
        add_probe(base, options->probe, proof_path);
    }
    json_t *sample = run_program(base, options, why);
    if (sample != nullptr && options->probe != nullptr && !check_proof(proof_path, sample, why)) {
        json_decref(sample);
        sample = nullptr;
    }
    remove(base->frames_path);
    remove(proof_path);
    remove(folder);
    free(folder);
    texts_free(&paths);
    return sample;
}
