/* Runs a mistake in a process of its own, and keeps what it printed. */
#ifndef TESTS_LIBRARY_CHILD_H
#define TESTS_LIBRARY_CHILD_H

#include "tests/unit.h"

#include <autopool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct outcome {
    int status;
    char errors[4096]; /* the start of standard error */
} outcome;

static inline outcome run_in_child(void (*mistake)(autopool *pool)) {
    outcome result = {0};
    FILE *const errors = tmpfile();
    if (errors == NULL) {
        abort();
    }
    const pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        dup2(fileno(errors), STDERR_FILENO);
        mistake(autopool_open());
        _exit(0);
    }
    assert_int_equal(waitpid(child, &result.status, 0), child);
    assert_true(pread(fileno(errors), result.errors, sizeof result.errors - 1, 0) >= 0);
    fclose(errors);
    return result;
}

static inline void assert_printed(const outcome *result, const char *text) {
    if (strstr(result->errors, text) == NULL) {
        fail_msg("expected \"%s\" in:\n%s", text, result->errors);
    }
}

#endif
