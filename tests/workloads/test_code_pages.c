#include "harness/worker/code_pages.h"
#include "tests/unit.h"
#include "workloads/support/problem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A figure of the mapping that holds this function. */
static unsigned long kilobytes_of_own_code(const char *name) {
    FILE *const mappings = or_exit(fopen("/proc/self/smaps", "r"));
    const uintptr_t code = (uintptr_t)kilobytes_of_own_code;
    unsigned long kilobytes = 0;
    bool is_inside = false;
    for (char line[4096]; fgets(line, sizeof line, mappings) != nullptr;) {
        char *rest = nullptr;
        const unsigned long long start = strtoull(line, &rest, 16);
        if (*rest == '-') {
            is_inside = start <= code && code < strtoull(rest + 1, nullptr, 16);
        } else if (is_inside && strncmp(line, name, strlen(name)) == 0) {
            kilobytes = strtoul(line + strlen(name), nullptr, 10);
        }
    }
    fclose(mappings);
    return kilobytes;
}

static void moves_all_code_out_of_the_file(void **state) {
    (void)state;
    assert_int_equal(kilobytes_of_own_code("Anonymous:"), 0);
    code_pages_renew();
    assert_int_not_equal(kilobytes_of_own_code("Size:"), 0);
    assert_int_equal(kilobytes_of_own_code("Anonymous:"), kilobytes_of_own_code("Size:"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(moves_all_code_out_of_the_file)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
