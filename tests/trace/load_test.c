/* What the loader refuses, forgives and finds out. */
#include "tests/trace/checks.h"
#include "workloads/input_limits.h"

#include <zlib.h>

/* Without the note, which dies with the trace. */
static trace_facts facts_of_text(const char *text) {
    trace *const loaded = must_load(text);
    const trace_facts facts = trace_facts_of(loaded);
    assert_null(facts.note);
    trace_free(loaded);
    return facts;
}

static void refuses_with_the_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "the file is empty"},
        {"[workload]\n", ":1: not a trace"},
        {"# new\nautopool-trace 4\n", ":2: trace version '4'"},
        {"\xFF\xFE"
         "a",
         ":1: the file is UTF-16"},
        {"autopool-trace 1 # old\rclass s 8\r", ":1: a line ends in CR alone"},
        {PRELUDE "drain\x01\n", ":4: byte 0x01"},
        {PRELUDE "drain\xC2\xA0\n", "the line has a no-break space"},
        {PRELUDE "class s 8\n", ":4: class 's' is declared twice"},
        {PRELUDE "class t\n", ":4: expected 'class NAME BYTES'"},
        {PRELUDE "class t 1,000\n", ":4: '1,000' has a comma"},
        {PRELUDE "class t 8 plane\n", ":4: '8 plane' is not a size"},
        {PRELUDE "class t 8 plain 1\n", ":4: unexpected '1'"},
        {PRELUDE "class t 65MB\n", ":4: 65MB is larger than 64 MB"},
        {PRELUDE "relase 1\n", ":4: 'relase' is not a step; the steps are new, create"},
        {PRELUDE "new 0 s\n", ":4: '0' is not an ID"},
        {PRELUDE "new -1 s\n", ":4: '-1' is not an ID"},
        {PRELUDE "new 1,000 s\n", ":4: '1,000' is not an ID"},
        {PRELUDE "new 18446744073709551617 s\n", ":4: '18446744073709551617' is not an ID"},
        {PRELUDE "retain\n", ":4: 'retain' needs an ID"},
        {PRELUDE "new 1\n", ":4: 'new' needs a class"},
        {PRELUDE "new 1 t\n", ":4: unknown class 't'"},
        {PRELUDE "drain 1\n", ":4: unexpected '1'"},
        {PRELUDE "new 1 s\nfinally 1\n", ":5: 'finally ID' needs a step"},

        {PRELUDE "malloc 1 8\n", ":4: 'malloc' needs 'autopool-trace 2'"},
        {PRELUDE_2 "calloc 1 8\n", ":4: 'calloc' needs 'autopool-trace 3'"},
        {PRELUDE_3 "malloc 1 8\ncalloc 1 8\n", ":5: calloc 1: the ID is taken"},
        {PRELUDE "visit s 8 8\n", ":4: 'visit' needs 'autopool-trace 2'"},
        {PRELUDE_2 "malloc 1\n", ":4: 'malloc' needs a size"},
        {PRELUDE_2 "malloc 1 65MB\n", ":4: 65MB is larger than 64 MB"},
        {PRELUDE_2 "free 1\n", ":4: free 1: unknown ID"},
        {PRELUDE_2 "new 1 s\nfree 1\n", ":5: free 1: the ID is a counted object"},
        {PRELUDE_2 "malloc 1 8\nretain 1\n", ":5: retain 1: the ID is from 'malloc'"},
        {PRELUDE_2 "malloc 1 8\nfinally 1 push\n", ":5: finally 1: the ID is from 'malloc'"},
        {PRELUDE_2 "malloc 1 8\nfree 1\nfree 1\n", ":6: free 1: another line frees it"},
        {PRELUDE_2 "new 1 s\nfinally 1 old 2 s\n", ":5: 'old' cannot follow 'finally'"},
        {PRELUDE_2 "rename 1 s\n", ":4: rename: unknown ID"},
        {PRELUDE_2 "malloc 1 8\nrename 1 s\n", ":5: rename: the ID is from 'malloc'"},
        {PRELUDE_2 "visit s 8\n", ":4: expected 'visit CLASS READ_BYTES WRITTEN_BYTES'"},
        {PRELUDE_2 "visit t 8 8\n", ":4: unknown class 't'"},
        {PRELUDE_2 "visit s 8 8 50\n", ":4: the share 50 is more than 100%"},
        {PRELUDE_2 "visit-malloc 4097 8 8\n", ":4: 4097 is larger than 4096 bytes"},
        {PRELUDE_2 "draw 2GB\n", ":4: 2GB is more than 1 GB"},

        {PRELUDE "retain 7\n", ":4: retain 7: unknown ID"},
        {PRELUDE "retain 7\nnew 7 s\n", ":4: retain 7: unknown ID"},
        {PRELUDE "new 1 s\nfinally 1 release 9\n", ":5: release 9: unknown ID"},
        {PRELUDE "new 5 s\nrelease 5\nnew 5 s\n", ":6: new 5: the ID is taken"},
        {PRELUDE "new 1 p\nfinally 1 push\n", ":5: finally 1: the object's class is plain"},
        {PRELUDE "new 8 s\nrelease 8\nnew 9 s\nrelease 8\n", ":7: release 8: the object is already dead"},
        {PRELUDE "create 1 p\ndrain\nretain 1\n", ":6: retain 1: the object is already dead"},
        {PRELUDE "create 1 s\nrelease 1\n", ":5: release 1: one too many"},
        {PRELUDE "create 1 s\nautorelease 1\n", ":5: autorelease 1: one too many"},
        {PRELUDE "new 1 s\nrelease 1\nfinally 1 push\n", ":6: finally 1: the object is already dead"},
        {PRELUDE "new 1 s\nfinally 1 new 2 s\nretain 2\n", ":6: retain 2: the object has not been made yet"},
        {PRELUDE "new 1 s\nnew 2 s\nfinally 1 release 2\nrelease 1\nrelease 2\n",
         ":8: release 2: the object is"},
        {PRELUDE "create 1 s\nfinally 1 retain 1\ndrain\n",
         ":5: retain 1: the object is already dead, or being finalized (in a finalizer that line 6 sets "
         "off)"},
        {PRELUDE "create 1 s\nfinally 1 drain\ndrain\n", ":5: drain: a finalizer may not drain"},
        {PRELUDE "new 1 s\npush\nfinally 1 pop\nrelease 1\n", ":6: pop: a finalizer may pop only"},
        {PRELUDE "new 1 s\nfinally 1 push\nrelease 1\n", ":5: push: the finalizer ends without popping"},
        {PRELUDE "#@ recording\ncreate 1 s\n",
         "cut off (no '#@ end' mark) before the end of its first frame"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
        assert_refused(cases[i][0], cases[i][1]);
    }
    problem why;
    assert_null(trace_load("no such.trace", &why));
    assert_has(why.text, "no such.trace: cannot open");
    assert_null(trace_load(".", &why));
    assert_has(why.text, ".: cannot read");
}

