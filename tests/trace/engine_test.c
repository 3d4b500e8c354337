/* What a replay does beside counting references: other allocations, visits, and objects from before the
 * trace. */
#include "tests/trace/checks.h"
#include "workloads/trace/survivors.h"

#include "workloads/object.h"

enum { BLOCK_BYTES = 777 };

static struct {
    void *latest;
    size_t made, zeroed, freed;
} blocks;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker sets these names. */
void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t bytes);
void __real_free(void *memory);
void *__wrap_malloc(size_t bytes);
void *__wrap_calloc(size_t count, size_t bytes);
void __wrap_free(void *memory);

void *__wrap_malloc(size_t bytes) {
    void *const memory = __real_malloc(bytes);
    if (bytes == BLOCK_BYTES) {
        blocks.latest = memory;
        blocks.made += 1;
    }
    return memory;
}

void *__wrap_calloc(size_t count, size_t bytes) {
    blocks.zeroed += count * bytes == BLOCK_BYTES;
    return __real_calloc(count, bytes);
}

void __wrap_free(void *memory) {
    if (memory != nullptr && memory == blocks.latest) {
        blocks.latest = nullptr;
        blocks.freed += 1;
    }
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static play_result play_three_passes(const char *text) {
    trace *const loaded = must_load(text);
    blocks.made = blocks.zeroed = blocks.freed = 0;
    const trace_options options = {.fill = SIZE_MAX, .frames = 3 * trace_facts_of(loaded).trace_frames};
    const play_result result = play_scenario(trace_scenario(loaded, options));
    assert_int_equal(result.alive, 0);
    trace_free(loaded);
    return result;
}

static void makes_and_frees_each_block_once(void **state) {
    (void)state;
    static const char *const texts[] = {
        PRELUDE_2 "malloc 1 777\ndrain\nfree 1\ndrain\n",
        PRELUDE_2 "malloc 1 777\ndrain\n",
        PRELUDE_2 "create 1 s\nmalloc 2 777\nfinally 1 free 2\ndrain\n",
        /* Whatever the backend's order, one of these two frees its block before it is made. */
        PRELUDE_2 "create 1 s\ncreate 2 s\nfinally 1 malloc 3 777\nfinally 2 free 3\ndrain\n",
        PRELUDE_2 "create 1 s\ncreate 2 s\nfinally 2 malloc 3 777\nfinally 1 free 3\ndrain\n",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; ++i) {
        play_three_passes(texts[i]);
        assert_int_equal(blocks.made, 3);
        assert_int_equal(blocks.freed, 3);
    }
}

static void calls_calloc_where_the_game_did(void **state) {
    (void)state;
    play_three_passes(
        PRELUDE_3 "calloc 1 777\ncreate 2 s\nfinally 2 calloc 3 777\nmalloc 4 777\ndrain\nfree 1\ndrain\n");
    assert_int_equal(blocks.zeroed, 6);
    assert_int_equal(blocks.made, 3);
}

static void makes_older_objects_outside_the_frames(void **state) {
    (void)state;
    assert_int_equal(
        play_three_passes(PRELUDE_2 "create 1 s\ndrain\nold 2 s\nretain 2\nold 3 s\nrelease 3\ndrain\n")
            .creates,
        3);
}

/* Object 2 dies at line 13, or at the next drain if the backend leaves the finalizer's autorelease until
 * then. */
static void keeps_the_order_of_lines_that_come_after_a_death(void **state) {
    (void)state;
    trace *const loaded = must_load(
        PRELUDE_2
        "#@ recording\ncreate 1 s\nnew 2 s\nretain 2\nfinally 1 autorelease 2\ndrain\n"
        "new 3 s\nfinally 2 release 3\n#\nrelease 2\nnew 4 s\nfinally 2 release 4\ndrain\n#@ end\n");
    char *const events = events_of(loaded);
    if (strcmp(events, "9: 1\n16: 2 3 4\n") != 0) {
        assert_string_equal(events, "9: 1\n13: 2 3\n15: 4\n");
    }
    free(events);
    trace_free(loaded);
}

/* The steps that made the survivors, if `held` says which slots are in use after the whole trace. */
static void assert_survivors(const char *text, const char *held, const char *expected) {
    trace *const loaded = must_load(text);
    object_slot slots[8] = {{0}};
    static uint64_t memory[64];
    for (size_t i = 0; held[i] != '\0'; ++i) {
        slots[i] = (object_slot){memory, held[i] == 'o', held[i] == 'b' ? SLOT_BLOCK : 0};
    }
    survivors scene;
    survivors_open(&scene, loaded, VISIT_AUTO, VISIT_AUTO);
    for (uint32_t at = 0; at <= trace_step_count(loaded); ++at) {
        survivors_update(&scene, slots, at);
        survivors_visit(&scene);
    }
    char steps[9] = "";
    for (size_t i = 0; i < scene.list.bytes / sizeof(survivor) && i + 1 < sizeof steps; ++i) {
        steps[i] = (char)('0' + ((const survivor *)scene.list.data)[i].made_at);
    }
    assert_string_equal(steps, expected);
    survivors_close(&scene);
    trace_free(loaded);
}

static void visits_survivors_in_order_of_arrival(void **state) {
    (void)state;
    /* The third object takes the slot of the first, and still comes last. */
    assert_survivors(PRELUDE_2 "new 1 s\nnew 2 s\nrelease 1\nnew 3 p\n", "oo", "13");
    assert_survivors(PRELUDE_2 "old 1 s\nnew 2 s\ncreate 3 s\n", "oo-", "1");
    assert_survivors(PRELUDE_2 "visit s 0 0\nnew 1 s\nnew 2 p\n", "oo", "1");
    assert_survivors(PRELUDE_2 "visit p 64 0 0%\nnew 1 s\nnew 2 p\n", "oo", "0");
    assert_survivors(PRELUDE_2 "visit-malloc 24 64 0\nmalloc 1 16\nmalloc 2 24\nnew 3 s\n", "bbo", "12");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(makes_and_frees_each_block_once),
        cmocka_unit_test(calls_calloc_where_the_game_did),
        cmocka_unit_test(makes_older_objects_outside_the_frames),
        cmocka_unit_test(keeps_the_order_of_lines_that_come_after_a_death),
        cmocka_unit_test(visits_survivors_in_order_of_arrival),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
