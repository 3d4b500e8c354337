#include "tests/unit.h"
#include "workloads/support/quantity.h"

#include <string.h>

typedef bool whole_reader(const char *text, uint64_t *value, problem *why);

static void reads_the_usual_spellings(void **state) {
    (void)state;
    static const struct {
        whole_reader *read;
        const char *text;
        uint64_t value;
    } cases[] = {{quantity_count, "2000", 2000},      {quantity_count, "2k", 2000},
                 {quantity_count, "1.5M", 1500000},   {quantity_count, "1e6", 1000000},
                 {quantity_count, "007", 7},          {quantity_count, "60.0", 60},
                 {quantity_bytes, "4KB", 4096},       {quantity_bytes, "4 kb", 4096},
                 {quantity_bytes, "1.5MiB", 1572864}, {quantity_bytes, "536 bytes", 536},
                 {quantity_bytes, "1G", 1 << 30},     {quantity_bytes, "0", 0}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; ++i) {
        uint64_t value = 1;
        problem why;
        assert_true(cases[i].read(cases[i].text, &value, &why));
        assert_int_equal(value, cases[i].value);
    }
    static const char *const tenths[] = {"0.1", ".1", "10%", "10 %", "1e-1"};
    for (size_t i = 0; i < sizeof tenths / sizeof tenths[0]; ++i) {
        double share = 0;
        problem why;
        assert_true(quantity_share(tenths[i], &share, &why));
        assert_true(share > 0.0999999 && share < 0.1000001);
    }
}

static void refuses_what_it_could_cut_short(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"1,000", "comma"},     {"0,5", "comma"},        {"1.000", "ambiguous"},   {"1 000", "not a count"},
        {"2.5", "whole"},       {"-1", "not a count"},   {"", "not a count"},      {"0x10", "not a count"},
        {"inf", "not a count"}, {"nan", "not a count"},  {"1e999", "not a count"}, {"1e30", "too large"},
        {"4KB", "not a count"}, {"12abc", "not a count"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; ++i) {
        uint64_t value = 0;
        problem why;
        assert_false(quantity_count(cases[i][0], &value, &why));
        assert_non_null(strstr(why.text, cases[i][1]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_the_usual_spellings),
                                       cmocka_unit_test(refuses_what_it_could_cut_short)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
