/* The options that say what the user cares about. recommend takes all of them, and report takes two. */
#ifndef HARNESS_CLI_PREFERENCES_H
#define HARNESS_CLI_PREFERENCES_H

#include "harness/cli/arguments.h"
#include "harness/stats/advice.h"

#define TODAY_OPTION                                                                                         \
    {"today",                                                                                                \
     't',                                                                                                    \
     "BACKEND[:ALLOCATOR]",                                                                                  \
     0,                                                                                                      \
     "What you use now. The default is the sweep's, or else " USUAL_BACKEND ":" USUAL_ALLOCATOR,             \
     0}
#define BUDGET_OPTION                                                                                        \
    {"budget",                                                                                               \
     'b',                                                                                                    \
     "TIME",                                                                                                 \
     0,                                                                                                      \
     "The time that a frame may take, such as 4ms. The default is the sweep's, or else 16.7ms",              \
     0}

/* The advice for one run, under the call's options. It reads the keys a, b, g, m, t and w, and passes over
 * the others. On failure nothing is left to free. */
bool advise_as_asked(advice *given, const invocation *call, const run_data *run, problem *why);

/* 4ms, 16.7 ms, 500us, 120Hz, 60fps */
bool argument_budget(const char *text, double *budget_ns, problem *why);

#endif