/* `head` `count` times; given a `tail`, each with its number and that. The caller frees the result. */
static char *repeated(const char *before, const char *head, const char *tail, int count, const char *after) {
    built_text text;
    builder_begin(&text, before);
    for (int i = 1; i <= count; ++i) {
        fputs(head, text.out);
        if (tail != nullptr) {
            fprintf(text.out, "%d%s", i, tail);
        }
    }
    fputs(after, text.out);
    return builder_end(&text);
}

static void takes_each_limit_and_no_more(void **state) {
    (void)state;
    static const struct {
        const char *before, *head, *tail;
        int most;
        const char *after, *message;
    } limits[] = {
        {PRELUDE, "push\n", nullptr, LIMIT_POOL_DEPTH, "", ":10004: push: the pools are nested too deep"},
        {PRELUDE, "class c", " 8\n", LIMIT_TRACE_CLASSES - 2, "", ":65537: more than 65535 classes"},
        {PRELUDE, "drain\n", nullptr, LIMIT_FRAMES, "", ":2000004: more than 2000000 frames"},
        {PRELUDE "class ", "n", nullptr, LIMIT_NAME_BYTES, " 8\n", ":4: the name is longer than 128 bytes"},
        {PRELUDE "class big 64MB\n", "new ", " big\n", 256, "", ":261: more than 16 GB of objects"},
        {PRELUDE, "################################", nullptr, LIMIT_TRACE_LINE_BYTES / 32, "\n",
         ":4: the line is longer than 32 MB"},
    };
    for (size_t i = 0; i < sizeof limits / sizeof *limits; ++i) {
        for (int excess = 0; excess <= 1; ++excess) {
            char *const text = repeated(limits[i].before, limits[i].head, limits[i].tail,
                                        limits[i].most + excess, limits[i].after);
            if (excess != 0) {
                assert_refused(text, limits[i].message);
            } else {
                trace_free(must_load(text));
            }
            free(text);
        }
    }
}

