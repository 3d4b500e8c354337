/* The probe is preloaded into a user's program, to prove which library serves its malloc. */
#ifndef HARNESS_LAUNCHER_PROBE_PROBE_H
#define HARNESS_LAUNCHER_PROBE_PROBE_H

/* Variables in the program's environment. */
#define FRAMES_VARIABLE "POOLBENCH_FRAMES"
#define PROOF_VARIABLE "POOLBENCH_PROOF"   /* a file that the probe adds lines to */
#define MALLOC_VARIABLE "POOLBENCH_MALLOC" /* the library to expect; empty for the C library */

/* A line starts with one of these. */
#define PROOF_SERVED "served " /* this process opened the frames file; the allocator's version follows */
#define PROOF_WRONG "wrong "   /* the cause follows */

#endif
