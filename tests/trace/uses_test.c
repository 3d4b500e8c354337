/* The lines that say what a frame touches, and in what order. */
#include "tests/trace/checks.h"
#include "workloads/object.h"
#include "workloads/support/random.h"
#include "workloads/trace/touches.h"

/* Lines 4 to 6. */
#define PATTERNS                                                                                             \
    "pattern 1 0 write 1 0 1\npattern 2 1 read 0 9 2 write 40 255 65535\npattern 3 63 write 63 0 0\n"

static void refuses_bad_lines(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {PRELUDE_2 "pattern 1 0 read 0 0 0\n", ":4: 'pattern' needs 'autopool-trace 3'"},
        {PRELUDE_2 "new 1 s\nuse 1 1\n", ":5: 'use' needs 'autopool-trace 3'"},
        {PRELUDE_3 "pattern 2 0 read 0 0 0\n", ":4: patterns are numbered in order, so this one must be 1"},
        {PRELUDE_3 "pattern 1 64 read 0 0 0\n",
         ":4: the wait is '64', but must be a whole number from 0 to 63"},
        {PRELUDE_3 "pattern 1 0\n", ":4: expected 'read' or 'write'"},
        {PRELUDE_3 "pattern 1 0 read 0 0 0 0\n", ":4: expected 'read' or 'write', not '0'"},
        {PRELUDE_3 "pattern 1 0 read 4096 0 0\n", ":4: the offset is '4096'"},
        {PRELUDE_3 "pattern 1 0 read 0 256 0\n", ":4: the work is '256'"},
        {PRELUDE_3 "pattern 1 0 read 0 0\n", ":4: the line ends where the instruction should be"},
        {PRELUDE_3 PATTERNS "use 1 1\n", ":7: use: unknown ID"},
        {PRELUDE_3 PATTERNS "new 1 s\nuse 1 4\n", ":8: no line above declares pattern 4"},
        {PRELUDE_3 PATTERNS "new 1 s\nuse 1 1 1\n", ":8: the line ends where the pattern's number should be"},
        {PRELUDE_3 PATTERNS "new 1 s\nfinally 1 repeat 1 1\n", ":8: 'repeat' is not a step"},
        {PRELUDE_3 PATTERNS "new 7 p\nuse 7 1\nuse 7 2\n",
         ":9: use 7: it has 32 bytes, but pattern 2 touches offset 40"},
        {PRELUDE_3 PATTERNS "malloc 7 63\nuse 7 3\n", ":8: use 7: it has 63 bytes"},
        {PRELUDE_3 PATTERNS "new 7 s\nuse 7 3\nrename 7 p\n", ":8: use 7: it has 32 bytes"},
        {PRELUDE_3 "repeat 1 1\n", ":4: it repeats up to use 1, but the frame before has only 0"},
        {PRELUDE_3 PATTERNS "new 1 s\nuse 1 1\nuse 1 1\ndrain\nrepeat 2 2\n", ":11: it repeats up to use 3"},
        {PRELUDE_3 PATTERNS "new 1 s\nuse 1 1\ndrain\ndrain\nrepeat 1 1\n", ":11: it repeats up to use 1"},
        {PRELUDE_3 PATTERNS "new 1 s\nuse 1 1\nuse 1 1\nrelease 1\nrelease 1\n", ":11: release 1"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
        assert_refused(cases[i][0], cases[i][1]);
    }
}

static void refuses_what_is_past_a_limit(void **state) {
    (void)state;
    built_text text;
    builder_begin(&text, PRELUDE_3 "pattern 1 0");
    for (int i = 0; i <= LIMIT_PATTERN_TOUCHES; ++i) {
        fputs(" read 0 0 0", text.out);
    }
    assert_refused(builder_end(&text), ":4: more than 64 touches in a pattern");
    free(text.text);

    builder_begin(&text, PRELUDE_3 PATTERNS "new 1 s\nuse 1 1\ndrain\n");
    for (uint32_t uses = 1; uses < LIMIT_FRAME_USES; uses *= 2) {
        fprintf(text.out, "repeat 1 %u\nrepeat 1 %u\ndrain\n", uses, uses);
    }
    assert_refused(builder_end(&text), "more than 20000000 uses in a frame");
    free(text.text);
}

static trace_facts facts_of(const char *text) {
    trace *const loaded = must_load(text);
    const trace_facts facts = trace_facts_of(loaded);
    trace_free(loaded);
    return facts;
}

