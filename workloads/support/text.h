/* Names that users type. */
#ifndef WORKLOADS_SUPPORT_TEXT_H
#define WORKLOADS_SUPPORT_TEXT_H

#include "workloads/support/problem.h"

/* The index of `name`, letter case aside. Else `count`, and the message gives the nearest and lists all. */
size_t text_choose(const char *kind, const char *name, const char *const *names, size_t count, problem *why);

/* Fails unless `text` is UTF-8 without control characters. */
bool text_is_printable(const char *text, problem *why);
/* As above, and fails past `most` bytes. `label` has room for one more. */
bool text_copy_label(char *label, size_t most, const char *text, problem *why);

/* Cuts the white space off both ends, in place. */
char *text_trim(char *text);

#endif
