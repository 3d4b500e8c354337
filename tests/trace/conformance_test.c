/* The cases of tests/conformance, whose expected output came from the engines' own pool sources. */
#include "tests/trace/checks.h"

#include <glob.h>

enum { MOST_IDS = 1024, MOST_BYTES = 1 << 14 };

/* For each ID, the line at which it dies, or 0. */
typedef struct deaths {
    unsigned long lines[MOST_IDS];
} deaths;

static deaths deaths_in(const char *events) {
    deaths found = {{0}};
    unsigned long line = 0;
    for (char *end = nullptr; *events != '\0'; events = end + 1) {
        const unsigned long number = strtoul(events, &end, 10);
        if (*end == ':') {
            line = number;
        } else {
            assert_in_range(number, 1, MOST_IDS - 1);
            assert_int_equal(found.lines[number], 0);
            found.lines[number] = line;
        }
    }
    return found;
}

static void read_expected(const char *trace_path, const char *engine, char events[MOST_BYTES]) {
    char *const path = text_format("%.*s%s", (int)(strlen(trace_path) - strlen("trace")), trace_path, engine);
    FILE *const file = or_exit(fopen(path, "r"));
    events[fread(events, 1, MOST_BYTES - 1, file)] = '\0';
    assert_true(feof(file));
    fclose(file);
    free(path);
}

static void check_case(const char *path) {
    char ccarray[MOST_BYTES];
    char vector[MOST_BYTES];
    read_expected(path, "ccarray", ccarray);
    read_expected(path, "vector", vector);
    problem why;
    trace *const loaded = trace_load(path, &why);
    assert_non_null(loaded);
    char *const events = events_of(loaded);

    const char *const backend = autopool_describe().name;
    if (strcmp(backend, "ccarray") == 0) {
        assert_string_equal(events, ccarray);
    } else if (strcmp(backend, "vector") == 0 || strcmp(backend, "vector_keep") == 0) {
        assert_string_equal(events, vector);
    }
    const deaths earliest = deaths_in(ccarray);
    const deaths latest = deaths_in(vector);
    const deaths seen = deaths_in(events);
    for (size_t id = 0; id < MOST_IDS; ++id) {
        assert_in_range(seen.lines[id], earliest.lines[id], latest.lines[id]);
    }
    free(events);
    trace_free(loaded);
}

static void matches_every_case(void **state) {
    (void)state;
    glob_t cases;
    assert_int_equal(glob("../conformance/*.trace", 0, nullptr, &cases), 0);
    for (size_t i = 0; i < cases.gl_pathc; ++i) {
        print_message("%s\n", cases.gl_pathv[i]);
        check_case(cases.gl_pathv[i]);
    }
    globfree(&cases);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(matches_every_case)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
