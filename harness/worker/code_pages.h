/* How fast code runs depends on the physical pages that hold it, and a file keeps its pages from one process
 * to the next. Some workers' files were up to 28% slower than their copies, in every round. */
#ifndef HARNESS_WORKER_CODE_PAGES_H
#define HARNESS_WORKER_CODE_PAGES_H

/* Moves the executable's code to pages of this process, so that each round has others. Where the system
 * forbids that, the code stays. */
void code_pages_renew(void);

#endif
