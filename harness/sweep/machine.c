#include "harness/sweep/machine.h"

#include "workloads/support/text.h"

#include <gnu/libc-version.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

typedef struct fact {
    char text[256];
} fact;

/* From the first line that has `before`: what follows it, up to any of `ends`. */
static fact read_fact(const char *path, const char *before, const char *ends) {
    fact found = {"unknown"};
    FILE *const file = fopen(path, "r");
    char line[sizeof found.text];
    while (file != NULL && fgets(line, sizeof line, file) != NULL) {
        char *start = strstr(line, before);
        if (start != NULL) {
            start += strlen(before);
            start += strspn(start, " \t:\"");
            problem unused;
            start[strcspn(start, ends)] = '\0';
            if (text_is_printable(text_trim(start), &unused)) {
                snprintf(found.text, sizeof found.text, "%s", start);
            }
            break;
        }
    }
    if (file != NULL) {
        fclose(file);
    }
    return found;
}

json_t *machine_describe(void) {
    struct utsname system;
    uname(&system);
    const fact cpu = read_fact("/proc/cpuinfo", "model name", "");
    const fact distribution = read_fact("/etc/os-release", "PRETTY_NAME=", "\"");
    const fact huge_pages = read_fact("/sys/kernel/mm/transparent_hugepage/enabled", "[", "]");
    return json_pack("{ss sI ss sI ss ss ss+ ss}", "cpu", cpu.text, "cpus",
                     (json_int_t)sysconf(_SC_NPROCESSORS_ONLN), "architecture", system.machine,
                     "memory_bytes", (json_int_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), "system",
                     distribution.text, "kernel", system.release, "libc", "glibc ", gnu_get_libc_version(),
                     "huge_pages", huge_pages.text);
}

static double limit_in(const char *path, const char *before, double unit) {
    const fact stated = read_fact(path, before, "");
    const double value = strtod(stated.text, NULL);
    return value > 0 ? value * unit : INFINITY;
}

double machine_usable_bytes(void) {
    struct rlimit address_space;
    getrlimit(RLIMIT_AS, &address_space);
    return fmin(
        fmin(limit_in("/proc/meminfo", "MemAvailable", 1024), limit_in("/sys/fs/cgroup/memory.max", "", 1)),
        (double)address_space.rlim_cur);
}
