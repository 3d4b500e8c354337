/* A folder on another machine, reached through the command of --on. That machine needs a POSIX shell, and
 * cat, chmod, mkdir, rm, uname and wc. No exit status is relied on. */
#ifndef HARNESS_SWEEP_REMOTE_H
#define HARNESS_SWEEP_REMOTE_H

#include "harness/lists.h"
#include "harness/sweep/output_lines.h"

typedef struct remote {
    const char *on;
    text_list words; /* of `on` */
    char *architecture;
    char *folder; /* a whole path */
} remote;

/* Makes the folder anew: it is named after the run. Needs closing, also on failure. */
bool remote_open(remote *self, const char *on, const char *run_id, problem *why);
/* Removes the folder, or says that it could not. */
void remote_close(remote *self);

/* Copies the file to `subfolder`/`name`, where it can be run. */
bool remote_send(remote *self, const char *path, const char *subfolder, const char *name, problem *why);

/* What the shell command printed; the caller frees it. If that is not whole, the connection counts as lost
 * and the command is tried again, a few times. `input` is a file or NULL. */
char *remote_run(remote *self, const char *command, const char *input, double seconds, output_check *is_whole,
                 problem *why);

#endif
