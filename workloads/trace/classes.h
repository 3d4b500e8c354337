/* A trace's classes, by name. Zeroed, the table is empty. */
#ifndef WORKLOADS_TRACE_CLASSES_H
#define WORKLOADS_TRACE_CLASSES_H

#include "workloads/input_limits.h"
#include "workloads/support/mapped.h"
#include "workloads/support/problem.h"

/* What the model saw of one class. A child is an object that a finalizer let go of for the last time, and
 * that was made in the same frame as that finalizer's object. */
typedef struct class_census {
    uint32_t made;
    uint32_t autoreleases; /* with those of `create` */
    uint32_t died;
    uint32_t blocks; /* the small ones that were allocated while it was the latest class to be made */
    uint64_t block_bytes;
    uint32_t died_as_child;
    uint32_t children;    /* of its own dead */
    uint32_t child_type;  /* the class of most of those, if one has a majority */
    uint32_t child_votes; /* its lead */

    /* Of the objects that outlived the frame that made them; [1] are children and [0] the rest. */
    struct survival {
        uint32_t count;
        uint32_t alive_at_end; /* their lifetimes are taken up to there */
        double frames;
        double frames_squared;
    } survivors[2];
} class_census;

/* What each frame touches of a survivor. */
typedef struct visit_rule {
    uint64_t reads, writes; /* bytes, or VISIT_AUTO */
    double share;           /* of the survivors; the others are left alone */
} visit_rule;

typedef struct trace_class {
    char name[LIMIT_NAME_BYTES + 1];
    bool is_plain;
    uint32_t size;
    visit_rule visit;
    uint32_t next; /* in its bucket: an index plus 1, or 0 */
    class_census census;
} trace_class;

enum { CLASS_BUCKETS = 1 << 14 };

typedef struct class_table {
    mapped items;   /* of trace_class */
    mapped buckets; /* of uint32_t */
    uint32_t count;
} class_table;

static inline trace_class *classes_at(const class_table *self, uint32_t index) {
    return (trace_class *)self->items.data + index;
}

/* The class spelled exactly so, or else one that differs only in letter case, or NULL. */
const trace_class *classes_find(const class_table *self, const char *name);
/* As classes_find, and says why it fails. */
bool classes_index(const class_table *self, const char *name, uint16_t *index, problem *why);
/* Takes the words that follow "class". */
bool classes_declare(class_table *self, char *rest, problem *why);
/* A size within the limit of an object's. */
bool classes_parse_bytes(const char *text, uint32_t *bytes, problem *why);

#endif
