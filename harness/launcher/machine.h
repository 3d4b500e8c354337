#ifndef HARNESS_LAUNCHER_MACHINE_H
#define HARNESS_LAUNCHER_MACHINE_H

#include "harness/run/plan.h"

/* This machine, and the core that is measured on. `root` is as in cores.h; `texts` owns the result's texts.
 */
run_machine machine_describe(const char *root, int core, text_list *texts);

#endif
