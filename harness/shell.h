/* Text that a POSIX shell takes as text. */
#ifndef HARNESS_SHELL_H
#define HARNESS_SHELL_H

#include "harness/lists.h"

/* True if it is one word, in which no character means anything to a shell. */
bool shell_is_plain(const char *word);

/* The caller frees both results. */
char *shell_quote(const char *word);
char *shell_join(const text_list *words);

#endif
