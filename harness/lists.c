#include "harness/lists.h"

#include "workloads/support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The room doubles whenever the count reaches a power of two. One spare item holds a list's final NULL. */
void *list_grow(void *items, size_t count, size_t item_bytes) {
    const bool is_full = (count & (count - 1)) == 0;
    return or_exit(is_full ? reallocarray(items, 2 * count + 2, item_bytes) : items);
}

size_t list_choose(const void *items, size_t count, size_t item_bytes, const char *kind, const char *name,
                   problem *why) {
    const char **const names = or_exit(calloc(count + 1, sizeof *names));
    for (size_t i = 0; i < count; ++i) {
        memcpy(&names[i], (const char *)items + i * item_bytes, sizeof *names);
    }
    const size_t found = text_choose(kind, name, names, count, why);
    free(names);
    return found;
}

char *texts_add(text_list *list, const char *format, ...) {
    char *text = nullptr;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    LIST_APPEND(list->items, list->count, or_exit(length >= 0 ? text : nullptr));
    list->items[list->count] = nullptr;
    return text;
}

void texts_add_all(text_list *list, const text_list *more) {
    for (size_t i = 0; i < more->count; ++i) {
        texts_add(list, "%s", more->items[i]);
    }
}

void texts_add_split(text_list *list, const char *text) {
    char *const copy = or_exit(strdup(text));
    for (char *rest = copy; rest != nullptr;) {
        texts_add(list, "%s", text_trim(strsep(&rest, ",")));
    }
    free(copy);
}

size_t texts_find(const text_list *list, const char *text) {
    for (size_t i = 0; i < list->count; ++i) {
        if (strcmp(list->items[i], text) == 0) {
            return i;
        }
    }
    return TEXT_ABSENT;
}

char *texts_join(const text_list *list, const char *separator) {
    char *joined = nullptr;
    size_t length = 0;
    FILE *const out = or_exit(open_memstream(&joined, &length));
    for (size_t i = 0; i < list->count; ++i) {
        fprintf(out, "%s%s", i != 0 ? separator : "", list->items[i]);
    }
    return or_exit(fclose(out) == 0 ? joined : nullptr);
}

void texts_free(text_list *list) {
    for (size_t i = 0; i < list->count; ++i) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (text_list){0};
}
