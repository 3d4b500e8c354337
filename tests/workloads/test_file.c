#include "tests/unit.h"
#include "tests/workloads/loading.h"

static const char clean[] = "[workload]\nformat = 1\nname = größe\ncreates_per_frame = 2000\nmake = create\n"
                            "[class ship]\nsize = 4096\nretained = 0.07\nchildren = 2\nchild = gun\n"
                            "[class gun]\n";

static workload must_load(const char *text, const workload_setting *setting) {
    workload loaded;
    problem why = {""};
    load_bytes(&loaded, text, strlen(text), setting, &why);
    assert_string_equal(why.text, "");
    return loaded;
}

static uint64_t fingerprint_of(const char *text, const workload_setting *setting) {
    workload loaded = must_load(text, setting);
    const uint64_t fingerprint = loaded.fingerprint;
    workload_free(&loaded);
    return fingerprint;
}

static void assert_says(const problem *why, const char *expected) {
    if (strstr(why->text, expected) == nullptr) {
        fail_msg("'%s' lacks '%s'", why->text, expected);
    }
}

static void reads_keys_and_defaults(void **state) {
    (void)state;
    workload loaded = must_load(clean, nullptr);
    assert_string_equal(loaded.name, "größe");
    assert_int_equal(loaded.phases[0].creates_per_frame, 2000);
    assert_int_equal(loaded.class_count, 2);
    assert_int_equal(loaded.classes[0].size, 4096);
    assert_int_equal(loaded.classes[0].child_kinds[0].index, 1);
    assert_int_equal(loaded.classes[1].size, 64);
    assert_int_equal(loaded.classes[1].make, MAKE_CREATE);
    assert_true(loaded.has_finalizers);
    assert_int_equal(loaded.warmup_frames, 90);
    workload_free(&loaded);
}

static void reads_files_as_people_write_them(void **state) {
    (void)state;
    static const char *const variants[] = {
        "\xEF\xBB\xBF[workload]\r\ncreates_per_frame = 2000\r\nmake = create\r\n[class ship]\r\nsize = "
        "4096\r\nretained = 0.07\r\nchildren = 2\r\nchild = gun\r\n[class gun]",
        "[workload]\rcreates_per_frame = 2000\rmake = create\r[class ship]\rsize = 4096\rretained = "
        "0.07\rchildren = 2\rchild = gun\r[class gun]\r",
        "[WORKLOAD]\nCreates_Per_Frame\u00A0=\u00A02K\nMAKE=Create\n[Class "
        "SHIP]\nSIZE=4kb\nRetained=7%\nchildren:2\nchild=GUN\n[CLASS gun]\n",
        "\n# a\n; b\n  [ workload ] # c\n\tcreates_per_frame = 2e3 ; d\n    make = create\t# e\n\n [class   "
        "ship ];f\n  size = 4 KiB  \n  retained = 7 %\n  children = 2\n  child = gun\n[class gun]\n\n",
        "[class ship]\nchild = gun\nchildren = 2\nretained = .07\nsize = 4096\n[class gun]\n[workload]\nmake "
        "= create\ncreates_per_frame = 2000\n"};
    for (size_t i = 0; i < sizeof variants / sizeof variants[0]; ++i) {
        assert_int_equal(fingerprint_of(variants[i], nullptr), fingerprint_of(clean, nullptr));
    }
    char *const long_lines = text_format("#%100000s\n%s%5000s = 64 #%5000s\n", "a", clean, "size", "b");
    assert_int_equal(fingerprint_of(long_lines, nullptr), fingerprint_of(clean, nullptr));
    free(long_lines);
}

