/* Making, counting and freeing one object. */
#include "contract.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const autopool_class plain = {"Plain", 24, NULL};

static void describes_itself(autopool *pool) {
    const autopool_description about = autopool_describe();
    CHECK(about.name != NULL && strcmp(about.name, options.backend) == 0);
    CHECK(about.summary != NULL && about.drain_order != NULL);
    CHECK(about.header_bytes % AUTOPOOL_ALIGNMENT == 0);
    CHECK(autopool_depth(pool) == 1 && !autopool_is_draining(pool));
}

static void last_release_finalizes(autopool *pool) {
    enum { RETAINS = 70000 };
    size_t deaths = 0;
    probe *const object = probe_new(pool, &deaths);
    for (size_t count = 1; count <= RETAINS; ++count) {
        CHECK(autopool_count(pool, object) == count);
        autopool_retain(pool, object);
    }
    autopool_drain(pool);
    for (size_t count = RETAINS + 1; count > 0; --count) {
        CHECK(deaths == 0 && autopool_count(pool, object) == count);
        autopool_release(pool, object);
    }
    CHECK(deaths == 1);
}

static void try_size(autopool *pool, size_t size) {
    const autopool_class type = {"Sized", size, NULL};
    void *const objects[] = {
        stamp(autopool_new(pool, &type), size, 0), stamp(autopool_new_sized(pool, &plain, size), size, 1),
        stamp(autopool_create(pool, &type), size, 2), stamp(autopool_create(pool, &type), size, 3)};
    CHECK(objects[0] != objects[1] && objects[2] != objects[3]);
    autopool_retain(pool, objects[2]);
    autopool_retain(pool, objects[3]);
    autopool_drain(pool);
    for (size_t i = 0; i < LENGTH(objects); ++i) {
        CHECK(has_stamp(objects[i], size, i) && autopool_count(pool, objects[i]) == 1);
        autopool_release(pool, objects[i]);
    }
}

static void any_size_is_aligned_and_whole(autopool *pool) {
    for (size_t size = 0; size <= 4200; ++size) {
        try_size(pool, size);
    }
    for (size_t power = 1 << 13; power <= 1 << 20; power *= 2) {
        for (size_t size = power - 135; size <= power + 33; size += 8) {
            try_size(pool, size);
        }
        try_size(pool, power);
    }
}

static void impossible_sizes_are_refused(autopool *pool) {
    for (size_t short_by = 0; short_by < 200000; short_by += 1 + short_by / 8) {
        const autopool_class type = {"Huge", SIZE_MAX - short_by, NULL};
        CHECK(autopool_new(pool, &type) == NULL && autopool_create(pool, &type) == NULL);
        CHECK(autopool_new_sized(pool, &plain, type.size) == NULL);
        CHECK(autopool_new_detached(&plain, type.size) == NULL);
    }
}

static void survivors_stay_whole(autopool *pool) {
    enum { FRAMES = 100, PER_FRAME = 1000 };
    static const autopool_class sprite = {"Sprite", 536, NULL};
    void *kept[FRAMES];
    for (size_t frame = 0; frame < FRAMES; ++frame) {
        for (size_t i = 0; i < PER_FRAME; ++i) {
            void *const object = stamp(autopool_create(pool, &sprite), sprite.size, frame);
            if (i == frame * 7) {
                autopool_retain(pool, kept[frame] = object);
            }
        }
        autopool_drain(pool);
    }
    for (size_t frame = 0; frame < FRAMES; ++frame) {
        CHECK(has_stamp(kept[frame], sprite.size, frame));
        autopool_release(pool, kept[frame]);
    }
}

static void discard_does_not_finalize(autopool *pool) {
    size_t deaths = 0;
    autopool_discard(pool, probe_new(pool, &deaths));
    probe *const drained = probe_create(pool, &deaths);
    autopool_retain(pool, drained);
    autopool_retain(pool, drained);
    autopool_drain(pool);
    autopool_discard(pool, drained);
    autopool_discard(NULL, stamp(autopool_new_detached(&probe_class, 700000), 700000, 0));
    autopool_drain(pool);
    CHECK(deaths == 0);
}

static void *new_detached(autopool *pool, const autopool_class *type) {
    (void)pool;
    return autopool_new_detached(type, type->size);
}

static void *load(void *deaths) {
    return probe_make(new_detached, NULL, deaths, NULL, NULL);
}

static void *on_another_thread(void *(*work)(void *), void *argument) {
    pthread_t thread;
    void *result = NULL;
    CHECK(pthread_create(&thread, NULL, work, argument) == 0 && pthread_join(thread, &result) == 0);
    return result;
}

static void a_loader_hands_over(autopool *pool) {
    size_t deaths = 0;
    probe *const loaded = on_another_thread(load, &deaths);
    autopool_adopt(pool, loaded);
    CHECK(autopool_count(pool, loaded) == 1 && autopool_autorelease(pool, loaded) == loaded);
    autopool_drain(pool);
    CHECK(deaths == 1);
}

static void *claim_and_drain(void *pool) {
    autopool_claim(pool);
    autopool_drain(pool);
    return NULL;
}

static void a_pool_moves_between_threads(autopool *pool) {
    size_t deaths = 0;
    probe_create(pool, &deaths);
    on_another_thread(claim_and_drain, pool);
    autopool_claim(pool);
    CHECK(deaths == 1);
}

/* For a sanitizer: a backend that remembers a class may not read it once its objects are gone. */
static void a_class_need_not_outlive_the_pool(autopool *pool) {
    size_t deaths = 0;
    for (size_t round = 0; round < 300; ++round) {
        autopool_class *const type = malloc(sizeof *type);
        CHECK(type != NULL);
        *type = (autopool_class){NULL, sizeof(probe) + round % 5 * 24, probe_class.finalize};
        for (size_t i = 0; i < 50; ++i) {
            *(probe *)stamp(autopool_create(pool, type), type->size, i) = (probe){.deaths = &deaths};
        }
        autopool_drain(pool);
        free(type);
        CHECK(deaths == (round + 1) * 50);
    }
}

void object_cases(void) {
    RUN(describes_itself);
    RUN(last_release_finalizes);
    RUN(any_size_is_aligned_and_whole);
    RUN(impossible_sizes_are_refused);
    RUN(survivors_stay_whole);
    RUN(discard_does_not_finalize);
    RUN(a_loader_hands_over);
    RUN(a_pool_moves_between_threads);
    RUN(a_class_need_not_outlive_the_pool);
}
