/* The recorder compiled as C. The example game compiles it as C++. */
#define AUTOPOOL_RECORDER_IMPLEMENTATION
#include <autopool_recorder.h>

#include "workloads/input_limits.h"

/* The recorder stands alone, so it has its own copy of the reader's limits. */
#define WITHIN(written, read) _Static_assert((long)(written) <= (long)(read), #written " is past " #read)
WITHIN(3 * APREC_MAX_STEPS, LIMIT_TRACE_STEPS);
WITHIN(APREC_MAX_VISITED_BLOCK_BYTES, LIMIT_VISITED_BLOCK_BYTES);
WITHIN(APREC_MAX_FRAMES, LIMIT_FRAMES);
WITHIN(APREC_MAX_POOL_DEPTH, LIMIT_POOL_DEPTH);
WITHIN(APREC_MAX_OBJECT_BYTES, LIMIT_OBJECT_BYTES);
WITHIN(APREC_MAX_NAMED_CLASSES + 32, LIMIT_TRACE_CLASSES);
WITHIN(APREC_NAME_BYTES + sizeof "_4294967295", LIMIT_NAME_BYTES);