static void names_the_line_and_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"[class a]\n\nretaned = 1%\n",
         ":3: unknown key 'retaned'; the nearest is 'retained'. Valid: format, name"},
        {"[class a]\r\nsize = 32\r\nSIZE = 64\r\n", ":3: size is repeated from line 2"},
        {"[class a]\n[class A]\n", ":2: class 'A' is repeated from line 1"},
        {"[workload]\n[class a]\n[workload]\n", ":3: [workload] is repeated from line 1"},
        {"[klass a]\n", ":1: unknown section [klass a]"},
        {"[class a\n", ":1: the section's name lacks its ']'"},
        {"[class a] size = 9\n", ":1: 'size = 9' follows"},
        {"size = 32\n[class a]\n", ":1: 'size' comes before [workload]"},
        {"[class a]\nframes = 3\n", ":2: frames belongs in [workload]"},
        {"[class a]\nsize 32\n", ":2: expected KEY = VALUE"},
        {"[class a]\nsize =\n", ":2: size: '' is not a size"},
        {"[workload]\nformat = 3\nnew_key = 1\n", ":2: format: '3' is past the limit of 2"},
        {"[workload]\ncreates_per_frame = 1,000\n[class a]\n", ":2: creates_per_frame: '1,000' has a comma"},
        {"[class a]\nretained = 0,5\n", ":2: retained: '0,5' has a comma"},
        {"[class a]\nretained = 10\n", ":2: retained: '10' is past the limit of 1; write 10% or 0.1"},
        {"[class a]\nmake = malloc\n", ":2: make: 'malloc' is not one of create, new, manual"},
        {"[workload]\nname = gr\xF6\xDF"
         "e\n",
         "is not UTF-8"},
        {"[workload]\nname = a\x1b[0m\n", ":2: name: 'a?[0m' has a control character"},
        {"", "no [class NAME] section"},
        {"[class a]\nshare = 0\n", "every class has share 0"},
        {"[workload]\ncreates_per_frame = 0\n[class a]\n", "it makes no objects"},
        {"[class a]\nchildren = 1\n", ":1: class 'a': it has children, but no key 'child'"},
        {"[class a]\nchildren = 1\nchild = b\n", ":1: class 'a': unknown class 'b'"},
        {"[class a]\nchildren = 1\nchild = a\n", "go round in a circle"},
        {"[class a]\nside_allocations = 1\nfinalizer = no\n", "needs a finalizer"},
        {"[class a]\nchild = b x2, c\n[class b]\n", ":1: class 'a': unknown class 'c'"},
        {"[class a]\nchild = b x2.5\n[class b]\n", ":1: class 'a': '2.5' is not a whole number"},
        {"[class a]\nchild = b x2\n[class b]\nchild = c, a\n[class c]\n", "go round in a circle"},
        {"[class a]\n[phase p]\n[phase P]\n", ":3: phase 'P' is repeated from line 2"},
        {"[class a]\n[phase p]\nclasses = b\n", ":2: phase 'p': unknown class 'b'"},
        {"[class a]\n[phase p]\nclasses = a, A\n", ":2: phase 'p': classes: 'a' is listed twice"},
        {"[class a]\n[class b]\nshare = 0\n[phase p]\nclasses = b\n",
         ":4: phase 'p': every class has share 0"},
        {"[class a]\n[phase p]\nsize = 9\n", ":3: size belongs in [workload] or in a class, not in a phase"},
        {"[class a]\nduration = 9\n", ":2: duration belongs in [workload] or in a phase, not in a class"},
        {"[workload]\nduration = 2M\n[class a]\n[phase p]\n[phase q]\n",
         "the phases together are past the limit"},
        {"[workload]\npacing = fast\n", ":2: pacing: 'fast' is not a frame rate"},
        {"[workload]\npacing = 0.001\n[class a]\n", "past the limit of 3600 s"},
        {"[class a]\nsize = 65MB\n", ":2: size: '65MB' is past the limit"},
        {"[workload]\ncreates_per_frame = 11M\n", ":2: creates_per_frame: '11M' is past the limit"},
        {"[class a]\nchildren = 20k\nchild = b\n[class b]\n", "objects in one frame are past the limit"},
        {"[class a]\nsize = 1MB\nretained = 1\n", "GB of live memory, past the limit of 16 GB"},
        {"[workload]\ncreates_per_frame = 5M\nframes = 1M\n[class a]\n", "past the limit of 3600 s"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; ++i) {
        workload loaded;
        problem why;
        assert_false(load_text(&loaded, cases[i][0], &why));
        assert_says(&why, cases[i][1]);
    }
}

static void refuses_utf16_and_huge_files(void **state) {
    (void)state;
    workload loaded;
    problem why;
    assert_false(load_bytes(&loaded, "\xFF\xFE[\0w\0", 6, nullptr, &why));
    assert_says(&why, "UTF-16");
    char *const huge = text_format("%s#%*s", clean, LIMIT_WORKLOAD_FILE_BYTES, "");
    assert_false(load_text(&loaded, huge, &why));
    assert_says(&why, "past the limit of 1048576 bytes");
    free(huge);
}

