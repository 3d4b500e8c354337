/* plugin_host FIRST SECOND: has no heap of its own, and loads two modules that each have one. */
#include "another_thread.h"
#include "modules.h"
#include "plugin.h"

enum { BYTES = 100 };

static void *first_module;
static plugin_calls first;

static plugin_calls calls_of(void *module) {
    return ((plugin_calls (*)(void))find_function(module, "plugin_get_calls"))();
}

/* The thread's end then calls into a module that the program has unloaded. */
static void allocate_and_unload(void *object) {
    *(void **)object = first.try_allocate(BYTES);
    unload_module(first_module);
}

int main(int count, char **paths) {
    CHECK(count == 3);
    first = calls_of(first_module = load_module(paths[1]));
    void *object = NULL;
    on_another_thread(allocate_and_unload, &object);

    void *second_module = load_module(paths[2]);
    plugin_calls second = calls_of(second_module);
    CHECK(second.try_free != first.try_free);
    CHECK(object != NULL && second.try_free(object, BYTES));

    object = second.try_allocate(BYTES);
    unload_module(second_module);
    second = calls_of(second_module = load_module(paths[2]));
    CHECK(object != NULL && second.bytes_held() != 0 && second.try_free(object, BYTES));
    second.trim();
    CHECK(second.bytes_held() == 0);
    unload_module(second_module);
    return EXIT_SUCCESS;
}
