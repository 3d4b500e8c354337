/* The recorder compiled as C. The example game compiles it as C++. */
#define AUTOPOOL_RECORDER_IMPLEMENTATION
#include <autopool_recorder.h>
