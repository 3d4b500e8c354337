/* Machines that we do not have, as their /proc and /sys describe them. */
#include "harness/launcher/cores.h"
#include "harness/launcher/machine.h"
#include "tests/unit.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static char root[64];
static text_list texts;

static int make_root(void **state) {
    (void)state;
    snprintf(root, sizeof root, "/tmp/poolbench-machine-XXXXXX");
    return mkdtemp(root) == nullptr;
}

static int remove_one(const char *path, const struct stat *file, int type, struct FTW *place) {
    (void)file, (void)type, (void)place;
    return remove(path);
}

static int remove_root(void **state) {
    (void)state;
    texts_free(&texts);
    return nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static void append(const char *relative, const char *text) {
    char *const path = texts_add(&texts, "%s/%s", root, relative);
    for (char *slash = strchr(path + 1, '/'); slash != nullptr; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    FILE *const file = or_exit(fopen(path, "a"));
    fputs(text, file);
    fclose(file);
}

static void set_core(int core, const char *name, const char *text) {
    append(texts_add(&texts, "sys/devices/system/cpu/cpu%d/%s", core, name), text);
}

static void add_arm_core(int core, const char *maker, const char *part, const char *capacity,
                         const char *khz) {
    append("proc/cpuinfo", texts_add(&texts, "processor\t: %d\nCPU implementer\t: %s\nCPU part\t: %s\n\n",
                                     core, maker, part));
    set_core(core, "cpu_capacity", capacity);
    set_core(core, "cpufreq/cpuinfo_max_freq", khz);
    set_core(core, "cpufreq/scaling_governor", "schedutil\n");
}

static int fastest_of(size_t first, size_t last) {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    for (size_t core = first; core <= last; ++core) {
        CPU_SET(core, &allowed);
    }
    return core_fastest(root, &allowed);
}

static void a_phone_is_measured_on_its_fastest_core(void **state) {
    (void)state;
    add_arm_core(0, "0x41", "0xd05", "250\n", "1800000\n");
    add_arm_core(1, "0x41", "0xd44", "1024\n", "2800000\n");
    add_arm_core(2, "0x41", "0xd0b", "620\n", "2250000\n");
    add_arm_core(3, "0x51", "0x805", "250\n", "1800000\n");
    append("sys/firmware/devicetree/base/model", "Example Board");
    assert_int_equal(fastest_of(0, 3), 1);
    assert_int_equal(fastest_of(2, 3), 2);

    const run_machine machine = machine_describe(root, 1, &texts);
    assert_string_equal(machine.cpu, "Arm Cortex-X1 in Example Board");
    assert_string_equal(machine.core_kind, "performance");
    assert_string_equal(machine.governor, "schedutil");
    assert_int_equal(machine.core_max_khz, 2800000);
    assert_string_equal(core_kind(root, 2), "middle");
    assert_string_equal(core_kind(root, 0), "efficiency");
    assert_string_equal(core_name(root, 3).text, "Qualcomm part 0x805");
}

static void hybrid_intel_needs_no_frequencies(void **state) {
    (void)state;
    append("sys/devices/cpu_atom/cpus", "4-9,11\n");
    assert_int_equal(fastest_of(0, 9), 3);
    assert_string_equal(core_kind(root, 10), "performance");
    assert_string_equal(core_kind(root, 11), "efficiency");
}

static void cores_that_differ_a_little_are_of_one_kind(void **state) {
    (void)state;
    append("proc/cpuinfo", "processor\t: 0\nmodel name\t: Example 5000\n");
    set_core(0, "cpufreq/cpuinfo_max_freq", "4900000\n");
    set_core(1, "cpufreq/cpuinfo_max_freq", "4700000\n");
    assert_int_equal(fastest_of(0, 1), 0);
    assert_string_equal(core_kind(root, 1), "uniform");
    assert_string_equal(machine_describe(root, 0, &texts).cpu, "Example 5000");
}

static void a_machine_that_tells_nothing_gets_its_last_core(void **state) {
    (void)state;
    assert_int_equal(fastest_of(0, 5), 5);
    assert_string_equal(machine_describe(root, 5, &texts).governor, "unknown");
}

static void two_boards_of_one_model_differ(void **state) {
    (void)state;
    append("sys/firmware/devicetree/base/serial-number", "1000");
    const char *const first = machine_describe(root, 0, &texts).device;
    assert_string_equal(machine_describe(root, 0, &texts).device, first);
    append("sys/firmware/devicetree/base/serial-number", "1");
    assert_string_not_equal(machine_describe(root, 0, &texts).device, first);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_root, remove_root)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_phone_is_measured_on_its_fastest_core),
        TEST(hybrid_intel_needs_no_frequencies),
        TEST(cores_that_differ_a_little_are_of_one_kind),
        TEST(a_machine_that_tells_nothing_gets_its_last_core),
        TEST(two_boards_of_one_model_differ),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
