/* That a workload does what its keys say. */
#include "tests/unit.h"
#include "tests/workloads/loading.h"
#include "workloads/allocation.h"
#include "workloads/synthetic/play.h"
#include "workloads/synthetic/play_visits.h"

#include <sys/mman.h>
#include <unistd.h>

enum { OBJECT_BYTES = 4096, FRAMES = 60 };

typedef struct observed {
    uint64_t creates[FRAMES];
    double alive_at_draw[FRAMES]; /* in objects, from the bytes held */
    double alive_after_drain[FRAMES];
    uint64_t checksum;
} observed;

static observed observe(const char *keys, uint64_t seed) {
    char *const text =
        text_format("[workload]\nwarmup_frames = 0\nframes = %d\nsize = %d\n%s", FRAMES, OBJECT_BYTES, keys);
    workload loaded;
    problem why;
    assert_true(load_text(&loaded, text, &why));
    const scenario *const played = synthetic_scenario(&loaded, seed);
    observed seen;
    played->start();
    autopool *const pool = autopool_open();
    for (uint32_t frame = 0; frame < FRAMES; ++frame) {
        scenario_prepare(played, pool, frame);
        seen.creates[frame] = played->update(pool, frame);
        seen.alive_at_draw[frame] = (double)autopool_bytes_held(pool) / OBJECT_BYTES;
        autopool_drain(pool);
        seen.alive_after_drain[frame] = (double)autopool_bytes_held(pool) / OBJECT_BYTES;
    }
    played->finish(pool);
    assert_int_equal(autopool_close(pool), 0);
    seen.checksum = played->checksum();
    workload_free(&loaded);
    free(text);
    return seen;
}

/* The checked build's records and the backend's pages come on top. */
static void assert_about(double objects, double expected) {
    if (objects < 0.9 * expected || objects > 1.15 * expected + 60) {
        fail_msg("%.0f objects, not about %.0f", objects, expected);
    }
}

static void the_scene_settles_at_creates_times_share_times_lifetime(void **state) {
    (void)state;
    const observed seen = observe("creates_per_frame = 400\n[class a]\nretained = 25%\nlifetime = 20\n", 1);
    assert_int_equal(seen.creates[0], 400);
    assert_about(seen.alive_after_drain[FRAMES - 1], 2000);
    assert_about(seen.alive_at_draw[FRAMES - 1], 2300);
}

static void shares_are_weights(void **state) {
    (void)state;
    const observed seen =
        observe("creates_per_frame = 2000\n[class a]\nshare = 3\n[class b]\nshare = 1\nsize = 8KB\n", 1);
    assert_about(seen.alive_at_draw[0], 2500);
}

static void bursts_build_trees_and_teardown_drops_them(void **state) {
    (void)state;
    const observed seen =
        observe("creates_per_frame = 1\nburst_every = 30\nburst_creates = 2\nteardown_every = 10\n"
                "[class root]\nshare = 0\nburst_share = 1\nchildren = 499\nchild = leaf\nretained = "
                "1\nlifetime = forever\n"
                "[class leaf]\n",
                1);
    assert_int_equal(seen.creates[29], 1);
    assert_int_equal(seen.creates[30], 1001);
    assert_about(seen.alive_after_drain[39], 1000);
    assert_about(seen.alive_after_drain[40], 0);
}

static void nested_pools_and_manual_release_leave_nothing_to_drain(void **state) {
    (void)state;
    assert_about(observe("[class a]\n", 1).alive_at_draw[0], 1000);
    assert_about(observe("pool_every = 30\n[class a]\n", 1).alive_at_draw[0], 0);
    assert_about(observe("[class a]\nmake = manual\n", 1).alive_at_draw[0], 0);
}

static void the_checksum_follows_the_work_and_not_the_way(void **state) {
    (void)state;
#define KEPT "creates_per_frame = 50\n[class a]\nretained = 20%\nlifetime = 9\n"
    const uint64_t plain = observe(KEPT, 1).checksum;
    assert_int_equal(observe(KEPT "make = create\n", 1).checksum, plain);
    assert_int_equal(observe(KEPT "make = manual\ntraffic = 2\n", 1).checksum, plain);
    assert_int_equal(observe("pool_every = 4\nscene_traffic = 0\n" KEPT "autoreleases = 3\n", 1).checksum,
                     plain);
    assert_int_not_equal(observe(KEPT, 2).checksum, plain);
    assert_int_not_equal(observe("update = off\n" KEPT, 1).checksum, plain);
    assert_int_not_equal(observe(KEPT "finalizer = no\n", 1).checksum, plain);
}

