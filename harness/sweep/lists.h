/* The driver keeps its lists as JSON arrays, since they end up in run.json. */
#ifndef HARNESS_SWEEP_LISTS_H
#define HARNESS_SWEEP_LISTS_H

#include "workloads/support/problem.h"

#include <jansson.h>

static inline const char *text_at(const json_t *list, size_t index) {
    return json_string_value(json_array_get(list, index));
}

static inline const char *text_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* Appends the items of "A,B", trimmed. `text` is UTF-8. */
void list_split(json_t *list, const char *text);

/* The object with this "name", letter case aside. Else NULL, and the message lists the names. */
json_t *list_find(const json_t *objects, const char *kind, const char *name, problem *why);

/* Ends with NULL. The caller frees the array, and not its strings. */
char **list_as_arguments(const json_t *texts);

/* Of the file's bytes; empty if it cannot be read. */
json_t *file_fingerprint(const char *path);

#endif
