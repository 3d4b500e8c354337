/* The checked build names each mistake at the call that makes it: the last call of each function here. */
#include "child.h"

#include <pthread.h>
#include <signal.h>

static const autopool_class sprite = {"Sprite", 64, NULL};

static void create_then_release(autopool *pool) {
    autopool_release(pool, autopool_create(pool, &sprite));
}

static void create_then_autorelease(autopool *pool) {
    autopool_autorelease(pool, autopool_create(pool, &sprite));
}

static void release_what_an_outer_pool_holds(autopool *pool) {
    void *const object = autopool_create(pool, &sprite);
    autopool_push(pool, NULL);
    autopool_retain(pool, object);
    autopool_release(pool, object);
    autopool_release(pool, object);
}

static void discard_what_a_pool_holds(autopool *pool) {
    autopool_discard(pool, autopool_create(pool, &sprite));
}

/* The later frames would reuse its memory, if the backend had its way. */
static void *kept_without_retain(autopool *pool) {
    void *const kept = autopool_create(pool, &sprite);
    for (size_t frame = 0; frame < 100; ++frame) {
        autopool_drain(pool);
        autopool_create(pool, &sprite);
    }
    return kept;
}

static void retain_the_dead(autopool *pool) {
    autopool_retain(pool, kept_without_retain(pool));
}

static void release_the_dead(autopool *pool) {
    autopool_release(pool, kept_without_retain(pool));
}

static void autorelease_the_dead(autopool *pool) {
    autopool_autorelease(pool, kept_without_retain(pool));
}

static void count_the_dead(autopool *pool) {
    autopool_count(pool, kept_without_retain(pool));
}

static void release_null(autopool *pool) {
    autopool_release(pool, NULL);
}

static autopool *main_pool;

static void on_a_loader_thread(autopool *pool, void *(*work)(void *), void *object) {
    pthread_t thread;
    main_pool = pool;
    pthread_create(&thread, NULL, work, object);
    pthread_join(thread, NULL);
}

static void *create_there(void *unused) {
    (void)unused;
    return autopool_create(main_pool, &sprite);
}

static void *release_there(void *object) {
    autopool_release(main_pool, object);
    return NULL;
}

static void *drain_there(void *unused) {
    autopool_drain(main_pool);
    return unused;
}

static void create_on_a_loader(autopool *pool) {
    on_a_loader_thread(pool, create_there, NULL);
}

static void release_on_a_loader(autopool *pool) {
    on_a_loader_thread(pool, release_there, autopool_new(pool, &sprite));
}

static void drain_on_a_loader(autopool *pool) {
    on_a_loader_thread(pool, drain_there, NULL);
}

static void release_into_another_autopool(autopool *pool) {
    autopool_release(autopool_open(), autopool_new(pool, &sprite));
}

static void retain_before_adopting(autopool *pool) {
    autopool_retain(pool, autopool_new_detached(&sprite, 8));
}

static void adopt_what_is_not_detached(autopool *pool) {
    autopool_adopt(pool, autopool_new(pool, &sprite));
}

static void discard_without_the_pool(autopool *pool) {
    autopool_discard(NULL, autopool_new(pool, &sprite));
}

static void drain_with_finalizer(autopool *pool, void (*finalize)(autopool *, void *)) {
    const autopool_class type = {"Sprite", 8, finalize};
    autopool_create(pool, &type);
    autopool_drain(pool);
}

static void drain_again(autopool *pool, void *object) {
    (void)object;
    autopool_drain(pool);
}

static void push_only(autopool *pool, void *object) {
    (void)object;
    autopool_push(pool, NULL);
}

static void finalizer_retains_itself(autopool *pool) {
    drain_with_finalizer(pool, autopool_retain);
}

static void finalizer_drains(autopool *pool) {
    drain_with_finalizer(pool, drain_again);
}

static void finalizer_forgets_to_pop(autopool *pool) {
    drain_with_finalizer(pool, push_only);
}

static void each_mistake_is_named(void **state) {
    (void)state;
    static const struct {
        void (*make)(autopool *pool);
        const char *message;
        const char *subject;
    } mistakes[] = {
        {create_then_release, "autopool_release: over-release", "Sprite"},
        {create_then_autorelease, "autopool_autorelease: over-autorelease", "Sprite"},
        {release_what_an_outer_pool_holds, "autopool_release: over-release", "Sprite"},
        {discard_what_a_pool_holds, "autopool_discard: over-release", "Sprite"},
        {retain_the_dead, "autopool_retain: dead object", "Sprite"},
        {release_the_dead, "autopool_release: dead object", "Sprite"},
        {autorelease_the_dead, "autopool_autorelease: dead object", "Sprite"},
        {count_the_dead, "autopool_count: dead object", "Sprite"},
        {release_null, "autopool_release: ", "no object"},
        {create_on_a_loader, "autopool_create: wrong thread", "Sprite"},
        {release_on_a_loader, "autopool_release: wrong thread", "Sprite"},
        {drain_on_a_loader, "autopool_drain: wrong thread", "belongs to thread"},
        {release_into_another_autopool, "autopool_release: wrong thread or pool", "Sprite"},
        {retain_before_adopting, "autopool_retain: the object has not been adopted", "Sprite"},
        {adopt_what_is_not_detached, "autopool_adopt: the object already belongs", "Sprite"},
        {discard_without_the_pool, "autopool_discard: the object is not detached", "Sprite"},
        {finalizer_retains_itself, "autopool_retain: dead object: its finalizer is running", "Sprite"},
        {finalizer_drains, "autopool_drain: a finalizer drains", "being drained"},
        {finalizer_forgets_to_pop, "finalizer: its pushes and pops do not match", "Sprite"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof mistakes[0]; ++i) {
        const outcome result = run_in_child(mistakes[i].make);
        assert_printed(&result, mistakes[i].message);
        assert_printed(&result, mistakes[i].subject);
        assert_true(WIFSIGNALED(result.status) && WTERMSIG(result.status) == SIGABRT);
    }
}

static void leave_a_cycle(autopool *pool) {
    static const autopool_class action = {"Action", 8, NULL};
    static const autopool_class unnamed = {NULL, 8, NULL};
    autopool_retain(pool, autopool_create(pool, &action));
    autopool_retain(pool, autopool_create(pool, &sprite));
    autopool_create(pool, &action);
    autopool_new(pool, &unnamed);
    autopool_new(pool, &sprite);
    _exit((int)autopool_close(pool));
}

static void close_lists_the_living_by_class(void **state) {
    (void)state;
    const outcome result = run_in_child(leave_a_cycle);
    assert_string_equal(result.errors,
                        "autopool: autopool_close: 4 still alive\n  2 Sprite\n  1 Action\n  1 unnamed\n");
    assert_int_equal(WEXITSTATUS(result.status), 4);
}

static void leave_many_classes(autopool *pool) {
    enum { CLASSES = 20000 };
    static autopool_class classes[CLASSES];
    for (size_t i = 0; i < CLASSES; ++i) {
        classes[i] = (autopool_class){i == 777 ? "Most" : "Other", 8, NULL};
        autopool_new(pool, &classes[i]);
    }
    autopool_new(pool, &classes[777]);
    autopool_close(pool);
}

static void close_tells_many_classes_apart(void **state) {
    (void)state;
    const outcome result = run_in_child(leave_many_classes);
    assert_printed(&result, "20001 still alive\n  2 Most\n  1 Other\n  1 Other\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_mistake_is_named),
                                       cmocka_unit_test(close_lists_the_living_by_class),
                                       cmocka_unit_test(close_tells_many_classes_apart)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
