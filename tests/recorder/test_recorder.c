/* The recorder with threads, a full disk and no memory. portable/ has the tests that run on every system. */
#include "tests/recorder/portable/engine.h"
#include "tests/unit.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 3 };

static char path[] = "/tmp/autopool-recorder-XXXXXX";

/* The linker sends the recorder's allocations here. The one that finds the countdown at 0 fails. */
static _Atomic long countdown = -1;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__real_realloc(void *memory, size_t bytes);
void *__real_calloc(size_t count, size_t bytes);
void *__wrap_realloc(void *memory, size_t bytes);
void *__wrap_calloc(size_t count, size_t bytes);

void *__wrap_realloc(void *memory, size_t bytes) {
    return countdown-- != 0 ? __real_realloc(memory, bytes) : NULL;
}

void *__wrap_calloc(size_t count, size_t bytes) {
    return countdown-- != 0 ? __real_calloc(count, bytes) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static int start(void **state) {
    (void)state;
    return autopool_record_start(path) != NULL;
}

static void marks_frames_with_their_times(void **state) {
    (void)state;
    const struct timespec millisecond = {0, 1000000};
    autopool_record_frame_begin();
    nanosleep(&millisecond, NULL);
    autopool_record_drain_begin(true);
    nanosleep(&millisecond, NULL);
    end_frame();
    make(a);
    stop_and_read(path);
    static const char beginning[] = "autopool-trace 3\n#@ recording\ndrain\n#@ frame ";
    assert_memory_equal(text, beginning, sizeof beginning - 1);
    char *rest = NULL;
    const unsigned long frame_ns = strtoul(text + sizeof beginning - 1, &rest, 10);
    const unsigned long drain_ns = strtoul(rest, &rest, 10);
    assert_true(drain_ns >= 1000000 && frame_ns >= drain_ns + 1000000);
    assert_string_equal(rest, "\n#@ end\n");
}

static void *churn(void *object) {
    for (size_t i = 0; i < OBJECTS; ++i) {
        make(object);
        last_release(object);
    }
    return NULL;
}

static void churn_on_threads(void (*meanwhile)(void)) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; ++i) {
        assert_int_equal(pthread_create(&threads[i], NULL, churn, heap[i + 1]), 0);
    }
    for (size_t i = 0; i < OBJECTS; ++i) {
        meanwhile();
    }
    for (size_t i = 0; i < THREADS; ++i) {
        pthread_join(threads[i], NULL);
    }
}

static void frame_with_one_object(void) {
    create(a);
    autopool_record_drain_begin(true);
    last_release(a);
    end_frame();
}

static void takes_in_other_threads(void **state) {
    (void)state;
    churn_on_threads(frame_with_one_object);
    empty_frame();
    stop_and_read(path);
    assert_int_equal(occurrences("\nnew "), (THREADS + 1) * OBJECTS);
    assert_int_equal(occurrences("\nrelease "), THREADS * OBJECTS);
    assert_int_equal(occurrences("finally"), 0);
}

/* The log must grow by enough, however full the other thread's events find it. */
static void takes_in_a_burst_from_another_thread(void **state) {
    for (size_t retains = 0; retains < 5 * (size_t)OBJECTS; retains += 97) {
        assert_int_equal(start(state), 0);
        make(a);
        for (size_t i = 0; i < retains; ++i) {
            autopool_record_retain(a);
        }
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, churn, b), 0);
        pthread_join(thread, NULL);
        empty_frame();
        stop_and_read(path);
        assert_int_equal(occurrences("\nrelease "), OBJECTS);
    }
}

static void restart(void) {
    frame_with_one_object();
    assert_null(autopool_record_stop());
    assert_null(autopool_record_start("/dev/null"));
}

static void restarts_while_threads_run(void **state) {
    (void)state;
    churn_on_threads(restart);
    assert_non_null(strstr(autopool_record_stop(), "no frame ended"));
}

static void a_full_disk_leaves_whole_frames(void **state) {
    (void)state;
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max}), 0);
    for (size_t i = 0; i < OBJECTS; ++i) {
        frame_with_one_object();
    }
    setrlimit(RLIMIT_FSIZE, &usual);
    const char *const complaint = autopool_record_stop();
    read_file(path);
    char expected[100];
    snprintf(expected, sizeof expected, "the recording ended after %zu whole frames: File too large",
             occurrences("#@ frame"));
    assert_string_equal(complaint, expected);
    assert_in_range(strlen(text), 900, 1000);
    assert_memory_equal(strrchr(text, '#') - 6, "drain\n#@ frame", 14);
    assert_int_equal(strchr(strrchr(text, '#'), '\n')[1], '\0');
}

static void busy_frame(void) {
    for (size_t i = THREADS + 1; i < 200; ++i) {
        autopool_record_push();
        create(heap[i]);
    }
    create(a);
    autopool_record_drain_begin(true);
    begin_last_release(a);
    churn_on_threads(autopool_record_frame_begin);
    end_last_release(a);
    end_frame();
}

static void says_so_whichever_allocation_fails(void **state) {
    (void)state;
    long failing = 0;
    for (const char *complaint = ""; complaint != NULL; ++failing) {
        countdown = failing;
        if ((complaint = autopool_record_start(path)) == NULL) {
            busy_frame();
            empty_frame();
            complaint = autopool_record_stop();
        }
        assert_true(complaint != NULL ? strstr(complaint, "memory") != NULL : countdown >= 0);
        countdown = -1;
        read_file(path);
        assert_int_equal(occurrences("drain\n"), occurrences("#@ frame"));
    }
    assert_true(failing > 30);
}

static void refuses_calls_out_of_turn(void **state) {
    (void)state;
    assert_non_null(strstr(autopool_record_start(path), "already"));
    empty_frame();
    assert_null(autopool_record_stop());
    assert_non_null(strstr(autopool_record_stop(), "no recording"));
    assert_string_equal(autopool_record_start("/dev/full"),
                        "cannot record to /dev/full: No space left on device");
}

#define RECORDING(test) cmocka_unit_test_setup(test, start)

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORDING(marks_frames_with_their_times),
        RECORDING(takes_in_other_threads),
        cmocka_unit_test(takes_in_a_burst_from_another_thread),
        RECORDING(restarts_while_threads_run),
        RECORDING(a_full_disk_leaves_whole_frames),
        cmocka_unit_test(says_so_whichever_allocation_fails),
        RECORDING(refuses_calls_out_of_turn),
    };
    const int file = mkstemp(path);
    if (file < 0 || close(file) != 0) {
        return 1;
    }
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    return failures;
}
