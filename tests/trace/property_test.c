/* Random traces, mostly wrong, against a naive interpreter on the same checked backend. The two must find the
 * same misuse. That line is then mended, until the trace is valid and both must finalize alike. */
#include "tests/trace/checks.h"
#include "workloads/support/random.h"

enum { SEEDS = 600, LINES = 70, MOST_FINALLY = 2, FIRST_LINE = 4 };

typedef enum verb { NEW, CREATE, RETAIN, RELEASE, AUTORELEASE, PUSH, POP, DRAIN, NOTHING } verb;
static const char *const verbs[] = {"new",  "create", "retain", "release", "autorelease",
                                    "push", "pop",    "drain",  "#"};

typedef struct line {
    uint32_t subjects[MOST_FINALLY]; /* of its `finally` words */
    uint32_t subject_count;
    verb action;
    uint32_t object;
} line;

/* A line, with some of its `finally` words already done. */
typedef struct remainder_of_line {
    uint32_t line;
    uint32_t done;
} remainder_of_line;

typedef struct naive_object {
    uint32_t *memory;
    bool is_dead;
    uint32_t owned;
    uint32_t deferred_count;
    remainder_of_line deferred[LINES * MOST_FINALLY];
} naive_object;

static line lines[LINES];
static uint64_t id_stride;
static struct {
    autopool *pool;
    naive_object objects[LINES];
    uint32_t line, printed_line, wrong_line; /* the last two as in the file, or 0 */
    size_t draining_depth;
    bool is_over;
    built_text events;
} naive;

static unsigned long long id_of(uint32_t object) {
    return object * id_stride + 1;
}

static void go_wrong(uint32_t index) {
    naive.wrong_line = naive.is_over ? naive.wrong_line : index + FIRST_LINE;
    naive.is_over = true;
}

static void finalize(autopool *pool, void *memory);
static const autopool_class naive_class = {"s", 64, finalize};

static void do_drain(verb action) {
    const size_t outer = naive.draining_depth;
    naive.draining_depth = autopool_depth(naive.pool);
    (action == POP ? autopool_pop : autopool_drain)(naive.pool);
    naive.draining_depth = outer;
}

static void do_line(remainder_of_line rest) {
    const line *const step = &lines[rest.line];
    naive_object *const object = &naive.objects[step->object];
    if (rest.done < step->subject_count) {
        naive_object *const subject = &naive.objects[step->subjects[rest.done]];
        subject->deferred[subject->deferred_count++] = (remainder_of_line){rest.line, rest.done + 1};
        if (subject->is_dead) {
            go_wrong(rest.line);
        }
    } else if (step->action <= CREATE) {
        object->memory = (step->action == NEW ? autopool_new : autopool_create)(naive.pool, &naive_class);
        *object->memory = step->object;
        object->owned = step->action == NEW;
    } else if (step->action == RETAIN && object->memory != nullptr && !object->is_dead) {
        object->owned += 1;
        autopool_retain(naive.pool, object->memory);
    } else if (step->action == RELEASE && object->owned != 0) {
        object->owned -= 1;
        autopool_release(naive.pool, object->memory);
    } else if (step->action == AUTORELEASE && object->owned != 0) {
        object->owned -= 1;
        autopool_autorelease(naive.pool, object->memory);
    } else if (step->action == PUSH) {
        autopool_push(naive.pool, nullptr);
    } else if ((step->action == POP || step->action == DRAIN) &&
               naive.draining_depth != autopool_depth(naive.pool)) {
        do_drain(step->action);
    } else if (step->action != NOTHING) {
        go_wrong(rest.line);
    }
}

static void finalize(autopool *pool, void *memory) {
    (void)pool;
    naive_object *const object = &naive.objects[*(uint32_t *)memory];
    object->is_dead = true;
    if (naive.is_over) {
        return;
    }
    if (naive.printed_line != naive.line + FIRST_LINE) {
        fprintf(naive.events.out, "%s%u:", naive.printed_line != 0 ? "\n" : "", naive.line + FIRST_LINE);
        naive.printed_line = naive.line + FIRST_LINE;
    }
    fprintf(naive.events.out, " %llu", id_of(*(uint32_t *)memory));
    for (uint32_t i = 0; i < object->deferred_count && !naive.is_over; ++i) {
        do_line(object->deferred[i]);
    }
}

static void interpret(void) {
    memset(&naive, 0, sizeof naive);
    builder_begin(&naive.events, "");
    naive.pool = autopool_open();
    for (; naive.line < LINES && !naive.is_over; ++naive.line) {
        do_line((remainder_of_line){naive.line, 0});
    }
    naive.is_over = true;
    for (naive_object *object = naive.objects; object != naive.objects + LINES; ++object) {
        for (; object->owned != 0; --object->owned) {
            autopool_release(naive.pool, object->memory);
        }
    }
    assert_int_equal(autopool_close(naive.pool), 0);
    fputs(naive.printed_line != 0 ? "\n" : "", naive.events.out);
    builder_end(&naive.events);
}

