#include "harness/worker/process.h"

#include "workloads/support/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

[[noreturn]] static void fail(const char *path) {
    problem why;
    problem_at(&why, path, 0, "%s", strerror(errno));
    exit((int)problem_print(&why, STATUS_FAILED));
}

static uint64_t bytes_in(const char *status, const char *field) {
    const char *const line = strstr(status, field);
    return line != nullptr ? strtoull(line + strlen(field), nullptr, 10) * 1024 : 0;
}

static uint64_t without_own_arrays(uint64_t bytes) {
    return bytes > mapped_total_bytes() ? bytes - mapped_total_bytes() : 0;
}

static void read_text(const char *path, int file, char *text, size_t room) {
    const ssize_t length = file >= 0 ? pread(file, text, room - 1, 0) : -1;
    if (length < 0) {
        fail(path);
    }
    text[length] = '\0';
}

process_memory process_read_memory(void) {
    static const char path[] = "/proc/self/status";
    char text[8192];
    const int file = open(path, O_RDONLY);
    read_text(path, file, text, sizeof text);
    close(file);
    return (process_memory){.resident_bytes = without_own_arrays(bytes_in(text, "VmRSS:")),
                            .peak_bytes = without_own_arrays(bytes_in(text, "VmHWM:")),
                            .code_bytes = bytes_in(text, "RssFile:")};
}

uint64_t process_read_resident_bytes(void) {
    static const char path[] = "/proc/self/statm";
    static int file = -1;
    if (file < 0) {
        file = open(path, O_RDONLY);
    }
    char text[256];
    read_text(path, file, text, sizeof text);
    const uint64_t pages = strtoull(text + strcspn(text, " "), nullptr, 10);
    return without_own_arrays(pages * (uint64_t)sysconf(_SC_PAGESIZE));
}

bool process_reset_peak(void) {
    const int file = open("/proc/self/clear_refs", O_WRONLY);
    if (file < 0) {
        return false;
    }
    const bool is_reset = write(file, "5", 1) == 1;
    close(file);
    return is_reset;
}

process_usage process_read_usage(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (process_usage){.page_faults = (uint64_t)(usage.ru_minflt + usage.ru_majflt),
                           .preemptions = (uint64_t)usage.ru_nivcsw,
                           .cpu_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID),
                           .wall_ns = clock_ns()};
}

typedef struct job_outcome {
    bool done;
    size_t result_bytes;
    problem why;
} job_outcome;

[[noreturn]] static void be_copy(process_job *job, const void *context, FILE *out) {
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
