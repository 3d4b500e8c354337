#include "harness/home.h"

#include "workloads/support/problem.h"

#include <libgen.h>
#include <stdlib.h>

char *home_path(const char *relative) {
    const char *const chosen = getenv("POOLBENCH_HOME");
    if (chosen != nullptr) {
        return text_format("%s/%s", chosen, relative);
    }
    char *const executable = or_exit(realpath("/proc/self/exe", nullptr));
    char *const path = text_format("%s/%s", dirname(executable), relative);
    free(executable);
    return path;
}
