/* autopool_recorder.h: records an engine's reference counting as a trace that poolbench can replay.
 *
 * For C and C++, with gcc or clang on a POSIX system. In one source file, define
 * AUTOPOOL_RECORDER_IMPLEMENTATION before including this. AUTOPOOL_RECORDER_DISABLED compiles the hooks away.
 * docs/recording.md shows where each hook goes.
 *
 * A hook only appends to a log. The log becomes text in autopool_record_frame_end, between two frames, so the
 * times noted in the trace stay close to the game's own. */
#include "hooks.h"

#if defined(AUTOPOOL_RECORDER_IMPLEMENTATION) && !defined(AUTOPOOL_RECORDER_IMPLEMENTED)
#define AUTOPOOL_RECORDER_IMPLEMENTED

#include "log.h"

#endif
