/* When the heap gives its spare pages back. It knows no frames, so it goes by the clock. */
#ifndef HEAP_SPARES_H
#define HEAP_SPARES_H

#include "process.h"

/* All with the lock held. */

/* Before a page may be taken from the store. */
void autopool_spares_before_take(autopool_process *process);
/* After pages came back, and now and then. True if more are waiting to go back. */
bool autopool_spares_review(autopool_process *process);

#endif