static void counts_uses_and_tells_them_apart(void **state) {
    (void)state;
#define TWO_FRAMES PRELUDE_3 PATTERNS "#@ recording\nnew 1 s\nuse 1 1\nuse 1 2\ndrain\nREPEAT 1 2\n"
    const trace_facts facts = facts_of(TWO_FRAMES "use 1 3\ndrain\n#@ end\n");
    assert_int_equal(facts.uses, 5);
    assert_int_not_equal(facts_of(TWO_FRAMES "use 1 2\ndrain\n#@ end\n").fingerprint, facts.fingerprint);
    const trace_facts cut_off = facts_of(TWO_FRAMES "use 1 3\ndrain\nmalloc 2 8\nuse 2 1\nrepeat 1 3\n"
                                                    "pattern 4 0 read 0 1 1\nuse 2 4\nuse");
    assert_int_equal(cut_off.uses, 5);
    assert_int_equal(cut_off.fingerprint, facts.fingerprint);
}

typedef struct marked_memory {
    unsigned char bytes[3][64];
    object_slot slots[3];
    char marks[64];
} marked_memory;

/* Plays `count` uses on clean memory, and lists what they wrote as " SLOT:OFFSET". */
static const char *marks_of(touch_player *player, marked_memory *memory, uint32_t count) {
    memset(memory->bytes, 0, sizeof memory->bytes);
    touches_play(player, memory->slots, (trace_step){.kind = STEP_FRAME_USES, .operand = count});
    int length = 0;
    memory->marks[0] = '\0';
    for (size_t slot = 0; slot < 3; ++slot) {
        for (size_t at = 0; at < 64; ++at) {
            if (memory->bytes[slot][at] != 0) {
                length += snprintf(memory->marks + length, sizeof memory->marks - (size_t)length, " %zu:%zu",
                                   slot, at);
            }
        }
    }
    return memory->marks;
}

static void touches_what_the_lines_say_in_their_order(void **state) {
    (void)state;
    trace *const loaded =
        must_load(PRELUDE_3 PATTERNS "malloc 1 64\nnew 2 s\nmalloc 3 64\n"
                                     "use 1 1\nfinally 2 use 1 3\nuse 2 1 2 2\nuse 3 3\ndrain\n"
                                     "repeat 3 2\nuse 1 2\nrepeat 1 1\ndrain\n"
                                     "repeat 1 4\ndrain\n");
    marked_memory memory = {.slots = {{.object = memory.bytes[0]},
                                      {.object = memory.bytes[1] + OBJECT_HEADER_BYTES},
                                      {.object = memory.bytes[2]}}};
    touch_player player;
    touches_open(&player, loaded, OBJECT_HEADER_BYTES, 4);
    for (int pass = 0; pass < 2; ++pass) {
        memory.slots[2].object = memory.bytes[2];
        touches_begin_frame(&player, 0);
        assert_string_equal(marks_of(&player, &memory, 1), " 0:1");
        assert_string_equal(marks_of(&player, &memory, 1), " 1:20"); /* past the header and the kept bytes */
        assert_string_equal(marks_of(&player, &memory, 2), " 1:40 2:63");
        assert_string_equal(marks_of(&player, &memory, 1), ""); /* as after the last drain */
        touches_begin_frame(&player, 1);
        assert_string_equal(marks_of(&player, &memory, 3), " 0:40 1:40 2:63");
        assert_string_equal(marks_of(&player, &memory, 1), " 0:1");
        memory.slots[2].object = SLOT_DEAD;
        touches_begin_frame(&player, 2);
        assert_string_equal(marks_of(&player, &memory, 4), " 0:1 0:40 1:40");
    }
    touches_close(&player);
    trace_free(loaded);
}

/* Uses of anything at any moment, dead or not yet made too. The same lines go to `without`, but for the uses.
 */
