/* Assertions that the trace tests share. */
#ifndef TESTS_TRACE_CHECKS_H
#define TESTS_TRACE_CHECKS_H

#include "tests/trace/files.h"
#include "tests/unit.h"

/* Lines 1 to 3. */
#define PRELUDE "autopool-trace 1\nclass s 64\nclass p 32 plain\n"
#define PRELUDE_2 "autopool-trace 2\nclass s 64\nclass p 32 plain\n"
#define PRELUDE_3 "autopool-trace 3\nclass s 64\nclass p 32 plain\n"

static inline void assert_has(const char *text, const char *part) {
    if (strstr(text, part) == nullptr) {
        fail_msg("'%s' lacks '%s'", text, part);
    }
}

static inline void assert_refused(const char *text, const char *message) {
    problem why;
    assert_null(load_text(text, &why));
    assert_has(why.text, message);
}

static inline trace *must_load(const char *text) {
    problem why = {""};
    trace *const loaded = load_text(text, &why);
    assert_string_equal(why.text, "");
    assert_non_null(loaded);
    return loaded;
}

/* Text that is printed piece by piece. */
typedef struct built_text {
    FILE *out;
    char *text; /* after builder_end; the caller frees it */
    size_t length;
} built_text;

static inline void builder_begin(built_text *self, const char *start) {
    self->out = or_exit(open_memstream(&self->text, &self->length));
    fputs(start, self->out);
}

static inline char *builder_end(built_text *self) {
    assert_int_equal(fclose(self->out), 0);
    return self->text;
}

/* What `replay --events` prints. The caller frees it. */
static inline char *events_of(const trace *loaded) {
    fflush(stdout);
    const int terminal = dup(STDOUT_FILENO);
    const int file = memfd_create("events", 0);
    if (terminal < 0 || file < 0) {
        abort();
    }
    dup2(file, STDOUT_FILENO);
    const exit_status status = trace_replay(loaded, true);
    dup2(terminal, STDOUT_FILENO);
    close(terminal);
    const off_t end = lseek(file, 0, SEEK_END);
    const size_t length = end > 0 ? (size_t)end : 0;
    char *const events = or_exit(calloc(length + 1, 1));
    assert_int_equal(pread(file, events, length, 0), length);
    close(file);
    assert_int_equal(status, STATUS_DONE);
    return events;
}

#endif
