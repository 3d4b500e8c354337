/* A class's visit is a list of steps. A step's code has its words compiled in, and jumps to the next. So a
 * visit runs almost the instructions that C++ would compile for the class. */
#ifndef WORKLOADS_SYNTHETIC_VISIT_STEPS_H
#define WORKLOADS_SYNTHETIC_VISIT_STEPS_H

#include "workloads/synthetic/play_objects.h"

/* Takes and returns the link of a visit_chain. An object's first step is given the address of a pointer to
 * it. */
typedef uint64_t step_code(uint64_t link, char *at, const visit_step *step);

struct visit_step {
    step_code *code;
    const visit_step *next; /* NULL for the last */
    union {
        uint64_t zero;           /* of the visit_chain */
        const visit_step *child; /* the first step of the children's class */
    };
    union {
        uint32_t stride; /* between words */
        uint32_t children;
    };
    int32_t advance; /* from this step's first word to the next step's */
};

typedef struct group_shape {
    bool is_first; /* of its object */
    size_t words;  /* from 1 to VISIT_GROUP_WORDS */
    size_t written_words;
} group_shape;

step_code *step_for_group(group_shape shape, size_t place);
step_code *step_for_children(uint32_t count, size_t place);
/* Follows a pointer to an object that is not read, or to a table of parts. */
step_code *step_for_pointer(size_t place);

/* The sum of the tags that the steps have read since the call before. */
uint64_t steps_take_tag_sum(void);

#endif