static void settings_reach_every_class_or_one(void **state) {
    (void)state;
    workload loaded = must_load(clean, &(workload_setting){"size", "128"});
    assert_true(loaded.classes[0].size == 128 && loaded.classes[1].size == 128);
    workload_free(&loaded);
    loaded = must_load(clean, &(workload_setting){"gun.size", "128"});
    assert_true(loaded.classes[0].size == 4096 && loaded.classes[1].size == 128);
    assert_int_not_equal(loaded.fingerprint, fingerprint_of(clean, nullptr));
    workload_free(&loaded);

    static const char *const refused[][2] = {{"gnu.size", "unknown class 'gnu'"},
                                             {"gun.frames", "not set class by class"},
                                             {"name", "cannot be varied"}};
    for (size_t i = 0; i < sizeof refused / sizeof refused[0]; ++i) {
        problem why;
        assert_false(
            load_bytes(&loaded, clean, strlen(clean), &(workload_setting){refused[i][0], "32"}, &why));
        assert_says(&why, refused[i][1]);
    }
}

static void settings_reach_every_phase_or_one_and_the_description(void **state) {
    (void)state;
    static const char text[] = "[workload]\ndescription = 10 a frame\ncreates_per_frame = 10\n[class a]\n"
                               "[phase menu]\nduration = 7\n[phase level]\nduration = 30\n";
    workload loaded = must_load(text, &(workload_setting){"creates_per_frame", "5"});
    assert_true(loaded.phases[0].creates_per_frame == 5 && loaded.phases[1].creates_per_frame == 5);
    assert_true(loaded.warmup_frames == 37 && loaded.frames % 37 == 0);
    workload_free(&loaded);
    loaded = must_load(text, &(workload_setting){"level.creates_per_frame", "5"});
    assert_true(loaded.phases[0].creates_per_frame == 10 && loaded.phases[1].creates_per_frame == 5);
    assert_string_equal(loaded.description, "10 a frame; changed here to have level.creates_per_frame = 5");
    assert_int_not_equal(loaded.fingerprint, fingerprint_of(text, nullptr));
    workload_free(&loaded);
}

static void reads_lists_and_frame_rates_as_people_write_them(void **state) {
    (void)state;
#define WITH(pacing, child)                                                                                  \
    "[workload]\npacing = " pacing "\n[class b]\n[class box]\n[class a]\nchild = " child
    const uint64_t plain = fingerprint_of(WITH("59.94Hz", "b x2, box"), nullptr);
    assert_int_equal(fingerprint_of(WITH("59.94 fps", "B X 2 ,box x1,"), nullptr), plain);
    assert_int_not_equal(fingerprint_of(WITH("60", "b x2, box"), nullptr), plain);
    assert_int_not_equal(fingerprint_of(WITH("59.94Hz", "b, box x2"), nullptr), plain);
}

static void format_1_keeps_its_names_and_its_idle_child_key(void **state) {
    (void)state;
    workload loaded = must_load(
        "[class a]\nchildren = 3\nchild = map<int, b> x2\n[class map<int, b> x2]\nchild = a\n", nullptr);
    assert_true(loaded.classes[0].child_kind_count == 1 && loaded.classes[0].child_kinds[0].times == 3);
    assert_int_equal(loaded.classes[1].child_kind_count, 0);
    workload_free(&loaded);
}

/* A file in format 1, with every key. It must open in every later release. */
static void opens_format_1(void **state) {
    (void)state;
    workload loaded;
    problem why;
    assert_true(workload_load(&loaded, "format-1.ini", nullptr, 0, &why));
    assert_int_equal(loaded.class_count, 3);
    assert_int_equal(loaded.phases[0].burst_creates, 30);
    assert_int_equal(loaded.draw_bytes, 64 << 10);
    assert_int_equal(loaded.classes[0].side_size, 100);
    assert_true(loaded.classes[0].child_kinds[0].index == 1 && loaded.classes[0].child_kinds[0].times == 3);
    assert_true(loaded.phase_count == 1 && loaded.phases[0].pool_every == 7 &&
                loaded.phases[0].teardown_every == 20);
    assert_true(loaded.warmup_frames == 3 && loaded.frames == 40 && loaded.frames_per_second == 0);
    assert_true(loaded.classes[2].lifetime == WORKLOAD_UNBOUNDED);
    workload_free(&loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_keys_and_defaults),
        cmocka_unit_test(reads_files_as_people_write_them),
        cmocka_unit_test(names_the_line_and_the_cause),
        cmocka_unit_test(refuses_utf16_and_huge_files),
        cmocka_unit_test(settings_reach_every_class_or_one),
        cmocka_unit_test(settings_reach_every_phase_or_one_and_the_description),
        cmocka_unit_test(reads_lists_and_frame_rates_as_people_write_them),
        cmocka_unit_test(format_1_keeps_its_names_and_its_idle_child_key),
        cmocka_unit_test(opens_format_1)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
