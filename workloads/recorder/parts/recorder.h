/* autopool_recorder.h: records an engine's objects and allocations as a trace that poolbench can replay, and
 * times its frames for `poolbench sweep --program`. docs/recording.md shows where each hook goes.
 *
 * For C99 and C++98 or later. Define these before you include this file:
 *   AUTOPOOL_RECORDER_IMPLEMENTATION  in one source file. In the same file, as you need them:
 *   AUTOPOOL_RECORDER_REPLACE_NEW     records other allocations, by a global operator new (C++11).
 *   AUTOPOOL_RECORDER_WRAP_MALLOC     records those of malloc too. Link with
 *                                     -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free.
 *   AUTOPOOL_RECORDER_WATCH_MEMORY    records what a frame touches. It needs a compiler option.
 *   AUTOPOOL_RECORDER_WRAP_COPIES     adds what memcpy and its kind touch. Link with
 *                                     -Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset.
 * And in every file:
 *   AUTOPOOL_RECORDER_DISABLED        compiles the hooks away.
 *   AUTOPOOL_RECORDER_API             your export macro, if the implementation is in a DLL.
 *
 * A hook only appends to a log. The log becomes text in autopool_record_frame_end, between two frames, so the
 * times noted in the trace stay close to the game's own. */
#include "hooks.h"
#include "operators.h"

#if defined(AUTOPOOL_RECORDER_IMPLEMENTATION) && !defined(AUTOPOOL_RECORDER_IMPLEMENTED)
#define AUTOPOOL_RECORDER_IMPLEMENTED

#include "allocations.h"

#include "accesses.h"

#endif
