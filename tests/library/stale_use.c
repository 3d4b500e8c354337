/* AddressSanitizer sees a dead object being used, also where the backend keeps its memory. */
#include "child.h"

static void finalize_nothing(autopool *pool, void *object) {
    (void)pool;
    (void)object;
}

static const autopool_class classes[] = {{"Plain", 40, NULL},
                                         {"Sprite", 1328, finalize_nothing},
                                         {"Mesh", 16000, NULL},
                                         {"Texture", 100000, finalize_nothing}};
static const autopool_class *type;

/* Its neighbours live, so that no whole block falls free. */
static volatile char *make_among_the_living(autopool *pool) {
    autopool_new(pool, type);
    char *const object = autopool_create(pool, type);
    autopool_new(pool, type);
    return memset(object, 0, type->size);
}

static void write_after_drain(autopool *pool) {
    volatile char *const object = make_among_the_living(pool);
    autopool_drain(pool);
    fputs("now stale\n", stderr);
    object[0] = 1;
}

static void write_to_the_end_after_release(autopool *pool) {
    volatile char *const object = make_among_the_living(pool);
    autopool_retain(pool, (void *)(uintptr_t)object);
    autopool_drain(pool);
    object[type->size - 1] = 1;
    autopool_release(pool, (void *)(uintptr_t)object);
    fputs("now stale\n", stderr);
    object[type->size - 1] = 2;
}

static void stale_use_is_reported(void **state) {
    (void)state;
    void (*const mistakes[])(autopool *) = {write_after_drain, write_to_the_end_after_release};
    for (type = classes; type < classes + sizeof classes / sizeof classes[0]; ++type) {
        for (size_t i = 0; i < sizeof mistakes / sizeof mistakes[0]; ++i) {
            const outcome result = run_in_child(mistakes[i]);
            assert_printed(&result, "now stale\n");
            assert_printed(&result, "AddressSanitizer: ");
            assert_printed(&result, "use-after-");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(stale_use_is_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