static void counts_lines_across_long_gaps(void **state) {
    (void)state;
    char *const text = repeated(PRELUDE "create 1 s\n", "\n", nullptr, 70000, "release 1\n");
    assert_refused(text, ":70005: release 1");
    free(text);
}

static void reads_files_as_people_write_them(void **state) {
    (void)state;
    const uint64_t clean =
        facts_of_text("autopool-trace 1\nclass s 4096\nnew 1 s\nrelease 1\ndrain\n").fingerprint;
    static const char *const alike[] = {
        "autopool-trace 1\r\nclass s 4096\r\nnew 1 s\r\nrelease 1\r\ndrain\r\n",
        "\xEF\xBB\xBF"
        "autopool-trace 1\nclass s 4KB\nnew 1 s\nrelease 1\ndrain",
        "AUTOPOOL-TRACE 1\nClass Sprite 4 kb\nNEW 1 SPRITE\nRelease 1\nDRAIN\n",
        "# mine\n\n  autopool-trace\t1 \n\tclass  s 4096#x\n new 01 s # y\n\n#@ other\nrelease 1\ndrain\n\n",
        "autopool-trace 1\nclass \xE7\xB2\xBE 4096\nnew 18446744073709551615 \xE7\xB2\xBE\n"
        "release 18446744073709551615\ndrain\n",
        "autopool-trace 1\n#@ recording\nclass s 4096\nnew 9 s\nrelease 9\ndrain\n#@ end",
    };
    for (size_t i = 0; i < sizeof alike / sizeof *alike; ++i) {
        assert_int_equal(facts_of_text(alike[i]).fingerprint, clean);
    }
    static const char *const unlike[] = {
        "autopool-trace 1\nclass s 4097\nnew 1 s\nrelease 1\ndrain\n",
        "autopool-trace 1\nclass s 4096 plain\nnew 1 s\nrelease 1\ndrain\n",
        "autopool-trace 1\nclass s 4096\nnew 1 s\ndrain\nrelease 1\n",
    };
    for (size_t i = 0; i < sizeof unlike / sizeof *unlike; ++i) {
        assert_int_not_equal(facts_of_text(unlike[i]).fingerprint, clean);
    }
    assert_int_equal(facts_of_text(PRELUDE "class S 1000\nnew 1 S\nnew 2 s\n").peak_live_bytes, 1064);
}

static void finds_the_facts(void **state) {
    (void)state;
    const trace_facts facts =
        facts_of_text(PRELUDE "create 1 s\nfinally 1 new 3 p\ncreate 2 p\ndrain\n"
                              "#@ frame 100 10\nnew 4 s\nnew 5 s\ndrain\n#@ frame 300 20\n");
    assert_int_equal(facts.trace_frames, 2);
    assert_int_equal(facts.creates, 5);
    assert_int_equal(facts.peak_live_objects, 3);
    assert_int_equal(facts.peak_live_bytes, 160);
    assert_true(facts.has_finalizers);
    assert_true(facts.recorded_frame_ns == 200 && facts.recorded_drain_ns == 15);
    assert_true(facts.frames >= 100 && facts.frames % 2 == 0 && facts.warmup_frames % 2 == 0);
    assert_false(facts_of_text(PRELUDE "create 1 p\n").has_finalizers);

    char *const text = repeated(PRELUDE, "create ", "000000007 s\ndrain\n", 5000, "");
    const trace_facts unlooped = facts_of_text(text);
    assert_int_equal(unlooped.warmup_frames + unlooped.frames, 5000);
    free(text);
}

static void finds_the_facts_of_format_2(void **state) {
    (void)state;
    const trace_facts facts = facts_of_text(
        PRELUDE_2 "#@ recording\nclass big 1040\nnew 1 s\nmalloc 2 100\nmalloc 3 40000\ndrain\nfree 2\n"
                  "rename 1 big\nvisit big 64 0\nvisit big 256 64 50%\ndraw 4KB\ndrain\n#@ end\n");
    assert_int_equal(facts.mallocs, 2);
    assert_int_equal(facts.peak_live_bytes, 1040 + 100 + 40960);
    assert_int_equal(facts.visited_bytes, 2 * 256 / 2);
    assert_int_equal(facts.draw_bytes, 4096);
    assert_true(facts.has_whole_heap);

    const trace_facts late = facts_of_text(PRELUDE_2 "#@ recording\nold 1 s\nmalloc 2 8\ndrain\n#@ end\n");
    assert_int_equal(late.creates, 0);
    assert_false(late.has_whole_heap);
    assert_true(late.draw_bytes == TRACE_NOT_STATED);
}

