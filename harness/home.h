/* Where poolbench keeps its workers, built-in workloads and plot scripts: beside its own executable, or in
 * the folder that POOLBENCH_HOME names. */
#ifndef HARNESS_HOME_H
#define HARNESS_HOME_H

/* The caller frees the result. */
char *home_path(const char *relative);

#endif