static void a_class_makes_each_kind_of_child(void **state) {
    (void)state;
    const observed seen = observe("format = 2\ncreates_per_frame = 100\nshare = 0\n"
                                  "[class a]\nshare = 1\nchild = b x2, c\nchildren = 2\n"
                                  "[class b]\n[class c]\nsize = 8KB\nchild = b\n",
                                  1);
    assert_int_equal(seen.creates[0], 100 * (1 + 2 * (2 + 2)));
    assert_about(seen.alive_at_draw[0], 100 * (1 + 2 * (2 + 3)));
}

static size_t allocations, allocated_bytes;

static void *count_allocation(size_t bytes) {
    allocations += 1;
    allocated_bytes += bytes;
    return malloc(bytes);
}

/* An object of 32 bytes has room for one pointer. */
static void a_class_makes_just_the_allocations_that_it_states(void **state) {
    (void)state;
    played_allocation.allocate_bytes = count_allocation;
    for (size_t stated = 0; stated <= 4; ++stated) {
        char *const keys = text_format("creates_per_frame = 1\n[class a]\nsize = 32\nside_size = 40\n"
                                       "side_allocations = %zu\ntemporary_allocations = 1\n",
                                       stated);
        allocations = allocated_bytes = 0;
        observe(keys, 1);
        assert_int_equal(allocations, FRAMES * (stated + 1));
        assert_int_equal(allocated_bytes, allocations * 40);
        free(keys);
    }
    played_allocation.allocate_bytes = malloc;
}

static void a_visit_touches_the_stated_lines_within_the_body(void **state) {
    (void)state;
    assert_int_equal(object_body_bytes(1328), 1312);
    const visit_pattern sprite = visit_pattern_of(1312, 640, 128);
    assert_true(sprite.words == 10 && sprite.written_words == 2 && sprite.stride >= 2 * CACHE_LINE_BYTES);
    assert_int_equal(visit_pattern_of(1312, 0, VISIT_AUTO).words, 0);
    for (size_t size = 1; size < 3000; ++size) {
        const size_t body = object_body_bytes(size);
        const visit_pattern all = visit_pattern_of(body, size, VISIT_AUTO);
        assert_true((all.words - 1U) * (size_t)all.stride + OBJECT_WORD_BYTES <= body);
    }
}

static void a_fill_writes_its_bytes_and_no_others(void **state) {
    (void)state;
    enum { MOST = 5000, MARGIN = 64 };
    for (size_t bytes = 16; bytes <= MOST; ++bytes) {
        char memory[MARGIN + MOST + MARGIN] = {0};
        char expected[sizeof memory] = {0};
        object_fill(memory + MARGIN, fill_plan_of(bytes));
        memset(expected + MARGIN, OBJECT_FILL_BYTE, bytes);
        assert_int_equal(memcmp(memory, expected, sizeof memory), 0);
    }
}

/* With a word in each page of fresh memory, the pages that are resident show which words were touched. A
 * word that is only read lies in a page that cannot be written. */
