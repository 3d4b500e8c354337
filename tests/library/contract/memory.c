/* How much memory a backend holds, and when it gives it back. */
#include "allocator.h"
#include "contract.h"

#include "workloads/support/random.h"

#include <autopool/system.h>
#include <inttypes.h>
#include <string.h>

enum { SPIKE = 200000, SLACK_BYTES = 1 << 20 };

static const autopool_class sprite = {"Sprite", 200, NULL};

/* Also compares the backend's figure with the allocator's, which in a checked build includes dead objects. */
static size_t bytes_held(const autopool *pool) {
    const size_t claimed = autopool_bytes_held(pool);
    const size_t taken = allocator_now().bytes;
    CHECK(options.checked_build ||
          (claimed <= taken + taken / 4 && taken <= claimed + claimed / 4 + SLACK_BYTES));
    return claimed;
}

static void create_sprites(autopool *pool, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        CHECK(autopool_create(pool, &sprite) != NULL);
    }
}

/* The heap goes by the clock, and has tests of its own. */
static bool gives_back_by_frames(void) {
    return autopool_describe().adoption != AUTOPOOL_ADOPT_HEAP &&
           strstr(autopool_describe().summary, "keeps its memory") == NULL;
}

/* Under a sanitizer, the heap leaves the objects of freelist to malloc. */
static bool has_blocks(void) {
    return autopool_describe().adoption == AUTOPOOL_ADOPT_ALLOCATION ||
           (!autopool_system_has_sanitizer() && strcmp(options.backend, "freelist") == 0);
}

static void run_frames(autopool *pool, size_t frames, size_t sprites) {
    for (size_t frame = 0; frame < frames; ++frame) {
        create_sprites(pool, sprites);
        autopool_drain(pool);
    }
}

static void run_pushed_frames(autopool *pool, size_t frames, size_t sprites) {
    for (size_t frame = 0; frame < frames; ++frame) {
        CHECK(autopool_push(pool, "frame"));
        create_sprites(pool, sprites);
        autopool_pop(pool);
    }
}

static void check_recovery(autopool *pool, void (*run)(autopool *pool, size_t frames, size_t sprites)) {
    CHECK(bytes_held(pool) >= SPIKE * sprite.size);
    autopool_pop(pool);
    for (size_t frame = 0; frame < 200; ++frame) {
        const size_t before = bytes_held(pool);
        run(pool, 1, 100);
        /* No one frame pays for giving it all back. */
        CHECK(bytes_held(pool) + SPIKE * sprite.size / 10 > before || !has_blocks());
    }
    /* Keeping the array's capacity is the design of some backends that leave objects to malloc. */
    printf("%zu bytes held, ", bytes_held(pool));
    CHECK(bytes_held(pool) <= SLACK_BYTES + (has_blocks() ? 0 : sizeof(void *) * 2 * SPIKE) ||
          !gives_back_by_frames());
}

static void memory_returns_after_a_spike(autopool *pool) {
    create_sprites(pool, SPIKE);
    check_recovery(pool, run_frames);
}

static void memory_returns_when_each_frame_is_a_push_and_a_pop(autopool *pool) {
    CHECK(autopool_push(pool, "frame"));
    create_sprites(pool, SPIKE);
    check_recovery(pool, run_pushed_frames);
}

static void many_pops_in_a_frame_are_not_frames(autopool *pool) {
    for (size_t frame = 0; frame < 3; ++frame) {
        run_pushed_frames(pool, 1000, 10);
        run_frames(pool, 1, 10000);
    }
    const uint64_t requests = allocator_now().requests;
    run_pushed_frames(pool, 1000, 10);
    run_frames(pool, 1, 10000);
    CHECK(allocator_now().requests == requests || !has_blocks() || options.checked_build);
}

static void memory_returns_after_a_spike_in_a_nested_pool(autopool *pool) {
    CHECK(autopool_push(pool, "loading"));
    for (size_t i = 0; i < SPIKE; ++i) {
        CHECK(autopool_autorelease(pool, stamp(autopool_new(pool, &sprite), sprite.size, i)) != NULL);
    }
    check_recovery(pool, run_frames);
}

/* As when a level loads. An arena pins the whole spike, by design. */
static void survivors_of_another_class_do_not_pin_a_spike(autopool *pool) {
    enum { KEPT = SPIKE / 20 };
    static const autopool_class node = {"Node", 288, NULL};
    static void *kept[KEPT];
    for (size_t i = 0; i < KEPT; ++i) {
        create_sprites(pool, SPIKE / KEPT);
        CHECK((kept[i] = autopool_new(pool, &node)) != NULL);
    }
    run_frames(pool, 200, 100);
    CHECK(bytes_held(pool) <= KEPT * node.size + (size_t)2 * SLACK_BYTES ||
          strcmp(options.backend, "slab") != 0 || options.checked_build);
    for (size_t i = 0; i < KEPT; ++i) {
        autopool_release(pool, kept[i]);
    }
}

