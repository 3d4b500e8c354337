#include "harness/launcher/machine.h"

#include "harness/launcher/cores.h"
#include "harness/process.h"

#include <gnu/libc-version.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <zlib.h>

enum { GETPROP_SECONDS = 10 };

static fact first_known(fact one, fact other) {
    return one.text[0] != '\0' ? one : other;
}

static const char *keep(text_list *texts, fact found) {
    return texts_add(texts, "%s", found.text[0] != '\0' ? found.text : "unknown");
}

/* Unknown on any other system. */
static fact android_property(const char *name) {
    text_list words = {0};
    texts_add(&words, "getprop");
    texts_add(&words, "%s", name);
    const process_result result =
        process_run(&(process_request){.arguments = words.items, .seconds = GETPROP_SECONDS});
    const fact found = fact_from(result.output);
    free(result.output);
    texts_free(&words);
    return found;
}

/* Many boards have the same kind of core, so the board's name goes with it. */
static const char *processor_name(const char *root, int core, text_list *texts) {
    const char *const name = keep(texts, core_name(root, core));
    const fact board = first_known(first_known(android_property("ro.product.model"),
                                               fact_in("%s/sys/firmware/devicetree/base/model", root)),
                                   fact_after(texts_add(texts, "%s/proc/cpuinfo", root), "Hardware"));
    return board.text[0] != '\0' ? texts_add(texts, "%s in %s", name, board.text) : name;
}

static const char *system_name(const char *root, text_list *texts) {
    const fact android = android_property("ro.build.version.release");
    return android.text[0] != '\0'
               ? texts_add(texts, "Android %s", android.text)
               : keep(texts, fact_after(texts_add(texts, "%s/etc/os-release", root), "PRETTY_NAME="));
}

/* Short, so that a run that is shared does not give a serial number away. */
static const char *device_fingerprint(const char *root, const char *host, text_list *texts) {
    const char *const all = texts_add(texts, "%s\n%s\n%s\n%s", host, fact_in("%s/etc/machine-id", root).text,
                                      fact_in("%s/sys/firmware/devicetree/base/serial-number", root).text,
                                      android_property("ro.serialno").text);
    return texts_add(texts, "%06lx", crc32_z(0, (const uint8_t *)all, strlen(all)) >> 8);
}

static const char *huge_pages(const char *root, text_list *texts) {
    fact choices = fact_in("%s/sys/kernel/mm/transparent_hugepage/enabled", root);
    char *rest = choices.text;
    strsep(&rest, "[");
    return rest != nullptr ? keep(texts, fact_from(strsep(&rest, "]"))) : "unknown";
}

/* The least of what is free, the control group's limit and ulimit. */
static uint64_t usable_bytes(void) {
    struct rlimit address_space;
    getrlimit(RLIMIT_AS, &address_space);
    const uint64_t limits[] = {fact_number(fact_after("/proc/meminfo", "MemAvailable")) * 1024,
                               fact_number(fact_in("/sys/fs/cgroup/memory.max")), address_space.rlim_cur};
    uint64_t least = INT64_MAX;
    for (size_t i = 0; i < sizeof limits / sizeof limits[0]; ++i) {
        least = limits[i] != 0 && limits[i] < least ? limits[i] : least;
    }
    return least;
}

run_machine machine_describe(const char *root, int core, text_list *texts) {
    struct utsname system;
    uname(&system);
    return (run_machine){
        .cpu = processor_name(root, core, texts),
        .cpus = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN),
        .architecture = texts_add(texts, "%s", system.machine),
        .memory_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE),
        .usable_bytes = usable_bytes(),
        .system = system_name(root, texts),
        .kernel = texts_add(texts, "%s", system.release),
        .libc = texts_add(texts, "glibc %s", gnu_get_libc_version()),
        .huge_pages = huge_pages(root, texts),
        .device = device_fingerprint(root, system.nodename, texts),
        .core = (uint64_t)core,
        .core_kind = core_kind(root, core),
        .core_max_khz = fact_number(core_frequency_fact(root, core, "cpuinfo_max_freq")),
        .governor = keep(texts, core_frequency_fact(root, core, "scaling_governor")),
    };
}
