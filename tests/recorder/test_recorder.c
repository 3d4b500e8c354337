/* The text that the recorder writes for each thing that engines do. */
#include "tests/unit.h"

#include <autopool_recorder.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { BYTES = 64, OBJECTS = 1000, THREADS = 3 };

static char heap[OBJECTS][BYTES];
static char *const a = heap[0], *const b = heap[1], *const c = heap[2];
static char path[] = "/tmp/autopool-recorder-XXXXXX";
static char text[1 << 23];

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

static void make(char *object) {
    autopool_record_allocated(object, BYTES);
    autopool_record_constructed(object);
}

static void create(char *object) {
    make(object);
    autopool_record_autorelease(object, NULL);
}

static void begin_last_release(const char *object) {
    autopool_record_release(object);
    autopool_record_delete_begin(object, NULL);
}

static void end_last_release(const char *object) {
    autopool_record_destroyed(object);
    autopool_record_delete_end();
}

static void last_release(const char *object) {
    begin_last_release(object);
    end_last_release(object);
}

static void end_frame(void) {
    autopool_record_drain_end();
    autopool_record_frame_end();
}

static void empty_frame(void) {
    autopool_record_drain_begin(true);
    end_frame();
}

static void read_trace(void) {
    FILE *const file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
}

static void stop_and_read(void) {
    assert_null(autopool_record_stop());
    read_trace();
}

static size_t occurrences(const char *sought) {
    size_t count = 0;
    for (const char *at = text; *at != '\0'; ++at) {
        count += *at == *sought && strncmp(at, sought, strlen(sought)) == 0;
    }
    return count;
}

/* The steps, each ended by a semicolon, and without the usual class. */
static void stop_and_expect(const char *expected) {
    stop_and_read();
    char steps[1024] = "";
    char *end = steps;
    char *rest = strchr(text, '\n');
    for (char *line = NULL; (line = strtok_r(rest, "\n", &rest)) != NULL;) {
        if (line[0] != '#' && strncmp(line, "class", 5) != 0) {
            const char *const usual = strstr(line, " object_64");
            end += sprintf(end, "%.*s;", (int)(usual != NULL ? (size_t)(usual - line) : strlen(line)), line);
        }
    }
    assert_string_equal(steps, expected);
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
    stop_and_read();
    static const char beginning[] = "autopool-trace 2\n#@ recording\ndrain\n#@ frame ";
    assert_memory_equal(text, beginning, sizeof beginning - 1);
    char *rest = NULL;
    const unsigned long frame_ns = strtoul(text + sizeof beginning - 1, &rest, 10);
    const unsigned long drain_ns = strtoul(rest, &rest, 10);
    assert_true(drain_ns >= 1000000 && frame_ns >= drain_ns + 1000000);
    assert_string_equal(rest, "\n#@ end\n");
}

static void destructors_become_finally_lines(void **state) {
    (void)state;
    create(a);
    make(b);
    make(c);
    autopool_record_drain_begin(true);
    begin_last_release(a);
    begin_last_release(b);
    last_release(c);
    end_last_release(b);
    end_last_release(a);
    end_frame();
    stop_and_expect("new 1;autorelease 1;new 2;new 3;finally 2 release 3;finally 1 release 2;drain;");
}

static void an_object_made_by_a_destructor_has_a_destructor(void **state) {
    (void)state;
    make(a);
    make(c);
    begin_last_release(a);
    make(b);
    begin_last_release(b);
    last_release(c);
    end_last_release(b);
    end_last_release(a);
    empty_frame();
    stop_and_expect(
        "new 1;new 2;finally 1 new 3;finally 1 finally 3 release 2;finally 1 release 3;release 1;drain;");
}

/* Its maker is dead by then, so no finally line could name it in time. */
static void an_object_made_two_destructors_deep_is_inlined(void **state) {
    (void)state;
    make(a);
    begin_last_release(a);
    make(b);
    begin_last_release(b);
    make(c);
    end_last_release(b);
    begin_last_release(c);
    make(b);
    end_last_release(c);
    end_last_release(a);
    empty_frame();
    stop_and_expect("new 1;finally 1 new 2;finally 1 finally 2 new 3;finally 1 release 2;finally 1 release 3;"
                    "finally 1 new 4;release 1;drain;");
}

static void starts_inside_a_2x_drain(void **state) {
    (void)state;
    create(a);
    autopool_record_retain(a);
    autopool_record_release(a); /* the drain's */
    autopool_record_drain_end();
    autopool_record_push();
    empty_frame();
    stop_and_expect("new 1;retain 1;release 1;push;drain;");
}

static void follows_2x_through_create_then_release(void **state) {
    (void)state;
    make(a);
    autopool_record_retain(a);
    autopool_record_release(a);
    autopool_record_autorelease(a, NULL);
    make(b);
    begin_last_release(a);
    last_release(b);
    end_last_release(a);
    empty_frame();
    stop_and_expect("new 1;new 2;finally 1 release 2;release 1;drain;");
}