static uint32_t recent_object(random_source *random, uint32_t made) {
    return made - 1 - random_below(random, made < 5 ? made : 5);
}

static void make_lines(random_source *random) {
    static const verb mix[] = {NEW,     CREATE,      CREATE, CREATE, RETAIN, RETAIN,
                               RELEASE, AUTORELEASE, DRAIN,  DRAIN,  PUSH,   POP};
    uint32_t made = 1;
    lines[0] = (line){.action = NEW};
    for (line *step = lines + 1; step != lines + LINES; ++step) {
        *step = (line){.action = mix[random_below(random, sizeof mix / sizeof *mix)]};
        const bool may_defer = step->action != PUSH && step->action != POP;
        while (may_defer && step->subject_count < MOST_FINALLY && random_below(random, 3) == 0) {
            step->subjects[step->subject_count++] = recent_object(random, made);
        }
        step->object = step->action <= CREATE ? made++ : recent_object(random, made);
    }
}

/* The lines that the interpreter got to. With `has_plain`, every object that has no `finally` is plain. */
static trace *load_lines(bool has_plain, problem *why) {
    bool finalizes[LINES] = {0};
    for (const line *step = lines; step != lines + naive.line; ++step) {
        for (uint32_t i = 0; i < step->subject_count; ++i) {
            finalizes[step->subjects[i]] = true;
        }
    }
    built_text text;
    builder_begin(&text, PRELUDE);
    for (const line *step = lines; step != lines + naive.line; ++step) {
        for (uint32_t i = 0; i < step->subject_count; ++i) {
            fprintf(text.out, "finally %llu ", id_of(step->subjects[i]));
        }
        fputs(verbs[step->action], text.out);
        if (step->action <= AUTORELEASE) {
            fprintf(text.out, " %llu", id_of(step->object));
        }
        const char *const class_name = has_plain && !finalizes[step->object] ? " p" : " s";
        fprintf(text.out, "%s\n", step->action <= CREATE ? class_name : "");
    }
    trace *const loaded = load_text(builder_end(&text), why);
    free(text.text);
    return loaded;
}

/* Returns whether the trace loaded, and so was wrong only in some orders. */
static bool assert_misuse_found(void) {
    problem why;
    trace *const loaded = load_lines(false, &why);
    if (loaded == nullptr) {
        return false;
    }
    char place[16];
    snprintf(place, sizeof place, ":%u: ", naive.wrong_line);
    assert_false(trace_check(loaded, &why));
    assert_has(why.text, place);
    trace_free(loaded);

    trace *const with_plain = load_lines(true, &why);
    assert_non_null(with_plain);
    assert_false(trace_check(with_plain, &why));
    trace_free(with_plain);
    return true;
}

/* Only a backend that places objects itself may drain a later pass in another order than the first. */
static void expect_order_by_history(const problem *why) {
    assert_int_equal(autopool_describe().header_bytes, 0);
    assert_has(why->text, "needs another drain order");
}

static void assert_same_events(bool has_plain) {
    problem why = {""};
    trace *const loaded = load_lines(has_plain, &why);
    assert_string_equal(why.text, "");
    char *const events = events_of(loaded);
    if (!has_plain) {
        assert_string_equal(events, naive.events.text);
    }
    assert_int_equal(play_scenario(trace_scenario(loaded, (trace_options){SIZE_MAX, 1, 20,
                                                                          expect_order_by_history, nullptr}))
                         .alive,
                     0);
    free(events);
    trace_free(loaded);
}

static void agrees_with_a_naive_interpreter(void **state) {
    (void)state;
    uint32_t misuses[2] = {0};
    for (uint64_t seed = 1; seed <= SEEDS; ++seed) {
        random_source random = {seed};
        id_stride = seed % 2 != 0 ? 1 : random_next(&random) >> 8;
        make_lines(&random);
        for (interpret(); naive.wrong_line != 0; interpret()) {
            misuses[assert_misuse_found()] += 1;
            line *const wrong = &lines[naive.wrong_line - FIRST_LINE];
            *wrong =
                (line){.action = wrong->action <= CREATE ? wrong->action : NOTHING, .object = wrong->object};
            free(naive.events.text);
        }
        assert_same_events(false);
        assert_same_events(true);
        free(naive.events.text);
    }
    print_message("%u misuses in every order, %u in this backend's\n", misuses[false], misuses[true]);
    assert_true(misuses[false] > SEEDS && misuses[true] > SEEDS / 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_a_naive_interpreter)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
