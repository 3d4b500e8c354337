/* Compiled into each worker, in the same way as the timed code. */
#include "inlining.h"

#include <autopool.h>

/* The compiler can know this constant only if it sees the backend's code while it compiles this function. */
[[gnu::flatten]] bool backend_is_inlined(void) {
    const autopool_adoption adoption = autopool_describe().adoption;
    return __builtin_constant_p(adoption) != 0;
}