static void each_class_is_visited_whole_whatever_its_shape(void **state) {
    (void)state;
    enum { CLASSES = 80 };
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    static game_class classes[CLASSES];
    for (size_t i = 0; i < CLASSES; ++i) {
        classes[i].pattern = (visit_pattern){(uint32_t)page, (uint16_t)i, (uint16_t)(i / 2)};
    }
    visits_prepare(classes, CLASSES);
    for (uint32_t words = 0; words < CLASSES; ++words) {
        void *const body =
            mmap(nullptr, CLASSES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        madvise(body, CLASSES * page, MADV_NOHUGEPAGE);
        mprotect((char *)body + words / 2 * page, (CLASSES - words / 2) * page, PROT_READ);
        visit_scene(classes, &(held_object){.object = body, .class_index = words}, 1);
        unsigned char is_resident[CLASSES];
        assert_int_equal(mincore(body, CLASSES * page, is_resident), 0);
        for (size_t i = 0; i < CLASSES; ++i) {
            assert_int_equal(is_resident[i] & 1, i < words);
        }
        munmap(body, CLASSES * page);
    }
}

/* Each object's tag is another power of 4, so the sum of the tags tells how often each was visited. */
static void each_child_is_visited_once(void **state) {
    (void)state;
    enum { ROOT, MIDDLE, LEAF, UNREAD, CLASSES, OBJECTS = 10 };
    static const listed_class of_root[] = {{MIDDLE, 2}, {UNREAD, 1}, {LEAF, 0}}, of_middle[] = {{LEAF, 2}};
    static game_class classes[CLASSES] = {
        [ROOT] = {.children = 3, .child_kind_count = 3, .child_kinds = of_root},
        [MIDDLE] = {.children = 2, .child_kind_count = 1, .child_kinds = of_middle}};
    for (size_t i = 0; i < CLASSES; ++i) {
        classes[i].index = (uint16_t)i;
        classes[i].pattern.words = i != UNREAD;
    }
    game_object *objects[OBJECTS];
    for (size_t i = 0; i < OBJECTS; ++i) {
        objects[i] = or_exit(calloc(1, sizeof(game_object) + 3 * sizeof(void *)));
        objects[i]->tag = UINT64_C(1) << 2 * i;
    }
    static const size_t parents[] = {0, 0, 0, 1, 1, 2, 2}, places[] = {0, 1, 2, 0, 1, 0, 1};
    for (size_t i = 0; i < sizeof parents / sizeof parents[0]; ++i) {
        objects[parents[i]]->parts[places[i]] = objects[i + 1];
    }
    visits_prepare(classes, CLASSES);
    held_object scene[] = {{.object = objects[8], .class_index = LEAF},
                           {.object = objects[0], .class_index = ROOT},
                           {.object = objects[9], .class_index = LEAF}};
    assert_int_equal(visit_scene(classes, scene, 3), 0x55555 - objects[3]->tag);
    for (size_t i = 0; i < OBJECTS; ++i) {
        free(objects[i]);
    }
}

static void children_are_found_in_the_table_of_a_parent_that_is_not_read(void **state) {
    (void)state;
    enum { PARENT, LONG, SHORT, UNREAD, CLASSES, WORDS = 9 };
    static const listed_class kinds[] = {{LONG, 1}, {UNREAD, 1}, {SHORT, 2}};
    static game_class classes[CLASSES] = {[PARENT] = {.children = 4,
                                                      .side_allocations = 1,
                                                      .has_parts_table = true,
                                                      .child_kind_count = 3,
                                                      .child_kinds = kinds},
                                          [LONG] = {.pattern = {OBJECT_WORD_BYTES, WORDS, 0}},
                                          [SHORT] = {.pattern = {0, 1, 1}}};
    uint64_t first[WORDS] = {1}, second = 4, third = 16;
    void *table[] = {nullptr, first, nullptr, &second, &third};
    game_object *const parent = or_exit(calloc(1, sizeof *parent + sizeof(void *)));
    parent->tag = 64;
    parent->parts[0] = (void *)table;
    visits_prepare(classes, CLASSES);
    assert_int_equal(visit_scene(classes, &(held_object){.object = parent, .class_index = PARENT}, 1),
                     1 + 4 + 16);
    free(parent);
}

static void every_key_at_once_is_no_misuse(void **state) {
    (void)state;
    static const char *const paths[] = {"format-1.ini", "format-2.ini"};
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; ++i) {
        workload loaded;
        problem why;
        assert_true(workload_load(&loaded, paths[i], nullptr, 0, &why));
        assert_int_equal(scenario_play(synthetic_scenario(&loaded, 1)), 0);
        workload_free(&loaded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scene_settles_at_creates_times_share_times_lifetime),
        cmocka_unit_test(shares_are_weights),
        cmocka_unit_test(bursts_build_trees_and_teardown_drops_them),
        cmocka_unit_test(nested_pools_and_manual_release_leave_nothing_to_drain),
        cmocka_unit_test(the_checksum_follows_the_work_and_not_the_way),
        cmocka_unit_test(a_class_makes_each_kind_of_child),
        cmocka_unit_test(a_class_makes_just_the_allocations_that_it_states),
        cmocka_unit_test(a_visit_touches_the_stated_lines_within_the_body),
        cmocka_unit_test(a_fill_writes_its_bytes_and_no_others),
        cmocka_unit_test(each_class_is_visited_whole_whatever_its_shape),
        cmocka_unit_test(each_child_is_visited_once),
        cmocka_unit_test(children_are_found_in_the_table_of_a_parent_that_is_not_read),
        cmocka_unit_test(every_key_at_once_is_no_misuse)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