static void write_random_trace(FILE *with, FILE *without, uint64_t seed) {
    enum { IDS = 60, USES_AFTER_A_LINE = 4 };
    static const char *const lines[] = {"create %u s\n",
                                        "create %u p\n",
                                        "new %u s\n",
                                        "new %1$u p\nrelease %1$u\n",
                                        "malloc %u 32\n",
                                        "malloc %1$u 32\nfree %1$u\n",
                                        "create %1$u s\nmalloc 1%1$03u 8\nfinally %1$u free 1%1$03u\n",
                                        "create 1%1$03u s\nfinally 1%1$03u create %1$u s\n",
                                        "create %1$u s\nfinally %1$u use %1$u 1 1 2 %1$u 2\n",
                                        "push\ncreate %u s\npop\n",
                                        "create %u s\ndrain\n"};
    random_source random = {seed};
    for (uint32_t id = 1; id <= IDS; ++id) {
        const char *const line = lines[random_below(&random, sizeof lines / sizeof *lines)];
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        fprintf(with, line, id);
        fprintf(without, strstr(line, "use") == nullptr ? line : "create %u s\n", id);
        for (int i = 0; i < USES_AFTER_A_LINE; ++i) {
            fprintf(with, "use %u %u\n", id - random_below(&random, id < 6 ? id : 6),
                    1 + random_below(&random, 2));
        }
    }
}

/* The checked backend and the sanitizers object to a touch of a header or of dead memory. */
static void uses_change_no_result(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 50; ++seed) {
        built_text texts[2];
        play_result results[2];
        builder_begin(&texts[0], PRELUDE_3 "pattern 1 1 write 0 0 1 write 8 20 2 write 16 0 3 write 31 0 4\n"
                                           "pattern 2 0 read 0 0 5 read 31 0 6\n");
        builder_begin(&texts[1], PRELUDE_3);
        write_random_trace(texts[0].out, texts[1].out, seed);
        for (size_t i = 0; i < 2; ++i) {
            trace *const loaded = must_load(builder_end(&texts[i]));
            const trace_options options = {.fill = SIZE_MAX,
                                           .frames = 3 * trace_facts_of(loaded).trace_frames};
            results[i] = play_scenario(trace_scenario(loaded, options));
            trace_free(loaded);
            free(texts[i].text);
        }
        assert_int_equal(results[0].alive, 0);
        assert_int_equal(results[0].creates, results[1].creates);
    }
}

static unsigned char *latest_block;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker sets these names. */
void *__real_malloc(size_t bytes);
void *__wrap_malloc(size_t bytes);

void *__wrap_malloc(size_t bytes) {
    enum { BLOCK_BYTES = 777 };
    void *const memory = __real_malloc(bytes);
    return bytes == BLOCK_BYTES ? latest_block = memset(memory, 0, bytes) : memory;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* How many bytes of the block a frame writes. */
static size_t written_bytes(const char *text, const trace_visit_bytes *visit) {
    trace *const loaded = must_load(text);
    const scenario *const played =
        trace_scenario(loaded, (trace_options){.fill = SIZE_MAX, .frames = 1, .visit = visit});
    autopool *const pool = or_exit(autopool_open());
    played->prepare(pool, 0);
    played->update(pool, 0);
    size_t written = 0;
    for (size_t i = 0; i < 777; ++i) {
        written += latest_block[i] != 0;
    }
    autopool_drain(pool);
    played->finish(pool);
    autopool_close(pool);
    trace_free(loaded);
    return written;
}

static void uses_take_the_place_of_the_fill_unless_reads_are_set(void **state) {
    (void)state;
    static const char used[] = PRELUDE_3 PATTERNS "malloc 1 777\nuse 1 1\nuse 1 3\ndrain\n";
    assert_int_equal(written_bytes(used, nullptr), 2);
    assert_int_equal(
        written_bytes(
            PRELUDE_3 PATTERNS
            "malloc 1 777\nnew 2 s\nnew 3 s\nfinally 2 use 1 1 1 2\nfinally 3 use 1 3\nrelease 2\ndrain\n",
            nullptr),
        2);
    assert_int_equal(written_bytes(used, &(trace_visit_bytes){0, VISIT_AUTO}), 777);
    assert_int_equal(written_bytes(PRELUDE_3 PATTERNS "malloc 1 777\nnew 2 s\nuse 2 1\ndrain\n", nullptr),
                     777);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_bad_lines),
        cmocka_unit_test(refuses_what_is_past_a_limit),
        cmocka_unit_test(counts_uses_and_tells_them_apart),
        cmocka_unit_test(touches_what_the_lines_say_in_their_order),
        cmocka_unit_test(uses_change_no_result),
        cmocka_unit_test(uses_take_the_place_of_the_fill_unless_reads_are_set),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
