/* What a rehearsal works out, and the calls that it listens to. */
#ifndef HARNESS_WORKER_FLOOR_SCRIPT_H
#define HARNESS_WORKER_FLOOR_SCRIPT_H

#include "workloads/scenario.h"
#include "workloads/support/mapped.h"

/* A script is a list of cues, in the order of the calls. A call that makes an object has one: where the
 * object lies. A call that may finalize has one for each finalizer that it calls, then CUE_END. */
typedef uint32_t script_cue;
enum { CUE_END = 0, CUE_FINALIZER_BITS = 4, CUE_FINALIZERS = 1 << CUE_FINALIZER_BITS };
_Static_assert(CUE_FINALIZERS == (int)AUTOPOOL_ALIGNMENT,
               "a cue is an offset, with a finalizer in its low bits");

typedef void finalizer(autopool *pool, void *object);

/* A drain asks for an object this many cues early, as the backends do. So many more follow the last. */
enum { CUE_LOOKAHEAD = 16 };

typedef struct script_head {
    size_t region_bytes;
    finalizer *finalizers[CUE_FINALIZERS]; /* from 1 */
} script_head;

/* Plays the scenario twice. `script` gets a head, then the cues. */
bool rehearsal_write_script(const void *played, mapped *script, problem *why);

void *rehearsal_new(autopool *pool, const autopool_class *type, size_t size);
/* What the pool underneath knows the object as. */
void *rehearsal_inner(void *object);
void rehearsal_end_call(void);
void rehearsal_discard(autopool *pool, void *object);

#endif
