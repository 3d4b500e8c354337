#include "plugin.h"

#include <autopool_heap.h>

plugin_calls plugin_get_calls(void) {
    return (plugin_calls){autopool_heap_try_allocate, autopool_heap_try_free, autopool_heap_bytes_held,
                          autopool_heap_trim};
}
