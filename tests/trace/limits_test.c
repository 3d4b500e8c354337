/* The limits on a trace's steps, lines, bytes, uses and touches. */
#include "tests/trace/small_limits.h"

#include "tests/trace/checks.h"

/* `piece` may come `most` times after `start`, and no more. */
static void assert_limit(const char *start, const char *piece, size_t most, const char *message) {
    for (size_t count = most; count <= most + 1; ++count) {
        built_text text;
        builder_begin(&text, start);
        for (size_t i = 0; i < count; ++i) {
            fputs(piece, text.out);
        }
        if (count == most) {
            trace_free(must_load(builder_end(&text)));
        } else {
            assert_refused(builder_end(&text), message);
        }
        free(text.text);
    }
}

static void limits_steps(void **state) {
    (void)state;
    assert_limit(PRELUDE, "pop\n", LIMIT_TRACE_STEPS, ":1004: more than 1000 steps, the limit");
    assert_limit(PRELUDE "new 1 s\nretain 1\n", "finally 1 pop\n", LIMIT_TRACE_STEPS / 2 - 1,
                 ":505: more than 1000 steps");
}

static void limits_lines(void **state) {
    (void)state;
    assert_limit(PRELUDE, "\n", LIMIT_TRACE_LINES - 3, ":2001: more than 2000 lines, the limit");
}

static void limits_bytes(void **state) {
    (void)state;
    assert_limit(PRELUDE, "#", LIMIT_TRACE_BYTES - strlen(PRELUDE), "of text, the limit");
}

static void limits_uses(void **state) {
    (void)state;
    assert_limit(PRELUDE_3 "pattern 1 0 read 0 1 1\nnew 1 s\n", "use 1 1\n", LIMIT_TRACE_USES,
                 ":106: more than 100 uses in 'use' lines, the limit");
}

static void limits_touches(void **state) {
    (void)state;
    assert_limit(PRELUDE_3 "pattern 1 0 read 0 1 1\npattern 2 0", " read 0 1 1", LIMIT_TRACE_TOUCHES - 1,
                 ":5: more than 10 touches in all patterns, the limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(limits_steps), cmocka_unit_test(limits_lines),
                                       cmocka_unit_test(limits_bytes), cmocka_unit_test(limits_uses),
                                       cmocka_unit_test(limits_touches)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
