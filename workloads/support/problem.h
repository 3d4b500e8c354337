/* Why a call failed, in words for the user. */
#ifndef WORKLOADS_SUPPORT_PROBLEM_H
#define WORKLOADS_SUPPORT_PROBLEM_H

#include <stddef.h>

typedef enum exit_status { STATUS_DONE, STATUS_FAILED, STATUS_BAD_INPUT, STATUS_UNSURE } exit_status;

typedef struct problem {
    char text[2048];
} problem;

/* Both return false, so that a caller can fail in one line. problem_at writes "PATH:LINE: ..."; line 0 is
 * left out. The arguments may point into `why`. Control characters become '?'. */
[[gnu::format(printf, 2, 3)]] bool problem_set(problem *why, const char *format, ...);
[[gnu::format(printf, 4, 5)]] bool problem_at(problem *why, const char *path, size_t line, const char *format,
                                              ...);
[[gnu::format(printf, 2, 3)]] void problem_append(problem *why, const char *format, ...);

/* Prints "poolbench: ..." on standard error, and returns `status`. */
exit_status problem_print(const problem *why, exit_status status);

/* For small allocations: returns `memory`, or ends the program with a message if that is NULL. */
[[gnu::returns_nonnull]] void *or_exit(void *memory);
/* The caller frees the result. */
[[gnu::format(printf, 1, 2), gnu::returns_nonnull]] char *text_format(const char *format, ...);

#endif
