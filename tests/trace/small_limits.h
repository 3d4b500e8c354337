/* Included first in each file of the limits test. The real limits take gigabytes to reach. */
#ifndef TESTS_TRACE_SMALL_LIMITS_H
#define TESTS_TRACE_SMALL_LIMITS_H

#include "workloads/input_limits.h"

#define LIMIT_TRACE_STEPS 1000
#define LIMIT_TRACE_LINES 2000
#define LIMIT_TRACE_USES 100
#define LIMIT_TRACE_TOUCHES 10
#undef LIMIT_TRACE_BYTES
#define LIMIT_TRACE_BYTES UINT64_C(2000000)

#endif
