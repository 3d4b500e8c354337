/* The pool of cocos2d-x 3.5 to 4.0 and Axmol; with VECTOR_KEEPS_CAPACITY, the smallest patch to it. */
#include "vector_pool.h"

#ifndef VECTOR_KEEPS_CAPACITY
#define VECTOR_KEEPS_CAPACITY 0
#endif

static const autopool_backend backend = {
    .name = VECTOR_KEEPS_CAPACITY ? "vector_keep" : "vector",
    .summary = VECTOR_KEEPS_CAPACITY ? "vector, with its capacity kept from frame to frame"
                                     : "cocos2d-x 3.5 to 4.0 and Axmol: an array that each drain frees",
    .adoption = AUTOPOOL_ADOPT_POOL_FILE,
    VECTOR_POOL(VECTOR_KEEPS_CAPACITY),
};
