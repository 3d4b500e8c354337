/* What the checked build prints: a mistake, and the objects that are left at close. */
#ifndef CHECKED_REPORTS_H
#define CHECKED_REPORTS_H

#include <autopool/wrapped.h>

enum { QUARANTINE_BYTES = 32 << 20, DEAD_FILL = 0xDD, ORIGIN_FRAMES = 12 };

/* The calls that led to an object's making. */
typedef struct origin {
    size_t count;
    void *frames[ORIGIN_FRAMES];
} origin;

/* An object, as a report shows it. */
typedef struct subject {
    const void *address;
    const char *class_name;
    bool is_from_typeid;
    const autopool_class *type; /* NULL for a Ref */
    const origin *made_at;      /* may be NULL */
} subject;

/* From malloc. NULL unless the environment has AUTOPOOL_BACKTRACE=1. */
origin *autopool_checked_origin(void);

/* `about` may be NULL. */
AUTOPOOL_PRINTF(3, 4)
_Noreturn void autopool_checked_fail(const char *call, const subject *about, const char *format, ...);

/* A line for each class, the most numerous first, and under it the places where its objects were made. Sorts
 * `living`. */
void autopool_checked_print_living(subject *living, size_t count);

/* Names the levels above the root. */
void autopool_checked_print_unpopped(const char *call, const autopool_level *top);

#endif
