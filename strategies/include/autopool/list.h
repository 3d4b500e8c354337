/* A doubly linked list whose links lie in its members. Zeroed, it is empty. */
#ifndef AUTOPOOL_LIST_H
#define AUTOPOOL_LIST_H

#include <stddef.h>

typedef struct autopool_link {
    struct autopool_link *next;
    struct autopool_link *previous;
} autopool_link;

typedef struct autopool_list {
    autopool_link *first;
    autopool_link *last;
} autopool_list;

static inline void autopool_list_prepend(autopool_list *list, autopool_link *link) {
    *link = (autopool_link){list->first, NULL};
    *(list->first != NULL ? &list->first->previous : &list->last) = link;
    list->first = link;
}

static inline void autopool_list_remove(autopool_list *list, const autopool_link *link) {
    *(link->previous != NULL ? &link->previous->next : &list->first) = link->next;
    *(link->next != NULL ? &link->next->previous : &list->last) = link->previous;
}

#endif
