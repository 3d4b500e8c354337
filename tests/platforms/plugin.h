/* A module with a private copy of the heap, which it offers through this table. */
#ifndef TESTS_PLATFORMS_PLUGIN_H
#define TESTS_PLATFORMS_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>

typedef struct plugin_calls {
    void *(*try_allocate)(size_t size);
    bool (*try_free)(void *memory, size_t size);
    size_t (*bytes_held)(void);
    void (*trim)(void);
} plugin_calls;

plugin_calls plugin_get_calls(void);

#endif
