#include "harness/worker/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *library_of(const char *symbol) {
    Dl_info found;
    return dladdr(dlsym(RTLD_DEFAULT, symbol), &found) != 0 ? found.dli_fname : "an unknown library";
}

static bool same_file(const char *one, const char *other) {
    struct stat first;
    struct stat second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool process_allocates_from(const char *library, problem *why) {
    static const char *const calls[] = {"malloc", "free", "calloc", "realloc", "aligned_alloc"};
    const char *const expected = library[0] != '\0' ? library : library_of("gnu_get_libc_version");
    for (size_t i = 0; i < sizeof calls / sizeof calls[0]; ++i) {
        if (!same_file(library_of(calls[i]), expected)) {
            return problem_set(why, "%s does not serve %s; %s does", expected, calls[i],
                               library_of(calls[i]));
        }
    }
    return true;
}

_Noreturn static void fail(const char *path) {
    problem why;
    problem_at(&why, path, 0, "%s", strerror(errno));
    exit((int)problem_print(&why, STATUS_FAILED));
}

static uint64_t status_bytes(const char *field) {
    static const char path[] = "/proc/self/status";
    char text[8192];
    const int file = open(path, O_RDONLY);
    const ssize_t length = read(file, text, sizeof text - 1);
    if (length < 0) {
        fail(path);
    }
    close(file);
    text[length] = '\0';
    const char *const line = strstr(text, field);
    const uint64_t bytes = line != NULL ? strtoull(line + strlen(field), NULL, 10) * 1024 : 0;
    return bytes > mapped_total_bytes() ? bytes - mapped_total_bytes() : 0;
}

uint64_t process_resident_bytes(void) {
    return status_bytes("VmRSS:");
}

uint64_t process_peak_bytes(void) {
    return status_bytes("VmHWM:");
}

void process_reset_peak(void) {
    static const char path[] = "/proc/self/clear_refs";
    const int file = open(path, O_WRONLY);
    if (write(file, "5", 1) != 1) {
        fail(path);
    }
    close(file);
}

uint64_t process_page_faults(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)(usage.ru_minflt + usage.ru_majflt);
}

typedef struct job_outcome {
    bool done;
    size_t result_bytes;
    problem why;
} job_outcome;

_Noreturn static void be_copy(process_job *job, const void *context, FILE *out) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    mapped result = {0};
    job_outcome outcome = {0};
    outcome.done = job(context, &result, &outcome.why);
    outcome.result_bytes = result.bytes;
    fwrite(&outcome, sizeof outcome, 1, out);
    if (result.bytes != 0) {
        fwrite(result.data, 1, result.bytes, out);
    }
    _exit(fclose(out) == 0 ? STATUS_DONE : STATUS_FAILED);
}

bool process_in_copy(process_job *job, const void *context, mapped *result, problem *why) {
    int ends[2];
    const pid_t copy = pipe(ends) == 0 ? fork() : -1;
    if (copy < 0) {
        fail("fork");
    }
    if (copy == 0) {
        be_copy(job, context, or_exit(fdopen(ends[1], "w")));
    }
    close(ends[1]);
    FILE *const in = or_exit(fdopen(ends[0], "r"));
    job_outcome outcome = {0};
    bool whole = fread(&outcome, sizeof outcome, 1, in) == 1;
    *result = mapped_resident(outcome.result_bytes);
    whole = whole && fread(result->data, 1, result->bytes, in) == result->bytes;
    fclose(in);
    int status = 0;
    waitpid(copy, &status, 0);
    if (WIFSIGNALED(status)) {
        raise(WTERMSIG(status));
    }
    if (!whole) {
        exit(STATUS_FAILED); /* it has said why itself */
    }
    *why = outcome.why;
    return outcome.done;
}
