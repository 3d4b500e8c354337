/* Growing lists. */
#ifndef HARNESS_LISTS_H
#define HARNESS_LISTS_H

#include "workloads/support/problem.h"

#include <stdint.h>

constexpr size_t TEXT_ABSENT = SIZE_MAX;

/* It owns its texts. All zero is an empty list; any other has NULL after its last item, as execv needs. */
typedef struct text_list {
    char **items;
    size_t count;
} text_list;

/* Returns the new item, which stays where it is until the list is freed. */
[[gnu::format(printf, 2, 3), gnu::returns_nonnull]] char *texts_add(text_list *list, const char *format, ...);
void texts_add_all(text_list *list, const text_list *more);
/* Adds the items of "A,B", without the spaces around them. */
void texts_add_split(text_list *list, const char *text);
/* The index of the first item that is exactly `text`, or TEXT_ABSENT. */
size_t texts_find(const text_list *list, const char *text);
/* The caller frees the result. */
char *texts_join(const text_list *list, const char *separator);
void texts_free(text_list *list);

/* `items` again, with room for one more than `count`. It must have grown only through this call. */
[[gnu::returns_nonnull]] void *list_grow(void *items, size_t count, size_t item_bytes);
#define LIST_APPEND(items, count, value)                                                                     \
    ((items) = list_grow((items), (count), sizeof *(items)), (items)[(count)] = (value), (void)++(count))

/* Searches items whose first member is a name, letter case aside. Gives `count` if none has this name, and
 * the message then lists the names. */
size_t list_choose(const void *items, size_t count, size_t item_bytes, const char *kind, const char *name,
                   problem *why);
#define LIST_CHOOSE(items, count, kind, name, why) list_choose(items, count, sizeof *(items), kind, name, why)

#endif