static uint32_t warmup_with_spike_in(int spike_frame) {
    built_text text;
    builder_begin(&text, PRELUDE);
    for (int frame = 0, id = 0; frame < 1000; ++frame) {
        for (int i = 0; i < (frame == spike_frame ? 1000 : 3); ++i) {
            fprintf(text.out, "create %d s\n", ++id);
        }
        fputs("drain\n", text.out);
    }
    const uint32_t frames = facts_of_text(builder_end(&text)).warmup_frames;
    free(text.text);
    return frames;
}

static void ends_the_warmup_before_a_spike(void **state) {
    (void)state;
    assert_int_equal(warmup_with_spike_in(5), 5);
    assert_int_equal(warmup_with_spike_in(100), 30);
    assert_int_equal(warmup_with_spike_in(0), 30);
}

/* Returns the frames that were kept; each makes one object. */
static uint32_t frames_when_cut(const void *bytes, size_t length) {
    problem why;
    trace *const loaded = load_bytes(bytes, length, &why);
    if (loaded == nullptr) {
        assert_has(why.text, "before the end of its first frame");
        return 0;
    }
    const trace_facts facts = trace_facts_of(loaded);
    assert_non_null(facts.note);
    assert_has(facts.note, "cut off");
    assert_int_equal(facts.creates, facts.trace_frames);
    trace_free(loaded);
    return facts.trace_frames;
}

static void uses_a_cut_recording_up_to_its_last_whole_frame(void **state) {
    (void)state;
    static const char start[] = PRELUDE "#@ recording\n";
    char *const text = repeated(start, "create ", " s\ndrain\n#@ frame 9 1\n", 12, "#@ end");
    uint32_t drains = 0;
    for (size_t length = strlen(start); length < strlen(text); ++length) {
        drains += memcmp(text + length - strlen("drain\n"), "drain\n", strlen("drain\n")) == 0;
        assert_int_equal(frames_when_cut(text, length), drains);
    }
    assert_int_equal(facts_of_text(text).trace_frames, 12);
    free(text);
}

static void reads_gzip_whole_cut_and_damaged(void **state) {
    (void)state;
    char *const text = repeated(PRELUDE, "create ", " s\ndrain\n", 200, "");
    const int file = memfd_create("gzip", 0);
    gzFile zipper = gzdopen(dup(file), "w");
    gzputs(zipper, text);
    gzclose(zipper);
    unsigned char zipped[4096];
    const size_t length = (size_t)pread(file, zipped, sizeof zipped, 0);
    close(file);

    problem why;
    trace *const whole = load_bytes(zipped, length, &why);
    assert_non_null(whole);
    assert_null(trace_facts_of(whole).note);
    assert_int_equal(trace_facts_of(whole).fingerprint, facts_of_text(text).fingerprint);
    trace_free(whole);

    uint32_t frames = 0;
    /* zlib 1.3.2 needs four bytes to know a gzip file. */
    for (size_t cut = 4; cut < length; ++cut) {
        const uint32_t before = frames;
        frames = frames_when_cut(zipped, cut);
        assert_in_range(frames, before, before + 10);
    }
    assert_int_equal(frames, 200);

    zipped[length - 6] ^= 1;
    assert_null(load_bytes(zipped, length, &why));
    assert_has(why.text, "the gzip data is damaged");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_with_the_line),
        cmocka_unit_test(takes_each_limit_and_no_more),
        cmocka_unit_test(counts_lines_across_long_gaps),
        cmocka_unit_test(reads_files_as_people_write_them),
        cmocka_unit_test(finds_the_facts),
        cmocka_unit_test(finds_the_facts_of_format_2),
        cmocka_unit_test(ends_the_warmup_before_a_spike),
        cmocka_unit_test(uses_a_cut_recording_up_to_its_last_whole_frame),
        cmocka_unit_test(reads_gzip_whole_cut_and_damaged),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
