#include "workloads/support/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Takes `before` by value, since the arguments may point into `why`. */
[[gnu::format(printf, 3, 0)]] static void compose(problem *why, problem before, const char *format,
                                                  va_list arguments) {
    const size_t used = strlen(before.text);
    /* NOLINTNEXTLINE(clang-analyzer-security.VAList): it does not know the va_start of C23. */
    vsnprintf(before.text + used, sizeof before.text - used, format, arguments);
    for (char *at = before.text; *at != '\0'; ++at) {
        if ((unsigned char)*at < ' ' || *at == '\x7f') {
            *at = '?';
        }
    }
    *why = before;
}

bool problem_set(problem *why, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compose(why, (problem){""}, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_at(problem *why, const char *path, size_t line, const char *format, ...) {
    problem place;
    if (line != 0) {
        problem_set(&place, "%s:%zu: ", path, line);
    } else {
        problem_set(&place, "%s: ", path);
    }
    va_list arguments;
    va_start(arguments, format);
    compose(why, place, format, arguments);
    va_end(arguments);
    return false;
}

void problem_append(problem *why, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compose(why, *why, format, arguments);
    va_end(arguments);
}

exit_status problem_print(const problem *why, exit_status status) {
    fflush(stdout);
    fprintf(stderr, "poolbench: %s\n", why->text);
    return status;
}

void *or_exit(void *memory) {
    if (memory == nullptr) {
        fputs("poolbench: out of memory\n", stderr);
        exit(STATUS_FAILED);
    }
    return memory;
}

char *text_format(const char *format, ...) {
    char *text = nullptr;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_exit(length >= 0 ? text : nullptr);
}
