#include "harness/process.h"

#include "workloads/support/clock.h"
#include "workloads/support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OUTPUT_BYTES = 64 << 20, CHECK_EVERY_NS = 250000000, PIPE_BYTES = 1 << 16 };
enum { OUTPUT, ERRORS, OWN_OUTPUT, WATCHED_COUNT };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t caught_signal;

static void note_signal(int number) {
    if (number != SIGCHLD) {
        caught_signal = number;
    }
}

static void handle_stop_signals(void (*handler)(int)) {
    for (size_t i = 0; i < sizeof stop_signals / sizeof stop_signals[0]; ++i) {
        struct sigaction before;
        sigaction(stop_signals[i], nullptr, &before);
        if (stop_signals[i] != SIGHUP || before.sa_handler != SIG_IGN) { /* nohup still works */
            sigaction(stop_signals[i], &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART},
                      nullptr);
        }
    }
}

void process_catch_signals(void) {
    handle_stop_signals(note_signal);
}

void process_release_signals(void) {
    handle_stop_signals(SIG_DFL);
}

bool process_is_interrupted(void) {
    return caught_signal != 0;
}

int process_take_signal(void) {
    const int number = caught_signal;
    caught_signal = 0;
    return number;
}

[[noreturn]] static void become(const process_request *request, int output, int errors,
                                const sigset_t *mask) {
    if (request->is_measured) {
        setpgid(0, 0);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    }
    prctl(PR_SET_PDEATHSIG, request->is_measured ? SIGKILL : SIGTERM);
    sigprocmask(SIG_SETMASK, mask, nullptr);
    dup2(errors, STDERR_FILENO);
    const int sink = request->discards_output ? open("/dev/null", O_WRONLY | O_CLOEXEC) : output;
    const char *failed = request->input != nullptr && sink >= 0 ? request->input : "/dev/null";
    const int source = sink >= 0 ? open(failed, O_RDONLY | O_CLOEXEC) : -1;
    if (source >= 0 && dup2(sink, STDOUT_FILENO) >= 0 && dup2(source, STDIN_FILENO) >= 0) {
        if (request->prepare != nullptr) {
            request->prepare(request->context);
        }
        failed = request->arguments[0];
        execvp(failed, request->arguments);
    }
    dprintf(STDERR_FILENO, "cannot start it: %s: %s", failed, strerror(errno));
    _exit(PROCESS_CANNOT_START);
}

typedef struct gathered {
    struct pollfd watched[WATCHED_COUNT];
    FILE *output;
    char errors[PROCESS_ERROR_BYTES]; /* the last bytes */
} gathered;

static void keep_errors(gathered *all, const char *bytes, size_t count) {
    const size_t room = sizeof all->errors - 1;
    const size_t added = count < room ? count : room;
    const size_t length = strlen(all->errors);
    const size_t kept = length < room - added ? length : room - added;
    memmove(all->errors, all->errors + length - kept, kept);
    memcpy(all->errors + kept, bytes + count - added, added);
    all->errors[kept + added] = '\0';
}

/* One read takes all that a pipe can hold, and never waits. */
static void gather(gathered *all) {
    for (size_t which = OUTPUT; which <= ERRORS; ++which) {
        char bytes[PIPE_BYTES];
        const ssize_t count = read(all->watched[which].fd, bytes, sizeof bytes);
        if (count == 0) {
            close(all->watched[which].fd);
            all->watched[which].fd = -1;
        } else if (count > 0 && which == ERRORS) {
            keep_errors(all, bytes, (size_t)count);
        } else if (count > 0 && ftell(all->output) < MOST_OUTPUT_BYTES) {
            fwrite(bytes, 1, (size_t)count, all->output);
        }
    }
}

/* It is not reaped here, so that its number still names its group. */
static bool has_ended(pid_t child) {
    siginfo_t found = {0};
    return waitid(P_PID, (id_t)child, &found, WEXITED | WNOHANG | WNOWAIT) != 0 || found.si_pid != 0;
}

static process_end watch(const process_request *request, pid_t child, gathered *all, const sigset_t *mask) {
    double waited_seconds = 0;
    for (uint64_t last = clock_ns();;) {
        if (caught_signal != 0 || all->watched[OWN_OUTPUT].revents != 0) {
            return PROCESS_INTERRUPTED;
        }
        if (has_ended(child)) {
            return PROCESS_EXITED;
        }
        /* A long gap means that this process was stopped, as by Ctrl-Z, and that is not the other's fault. */
        const uint64_t now = clock_ns();
        waited_seconds += fmin((double)(now - last) / NS_PER_SECOND, 2.0 * CHECK_EVERY_NS / NS_PER_SECOND);
        last = now;
        if (waited_seconds > request->seconds) {
            return PROCESS_TIMED_OUT;
        }
        if (request->may_go_on != nullptr && !request->may_go_on(request->context)) {
            return PROCESS_REFUSED;
        }
        ppoll(all->watched, WATCHED_COUNT, &(struct timespec){0, CHECK_EVERY_NS}, mask);
        gather(all);
    }
}

process_result process_run(const process_request *request) {
    /* Its end wakes ppoll. The signal is blocked elsewhere, so that it cannot come just before the call. */
    sigset_t blocked;
    sigset_t mask;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    sigprocmask(SIG_BLOCK, &blocked, &mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART}, nullptr);

    int output[2];
    int errors[2];
    const uint64_t started = clock_ns();
    const pid_t child = pipe2(output, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0) {
        problem why;
        problem_set(&why, "cannot start a process: %s", strerror(errno));
        exit((int)problem_print(&why, STATUS_FAILED));
    }
    if (child == 0) {
        become(request, output[1], errors[1], &mask);
    }
    close(output[1]);
    close(errors[1]);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    fcntl(errors[0], F_SETFL, O_NONBLOCK);

    process_result result = {0};
    size_t output_bytes = 0;
    gathered all = {
        {{output[0], POLLIN, 0}, {errors[0], POLLIN, 0}, {request->is_measured ? STDOUT_FILENO : -1, 0, 0}},
        or_exit(open_memstream(&result.output, &output_bytes)),
        ""};
    result.end = watch(request, child, &all, &mask);
    result.wall_ns = clock_ns() - started;
    if (request->is_measured) {
        kill(-child, SIGKILL);
    }
    kill(child, request->is_measured ? SIGKILL : SIGTERM);
    gather(&all);
    close(all.watched[OUTPUT].fd);
    close(all.watched[ERRORS].fd);
    fclose(all.output);

    int status = 0;
    wait4(child, &status, 0, &result.usage);
    sigprocmask(SIG_SETMASK, &mask, nullptr);
    result.end = result.end == PROCESS_EXITED && WIFSIGNALED(status) ? PROCESS_SIGNALLED : result.end;
    result.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    const char *const said = text_trim(all.errors);
    const char *const newline = strrchr(said, '\n');
    snprintf(result.last_error_line, sizeof result.last_error_line, "%s",
             newline != nullptr ? newline + 1 : said);
    return result;
}
