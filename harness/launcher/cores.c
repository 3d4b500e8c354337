#include "harness/launcher/cores.h"

#include "workloads/support/clock.h"
#include "workloads/support/problem.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CORE_FOLDER "%s/sys/devices/system/cpu/cpu%d/"

/* Cores of one kind may differ a little in their top frequency. */
static const double same_kind_share = 0.9;

fact core_frequency_fact(const char *root, int core, const char *name) {
    return fact_in(CORE_FOLDER "cpufreq/%s", root, core, name);
}

/* `list` is such as 0-3,8. */
static bool is_listed(const char *list, int core) {
    for (char *end = nullptr; *list != '\0'; list = end + (*end != '\0')) {
        const long first = strtol(list, &end, 10);
        const long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        if (core >= first && core <= last) {
            return true;
        }
    }
    return false;
}

static fact intel_efficiency_cores(const char *root) {
    return fact_in("%s/sys/devices/cpu_atom/cpus", root);
}

/* Only good for comparing the cores of one machine. ARM kernels state a capacity for each core. Others state
 * the same for all, or none, and there the frequency decides. 0 for a core that is not there. */
static double speed_of(const char *root, int core) {
    const double capacity = (double)fact_number(fact_in(CORE_FOLDER "cpu_capacity", root, core));
    const double khz = (double)fact_number(core_frequency_fact(root, core, "cpuinfo_max_freq"));
    const double speed = capacity * khz > 0 ? capacity * khz : capacity + khz;
    return is_listed(intel_efficiency_cores(root).text, core) ? speed / 2 - 1 : speed;
}

int core_fastest(const char *root, const cpu_set_t *allowed) {
    int fastest = 0;
    double best = -INFINITY;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        const double speed = CPU_ISSET((size_t)core, allowed) ? speed_of(root, core) : NAN;
        if (speed >= best) {
            best = speed;
            fastest = core;
        }
    }
    return fastest;
}

const char *core_kind(const char *root, int core) {
    const fact efficient = intel_efficiency_cores(root);
    if (efficient.text[0] != '\0') {
        return is_listed(efficient.text, core) ? "efficiency" : "performance";
    }
    const double own = speed_of(root, core);
    bool has_faster = false;
    bool has_slower = false;
    for (int other = 0; own > 0 && other < CPU_SETSIZE; ++other) {
        const double speed = speed_of(root, other);
        has_faster = has_faster || speed * same_kind_share > own;
        has_slower = has_slower || (speed > 0 && speed < own * same_kind_share);
    }
    return has_faster ? (has_slower ? "middle" : "efficiency") : has_slower ? "performance" : "uniform";
}

typedef struct numbered_name {
    uint64_t number;
    const char *name;
} numbered_name;

enum { MAKER_ARM = 0x41 };

/* Each list ends with what stands for any other number. */
static const numbered_name arm_makers[] = {{MAKER_ARM, "Arm"}, {0x42, "Broadcom"}, {0x48, "HiSilicon"},
                                           {0x4e, "NVIDIA"},   {0x51, "Qualcomm"}, {0x53, "Samsung"},
                                           {0x61, "Apple"},    {0xc0, "Ampere"},   {0, nullptr}};
static const numbered_name arm_parts[] = {
    {0xc07, "Cortex-A7"},   {0xc09, "Cortex-A9"},   {0xc0e, "Cortex-A17"},  {0xc0f, "Cortex-A15"},
    {0xd03, "Cortex-A53"},  {0xd04, "Cortex-A35"},  {0xd05, "Cortex-A55"},  {0xd07, "Cortex-A57"},
    {0xd08, "Cortex-A72"},  {0xd09, "Cortex-A73"},  {0xd0a, "Cortex-A75"},  {0xd0b, "Cortex-A76"},
    {0xd0c, "Neoverse-N1"}, {0xd0d, "Cortex-A77"},  {0xd40, "Neoverse-V1"}, {0xd41, "Cortex-A78"},
    {0xd44, "Cortex-X1"},   {0xd46, "Cortex-A510"}, {0xd47, "Cortex-A710"}, {0xd48, "Cortex-X2"},
    {0xd49, "Neoverse-N2"}, {0xd4d, "Cortex-A715"}, {0xd4e, "Cortex-X3"},   {0xd4f, "Neoverse-V2"},
    {0xd80, "Cortex-A520"}, {0xd81, "Cortex-A720"}, {0xd82, "Cortex-X4"},   {0, nullptr}};

static const char *name_in(const numbered_name *list, uint64_t number) {
    while (list->name != nullptr && list->number != number) {
        ++list;
    }
    return list->name;
}

fact core_name(const char *root, int core) {
    char *const cpuinfo = text_format("%s/proc/cpuinfo", root);
    const uint64_t maker = fact_number(fact_of_core(cpuinfo, core, "CPU implementer"));
    const uint64_t part = fact_number(fact_of_core(cpuinfo, core, "CPU part"));
    fact name = fact_of_core(cpuinfo, core, "model name");
    free(cpuinfo);
    if (maker == 0) {
        return name;
    }
    name.is_known = true;
    if (maker == MAKER_ARM && name_in(arm_parts, part) != nullptr) {
        snprintf(name.text, sizeof name.text, "Arm %s", name_in(arm_parts, part));
    } else if (name_in(arm_makers, maker) != nullptr) {
        snprintf(name.text, sizeof name.text, "%s part 0x%03" PRIx64, name_in(arm_makers, maker), part);
    } else {
        snprintf(name.text, sizeof name.text, "ARM maker 0x%02" PRIx64 " part 0x%03" PRIx64, maker, part);
    }
    return name;
}

double core_tick_ns(void) {
    return (double)NS_PER_SECOND / (double)sysconf(_SC_CLK_TCK);
}

double core_idle_ns(int core) {
    enum { IDLE_COLUMN = 3, DISK_WAIT_COLUMN = 4 };
    char start[32];
    snprintf(start, sizeof start, "cpu%d ", core);
    fact line = fact_after("/proc/stat", start);
    double ticks = 0;
    char *at = line.text;
    for (int column = 0; column <= DISK_WAIT_COLUMN; ++column) {
        const double value = strtod(at, &at);
        ticks += column >= IDLE_COLUMN ? value : 0;
    }
    return ticks > 0 ? ticks * core_tick_ns() : NAN;
}