static void a_nested_pool_bounds_a_loop(autopool *pool) {
    for (size_t i = 0; i < SPIKE / 100; ++i) {
        CHECK(autopool_push(pool, NULL));
        create_sprites(pool, 100);
        CHECK(bytes_held(pool) <= SLACK_BYTES);
        autopool_pop(pool);
    }
}

static void new_and_release_need_no_drain(autopool *pool) {
    for (size_t i = 0; i < SPIKE; ++i) {
        autopool_release(pool, stamp(autopool_new(pool, &sprite), sprite.size, i));
    }
    CHECK(bytes_held(pool) <= SLACK_BYTES);
}

static void equal_frames_reuse_their_blocks(autopool *pool) {
    run_frames(pool, 100, 3000);
    const uint64_t requests = allocator_now().requests;
    run_frames(pool, 100, 3000);
    /* Less than one request in ten frames. */
    CHECK(allocator_now().requests - requests < 10 || !has_blocks() || options.checked_build);
}

static void classes_cost_little_and_are_forgotten(autopool *pool) {
    static autopool_class classes[2000];
    for (size_t i = 0; i < LENGTH(classes); ++i) {
        classes[i] = sprite;
        CHECK(autopool_create(pool, &classes[i]) != NULL);
    }
    CHECK(bytes_held(pool) <= (size_t)4 * SLACK_BYTES);
    for (size_t i = 0; i < 100 * LENGTH(classes); ++i) {
        CHECK(autopool_create(pool, &classes[i / 100]) != NULL);
    }
    autopool_drain(pool);
    run_frames(pool, 200, 100);
    CHECK(bytes_held(pool) <= SLACK_BYTES || !has_blocks() || !gives_back_by_frames());
}

/* Random programs seldom catch a backend with its blocks exactly full. */
static void life_goes_on_after_memory_ran_out(autopool *pool) {
    static void *objects[SPIKE / 10];
    for (size_t count = 0; count < LENGTH(objects); ++count) {
        allocator_refuse(0, UINT64_MAX);
        void *object = autopool_new(pool, &sprite);
        for (size_t tries = 0; object == NULL && tries < 3; ++tries) {
            object = autopool_new(pool, &sprite);
        }
        allocator_refuse(0, 0);
        objects[count] = stamp(object != NULL ? object : autopool_new(pool, &sprite), sprite.size, count);
    }
    for (size_t i = 0; i < LENGTH(objects); ++i) {
        CHECK(has_stamp(objects[i], sprite.size, i));
        autopool_release(pool, objects[i]);
        create_sprites(pool, 2);
    }
}

/* A scene of fixed size, whose members are replaced at random. */
static void steady_frames_do_not_grow(autopool *pool) {
    enum { SCENE = 256, PER_FRAME = 50 };
    static const autopool_class classes[] = {
        {"String", 56, NULL}, {"Action", 136, NULL}, {"Node", 720, NULL}};
    const uint64_t frames = options.steps != 0 ? options.steps : 10000;
    random_source random = {options.seed};
    void *scene[SCENE];
    size_t peak[2] = {0};
    for (size_t i = 0; i < SCENE; ++i) {
        scene[i] = stamp(autopool_new(pool, &sprite), sprite.size, i);
    }
    for (uint64_t frame = 0; frame < frames; ++frame) {
        for (size_t i = 0; i < PER_FRAME; ++i) {
            void *const object = autopool_create(pool, &classes[random_below(&random, LENGTH(classes))]);
            CHECK(object != NULL);
            if (i % 10 == 0) {
                void **const member = &scene[random_below(&random, SCENE)];
                autopool_release(pool, *member);
                autopool_retain(pool, *member = object);
            }
        }
        size_t *const most = &peak[frame >= frames / 4];
        *most = bytes_held(pool) > *most ? bytes_held(pool) : *most;
        autopool_drain(pool);
    }
    printf("%" PRIu64 " frames, peak %zu bytes in the first quarter and %zu after, ", frames, peak[0],
           peak[1]);
    CHECK(peak[1] <= peak[0] + peak[0] / 4);
    for (size_t i = 0; i < SCENE; ++i) {
        autopool_release(pool, scene[i]);
    }
}

void memory_cases(void) {
    RUN(memory_returns_after_a_spike);
    RUN(memory_returns_after_a_spike_in_a_nested_pool);
    RUN(memory_returns_when_each_frame_is_a_push_and_a_pop);
    RUN(many_pops_in_a_frame_are_not_frames);
    RUN(a_nested_pool_bounds_a_loop);
    RUN(survivors_of_another_class_do_not_pin_a_spike);
    RUN(new_and_release_need_no_drain);
    RUN(equal_frames_reuse_their_blocks);
    RUN(classes_cost_little_and_are_forgotten);
    RUN(life_goes_on_after_memory_ran_out);
    RUN(steady_frames_do_not_grow);
}
