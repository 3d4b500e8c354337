#include "harness/sweep/child.h"

#include "workloads/support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DESCRIBE_SECONDS = 60, SHOWN_BYTES = 1024 };

static bool changes_figures(const char *variable) {
    static const char *const prefixes[] = {"LD_PRELOAD=",     "MALLOC_", "MIMALLOC_",
                                           "GLIBC_TUNABLES=", "SCUDO_",  "BENCHMARK_"};
    for (size_t i = 0; i < sizeof prefixes / sizeof prefixes[0]; ++i) {
        if (strncasecmp(variable, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}

static void set_environment(const json_t *allocator) {
    char **kept = environ;
    for (char **variable = environ; *variable != NULL; ++variable) {
        if (!changes_figures(*variable)) {
            *kept++ = *variable;
        }
    }
    *kept = NULL;
    const json_t *const tuning = json_object_get(allocator, "tuning");
    for (size_t i = 0; i < json_array_size(tuning); ++i) {
        putenv((char *)(uintptr_t)text_at(tuning, i));
    }
    const char *const library = text_in(allocator, "library");
    if (library != NULL && library[0] != '\0') {
        /* LD_PRELOAD has no way to quote these, so such a file goes by its descriptor. */
        char by_descriptor[64];
        const bool awkward = strpbrk(library, " :$") != NULL;
        snprintf(by_descriptor, sizeof by_descriptor, "/proc/self/fd/%d",
                 awkward ? open(library, O_RDONLY) : 0);
        setenv("LD_PRELOAD", awkward ? by_descriptor : library, 1);
    }
}

_Noreturn static void become_worker(child_job job, int out, int errors) {
    /* In its own group, Ctrl-C is not taken for a crash; it ends with the driver all the same. */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(out, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    set_environment(job.allocator);

    json_t *const command = json_pack("[s]", "worker");
    if (job.allocator != NULL) {
        json_array_append_new(command, json_sprintf("--malloc=%s", text_in(job.allocator, "library")));
    }
    json_array_extend(command, (json_t *)(uintptr_t)job.arguments);
    cpu_set_t pinned;
    CPU_ZERO(&pinned);
    CPU_SET((size_t)job.cpu, &pinned);
    if (job.cpu == CHILD_ANY_CPU || sched_setaffinity(0, sizeof pinned, &pinned) == 0) {
        /* The alarm outlives exec, and its signal ends the worker. */
        signal(SIGALRM, SIG_DFL);
        alarm((unsigned)job.seconds);
        execv(job.worker, list_as_arguments(command));
    }
    dprintf(STDERR_FILENO, "cannot start it: %s", strerror(errno));
    _exit(STATUS_FAILED);
}

static void explain(int status, double seconds, int errors, problem *why) {
    static const char prefix[] = "poolbench: ";
    char said[SHOWN_BYTES] = "";
    const off_t end = lseek(errors, 0, SEEK_END);
    if (pread(errors, said, sizeof said - 1, end < SHOWN_BYTES ? 0 : end - SHOWN_BYTES + 1) < 0) {
        said[0] = '\0';
    }
    const char *const newline = strrchr(text_trim(said), '\n');
    const char *last = newline != NULL ? newline + 1 : said;
    last += strncmp(last, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;

    if (WIFEXITED(status)) {
        problem_set(why, "%s", last[0] != '\0' ? last : "the worker ended without a result");
    } else if (WTERMSIG(status) == SIGALRM) {
        problem_set(why, "the worker hung: no result in %.0f s (see --timeout)", seconds);
    } else if (WTERMSIG(status) == SIGKILL) {
        problem_set(why, "the worker was killed, as happens when memory runs out");
    } else {
        problem_set(why, "the worker crashed: %s%s%s", strsignal(WTERMSIG(status)),
                    last[0] != '\0' ? ": " : "", last);
    }
}

json_t *child_run(child_job job, problem *why) {
    /* In memory, so that a full disk cannot be taken for a failed worker. */
    const int out = memfd_create("out", MFD_CLOEXEC);
    const int errors = memfd_create("errors", MFD_CLOEXEC);
    const pid_t child = out >= 0 && errors >= 0 ? fork() : -1;
    if (child == 0) {
        become_worker(job, out, errors);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        problem_set(why, "cannot start a worker: %s", strerror(errno));
        exit((int)problem_print(why, STATUS_FAILED));
    }
    kill(-child, SIGKILL);

    lseek(out, 0, SEEK_SET);
    FILE *const printed = or_exit(fdopen(out, "r"));
    json_t *result = status == 0 ? json_loadf(printed, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    if (!json_is_object(result)) {
        json_decref(result);
        result = NULL;
        explain(status, job.seconds, errors, why);
    }
    fclose(printed);
    close(errors);
    return result;
}

json_t *child_describe(const char *worker, const json_t *allocator, problem *why) {
    json_t *const arguments = json_pack("[s]", "--describe");
    json_t *const described =
        child_run((child_job){worker, arguments, allocator, CHILD_ANY_CPU, DESCRIBE_SECONDS}, why);
    json_decref(arguments);
    return described;
}