static void tells_heap_objects_from_other_refs(void **state) {
    (void)state;
    autopool_record_allocated(a, BYTES);
    autopool_record_allocated(NULL, BYTES);
    autopool_record_constructed(c);      /* on the stack */
    make(b);                             /* an argument of the constructor */
    autopool_record_constructed(a + 16); /* a second base */
    autopool_record_constructed(a + 32); /* a member */
    for (size_t offset = 16; offset <= 32; offset += 16) {
        autopool_record_retain(a + offset);
    }
    autopool_record_retain(c);
    autopool_record_destroyed(c);
    empty_frame();
    stop_and_expect("new 1;new 2;retain 2;drain;");
}

static void plain_delete_and_reuse_end_an_object(void **state) {
    (void)state;
    make(a);
    autopool_record_retain(a);
    autopool_record_destroyed(a);
    make(a);
    make(a);
    empty_frame();
    stop_and_expect("new 1;retain 1;release 1;release 1;new 2;release 2;new 3;drain;");
}

static void starts_inside_pools_and_among_older_objects(void **state) {
    (void)state;
    make(b);
    autopool_record_drain_begin(true);
    begin_last_release(a);
    last_release(b);
    end_last_release(a);
    autopool_record_drain_end();
    autopool_record_pop();
    autopool_record_push();
    empty_frame();
    stop_and_expect("new 1;old 2 object_0;release 2;release 1;pop;push;drain;");
}

static void a_3x_pop_leaks_what_destructors_autorelease(void **state) {
    (void)state;
    autopool_record_push();
    create(a);
    autopool_record_drain_begin(true);
    begin_last_release(a);
    create(b);
    end_last_release(a);
    autopool_record_drain_end();
    autopool_record_pop();
    empty_frame();
    stop_and_expect("push;new 1;autorelease 1;finally 1 new 2;pop;drain;");
}

static void a_deep_chain_stays_above_the_depth_guard(void **state) {
    (void)state;
    for (size_t i = 0; i < OBJECTS; ++i) {
        make(heap[i]);
    }
    for (size_t i = 0; i < OBJECTS; ++i) {
        begin_last_release(heap[i]);
    }
    for (size_t i = OBJECTS; i-- > 0;) {
        end_last_release(heap[i]);
    }
    empty_frame();
    stop_and_read();
    assert_int_equal(occurrences("release "), OBJECTS);
    assert_int_equal(occurrences("finally 200 "), OBJECTS - 200);
}

static void makes_class_names_fit_the_format(void **state) {
    (void)state;
    static const char *const names[] = {
        "N7cocos2d6SpriteE", "class ax::Sprite", "6Sprite", "N2ax3BoxIiEE", "a#b\n\xC3\xA9", "99x", ""};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; ++i) {
        make(a);
        autopool_record_release(a);
        autopool_record_delete_begin(a, names[i]);
        end_last_release(a);
    }
    empty_frame();
    stop_and_expect(
        "new 1 Sprite_64;release 1;new 2 Sprite_64;release 2;new 3 Sprite_64;release 3;new 4 Box_64;"
        "release 4;new 5 a_b____64;release 5;new 6 _9x_64;release 6;new 7;release 7;drain;");
}

static void rounds_sizes_when_classes_run_out(void **state) {
    (void)state;
    for (size_t bytes = 1; bytes <= 66000; ++bytes) {
        autopool_record_allocated(a, bytes);
        autopool_record_constructed(a);
    }
    empty_frame();
    stop_and_read();
    assert_int_equal(occurrences("class "), 65002);
    assert_int_equal(occurrences("new 66000 object_131072\n"), 1);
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
    stop_and_read();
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
        stop_and_read();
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
    read_trace();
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
        read_trace();
        assert_int_equal(occurrences("drain\n"), occurrences("#@ frame"));
    }
    assert_true(failing > 30);
}

static void refuses_calls_out_of_turn(void **state) {
    (void)state;
    assert_non_null(strstr(autopool_record_start(path), "already"));
    empty_frame();
    stop_and_expect("drain;");
    assert_non_null(strstr(autopool_record_stop(), "no recording"));
    assert_string_equal(autopool_record_start("/dev/full"),
                        "cannot record to /dev/full: No space left on device");
}

#define RECORDING(test) cmocka_unit_test_setup(test, start)

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORDING(marks_frames_with_their_times),
        RECORDING(destructors_become_finally_lines),
        RECORDING(an_object_made_by_a_destructor_has_a_destructor),
        RECORDING(an_object_made_two_destructors_deep_is_inlined),
        RECORDING(starts_inside_a_2x_drain),
        RECORDING(follows_2x_through_create_then_release),
        RECORDING(tells_heap_objects_from_other_refs),
        RECORDING(plain_delete_and_reuse_end_an_object),
        RECORDING(starts_inside_pools_and_among_older_objects),
        RECORDING(a_3x_pop_leaks_what_destructors_autorelease),
        RECORDING(a_deep_chain_stays_above_the_depth_guard),
        RECORDING(makes_class_names_fit_the_format),
        RECORDING(rounds_sizes_when_classes_run_out),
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
