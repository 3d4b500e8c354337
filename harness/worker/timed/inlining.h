#ifndef HARNESS_WORKER_TIMED_INLINING_H
#define HARNESS_WORKER_TIMED_INLINING_H

/* Whether link-time optimisation could inline the backend into the timed code. */
bool backend_is_inlined(void);

#endif
