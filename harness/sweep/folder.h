/* Writes a run's raw files, so that whatever stops the sweep loses no finished sample. */
#ifndef HARNESS_SWEEP_FOLDER_H
#define HARNESS_SWEEP_FOLDER_H

#include "harness/run/plan.h"

/* The caller frees both. The second is NULL if results/ has no dated run. */
char *folder_new_name(void);
char *folder_newest(void);

/* Makes the folder and its run.json. Refuses one that has results. */
exit_status folder_create(const char *folder, const run_plan *plan, problem *why);

/* The samples file, locked against other sweeps, and without a line that was cut off. -1 on failure. */
int folder_open_samples(const char *folder, problem *why);
bool folder_append(int samples, const char *line);

#endif
