#include "harness/launcher/job.h"

#include "harness/launcher/frames.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* A shell exits with this plus the signal that ended its command. */
enum { SHELL_SIGNAL_STATUS = 128 };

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

static void set_environment(const job *self) {
    char **kept = environ;
    for (char **variable = environ; *variable != nullptr; ++variable) {
        if (!changes_figures(*variable)) {
            *kept++ = *variable;
        }
    }
    *kept = nullptr;
    for (size_t i = 0; i < self->variables.count; ++i) {
        putenv(self->variables.items[i]);
    }
    text_list libraries = {0};
    for (size_t i = 0; i < self->preloaded.count; ++i) {
        const char *const library = self->preloaded.items[i];
        /* LD_PRELOAD has no way to quote these, so such a file goes by its descriptor. The number is high,
         * since a script may use the low ones. */
        enum { LOWEST_DESCRIPTOR = 100 };
        if (strpbrk(library, " :$") != nullptr) {
            texts_add(&libraries, "/proc/self/fd/%d",
                      fcntl(open(library, O_RDONLY | O_CLOEXEC), F_DUPFD, LOWEST_DESCRIPTOR));
        } else {
            texts_add(&libraries, "%s", library);
        }
    }
    if (libraries.count != 0) {
        char *const joined = texts_join(&libraries, ":");
        setenv("LD_PRELOAD", joined, 1);
        free(joined);
    }
    texts_free(&libraries);
}

static void prepare(const void *context) {
    const job *const self = context;
    set_environment(self);
    signal(SIGXFSZ, SIG_DFL);
    cpu_set_t pinned;
    CPU_ZERO(&pinned);
    CPU_SET((size_t)self->core, &pinned);
    if (self->core != ANY_CORE && sched_setaffinity(0, sizeof pinned, &pinned) != 0) {
        dprintf(STDERR_FILENO, "cannot pin it to processor %d: %s", self->core, strerror(errno));
        _exit(PROCESS_CANNOT_START);
    }
}

/* So that a program that never stops cannot fill the disk. */
static bool frames_fit(const void *context) {
    const job *const self = context;
    struct stat file;
    return self->frames_path == nullptr || stat(self->frames_path, &file) != 0 ||
           file.st_size <= FRAMES_FILE_BYTES_LIMIT;
}

static const char *last_words(const process_result *result) {
    static const char prefix[] = "poolbench: ";
    const char *const line = result->last_error_line;
    return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : line;
}

static bool explain(const job *self, const process_result *result, problem *why) {
    const bool is_program = self->frames_path != nullptr;
    const char *const who = is_program ? "the program" : "the worker";
    const bool shell_saw_signal =
        is_program && result->code > SHELL_SIGNAL_STATUS && result->code < SHELL_SIGNAL_STATUS + SIGRTMIN;
    const int signal_number = result->end == PROCESS_SIGNALLED ? result->code
                              : shell_saw_signal               ? result->code - SHELL_SIGNAL_STATUS
                                                               : 0;
    if (result->end == PROCESS_TIMED_OUT) {
        return problem_set(why, "%s hung: no result in %.0f s (see --timeout)", who, self->seconds);
    }
    if (result->end == PROCESS_REFUSED) {
        return problem_set(why, "the program wrote more than %d MB of frames", FRAMES_FILE_BYTES_LIMIT >> 20);
    }
    if (signal_number == SIGKILL) {
        return problem_set(why, "%s was killed, as happens when memory runs out", who);
    }
    const char *const said = last_words(result);
    if (signal_number != 0) {
        problem_set(why, "%s crashed: %s", who, strsignal(signal_number));
        if (strncmp(said, strsignal(signal_number), strlen(strsignal(signal_number))) == 0) {
            return false; /* the shell said the same */
        }
    } else if (is_program) {
        problem_set(why, "the program exited with status %d", result->code);
    } else {
        return problem_set(why, "%s", said[0] != '\0' ? said : "the worker ended without a result");
    }
    problem_append(why, "%s%s", said[0] != '\0' ? ": " : "", said);
    return false;
}

bool job_run(const job *self, process_result *result, problem *why) {
    *result = process_run(&(process_request){.arguments = self->arguments.items,
                                             .seconds = self->seconds,
                                             .discards_output = self->frames_path != nullptr,
                                             .is_measured = true,
                                             .prepare = prepare,
                                             .may_go_on = frames_fit,
                                             .context = self});
    if (result->end == PROCESS_INTERRUPTED) {
        why->text[0] = '\0';
        return false;
    }
    return (result->end == PROCESS_EXITED && result->code == 0) || explain(self, result, why);
}

json_t *job_run_worker(const job *self, problem *why) {
    process_result result;
    const bool ran = job_run(self, &result, why);
    json_t *printed = ran ? json_loads(result.output, JSON_DISABLE_EOF_CHECK, nullptr) : nullptr;
    if (ran && !json_is_object(printed)) {
        json_decref(printed);
        printed = nullptr;
        explain(self, &result, why);
    }
    free(result.output);
    return printed;
}
